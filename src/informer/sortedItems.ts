import type { Change } from "../model/change.js"
import type { Live } from "../model/object.js"

/** Up to this many changes are spliced in one by one. More are merged in one pass. */
const FEW = 16

/** With the `/` as the lowest character, keys sort by namespace and then by name, so `a/x` comes before `a-b/x`. */
const sortKeyOf = (key: string): string => key.replace("/", "\0")

/** Folds an informer's changes into an array that is sorted by namespace and name. */
export class SortedItems<A> {
  /** Sorted. `#objects` has the object of each at the same index. */
  #keys: Array<string> = []
  #objects: Array<Live<A>> = []
  /** The last change of each key since `read`. Its object may still be unparsed text, and only the last one is parsed. */
  readonly #pending = new Map<string, Change<A>>()
  #items: ReadonlyArray<Live<A>> = Object.freeze([])

  add(change: Change<A>): void {
    const key = sortKeyOf(change.key)
    // Objects that come and go between two reads must not pile up.
    if (change._tag === "Deleted" && this.#keys[this.#indexOf(key)] !== key) this.#pending.delete(key)
    else if (change._tag !== "Resync") this.#pending.set(key, change)
  }

  /** A frozen array, which is the same one until something has changed. */
  read(): ReadonlyArray<Live<A>> {
    if (this.#pending.size === 0) return this.#items
    if (this.#pending.size > FEW) this.#merge()
    else for (const [key, change] of this.#pending) this.#splice(key, change)
    this.#pending.clear()
    this.#items = Object.freeze(this.#objects.slice())
    return this.#items
  }

  /** Where a key is, or would go. */
  #indexOf(key: string): number {
    let low = 0
    for (let high = this.#keys.length; low < high; ) {
      const middle = (low + high) >>> 1
      if ((this.#keys[middle] ?? key) < key) low = middle + 1
      else high = middle
    }
    return low
  }

  #splice(key: string, change: Change<A>): void {
    const index = this.#indexOf(key)
    if (change._tag === "Deleted") {
      this.#keys.splice(index, 1)
      this.#objects.splice(index, 1)
    } else if (this.#keys[index] === key) this.#objects[index] = change.object
    else {
      this.#keys.splice(index, 0, key)
      this.#objects.splice(index, 0, change.object)
    }
  }

  #merge(): void {
    const keys: Array<string> = []
    const objects: Array<Live<A>> = []
    const push = (key: string | undefined, object: Live<A> | undefined): void => {
      if (key === undefined || object === undefined) return
      keys.push(key)
      objects.push(object)
    }
    let next = 0
    const keepUpTo = (end: number): void => {
      for (; next < end; next++) push(this.#keys[next], this.#objects[next])
    }
    for (const key of [...this.#pending.keys()].sort()) {
      keepUpTo(this.#indexOf(key))
      if (this.#keys[next] === key) next++
      const change = this.#pending.get(key)
      if (change?._tag !== "Deleted") push(key, change?.object)
    }
    keepUpTo(this.#keys.length)
    this.#keys = keys
    this.#objects = objects
  }
}
