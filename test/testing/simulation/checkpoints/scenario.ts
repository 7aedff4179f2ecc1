import { KeyValueStore } from "@effect/platform"
import { Clock, Effect, Random } from "effect"
import { Client, Controller, Kinds, LeaderElection } from "effect-kube"
import { KINDS } from "../../../../src/testing/simulation/scenario.js"
import { Audit } from "../audit.js"
import { oneOf, percent, weighted } from "../chance.js"
import { install, NAMES, PlainWidget, Widget } from "../definition.js"
import { deletionsFinish, widgetsAreBuilt } from "../outcome.js"
import { create, rivals } from "../rivals.js"
import { MARKS, operator, STYLES } from "../widgets.js"
import { makeRegister } from "./guest.js"
import { makeDisk } from "./store.js"

/**
 * The widget controller with a checkpoint, in processes that die at any point. It has no resync within a run, so a
 * change that a checkpoint loses stays lost, and the checks at rest find it.
 */

const drawOptions = Effect.gen(function* () {
  const ownWrites = yield* oneOf("versions", "versions", "versions", "annotation", "off")
  const mode = yield* weighted(
    ["run", 7],
    ["passes", 9],
    ["overlapping passes", 2],
    ["elected passes", 1],
    ["elected run", 1],
  )
  return {
    mode,
    ownWrites,
    opaqueVersions: ownWrites !== "versions" && (yield* percent(30)),
    seconds: mode.endsWith("run") ? yield* oneOf(12, 25) : 8,
    deaths: yield* oneOf(0, 15, 35),
    storeFaults: yield* percent(25),
    split: yield* percent(25),
    budget: yield* oneOf({}, {}, { count: 1 }, { count: 2 }, { time: 250 }),
    style: yield* oneOf(...STYLES),
    mark: yield* oneOf(...MARKS),
    concurrency: yield* oneOf(1, 3),
    finalizer: yield* oneOf(false, true),
    // A filter would hide from one pass the stale status that another has written.
    filtered: mode !== "overlapping passes" && (yield* percent(30)),
    schema: yield* percent(30),
    undecodable: yield* percent(50),
    manages: yield* percent(20),
    // A pass that is killed while another overlaps it leaves nothing by which to tell what it has seen.
    visits: mode !== "overlapping passes" && (yield* percent(50)),
    informers: { indexes: yield* oneOf(undefined, { uid: ({ metadata }) => [metadata.uid] }) },
  }
})

const ELECTION = { name: "widget", leaseDuration: "10 seconds", renewDeadline: "7 seconds", retryPeriod: "4 seconds" }

/** A restored server that has used a checkpoint's versions again cannot be told from the one before. */
const FAULTS = KINDS.filter((kind) => kind !== "rollback")

export const scenario = (overrides = {}) =>
  Effect.map(drawOptions, (drawn) => {
    const options = { ...drawn, ...overrides }
    const { mode, budget, opaqueVersions } = options
    const resource = options.schema ? Widget : PlainWidget
    const disk = makeDisk(options)
    // A long revision makes the checkpoint of three widgets need several parts.
    const checkpoint = Controller.checkpoint({ revision: "1".repeat(options.split ? 1200 : 1), maxValueBytes: 1000 })
    const elect = mode.startsWith("elected") ? LeaderElection.run(ELECTION) : (work) => work
    const register = makeRegister()
    const cast = { resource, checkCopy: () => Effect.void, publish: register.publish }
    let last = null

    const running = operator(options, { ...cast, elect, run: (all) => Controller.run({ ...all, checkpoint }) })
    const once = (all) =>
      Effect.map(Controller.once({ ...all, checkpoint, budget, gracePeriod: "1 second" }), (result) => {
        last = result
      })
    const pass = Effect.scoped(operator(options, { ...cast, elect: (work) => work, run: once }))
    /** Passes come often at first, and then rarely, since most of a run is spent waiting for rest. */
    const passes = Effect.gen(function* () {
      const began = yield* Clock.currentTimeMillis
      while (true) {
        yield* elect(pass)
        const now = yield* Clock.currentTimeMillis
        const poll = now - began < options.seconds * 1000 ? yield* Random.nextIntBetween(100, 3000) : 8000
        yield* Effect.sleep(Math.min(poll, Math.max(0, (last?.nextDue ?? Number.POSITIVE_INFINITY) - now)))
      }
    })
    const process = Effect.flatMap(Audit.make(options.ownWrites), (audit) =>
      disk.mortal(Effect.provideService(mode.endsWith("run") ? running : passes, Audit, audit)),
    ).pipe(Effect.provideService(KeyValueStore.KeyValueStore, disk.store))

    return {
      cluster: { opaqueVersions },
      faults: options.faults ?? FAULTS,
      duration: options.seconds * 1000,
      // Between two passes nobody leads, which the simulation would wait out to the end of its patience.
      patience: mode === "elected passes" ? "1 minute" : undefined,
      unchecked: mode === "overlapping passes" ? ["one-run-per-key"] : [],
      plugins: [disk.plugin],
      setup: Effect.all([
        Effect.log(JSON.stringify(options)),
        install,
        ...NAMES.slice(0, 2).map((name) => create(name)),
        Effect.flatMap(Client, (client) =>
          client.create(Kinds.Service, { metadata: { name: "theme" }, spec: { clusterIP: "None" } }),
        ),
        disk.setup,
      ]),
      processes: mode.includes(" ") ? { worker1: process, worker2: process } : { worker: process },
      rivals: {
        ...rivals(resource, options),
        ...(options.visits && { visitor: disk.visitor }),
        ...(options.storeFaults && { saboteur: disk.saboteur }),
      },
      eventually: {
        "every widget is built": widgetsAreBuilt,
        "every deletion finishes": deletionsFinish,
        "no guest is remembered that has gone": register.isRight,
        "a pass at rest runs nothing": Effect.suspend(() =>
          mode.endsWith("run") || (last && last.reconciled.length + last.failed.length + last.left.length === 0)
            ? Effect.void
            : Effect.fail(new Error(`the last pass gave ${JSON.stringify(last)}`)),
        ),
      },
    }
  })
