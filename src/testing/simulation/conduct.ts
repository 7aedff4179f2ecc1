import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import { type Census, withOnlyLogger } from "../../edition/effect3/simulation.js"
import { within } from "../../internal/race.js"
import type { Services } from "../../Kube.js"
import { guardConditions } from "./conditions.js"
import type { Exclusion } from "./exclusion.js"
import { Faults } from "./faults.js"
import { Processes } from "./processes.js"
import { Restores } from "./restores.js"
import { settle } from "./settle.js"
import { guardSuccessors } from "./successors.js"
import { currentActor, describeCause, loggerOf, noteFailure, servicesOf, type World } from "./world.js"

/** How long rivals get to finish, and processes to stop. */
const GRACE = 600_000

/** Runs rivals and causes faults, in bursts so that they meet each other and the reconciles that they set off. */
const storm = (world: World, faults: Faults): Effect.Effect<void, never, Services> =>
  Effect.gen(function* () {
    const { scenario, dice, loop, wire, journal } = world
    const rivals = Object.entries(scenario.rivals ?? {}).map(([name, step]) =>
      Effect.scoped(step).pipe(
        Effect.locally(currentActor, name),
        Effect.catchAllCause((cause) => noteFailure(world, name, cause)),
      ),
    )
    const steps: Array<Fiber.Fiber<unknown>> = []
    const harshness = dice.between(20, 60) / 100
    // Most runs let the processes get going first.
    if (dice.chance(0.8)) yield* Effect.sleep(300)
    const end = loop.elapsed + world.duration
    while (loop.elapsed < end) {
      yield* Effect.async<void>((resume) => {
        loop.after(
          Math.min(end - loop.elapsed, dice.chance(0.7) ? dice.spread(1, 150) : dice.between(500, 6000)),
          () => {
            if (dice.chance(0.1)) wire.bookmark()
            if (dice.chance(harshness)) faults.strike()
            resume(Effect.void)
          },
        )
      })
      const rival = dice.chance(0.6) ? dice.pick(rivals) : undefined
      if (rival !== undefined) steps.push(yield* Effect.fork(rival))
    }
    faults.heal()
    journal.note("simulation", "faults stop")
    yield* within(Effect.forEach(steps, Fiber.await), GRACE)
    yield* Fiber.interruptAll(steps)
  })

/** One run, from setup to shutdown. What it finds is in the journal. */
export const conduct = (world: World, exclusion: Exclusion, census: Census): Effect.Effect<void> =>
  Effect.gen(function* () {
    const { scenario, wire, journal } = world
    const processes = new Processes(world, exclusion)
    const restores = new Restores(world, processes, exclusion)
    guardConditions(world)
    guardSuccessors(world)

    yield* Effect.gen(function* () {
      const observer = yield* Layer.build(servicesOf(world))
      yield* Effect.scoped(scenario.setup ?? Effect.void).pipe(
        Effect.provide(observer),
        Effect.catchAllCause((cause) => Effect.sync(() => journal.violate("setup", describeCause(cause)))),
      )
      const running = yield* Effect.forkDaemon(processes.run)
      yield* Effect.provide(storm(world, new Faults(world, processes, restores)), observer)
      yield* settle(world, { processes, exclusion, restores, observer })
      journal.note("simulation", "every process is told to stop")
      processes.close()
      if (Option.isNone(yield* within(Fiber.await(running), GRACE))) {
        journal.violate("no-leaks", `${processes.lives.map(({ actor }) => actor).join(" and ")} did not stop`)
      }
    }).pipe(Effect.scoped, withOnlyLogger(loggerOf(world)), Effect.supervised(census))

    // Whatever is about to end gets there, but no time passes.
    yield* Effect.sleep(0)
    for (const { request } of wire.open) {
      journal.violate("no-leaks", `${request.client} left a ${request.verb} of ${request.resource} open`)
    }
    if (census.alive.size > 0) journal.violate("no-leaks", `${census.alive.size} fibers outlived their processes`)
  })
