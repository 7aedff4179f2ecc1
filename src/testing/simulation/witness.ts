import * as Chunk from "effect/Chunk"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { asStored, selects } from "../../controller/own/link.js"
import type { Core } from "../../informer/reflector.js"
import { Subscriber } from "../../informer/subscriber.js"
import { sameJson } from "../../internal/json.js"
import type { Change } from "../../model/change.js"
import { isObject, type KubeObject, type Live } from "../../model/object.js"
import type { Storage } from "../server/storage.js"
import { present } from "../server/wire.js"
import type { Journal } from "./journal.js"

/** So small that a slow subscriber's backlog is merged. */
const BUFFER = 2

const versionOf = (object: Live | undefined): string => (object ? `@${object.metadata.resourceVersion}` : "nothing")

/** A subscriber to one informer, which judges what it is told and keeps a copy of the cache from that alone. */
export class Witness {
  readonly core: Core<KubeObject>
  /** How many snapshots have landed. */
  snapshots = 0
  /** The subscriber takes changes only while this is open. */
  readonly attentive = Effect.unsafeMakeLatch(true)
  readonly #actor: string
  readonly #storage: Storage
  readonly #journal: Journal
  readonly #copy = new Map<string, Live>()
  /** Each key's latest version, which outlasts its deletion. */
  readonly #marks = new Map<string, number>()
  /** The informer has reported a rollback since the subscriber last took changes. */
  #rolledBack = false
  /** How many changes there have been since then. */
  #told = 0
  #dismissed = false
  #untap = (): void => {}

  constructor(core: Core<KubeObject>, actor: string, storage: Storage, journal: Journal) {
    this.core = core
    this.#actor = actor
    this.#storage = storage
    this.#journal = journal
  }

  /** The server's version that the informer has reached, or 0. */
  get cursor(): number {
    return this.#storage.parse(this.core.version)
  }

  /** Subscribes now, and gives the Effect that listens until the informer stops. */
  subscribe(): Effect.Effect<void> {
    const subscriber = new Subscriber(this.core, undefined, BUFFER)
    const tap = {
      // It hears even of what plugins filter out, or its copy would have gaps.
      change: (change: Change) => {
        this.#told++
        subscriber.change(change, true)
      },
      flush: () => subscriber.flush(),
      stop: subscriber.stop.bind(subscriber),
      snapshot: (rollback: boolean) => {
        this.snapshots++
        this.#rolledBack ||= rollback
      },
    }
    this.#untap()
    this.#copy.clear()
    for (const change of this.core.store.replay()) tap.change(change)
    tap.flush()
    this.#untap = this.core.tap(tap)
    return Effect.map(this.attentive.whenOpen(subscriber.take), (batch) =>
      this.#hear(Chunk.toReadonlyArray(batch)),
    ).pipe(
      Effect.forever,
      Effect.catchAll((end) =>
        Option.isSome(end) && end.value._tag === "SubscriberOverflow" && !this.core.exit
          ? this.subscribe()
          : Effect.void,
      ),
    )
  }

  /** Stops judging. */
  dismiss(): void {
    this.#dismissed = true
    this.attentive.unsafeOpen()
  }

  #hear(batch: ReadonlyArray<Change>): void {
    if (this.#dismissed) return
    for (const change of batch) this.#judge(change)
    this.#told = 0
    if (!this.#rolledBack) return
    this.#rolledBack = false
    for (const key of this.#marks.keys()) if (!this.#copy.has(key)) this.#marks.delete(key)
  }

  #judge(change: Change): void {
    const { key, object } = change
    const known = this.#copy.get(key)
    const flagged = change._tag === "Updated" && change.rollback
    const told = `${change._tag} ${this.core.resourceName} ${key} ${versionOf(object)}`
    this.#journal.note(this.#actor, `sees ${told}${flagged ? " (rollback)" : change.fromSnapshot ? " (list)" : ""}`)

    const version = this.#storage.parse(object.metadata.resourceVersion)
    const mark = this.#marks.get(key) ?? 0
    if (version < mark && !(this.#rolledBack && (flagged || change._tag !== "Updated"))) {
      const detail = `${this.#actor} was told ${told} after @${this.#storage.format(mark)}, and of no rollback`
      this.#journal.violate("no-time-travel", detail)
    }
    const follows = change._tag === "Added" ? known === undefined : known?.metadata.uid === object.metadata.uid
    const repeats = change._tag === "Updated" && !flagged && version === mark
    // A merged backlog keeps every deletion, even of an object whose addition it has absorbed.
    const absorbed = change._tag === "Deleted" && known === undefined && this.#told > BUFFER
    if ((!follows && !absorbed) || repeats) {
      this.#journal.violate("faithful-changes", `${this.#actor} was told ${told} while it had ${versionOf(known)}`)
    }
    this.#marks.set(key, version)
    if (change._tag === "Deleted") this.#copy.delete(key)
    else this.#copy.set(key, object)
  }

  /** Says how the cache, the subscriber's copy or a controller's view differs from the server, if one does. */
  difference(): string | undefined {
    const { core } = this
    const subject = `${core.resourceName} in ${this.#actor}`
    if (core.version === undefined) return `the cache of ${subject} has not synced`
    const wanted = new Map<string, Live>()
    const unusable = new Set<string>()
    for (const { key, object, served } of this.#storage.list(core.resourceName)) {
      const view = { served: { ...served, apiVersion: core.options.resource.apiVersion }, metadataOnly: false }
      const json = present(view, object)
      if (!isObject<KubeObject>(json) || !selects(core, json)) continue
      const stored = asStored(core, json)
      if (stored === undefined) unusable.add(key)
      else wanted.set(key, stored)
    }
    const cache = new Map(core.store.replay().map(({ key, object }) => [key, object]))
    const views: ReadonlyArray<readonly [name: string, objects: ReadonlyMap<string, Live>]> = [
      ["the cache", cache],
      ["a subscriber's copy", this.#copy],
      ...[...core.overlays.values()].map(
        (overlay) => ["a controller's view", new Map([...cache, ...overlay])] as const,
      ),
    ]
    for (const [name, objects] of views) {
      for (const key of new Set([...wanted.keys(), ...objects.keys()])) {
        const [held, real] = [objects.get(key), wanted.get(key)]
        if (unusable.has(key) || sameJson(held, real)) continue
        const other = versionOf(held) === versionOf(real) ? "other content" : versionOf(real)
        return `${name} of ${subject} has ${versionOf(held)} for ${key}, and the server has ${other}`
      }
    }
    return undefined
  }
}
