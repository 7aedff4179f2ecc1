/** How long a watch must go without trouble to count as well again. */
export const CALM = 120_000

/** Waits that double with each trouble. Connecting does not reset them; two minutes without trouble since then does. */
export class Backoff {
  private troubles = 0
  private calmSince: number | undefined = undefined
  private readonly initial: number
  private readonly max: number

  constructor(initial: number, max: number) {
    this.initial = initial
    this.max = max
  }

  /** How many troubles have come since the last calm. */
  count(now: number): number {
    return this.calmSince !== undefined && now - this.calmSince >= CALM ? 0 : this.troubles
  }

  /** Notes a trouble, and gives the wait. `random` is in [0, 1). */
  next(now: number, random: number): number {
    this.troubles = this.count(now) + 1
    this.calmSince = undefined
    return Math.min(this.initial * 2 ** (this.troubles - 1), this.max) * (1 + random)
  }

  working(now: number): void {
    this.calmSince ??= now
  }
}
