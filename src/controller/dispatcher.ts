import type * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as FiberRef from "effect/FiberRef"
import { sleep } from "../internal/time.js"
import type { Meters } from "./metrics.js"
import type { Checked } from "./options.js"
import { type Ending, type Turn, WorkQueue } from "./queue.js"
import { currentEviction, lastChance } from "./stopping.js"

/** Gives due keys to workers. */
export class Dispatcher {
  readonly queue: WorkQueue
  /** The running reconciles, oldest first, with when each began. */
  readonly running = new Map<Fiber.Fiber<unknown>, number>()
  readonly now: () => number
  readonly #settings: Checked
  readonly #meters: Meters
  readonly #wake = Effect.unsafeMakeLatch()
  #failure: Cause.Cause<unknown> | undefined
  #adds = 0
  #starts = 0

  constructor(settings: Checked, meters: Meters, now: () => number) {
    this.queue = new WorkQueue(settings)
    this.now = now
    this.#settings = settings
    this.#meters = meters
  }

  add(key: string, priority: number): void {
    if (this.queue.add(key, this.now(), priority)) this.#adds++
    this.#wake.unsafeOpen()
  }

  /** Stops the controller with this cause. The first one counts. */
  fail(cause: Cause.Cause<unknown>): void {
    this.#failure ??= cause
    this.#wake.unsafeOpen()
  }

  /** Waits, and fails as soon as `fail` has been called. */
  readonly failed: Effect.Effect<never, unknown> = Effect.suspend(() => {
    if (this.#failure !== undefined) return Effect.failCause(this.#failure)
    this.#wake.unsafeClose()
    return this.#wake.whenOpen(this.failed)
  })

  /** Works until it fails or is interrupted, and then stops gracefully. */
  run<R>(work: (turn: Turn) => Effect.Effect<Ending, never, R>): Effect.Effect<never, unknown, R> {
    const { queue, running } = this
    // A worker is no child of this fiber, or it would be interrupted along with it and get no grace.
    const start = (turn: Turn): Effect.Effect<void, never, R> =>
      Effect.map(Effect.forkDaemon(Effect.interruptible(Effect.suspend(() => work(turn)))), (fiber) => {
        running.set(fiber, this.now())
        fiber.addObserver((exit) => {
          running.delete(fiber)
          queue.done(turn, this.now(), Exit.isSuccess(exit) ? exit.value : "failed")
          this.#wake.unsafeOpen()
        })
      })

    const step = Effect.uninterruptibleMask((restore) => {
      if (this.#failure !== undefined) return Effect.failCause(this.#failure)
      const now = this.now()
      queue.advance(now)
      const turn = running.size < this.#settings.concurrency ? queue.take(now) : undefined
      // Handlers that never wait would otherwise keep timers and sockets from being served.
      if (turn !== undefined)
        return ++this.#starts % 64 === 0 ? Effect.zipRight(start(turn), restore(Effect.sleep(0))) : start(turn)
      this.#publish()
      this.#wake.unsafeClose()
      const pause = Math.ceil(queue.nextDue - now)
      return restore(Number.isFinite(pause) ? Effect.raceFirst(this.#wake.await, sleep(pause)) : this.#wake.await)
    })
    this.#meters.limit(this.#settings.concurrency)
    return Effect.ensuring(Effect.interruptible(Effect.forever(step)), this.#stop())
  }

  #stop(): Effect.Effect<void> {
    return Effect.gen(this, function* () {
      this.queue.close()
      const fibers = [...this.running.keys()]
      if (fibers.length > 0) {
        const evicted = yield* FiberRef.get(currentEviction)
        const ended = Effect.forEach(fibers, Fiber.await, { discard: true })
        yield* lastChance(Effect.raceFirst(ended, evicted), this.#settings.gracePeriod)
        yield* Fiber.interruptAll(fibers)
      }
      this.#publish()
      this.#meters.depth(0)
    })
  }

  #publish(): void {
    this.#meters.depth(this.queue.depth)
    this.#meters.active(this.running.size)
    if (this.#adds > 0) this.#meters.adds(this.#adds)
    this.#adds = 0
  }
}
