/** How long a watch must go without a failure to count as stable again, in milliseconds. */
export const STABLE_AFTER = 120_000

/** The default first and longest waits, in milliseconds. */
export const FIRST_WAIT = 800
export const LONGEST_WAIT = 30_000

/** Waits that double with each failure. Connecting does not reset them; two minutes without a failure since then does. */
export class Backoff {
  #failures = 0
  /** How many waits have been cut short since the watch was last stable. */
  #shortened = 0
  #failedAt = 0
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
    if (this.#failures === 1) this.#shortened = 0
    this.#failedAt = now
    this.#workingSince = undefined
    return this.#wait(this.#initial, this.#failures, random)
  }

  /**
   * The outage seems to be over, so its failures are forgotten. Gives the time of the next attempt, mostly within `spread`.
   * Each call counts as a failure instead, so that watches which keep waking each other still slow down.
   */
  shorten(now: number, spread: number, random: number): number {
    const until = this.#failedAt + this.#wait(Math.min(this.#initial, FIRST_WAIT), this.#shortened, random)
    this.#failures = Math.min(this.#failures, ++this.#shortened)
    return Math.max(until, now + spread * random)
  }

  #wait(initial: number, failures: number, random: number): number {
    return Math.min(initial * 2 ** (failures - 1), this.#max) * (1 + random)
  }

  working(now: number): void {
    this.#workingSince ??= now
  }
}
