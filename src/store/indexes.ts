const NONE: ReadonlyArray<string> = []

/** Maps each key to any number of strings, and back. A bucket vanishes with its last key. */
export class Index {
  readonly #buckets = new Map<string, Set<string>>()
  readonly #values = new Map<string, ReadonlyArray<string>>()

  /** How many strings have a key. */
  get size(): number {
    return this.#buckets.size
  }

  keys(value: string): Iterable<string> {
    return this.#buckets.get(value) ?? NONE
  }

  set(key: string, values: ReadonlyArray<string>): void {
    const before = this.#values.get(key) ?? NONE
    if (before.length === values.length && before.every((value, i) => value === values[i])) return
    for (const value of before) {
      const bucket = this.#buckets.get(value)
      bucket?.delete(key)
      if (bucket?.size === 0) this.#buckets.delete(value)
    }
    for (const value of values) {
      const bucket = this.#buckets.get(value)
      if (bucket === undefined) this.#buckets.set(value, new Set([key]))
      else bucket.add(key)
    }
    if (values.length === 0) this.#values.delete(key)
    else this.#values.set(key, values)
  }

  delete(key: string): void {
    this.set(key, NONE)
  }
}
