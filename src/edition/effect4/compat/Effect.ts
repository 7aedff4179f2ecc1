import * as Clock from "effect/Clock"
import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import { dual } from "effect/Function"
import * as Random from "effect/Random"
import type * as Scope from "effect/Scope"
import { soon } from "../scheduling.js"

type Fx<A, E = never, R = never> = Effect.Effect<A, E, R>

/**
 * `Effect.callback` goes on inside `resume`, and so in the middle of whatever plain code called that, such as a loop over
 * an informer's listeners. This goes on afterwards.
 */
export const async = <A, E = never, R = never>(
  register: (resume: (effect: Fx<A, E, R>) => void, signal: AbortSignal) => Fx<void, never, R> | void,
): Fx<A, E, R> =>
  Effect.withFiber((fiber) => {
    const start = (resume: (effect: Fx<A, E, R>) => void, signal: AbortSignal) => {
      let isWaiting = false
      const onInterrupt = register((effect) => (isWaiting ? soon(fiber, () => resume(effect)) : resume(effect)), signal)
      isWaiting = true
      return onInterrupt
    }
    // Effect makes a signal, which is costly, for a function of two parameters. A rest parameter does not count.
    return Effect.callback<A, E, R>(register.length > 1 ? start : (...args) => start(...args))
  })

const turn: Fx<void> = /* @__PURE__ */ Effect.withFiber((fiber) =>
  Effect.callback((resume) => soon(fiber, () => resume(Effect.void))),
)

/** Lets other fibers run, without waiting for the event loop. */
export const yieldNow = (): Fx<void> => turn

export const forever = <A, E, R>(self: Fx<A, E, R>): Fx<never, E, R> =>
  Effect.forever(Effect.andThen(self, turn), { disableYield: true })

// A new fiber starts in order with `yieldNow`, and is as interruptible as its parent.
const AT_ONCE = { startImmediately: true, uninterruptible: "inherit" } as const

export const fork = <A, E, R>(self: Fx<A, E, R>): Fx<Fiber.Fiber<A, E>, never, R> =>
  Effect.forkChild(Effect.andThen(turn, self), AT_ONCE)

export const forkDaemon = <A, E, R>(self: Fx<A, E, R>): Fx<Fiber.Fiber<A, E>, never, R> =>
  Effect.forkDetach(Effect.andThen(turn, self), AT_ONCE)

export const forkIn = <A, E, R>(self: Fx<A, E, R>, scope: Scope.Scope): Fx<Fiber.Fiber<A, E>, never, R> =>
  Effect.forkIn(Effect.andThen(turn, self), scope, AT_ONCE)

export const forkScoped = <A, E, R>(self: Fx<A, E, R>): Fx<Fiber.Fiber<A, E>, never, R | Scope.Scope> =>
  Effect.flatMap(Effect.scope, (scope) => forkIn(self, scope))

/** Effect 4's `Latch`, like its `callback`, runs the waiters inside the call that opens it. */
export class Latch {
  #isOpen: boolean
  readonly #waiters = new Set<(effect: Fx<void>) => void>()

  constructor(isOpen: boolean) {
    this.#isOpen = isOpen
  }

  readonly await: Fx<void> = async((resume) => {
    if (this.#isOpen) return resume(Effect.void)
    this.#waiters.add(resume)
    return Effect.sync(() => void this.#waiters.delete(resume))
  })
  readonly open: Fx<void> = Effect.sync(() => this.unsafeOpen())
  readonly close: Fx<void> = Effect.sync(() => this.unsafeClose())
  readonly whenOpen = <A, E, R>(self: Fx<A, E, R>): Fx<A, E, R> => Effect.andThen(this.await, self)

  unsafeOpen(): void {
    if (this.#isOpen) return
    this.#isOpen = true
    for (const resume of this.#waiters) resume(Effect.void)
    this.#waiters.clear()
  }

  unsafeClose(): void {
    this.#isOpen = false
  }
}

export const unsafeMakeLatch = (isOpen = false): Latch => new Latch(isOpen)
export const makeLatch = (isOpen = false): Fx<Latch> => Effect.sync(() => new Latch(isOpen))

export const locally: {
  <V>(ref: Context.Reference<V>, value: V): <A, E, R>(self: Fx<A, E, R>) => Fx<A, E, R>
  <A, E, R, V>(self: Fx<A, E, R>, ref: Context.Reference<V>, value: V): Fx<A, E, R>
} = /* @__PURE__ */ dual(3, <A, E, R, V>(self: Fx<A, E, R>, ref: Context.Reference<V>, value: V) =>
  Effect.provideService(self, ref, value),
)

export const clock: Fx<Clock.Clock> = Clock.Clock

export const withClock: {
  (clock: Clock.Clock): <A, E, R>(self: Fx<A, E, R>) => Fx<A, E, R>
  <A, E, R>(self: Fx<A, E, R>, clock: Clock.Clock): Fx<A, E, R>
} = /* @__PURE__ */ dual(2, <A, E, R>(self: Fx<A, E, R>, clock: Clock.Clock) => locally(self, Clock.Clock, clock))

export const withRandom: {
  (random: Random.Random): <A, E, R>(self: Fx<A, E, R>) => Fx<A, E, R>
  <A, E, R>(self: Fx<A, E, R>, random: Random.Random): Fx<A, E, R>
} = /* @__PURE__ */ dual(2, <A, E, R>(self: Fx<A, E, R>, random: Random.Random) => locally(self, Random.Random, random))

export const dieMessage = (message: string): Fx<never> => Effect.suspend(() => Effect.die(new Error(message)))

/** Effect 4 has the successes first. */
export const partition = <A, B, E, R>(
  items: Iterable<A>,
  run: (item: A, index: number) => Fx<B, E, R>,
  options?: { readonly concurrency?: number | "unbounded" },
): Fx<[failures: Array<E>, successes: Array<B>], never, R> =>
  Effect.map(Effect.partition(items, run, options), ([successes, failures]) => [failures, successes])

export const every = <A, E, R>(items: Iterable<A>, holds: (item: A) => Fx<boolean, E, R>): Fx<boolean, E, R> =>
  Effect.gen(function* () {
    for (const item of items) if (!(yield* holds(item))) return false
    return true
  })

export const unlessEffect =
  (condition: Fx<boolean>) =>
  <A, E, R>(self: Fx<A, E, R>): Fx<void, E, R> =>
    Effect.flatMap(condition, (holds) => (holds ? Effect.void : Effect.asVoid(self)))

export const once = <A, E, R>(self: Fx<A, E, R>): Fx<Fx<void, E, R>> =>
  Effect.sync(() => {
    let runs = 0
    return Effect.suspend(() => (runs++ === 0 ? Effect.asVoid(self) : Effect.void))
  })

export const cachedFunction = <A, B, E, R>(
  run: (key: A) => Fx<B, E, R>,
  isSame: (a: A, b: A) => boolean,
): Fx<(key: A) => Fx<B, E, R>> =>
  Effect.sync(() => {
    const known: Array<{ readonly key: A; readonly result: Fx<B, E, R> }> = []
    return (key) =>
      Effect.flatMap(Effect.cached(Effect.suspend(() => run(key))), (result) => {
        const earlier = known.find((entry) => isSame(entry.key, key))
        if (earlier === undefined) known.push({ key, result })
        return earlier?.result ?? result
      })
  })
