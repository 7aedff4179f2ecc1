import * as Cause from "effect/Cause"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as FiberRef from "effect/FiberRef"
import * as Option from "effect/Option"
import { clusterOf } from "../client/cluster.js"
import { isRecord } from "../internal/json.js"
import { firstToEnd, within } from "../internal/race.js"
import { sleep, stopwatch } from "../internal/time.js"
import { checkDuration } from "../model/duration.js"
import { positiveInteger } from "../model/input.js"
import { InvalidInput } from "../model/KubeError.js"
import type { KubeObject } from "../model/object.js"
import { Client } from "../writes/Client.js"
import { isOwnerDeleting } from "../writes/ownership.js"
import { keysInFlight, type Synced } from "./checkpoint/capture.js"
import type { Checkpointer } from "./checkpoint/checkpointer.js"
import { currentMakeGate } from "./gate.js"
import type { AnyOptions } from "./options.js"
import type { Budget, PassResult } from "./pass.js"
import { type Pass, start } from "./start.js"
import { inTurn, rememberLeft } from "./turns.js"

/** How long a pass with nothing else to do waits for the event of an own write that will wake a key. */
const EVENT_TIMEOUT = 1000

const NEVER = Number.POSITIVE_INFINITY

/** Ends a controller once nothing is due or the budget is spent. Workers stop only on a failure, so it gives them itself as
 * one, which `runOnce` catches. */
class SinglePass implements Pass {
  result: PassResult | undefined
  readonly #name: string
  /** On the dispatcher's clock. */
  readonly #deadline: number
  readonly #count: number
  /** How each key's last handler ended, or `undefined` if it has not. */
  readonly #exits = new Map<string, Exit.Exit<unknown, unknown> | undefined>()
  readonly #started = Effect.unsafeMakeLatch()
  #ended = 0

  constructor(name: string, deadline: number, count: number) {
    this.#name = name
    this.#deadline = deadline
    this.#count = count
  }

  onStart(key: string): void {
    this.#exits.set(key, undefined)
    this.#started.unsafeOpen()
  }

  onEnd(key: string, exit: Exit.Exit<unknown, unknown>): void {
    this.#exits.set(key, exit)
    this.#ended++
  }

