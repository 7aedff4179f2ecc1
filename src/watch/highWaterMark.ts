/**
 * Remembers the highest value so far. Comparing neighbours would not do: after 3 and 1, it would let 2 through.
 * An order gives `undefined` for a value that has no place in it; such a value passes, and leaves the mark alone.
 */
export class HighWaterMark<A> {
  #highest: { value: A } | undefined = undefined
  readonly #order: (value: A, other: A) => number | undefined

  constructor(order: (value: A, other: A) => number | undefined) {
    this.#order = order
  }

  isOld(value: A): boolean {
    return this.#highest !== undefined && (this.#order(value, this.#highest.value) ?? 0) < 0
  }

  /** Says whether a value may pass, and raises the mark to it. */
  accept(value: A): boolean {
    const ordering = this.#order(value, this.#highest === undefined ? value : this.#highest.value)
    if (ordering === undefined) return true
    if (this.#highest === undefined) this.#highest = { value }
    else if (ordering > 0) this.#highest.value = value
    return ordering >= 0
  }

  reset(value: A): void {
    this.#highest = undefined
    this.accept(value)
  }
}
