/** How long a watch must go without a failure to count as stable again, in milliseconds. */
export const STABLE_AFTER = 120_000

/** Waits that double with each failure. Connecting does not reset them; two minutes without a failure since then does. */
export class Backoff {
  #failures = 0
  #workingSince: number | undefined = undefined
  readonly #initial: number
  readonly #max: number

  constructor(initial: number, max: number) {
    this.#initial = initial
    this.#max = max
  }

  /** How many failures have come since the watch was last stable. */
  count(now: number): number {
    return this.#workingSince !== undefined && now - this.#workingSince >= STABLE_AFTER ? 0 : this.#failures
  }

  /** Notes a failure, and gives the wait. `random` is in [0, 1). */
  next(now: number, random: number): number {
    this.#failures = this.count(now) + 1
    this.#workingSince = undefined
    return Math.min(this.#initial * 2 ** (this.#failures - 1), this.#max) * (1 + random)
  }

  working(now: number): void {
    this.#workingSince ??= now
  }
}
