/** How long a watch must go without a failure to count as stable again, in milliseconds. */
export const STABLE_AFTER = 120_000

/** The default first and longest waits, in milliseconds. */
export const FIRST_WAIT = 800
export const LONGEST_WAIT = 30_000

/** Waits that double with each failure. Connecting does not reset them; two minutes without a failure since then does. */
export class Backoff {
  #failures = 0
  /** How many outages have ended since the watch was last stable. */
  #outages = 0
  #failedAt = 0
  #inOutage = false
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

  /**
   * Notes a failure, and gives the wait. `random` is in [0, 1). Any other failure shows that an outage is over, as does
   * the 429 or 410 of a server that has just started.
   */
  next(now: number, random: number, isOutage = false): number {
    if (this.#inOutage && !isOutage) this.#endOutage()
    this.#inOutage = isOutage
    this.#failures = this.count(now) + 1
    if (this.#failures === 1) this.#outages = 0
    this.#failedAt = now
    this.#workingSince = undefined
    return this.#wait(this.#initial, this.#failures, random)
  }

  /** Somebody else has seen the outage end. Gives the time of the next attempt, mostly within `spread`. */
  shorten(now: number, spread: number, random: number): number {
    const until = this.#failedAt + this.#wait(Math.min(this.#initial, FIRST_WAIT), this.#outages, random)
    this.#endOutage()
    return Math.max(until, now + spread * random)
  }

  /** The failures of one outage count as one from here on, so that watches which keep waking each other still slow down. */
  #endOutage(): void {
    this.#inOutage = false
    this.#failures = Math.min(this.#failures, ++this.#outages)
  }

  #wait(initial: number, failures: number, random: number): number {
    return Math.min(initial * 2 ** (failures - 1), this.#max) * (1 + random)
  }

  working(now: number): void {
    this.#workingSince ??= now
  }
}
