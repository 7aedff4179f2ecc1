import type { Undecodable } from "../model/source.js"
import type { WatchEvent } from "../watch/events.js"

const NONE: ReadonlyArray<string> = []

/** Keeps the objects whose latest state could not be decoded. The store knows nothing of those states. */
export class UndecodableObjects {
  current = new Map<string, Undecodable>()
  /** Those of the snapshot being received. */
  #staged = new Map<string, Undecodable>()
  #failure: Undecodable | undefined

  /** The event being applied has failed to decode. */
  note(failure: Undecodable): void {
    this.#failure = failure
  }

  /** Call this after each event has been applied. Gives the keys that have a new undecodable state, or had one and are gone. */
  after(event: WatchEvent, isStored: (key: string) => boolean): ReadonlyArray<string> {
    const failure = this.#failure
    this.#failure = undefined
    if (event._tag === "SnapshotStart") this.#staged = new Map()
    else if (event._tag === "SnapshotEnd") {
      const before = this.current
      this.current = this.#staged
      this.#staged = new Map()
      const changed = [...this.current].filter(([key, now]) => isNews(before.get(key), now)).map(([key]) => key)
      return [...changed, ...[...before.keys()].filter((key) => !this.current.has(key) && !isStored(key))]
    } else if (event._tag === "Added" || event._tag === "Modified" || event._tag === "Deleted") {
      const objects = event.inSnapshot ? this.#staged : this.current
      const { key } = event.item
      if (failure === undefined || event._tag === "Deleted") {
        return objects.size > 0 && objects.delete(key) && event._tag === "Deleted" ? [key] : NONE
      }
      const news = !event.inSnapshot && isNews(objects.get(key), failure)
      objects.set(key, failure)
      if (news) return [key]
    }
    return NONE
  }
}

const isNews = (known: Undecodable | undefined, now: Undecodable): boolean =>
  known?.json.metadata.resourceVersion !== now.json.metadata.resourceVersion