  run(
    controller: Synced,
    workers: Effect.Effect<never, unknown, unknown>,
    checkpointer: Checkpointer | undefined,
  ): Effect.Effect<never, unknown, unknown> {
    const { dispatcher } = controller
    const { queue, running } = dispatcher
    // A worker counts against the budget until it turns out to have no handler to run.
    queue.mayTake = () =>
      this.#ended + running.size < this.#count &&
      (dispatcher.now() < this.#deadline || this.#exits.size + running.size === 0)
    const over = Cause.fail(this)
    const end = Effect.matchCause(this.#waitForEnd(controller), {
      onSuccess: () => dispatcher.end(over),
      onFailure: (cause) => dispatcher.fail(cause),
    })
    return Effect.gen(this, function* () {
      const cluster = clusterOf((yield* Client).connection)
      queue.deferTimers(dispatcher.now())
      checkpointer?.joinOverlappingPasses(controller)
      // The first write to the store, which shows whether it works.
      if (checkpointer && queue.depth > 0) yield* checkpointer.beforeHandler
      const takesTurns = Math.min(this.#deadline, this.#count) < NEVER && (checkpointer?.isUnreliable ?? true)
      if (takesTurns) queue.putFirst(yield* inTurn(cluster, this.#name, queue.keys()), dispatcher.now())
      const watcher = yield* Effect.fork(Effect.interruptible(end))
      const cause = yield* Effect.flip(Effect.sandbox(Effect.ensuring(workers, Fiber.interrupt(watcher))))
      if (dispatcher.failure === undefined) this.result = yield* this.#resultOf(controller)
      if (takesTurns && this.result) rememberLeft(cluster, this.#name, this.result.left)
      return yield* Effect.failCause(dispatcher.failure ?? cause)
    })
  }

  #waitForEnd(controller: Synced): Effect.Effect<void> {
    const { dispatcher, registrations } = controller
    const { queue, running } = dispatcher
    const stepped = Effect.unsafeMakeLatch()
    dispatcher.onWait.add(() => stepped.unsafeOpen())
    const isIdle = (): boolean => running.size === 0 && queue.depth === 0 && queue.nextDue > dispatcher.now()

    const untilDone = Effect.gen(this, function* () {
      while (true) {
        stepped.unsafeClose()
        const isSpent = dispatcher.now() >= this.#deadline && this.#exits.size > 0
        if (isSpent || (this.#ended >= this.#count && running.size === 0)) return
        if (!isIdle()) {
          yield* stepped.await
          continue
        }
        for (const { drained } of registrations) yield* drained
        const changes = queue.changes
        const expected = isIdle() ? yield* keysInFlight(controller) : undefined
        if (expected === undefined || queue.changes !== changes || !isIdle()) continue
        if (expected.size === 0 || Option.isNone(yield* within(stepped.await, EVENT_TIMEOUT))) return
      }
    })
    if (this.#deadline === NEVER) return untilDone
    const untilDeadline = Effect.gen(this, function* () {
      yield* sleep(Math.max(0, Math.ceil(this.#deadline - dispatcher.now())))
      // Lists that take the whole budget must not keep every pass from doing anything.
      yield* this.#started.await
    })
    return firstToEnd(untilDone, untilDeadline)
  }

  #resultOf(controller: Synced): Effect.Effect<PassResult> {
    return Effect.gen(this, function* () {
      const { dispatcher, heldKeys } = controller
      const inFlight = yield* keysInFlight(controller)
      const [wall, now] = [yield* Clock.currentTimeMillis, dispatcher.now()]
      const queued = dispatcher.queue.snapshot(now)
      const timed = queued.filter(({ key }) => dispatcher.queue.isDeferred(key))
      const waiting = queued.filter(({ key }) => !dispatcher.queue.isDeferred(key))
      const left = new Set([...waiting.map(({ key }) => key), ...inFlight])
      const reconciled: Array<string> = []
      const failed: Array<PassResult["failed"][number]> = []
      for (const [key, exit] of this.#exits) {
        if (exit === undefined) left.add(key)
        else if (Exit.isSuccess(exit)) reconciled.push(key)
        // Its owner is being deleted, which is no failure: the key waits for the deletion's next step.
        else if (!isOwnerDeleting(Cause.squash(exit.cause))) failed.push({ key, error: Cause.squash(exit.cause) })
      }
      const held = new Set(heldKeys.keys)
      const due = [...left].some((key) => !held.has(key)) ? now : timed[0]?.due
      const nextDue = due === undefined ? undefined : wall + Math.max(0, Math.ceil(due - now))
      return { reconciled, failed, left: [...new Set([...left, ...held])], nextDue }
    })
  }
}

export const runOnce = <A extends KubeObject>(
  options: AnyOptions<A> & { readonly budget?: Budget | undefined },
): Effect.Effect<PassResult, unknown, unknown> =>
  Effect.gen(function* () {
    if ((yield* FiberRef.get(currentMakeGate)) !== undefined) {
      const detail =
        "Controller.once cannot run under Sharding.run, whose shards are gained over time. Use LeaderElection.run"
      return yield* new InvalidInput({ field: "sharding", detail })
    }
    const { budget = {} } = options
    if (!isRecord(budget) || Object.keys(budget).some((name) => name !== "time" && name !== "count"))
      return yield* new InvalidInput({
        field: "budget",
        detail: 'expected an object such as { time: "20 seconds", count: 100 }',
      })
    const { time, count } = options.budget ?? {}
    const millis = time === undefined ? NEVER : yield* checkDuration("budget.time", time)
    const most = count === undefined ? NEVER : yield* positiveInteger("budget.count", count)
    const pass = new SinglePass(options.name, (yield* stopwatch)() + millis, most)
    // A pass does not wait, so a debounce would leave every key to the next.
    return yield* Effect.catchAll(start({ ...options, debounce: undefined }, pass), (error) =>
      error === pass && pass.result ? Effect.succeed(pass.result) : Effect.fail(error),
    )
  })
