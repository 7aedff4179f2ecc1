/** Several maps with no key in common, read as one. A lookup asks only the map that a key belongs to. */
export class JoinedMap<V> implements ReadonlyMap<string, V> {
  readonly #mapFor: (key: string) => ReadonlyMap<string, V>
  readonly #all: () => Iterable<readonly [string, V]>

  constructor(mapFor: (key: string) => ReadonlyMap<string, V>, all: () => Iterable<readonly [string, V]>) {
    this.#mapFor = mapFor
    this.#all = all
  }

  get(key: string): V | undefined {
    return this.#mapFor(key).get(key)
  }

  has(key: string): boolean {
    return this.#mapFor(key).has(key)
  }

  get size(): number {
    return new Map(this.#all()).size
  }

  keys(): MapIterator<string> {
    return new Map(this.#all()).keys()
  }

  values(): MapIterator<V> {
    return new Map(this.#all()).values()
  }

  entries(): MapIterator<[string, V]> {
    return new Map(this.#all()).entries()
  }

  [Symbol.iterator](): MapIterator<[string, V]> {
    return this.entries()
  }

  forEach(visit: (value: V, key: string, map: ReadonlyMap<string, V>) => void): void {
    for (const [key, value] of this.#all()) visit(value, key, this)
  }
}
