import type * as Cause from "effect/Cause"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as FiberRef from "effect/FiberRef"
import { sleep } from "../internal/time.js"
import type { ControllerHealth } from "../model/health.js"
import type { ControllerMetrics } from "./metrics.js"
import type { ResolvedOptions } from "./options.js"
import { type ReconcileRequest, type ReconcileResult, WorkQueue } from "./queue.js"
import { currentForcedStop, runShutdownStep } from "./stopping.js"

/** How long workers may be started one after another before the event loop gets a turn, in milliseconds. */
const TIME_SLICE = 10
/** The same as a count, for edge workers, whose clock stands still while code runs. */
const STARTS_PER_SLICE = 64

/** Gives due keys to workers. */
export class Dispatcher {
  readonly queue: WorkQueue
  /** The running reconciles, oldest first, with when each began. */
  readonly running = new Map<Fiber.Fiber<unknown>, number>()
  readonly now: () => number
  /** Called each time the dispatcher has started all that it can, which follows every add and every run. */
  readonly onWait = new Set<() => void>()
  readonly #settings: ResolvedOptions
  readonly #metrics: ControllerMetrics
  readonly #wake = Effect.unsafeMakeLatch()
  #failure: Cause.Cause<unknown> | undefined
  #ending: Cause.Cause<unknown> | undefined
  #adds = 0

  constructor(settings: ResolvedOptions, metrics: ControllerMetrics, now: () => number) {
    this.queue = new WorkQueue(settings)
    this.now = now
    this.#settings = settings
    this.#metrics = metrics
  }

  get load(): Pick<ControllerHealth, "waiting" | "running" | "longestRunning"> {
    const now = this.now()
    const [oldest = now] = this.running.values()
    return { waiting: this.queue.depth, running: this.running.size, longestRunning: Duration.millis(now - oldest) }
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

  /** Why it stops, once `fail` has been called. */
  get failure(): Cause.Cause<unknown> | undefined {
    return this.#failure
  }

  /** Ends `run` with this cause. A `failure` during the grace period is still noted. */
  end(cause: Cause.Cause<unknown>): void {
    this.#ending = cause
    this.#wake.unsafeOpen()
  }

  /** Waits, and fails as soon as `fail` has been called. */
  readonly failed: Effect.Effect<never, unknown> = Effect.suspend(() => {
    if (this.#failure !== undefined) return Effect.failCause(this.#failure)
    this.#wake.unsafeClose()
    return this.#wake.whenOpen(this.failed)
  })

  /** Works until it fails or is interrupted, and then stops gracefully. */
  run<R>(
    work: (request: ReconcileRequest) => Effect.Effect<ReconcileResult, never, R>,
  ): Effect.Effect<never, unknown, R> {
    const { queue, running } = this
    // A worker is no child of this fiber, or it would be interrupted along with it and get no grace.
    const start = (request: ReconcileRequest): Effect.Effect<void, never, R> =>
      Effect.map(Effect.forkDaemon(Effect.interruptible(Effect.suspend(() => work(request)))), (fiber) => {
        running.set(fiber, this.now())
        fiber.addObserver((exit) => {
          running.delete(fiber)
          queue.done(request, this.now(), Exit.isSuccess(exit) ? exit.value : "failed")
          this.#wake.unsafeOpen()
        })
      })

    /** The time spent on work, and the workers started, since the event loop last had a turn for certain. */
    let [spent, starts] = [0, 0]
    let [lastStep, wasIdle] = [0, true]
    const yieldToEventLoop = Effect.map(Effect.sleep(0), () => {
      spent = starts = 0
      wasIdle = true
    })

    const step = Effect.uninterruptibleMask((restore) => {
      const stop = this.#failure ?? this.#ending
      if (stop !== undefined) return Effect.failCause(stop)
      const now = this.now()
      if (!wasIdle) spent += now - lastStep
      lastStep = now
      wasIdle = false
      queue.advance(now)
      if (running.size < this.#settings.concurrency && queue.depth > 0) {
        // Effect yields to other fibers, and not to sockets and timers, which handlers that only compute would starve.
        if (spent >= TIME_SLICE || starts >= STARTS_PER_SLICE) return restore(yieldToEventLoop)
        const request = queue.take(now)
        starts++
        // The worker runs up to its first wait before the clock is read again.
        if (request !== undefined) return Effect.zipRight(start(request), restore(Effect.yieldNow()))
      }
      wasIdle = running.size === 0
      this.#publish()
      this.#wake.unsafeClose()
      for (const listener of this.onWait) listener()
      const pause = Math.ceil(queue.nextDue - now)
      return restore(Number.isFinite(pause) ? Effect.raceFirst(this.#wake.await, sleep(pause)) : this.#wake.await)
    })
    this.#metrics.limit(this.#settings.concurrency)
    return Effect.ensuring(Effect.interruptible(Effect.forever(step)), this.#stop())
  }

  #stop(): Effect.Effect<void> {
    return Effect.gen(this, function* () {
      this.queue.close()
      const fibers = [...this.running.keys()]
      if (fibers.length > 0) {
        const forcedStop = yield* FiberRef.get(currentForcedStop)
        const ended = Effect.forEach(fibers, Fiber.await, { discard: true })
        yield* runShutdownStep(Effect.raceFirst(ended, forcedStop), this.#settings.gracePeriod)
        yield* Fiber.interruptAll(fibers)
      }
      this.#publish()
      this.#metrics.depth(0)
    })
  }

  #publish(): void {
    this.#metrics.depth(this.queue.depth)
    this.#metrics.active(this.running.size)
    if (this.#adds > 0) this.#metrics.adds(this.#adds)
    this.#adds = 0
  }
}
