import type { Live } from "../model/object.js"
import { Index } from "../store/indexes.js"

/** Indexes by name. Each is built when it is first read, and later reads index only the keys that have changed. */
export class LazyIndexes {
  readonly #indexes = new Map<string, { readonly index: Index; readonly changed: Set<string> }>()
  readonly #allKeys: () => Iterable<string>

  constructor(allKeys: () => Iterable<string>) {
    this.#allKeys = allKeys
  }

  onChanged(key: string): void {
    for (const { changed } of this.#indexes.values()) changed.add(key)
  }

  onDeleted(key: string): void {
    for (const { index, changed } of this.#indexes.values()) {
      changed.delete(key)
      index.delete(key)
    }
  }

  /** The keys under one value. `valuesOf` must be the same indexer for every read of a name. */
  keys(name: string, value: string, valuesOf: (key: string) => ReadonlyArray<string>): Iterable<string> {
    const known = this.#indexes.get(name) ?? { index: new Index(), changed: new Set(this.#allKeys()) }
    this.#indexes.set(name, known)
    for (const key of known.changed) known.index.set(key, valuesOf(key))
    known.changed.clear()
    return known.index.keys(value)
  }
}

/** The objects of a controller's overlay by key, with the indexes that `byIndex` looks them up in. */
export class IndexedObjects<A> extends Map<string, Live<A>> {
  readonly indexes: LazyIndexes = new LazyIndexes(() => this.keys())

  override set(key: string, object: Live<A>): this {
    this.indexes.onChanged(key)
    return super.set(key, object)
  }

  override delete(key: string): boolean {
    this.indexes.onDeleted(key)
    return super.delete(key)
  }
}
