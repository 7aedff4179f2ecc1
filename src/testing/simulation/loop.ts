import * as Clock from "effect/Clock"
import type * as Context from "effect/Context"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type * as Exit from "effect/Exit"
import type * as Fiber from "effect/Fiber"
import type * as Option from "effect/Option"
import type * as Scheduler from "effect/Scheduler"
import * as Supervisor from "effect/Supervisor"
import { Heap, type Placed } from "../../internal/heap.js"
import type { Dice } from "./dice.js"

interface Timer extends Placed {
  readonly due: number
  readonly order: number
  readonly fire: () => void
}

const EPOCH = Date.UTC(2030, 0, 1)

/** Effect's own scheduler preempts a fiber after this many steps, wherever that falls. */
const LONGEST_TURN = 2048

/**
 * The clock and the scheduler of one run. Time stands still while any fiber can run, and then jumps to the next timer.
 * Tasks run in order of arrival, as they do in Effect's own scheduler, and the dice say where a fiber is preempted.
 */
export class Loop implements Clock.Clock, Scheduler.Scheduler {
  declare readonly [Clock.ClockTypeId]: Clock.ClockTypeId
  /** Whole milliseconds since the run began. */
  elapsed = 0
  /** When a timer last fired. Requests arrive by timers, so no socket has been served since. */
  lastTurn = 0
  readonly currentTimeMillis = Effect.sync(() => this.unsafeCurrentTimeMillis())
  readonly currentTimeNanos = Effect.sync(() => this.unsafeCurrentTimeNanos())
  readonly #dice: Dice
  readonly #timers = new Heap<Timer>((a, b) => (a.due === b.due ? a.order < b.order : a.due < b.due))
  #tasks: Array<Scheduler.Task> = []
  #order = 0
  #turn = LONGEST_TURN

  constructor(dice: Dice) {
    this[Clock.ClockTypeId] = Clock.ClockTypeId
    this.#dice = dice
  }

  get atRest(): boolean {
    return this.#tasks.length === 0
  }

  unsafeCurrentTimeMillis(): number {
    return EPOCH + this.elapsed
  }

  unsafeCurrentTimeNanos(): bigint {
    return BigInt(this.elapsed) * 1_000_000n
  }

  sleep(duration: Duration.Duration): Effect.Effect<void> {
    const millis = Duration.toMillis(duration)
    if (!Number.isFinite(millis)) return Effect.async(() => {})
    return Effect.async((resume) => Effect.sync(this.after(millis, () => resume(Effect.void))))
  }

  /** Calls `fire` when no fiber can run, and gives the way to cancel that. */
  after(millis: number, fire: () => void): () => void {
    const timer = { place: -1, due: this.elapsed + Math.ceil(millis), order: this.#order++, fire }
    this.#timers.add(timer)
    return () => this.#timers.remove(timer)
  }

  /** Lets time pass as code that computes does: no timer fires, and those that fall due are late. */
  compute(millis: number): void {
    this.elapsed += millis
  }

  scheduleTask(task: Scheduler.Task): void {
    this.#tasks.push(task)
  }

  shouldYield(): number | false {
    if (--this.#turn > 0) return false
    this.#turn = this.#dice.between(2, LONGEST_TURN)
    return 0
  }

  /** Runs the tasks that are ready, or else the next timer. Gives false if there is neither. */
  step(): boolean {
    const tasks = this.#tasks
    this.#tasks = []
    for (const task of tasks) task()
    if (tasks.length > 0) return true
    const timer = this.#timers.first
    if (timer === undefined) return false
    this.#timers.remove(timer)
    this.elapsed = this.lastTurn = Math.max(this.elapsed, timer.due)
    timer.fire()
    return true
  }
}

/** Knows the fibers that have started and not ended, daemons among them. */
export class Census extends Supervisor.AbstractSupervisor<void> {
  readonly value = Effect.void
  readonly alive = new Set<Fiber.RuntimeFiber<unknown, unknown>>()

  override onStart<A, E, R>(
    _context: Context.Context<R>,
    _effect: Effect.Effect<A, E, R>,
    _parent: Option.Option<Fiber.RuntimeFiber<unknown, unknown>>,
    fiber: Fiber.RuntimeFiber<A, E>,
  ): void {
    this.alive.add(fiber)
  }

  override onEnd<A, E>(_exit: Exit.Exit<A, E>, fiber: Fiber.RuntimeFiber<A, E>): void {
    this.alive.delete(fiber)
  }
}
