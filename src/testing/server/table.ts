/** The keys from `from` up to, and without, `to`. With no `to`, it has no end. */
export interface KeyRange {
  readonly from: string
  readonly to?: string | undefined
}

export const ALL_KEYS: KeyRange = { from: "" }

/** "0" is the character after "/". */
export const keysIn = (namespace: string): KeyRange => ({ from: `${namespace}/`, to: `${namespace}0` })

/** The first string that sorts after a key. */
export const keyAfter = (key: string): string => `${key}\0`

/** Rows in the order of their keys. Reading a range costs nothing for the rows outside it. */
export class Table<Row extends { readonly key: string }> {
  readonly #rows: Array<Row>

  /** `rows` must be in order. */
  constructor(rows: Array<Row> = []) {
    this.#rows = rows
  }

  get(key: string): Row | undefined {
    const row = this.#rows[this.#positionOf(key)]
    return row?.key === key ? row : undefined
  }

  /** With no row, it deletes the key. */
  set(key: string, row: Row | undefined): void {
    const position = this.#positionOf(key)
    this.#rows.splice(position, this.#rows[position]?.key === key ? 1 : 0, ...(row ? [row] : []))
  }

  copy(): Table<Row> {
    return new Table([...this.#rows])
  }

  count(range: KeyRange): number {
    return Math.max(0, this.#endOf(range) - this.#positionOf(range.from))
  }

  /** The first `limit` rows of a range that `selects` takes. */
  read(range: KeyRange, selects: (row: Row) => boolean = () => true, limit = Number.POSITIVE_INFINITY): Array<Row> {
    const rows: Array<Row> = []
    const end = this.#endOf(range)
    for (let position = this.#positionOf(range.from); position < end && rows.length < limit; position++) {
      const row = this.#rows[position]
      if (row !== undefined && selects(row)) rows.push(row)
    }
    return rows
  }

  #endOf({ to }: KeyRange): number {
    return to === undefined ? this.#rows.length : this.#positionOf(to)
  }

  /** Where a key is, or would go. */
  #positionOf(key: string): number {
    let [low, high] = [0, this.#rows.length]
    while (low < high) {
      const middle = (low + high) >>> 1
      if ((this.#rows[middle]?.key ?? key) < key) low = middle + 1
      else high = middle
    }
    return low
  }
}
