import { Effect, Random } from "effect"
import { Fault } from "effect-kube/testing"
import { CurrentWorld, currentActor } from "../../../../src/testing/simulation/world.js"
import { oneOf } from "../chance.js"

/** Pauses replicas and cuts them off. Each trouble is a rival's step, and ends by itself. */
export const makeTroubles = () => {
  /** The replicas that are running, by actor. */
  const lives = new Map()

  /** Runs a replica on a scheduler of its own, which can hold back all of its fibers. */
  const enlist = (program) =>
    Effect.gen(function* () {
      const { loop } = yield* CurrentWorld
      const actor = yield* currentActor
      const life = { actor, held: undefined, resumedAt: -1 }
      const scheduler = {
        shouldYield: () => loop.shouldYield(),
        scheduleTask: (task) => (life.held ? life.held.push(task) : loop.scheduleTask(task)),
      }
      lives.set(actor, life)
      yield* Effect.addFinalizer(() => Effect.sync(() => lives.delete(actor)))
      yield* Effect.withScheduler(program, scheduler)
    })

  /** `begin` is called when no fiber can run, and gives what ends the trouble. */
  const trouble = (what, begin) =>
    Effect.gen(function* () {
      const world = yield* CurrentWorld
      const life = yield* oneOf(...lives.values())
      const millis = yield* Random.nextIntBetween(500, 20_000)
      if (life === undefined || life.held || (yield* Random.next) < 0.7) return
      yield* Effect.async((resume) => {
        world.loop.after(1, () => {
          if (life.held) return resume(Effect.void)
          world.journal.note(life.actor, `is ${what} for ${millis} ms`)
          const end = begin(life, world)
          return world.loop.after(millis, () => resume(Effect.succeed(end())))
        })
      })
    })

  /** As SIGSTOP does. Its requests that are under way arrive when it goes on. */
  const pause = trouble("paused", (life, { loop, dice }) => {
    life.held = []
    return () => {
      const tasks = life.held
      Object.assign(life, { held: undefined, resumedAt: loop.elapsed })
      for (const task of dice.shuffle(tasks)) loop.scheduleTask(task)
    }
  })

  const cutOff = trouble("cut off", ({ actor }, { wire, dice }) => {
    const fault = dice.pick([Fault.refuse(), Fault.holdRequest(), Fault.holdResponse()])
    const injection = wire.inject(fault, { client: actor, times: Number.POSITIVE_INFINITY })
    for (const exchange of wire.open) if (exchange.request.client === actor && exchange.watcher) wire.sever(exchange)
    return () => wire.release(injection)
  })

  /** Its Leases work and its caches stand still, which is how a new holder comes to lag behind the last. */
  const lag = trouble("deprived of events", ({ actor }, { wire }) => {
    const injection = wire.inject(Fault.stall(), { client: actor, times: Number.POSITIVE_INFINITY })
    return () => wire.release(injection)
  })

  return { lives, enlist, pause, cutOff, lag }
}
