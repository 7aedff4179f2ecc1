import { KeyValueStore } from "@effect/platform"
import { Effect, Fiber, FiberRef, Option, Random } from "effect"
import { Client, Kinds } from "effect-kube"
import { currentForcedStop } from "../../../../src/internal/stopping.js"
import { CurrentWorld, currentActor } from "../../../../src/testing/simulation/world.js"
import { oneOf, percent } from "../chance.js"
import { GUEST } from "./guest.js"

/** The store that outlives the processes, and the deaths that come at its operations and in reconciles. */

export const KEY = "effect-kube.checkpoint.widget"

export const makeDisk = ({ deaths, storeFaults }) => {
  const values = new Map()
  const earlier = []
  const killers = new Map()
  let calmAt = Number.POSITIVE_INFINITY

  /** Set while the next reconcile to end is to be its process's last. It opens at that death. */
  let ambush = null
  let isVisiting = false

  const note = (text) =>
    Effect.map(Effect.all([CurrentWorld, FiberRef.get(currentActor)]), ([{ journal }, actor]) =>
      journal.note(actor, text),
    )
  /** Draws, for as long as the faults last. */
  const strikes = (share) =>
    Effect.flatMap(CurrentWorld, ({ loop }) => (loop.elapsed < calmAt ? percent(share) : Effect.succeed(false)))

  const die = (when) =>
    Effect.gen(function* () {
      yield* note(`dies ${when}`)
      killers.get(yield* FiberRef.get(currentActor))()
      yield* Effect.never
    })
  const mayDie = (when, share = deaths) => Effect.flatMap(strikes(share), (dies) => (dies ? die(when) : Effect.void))

  const afterReconcile = Effect.suspend(() => {
    if (ambush === null) return mayDie("after a reconcile", deaths / 8)
    ambush.unsafeOpen()
    ambush = null
    return die("during a visit")
  })

  /** The guest comes, and goes as soon as a process has reconciled and died, or after `patience`. */
  const visit = (patience) =>
    Effect.gen(function* () {
      const [client, died] = [yield* Client, yield* Effect.makeLatch()]
      yield* Effect.ignore(client.create(Kinds.Service, GUEST))
      ambush = died
      yield* Effect.raceAll([died.await, Effect.sleep(patience)])
      ambush = null
      yield* Effect.ignore(client.delete(Kinds.Service, { name: GUEST.metadata.name }))
    })

  // An operation takes time before it acts, so that of a process which has just died never does.
  const operation = (act) =>
    Effect.gen(function* () {
      yield* Effect.sleep(yield* Random.nextIntBetween(1, 30))
      if (storeFaults && (yield* strikes(4))) return yield* Effect.fail(new Error("the store is down"))
      return act()
    })

  const set = (key, value) =>
    Effect.gen(function* () {
      const what = key === KEY ? "a save" : key === `${KEY}.mark` ? "a mark" : "a part of a save"
      const share = key === KEY ? deaths : deaths / 5
      yield* mayDie(`before ${what}`, share)
      yield* operation(() => values.set(key, value))
      if (key === KEY)
        yield* Effect.zipRight(
          note("saves"),
          Effect.sync(() => earlier.push(new Map(values))),
        )
      yield* mayDie(`after ${what}`, share)
    })

  return {
    store: KeyValueStore.makeStringOnly({
      get: (key) => operation(() => Option.fromNullable(values.get(key))),
      set,
      remove: (key) => operation(() => void values.delete(key)),
    }),
    setup: Effect.map(CurrentWorld, ({ loop, duration }) => {
      calmAt = loop.elapsed + duration
    }),
    /** Runs a process that `mayDie` ends as SIGKILL would: the cluster and the store hear nothing more of it. */
    mortal: (program) =>
      Effect.gen(function* () {
        const [{ wire }, actor, crashed] = yield* Effect.all([
          CurrentWorld,
          FiberRef.get(currentActor),
          FiberRef.get(currentForcedStop),
        ])
        const died = yield* Effect.makeLatch()
        killers.set(actor, () => {
          wire.vanish(actor)
          died.unsafeOpen()
        })
        const work = Effect.locally(program, currentForcedStop, Effect.raceFirst(died.await, crashed))
        const fiber = yield* Effect.forkScoped(work)
        yield* Effect.raceFirst(
          Effect.flatten(Fiber.await(fiber)),
          Effect.zipRight(died.await, Effect.fail(new Error("it has died"))),
        )
      }),
    plugin: {
      name: "deaths",
      aroundReconcile: (_, next) =>
        Effect.zipLeft(Effect.zipRight(mayDie("before a reconcile", deaths / 8), next), afterReconcile),
    },
    /** A rival that visits at once, or when all others have long stopped, so that no later change mends a loss. */
    visitor: Effect.gen(function* () {
      if (isVisiting) return
      isVisiting = true
      const { loop } = yield* CurrentWorld
      if (yield* percent(50)) yield* visit(1000)
      else yield* Effect.zipRight(Effect.sleep(Math.max(0, calmAt - loop.elapsed) + 25_000), visit(10_000))
      isVisiting = false
    }),
    /** A rival that cuts a value short, loses one, or puts an older checkpoint back, though not its mark. */
    saboteur: Effect.gen(function* () {
      if (values.size === 0 || !(yield* percent(30))) return
      const [key, act] = [yield* oneOf(...values.keys()), yield* oneOf("cuts short", "loses", "reverts", "reverts")]
      yield* note(`${act} the checkpoint`)
      if (act === "cuts short") values.set(key, values.get(key).slice(0, -7))
      else if (act === "loses") values.delete(key)
      else
        for (const [key, value] of (yield* oneOf(...earlier)) ?? []) if (key !== `${KEY}.mark`) values.set(key, value)
    }),
  }
}
