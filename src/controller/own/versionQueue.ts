import { Heap, type Placed } from "../../internal/heap.js"
import { compare } from "../../model/Version.js"

export const isAtOrPast = (version: string | undefined, other: string): boolean =>
  version !== undefined && (version === other || compare(version, other) === "newer")

/** One of an informer's watches: its namespace if the informer has `namespaces`, and otherwise `undefined`. */
export type Watch = string | undefined

interface Waiting extends Placed {
  readonly key: string
  readonly watch: Watch
  readonly version: string
}

/** Keys that wait for a watch to reach a version. Taking those that are due costs nothing for those that are not. */
export class VersionQueue {
  readonly #byKey = new Map<string, Waiting>()
  /** None is empty. */
  readonly #byWatch = new Map<Watch, Heap<Waiting>>()
  readonly #watchOf: (key: string) => Watch
  readonly #reached: (watch: Watch) => string | undefined

  constructor(watchOf: (key: string) => Watch, reached: (watch: Watch) => string | undefined) {
    this.#watchOf = watchOf
    this.#reached = reached
  }

  /** Replaces the version that a key waits for, which must be orderable. */
  set(key: string, version: string): void {
    this.delete(key)
    const waiting = { key, watch: this.#watchOf(key), version, place: -1 }
    const heap = this.#byWatch.get(waiting.watch) ?? new Heap((a, b) => compare(a.version, b.version) === "older")
    this.#byWatch.set(waiting.watch, heap)
    this.#byKey.set(key, waiting)
    heap.add(waiting)
  }

  delete(key: string): void {
    const waiting = this.#byKey.get(key)
    if (waiting === undefined) return
    const heap = this.#byWatch.get(waiting.watch)
    heap?.remove(waiting)
    if (heap?.size === 0) this.#byWatch.delete(waiting.watch)
    this.#byKey.delete(key)
  }

  /** Removes the keys whose version has been reached, of some watches or else of all, and calls `onDue` for each. */
  takeDue(watches: Iterable<Watch> | undefined, onDue: (key: string) => void): void {
    if (this.#byKey.size === 0) return
    for (const watch of watches ?? [...this.#byWatch.keys()]) {
      const heap = this.#byWatch.get(watch)
      const reached = heap && this.#reached(watch)
      while (heap?.first !== undefined && isAtOrPast(reached, heap.first.version)) {
        const { key } = heap.first
        this.delete(key)
        onDue(key)
      }
    }
  }
}
