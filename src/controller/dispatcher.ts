import type * as Cause from "effect/Cause"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as FiberRef from "effect/FiberRef"
import { firstToEnd } from "../internal/race.js"
import { currentForcedStop, runShutdownStep } from "../internal/stopping.js"
import { sleep } from "../internal/time.js"
import type { ControllerHealth } from "../model/health.js"
import type { Wakes } from "./explain/wake.js"
import type { Gate } from "./gate.js"
import type { ControllerMetrics } from "./metrics.js"
import type { ResolvedOptions } from "./options.js"
import { type ReconcileRequest, type ReconcileResult, WorkQueue } from "./queue.js"

/** How long workers may be started one after another before the event loop gets a turn, in milliseconds. */
const TIME_SLICE = 10
/** The same as a count, for edge workers, whose clock stands still while code runs. */
const STARTS_PER_SLICE = 64

/** Gives due keys to workers. */
export class Dispatcher {
  readonly queue: WorkQueue
  /** The running reconciles, oldest first, with when each began. */
  readonly running = new Map<Fiber.Fiber<unknown, unknown>, number>()
  readonly now: () => number
  /** Called each time the dispatcher has started all that it can, which follows every add and every run. */
  readonly onWait = new Set<() => void>()
  /** Called for each key that is added. */
  onAdd: ((priority: number) => void) | undefined
  /** Called when a key's worker has ended, however it has. */
  onDone: ((key: string) => void) | undefined
  /** Absent if every key may run. */
  gate: Gate | undefined
  /** The worker of each key that is running, oldest first. */
  readonly #workers = new Map<string, Fiber.Fiber<unknown, unknown>>()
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

  get load(): Pick<
    ControllerHealth,
    "waiting" | "delayed" | "failing" | "running" | "longestRunning" | "longestRunningKey"
  > {
    const now = this.now()
    const [oldest = now] = this.running.values()
    const [longestRunningKey] = this.#workers.keys()
    const { depth: waiting, delayed, failing } = this.queue
    const longestRunning = Duration.millis(now - oldest)
    return { waiting, delayed, failing, running: this.running.size, longestRunning, longestRunningKey }
  }

  add(key: string, priority: number, causes: Wakes): void {
    if (this.#refuses(key)) return
    this.onAdd?.(priority)
    if (this.queue.add(key, this.now(), priority, causes)) this.#adds++
    this.#wake.unsafeOpen()
  }

  skipDelays(): boolean {
    const skipped = this.queue.skipDelays(this.now())
    if (skipped) this.#wake.unsafeOpen()
    return skipped
  }

  /**
   * Takes keys that the gate has stopped admitting out of the queue, and ends once none of them is running.
   * Those that are get the grace period, or until `forcedStop` completes.
   */
  drain(matches: (key: string) => boolean, forcedStop: Effect.Effect<void>): Effect.Effect<void> {
    return Effect.suspend(() => {
      const keys = this.queue.keys().filter(matches)
      for (const key of keys) if (!this.#workers.has(key)) this.#refuses(key)
      this.#wake.unsafeOpen()
      return this.#awaitOrInterrupt(
        keys.flatMap((key) => this.#workers.get(key) ?? []),
        forcedStop,
      )
    })
  }

  /** Asks the gate, and takes a key that it does not admit out of the queue. */
  #refuses(key: string): boolean {
    if (this.gate === undefined || this.gate.admits(key)) return false
    this.queue.remove(key)
    this.gate.onRefused(key)
    return true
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
    // Asking the gate and joining the workers are one step, so a drain either finds a worker or keeps it from starting.
    const workIfAdmitted = (request: ReconcileRequest): Effect.Effect<ReconcileResult, never, R> =>
      Effect.withFiberRuntime((fiber) => {
        if (this.gate?.admits(request.key) === false) return Effect.succeed("finished")
        this.#workers.set(request.key, fiber)
        return work(request)
      })
    // A worker is no child of this fiber, or it would be interrupted along with it and get no grace.
    const start = (request: ReconcileRequest): Effect.Effect<void, never, R> =>
      Effect.map(Effect.forkDaemon(Effect.interruptible(workIfAdmitted(request))), (fiber) => {
        running.set(fiber, this.now())
        fiber.addObserver((exit) => {
          running.delete(fiber)
          this.#workers.delete(request.key)
          this.onDone?.(request.key)
          queue.done(request, this.now(), Exit.isSuccess(exit) ? exit.value : "failed")
          this.#refuses(request.key)
          this.#wake.unsafeOpen()
        })
      })

    /** The time spent on work, and the workers started, since the event loop was last given a turn. */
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
      return restore(Number.isFinite(pause) ? firstToEnd(this.#wake.await, sleep(pause)) : this.#wake.await)
    })
    this.#metrics.limit(this.#settings.concurrency)
    return Effect.ensuring(Effect.interruptible(Effect.forever(step)), this.#stop())
  }

  #stop(): Effect.Effect<void> {
    return Effect.gen(this, function* () {
      this.queue.close()
      yield* this.#awaitOrInterrupt([...this.running.keys()], yield* FiberRef.get(currentForcedStop))
      this.#publish()
      this.#metrics.depth(0)
    })
  }

  #awaitOrInterrupt(
    fibers: ReadonlyArray<Fiber.Fiber<unknown, unknown>>,
    forcedStop: Effect.Effect<void>,
  ): Effect.Effect<void> {
    if (fibers.length === 0) return Effect.void
    const ended = Effect.forEach(fibers, Fiber.await, { discard: true })
    return Effect.zipRight(
      runShutdownStep(firstToEnd(ended, forcedStop), this.#settings.gracePeriod),
      Fiber.interruptAll(fibers),
    )
  }

  #publish(): void {
    this.#metrics.depth(this.queue.depth)
    this.#metrics.delayed(this.queue.delayed)
    this.#metrics.failing(this.queue.failing)
    this.#metrics.active(this.running.size)
    if (this.#adds > 0) this.#metrics.adds(this.#adds)
    this.#adds = 0
  }
}
