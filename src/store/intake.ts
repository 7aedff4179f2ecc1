import { shareJson } from "../internal/share.js"
import { isObject, keyOf, type Live } from "../model/object.js"
import type { WatchEvent, WatchItem } from "../watch/events.js"
import { type Intake, ParsedItem } from "../watch/items.js"
import { parseEvent } from "./knownParts.js"

/** Its object is frozen, and shares what it can with the cache. */
export class FrozenItem<I> extends ParsedItem<I> {}

/** Its object came straight from the parser, so nobody else holds any part of it. */
export class PrivateItem<I> extends ParsedItem<I> {}

/** For an informer with a transform, which may change its argument, and whose cache does not hold the server's JSON. */
export const privateIntake: Intake = {
  parse: (line) => JSON.parse(line),
  itemOf: (object) => new PrivateItem(object),
  delivered: () => {},
}

/**
 * Reads each object against one that the cache holds: its own last state, or else the last object that was new, which in
 * a list is its neighbour by name. Between two batches of events it keeps no object, unless a snapshot is under way.
 */
export class SharingIntake implements Intake {
  readonly #cached: (key: string) => Live | undefined
  /** What has been read, and has not yet reached the store. */
  #undelivered = new Map<string, Live>()
  #neighbour = ""

  constructor(cached: (key: string) => Live | undefined) {
    this.#cached = cached
  }

  #latest(key: string): Live | undefined {
    const object = this.#undelivered.get(key) ?? this.#cached(key)
    // A user's store may give out copies.
    return Object.isFrozen(object) ? object : undefined
  }

  parse(line: string, key: string): unknown {
    const old = this.#latest(key)
    return old === undefined ? JSON.parse(line) : parseEvent(line, old)
  }

  itemOf<I>(json: Live<I>): WatchItem<I> {
    const key = keyOf(json)
    const old = this.#latest(key)
    const object = shareJson<Live>(json, old ?? this.#latest(this.#neighbour))
    if (old === undefined) this.#neighbour = key
    this.#undelivered.set(key, object)
    return new FrozenItem(isObject<I>(object) ? object : json, key)
  }

  delivered(events: ReadonlyArray<WatchEvent<unknown>>): void {
    const last = events[events.length - 1]
    const neighbour = last?._tag === "Added" && last.inSnapshot ? this.#undelivered.get(this.#neighbour) : undefined
    // A cleared Map would stay among the long-lived, and keep what is put in it from being freed young.
    this.#undelivered = new Map()
    if (neighbour !== undefined) this.#undelivered.set(this.#neighbour, neighbour)
  }
}
