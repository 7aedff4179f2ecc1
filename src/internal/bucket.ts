/** A token bucket that starts full. Times are milliseconds on any one clock. */
export class Bucket {
  readonly #millisPerToken: number
  readonly #burst: number
  /** Negative while tokens are promised to callers that are still waiting. */
  #tokens: number
  #countedAt: number | undefined

  constructor(perSecond: number, burst: number) {
    this.#millisPerToken = 1000 / perSecond
    this.#burst = burst
    this.#tokens = burst
  }

  /** Takes a token, on credit if need be, and gives the milliseconds until it may be used. */
  reserve(nowMillis: number): number {
    this.#refill(nowMillis)
    this.#tokens -= 1
    return this.#tokens >= 0 ? 0 : -this.#tokens * this.#millisPerToken
  }

  /** Takes a token only if there is one now. */
  tryTake(nowMillis: number): boolean {
    this.#refill(nowMillis)
    // Many small refills can add up to a hair under a whole token.
    if (this.#tokens < 1 - 1e-9) return false
    this.#tokens -= 1
    return true
  }

  #refill(now: number): void {
    const elapsed = now - (this.#countedAt ?? now)
    if (elapsed > 0) this.#tokens = Math.min(this.#burst, this.#tokens + elapsed / this.#millisPerToken)
    this.#countedAt = now
  }
}
