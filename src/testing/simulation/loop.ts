import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import { SimulatedRuntime } from "../../edition/effect3/simulation.js"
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
export class Loop extends SimulatedRuntime {
  /** Whole milliseconds since the run began. */
  elapsed = 0
  /** When a timer last fired. Requests arrive by timers, so no socket has been served since. */
  lastTurn = 0
  readonly #dice: Dice
  readonly #timers = new Heap<Timer>((a, b) => (a.due === b.due ? a.order < b.order : a.due < b.due))
  #tasks: Array<() => void> = []
  #order = 0
  #turn = LONGEST_TURN

  constructor(dice: Dice) {
    super()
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

  scheduleTask(task: () => void): void {
    this.#tasks.push(task)
  }

  preempts(): boolean {
    if (--this.#turn > 0) return false
    this.#turn = this.#dice.between(2, LONGEST_TURN)
    return true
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
