const NONE: ReadonlySet<string> = new Set()

const addTo = (map: Map<string, Set<string>>, key: string, value: string): void => {
  map.set(key, (map.get(key) ?? new Set<string>()).add(value))
}

/** Which of a controller's keys have read which objects of one kind, by the objects' keys. An object may be absent. */
export class Dependencies {
  readonly #readers = new Map<string, Set<string>>()
  readonly #objects = new Map<string, Set<string>>()
  readonly #onUnread: (object: string) => void

  /** `onUnread` is called for an object that has lost its last reader. */
  constructor(onUnread: (object: string) => void) {
    this.#onUnread = onUnread
  }

  add(reader: string, object: string): void {
    addTo(this.#readers, object, reader)
    addTo(this.#objects, reader, object)
  }

  readersOf(object: string): ReadonlySet<string> {
    return this.#readers.get(object) ?? NONE
  }

  /** Each object that is read, with its readers. */
  all(): Iterable<readonly [object: string, readers: ReadonlySet<string>]> {
    return this.#readers
  }

  /** Leaves a reader with only these of its objects. */
  narrow(reader: string, kept: Pick<ReadonlySet<string>, "has"> = NONE): void {
    const objects = this.#objects.get(reader)
    for (const object of objects ?? NONE) {
      if (kept.has(object)) continue
      objects?.delete(object)
      const readers = this.#readers.get(object)
      readers?.delete(reader)
      if (readers?.size !== 0) continue
      this.#readers.delete(object)
      this.#onUnread(object)
    }
    if (objects?.size === 0) this.#objects.delete(reader)
  }
}
