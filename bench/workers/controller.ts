// The controller's own costs, on small objects and with no network. Prints the Samples of each case.
import process from "node:process"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Mailbox from "effect/Mailbox"
import * as Stream from "effect/Stream"
import { Client, Conditions, Controller, Informer, Kinds, Kube, type Live, type Plugin } from "effect-kube"
import { cpuMicros } from "../../src/cli/bench/measure.js"
import { offline } from "../../src/cli/bench/replay.js"
import { lineOf } from "../../src/cli/bench/wire.js"
import { isObject } from "../../src/model/object.js"
import type { Sample } from "../job.js"
import type { ControllerCase } from "../plan.js"
import { collectAll, collectYoung } from "./gc.js"
import { job, runRounds } from "./rounds.js"

const { objects } = job

const items = Array.from({ length: objects }, (_, i) => ({
  metadata: { name: `item-${i}`, namespace: "default", uid: `uid-${i}`, resourceVersion: String(i + 1) },
}))
const list = Buffer.from(JSON.stringify({ metadata: { resourceVersion: String(objects) }, items }))

/** Lists the items, takes any update, and echoes it on the watch. */
const makeServer: Effect.Effect<Plugin.Plugin> = Effect.map(Mailbox.make<Uint8Array>(), (echoes) => {
  let version = objects
  const answer = (sent: unknown): Uint8Array => {
    if (!isObject(sent)) return list
    const stored = { ...sent, metadata: { ...sent.metadata, resourceVersion: String(++version) } }
    echoes.unsafeOffer(Buffer.from(lineOf("MODIFIED", stored)))
    return Buffer.from(JSON.stringify(stored))
  }
  return {
    name: "server",
    aroundRequest: ({ verb, body }) =>
      Effect.sync(() => ({
        status: 200,
        headers: {},
        body: verb === "watch" ? Mailbox.toStream(echoes) : Stream.make(answer(body)),
      })),
  }
})

interface Scenario {
  readonly reconciles: number
  readonly writes?: boolean
  readonly ownWrites?: "off"
}

/** CPU for each object, from a synced cache until the controller has done exactly so many reconciles. */
const control = ({ reconciles, writes, ownWrites }: Scenario): Promise<number> =>
  Effect.flatMap(makeServer, (server) =>
    Effect.gen(function* () {
      const client = yield* Client
      const informer = yield* Informer.make(Kinds.ConfigMap)
      const finished = yield* Effect.makeLatch()
      let done = 0
      const reconcile = (item: Live<Kinds.ConfigMap>) =>
        Effect.gen(function* () {
          if (writes && item.data === undefined) yield* client.update(Kinds.ConfigMap, { ...item, data: { a: "1" } })
          if (++done === reconciles) yield* finished.open
        })
      yield* Effect.promise(collectYoung)
      const began = cpuMicros()
      yield* Effect.forkScoped(Controller.run({ name: "bench", for: Effect.succeed(informer), reconcile, ownWrites }))
      yield* finished.await
      const cpu = cpuMicros() - began
      yield* Effect.sleep("50 millis")
      if (done !== reconciles) throw new Error(`there were ${done} reconciles, and not ${reconciles}`)
      if (writes && (yield* informer.list).some((item) => item.data === undefined)) throw new Error("a write was lost")
      return cpu / objects
    }).pipe(Effect.scoped, Effect.provide(Kube.layer({ plugins: [server] }))),
  ).pipe(Effect.provide(offline), Effect.runPromise)

const heapUsed = Effect.promise(() => collectAll().then(() => process.memoryUsage().heapUsed))

/** The heap that a controller adds to its informer's by running each key once, explanations included. */
const held = (): Promise<Sample> =>
  Effect.flatMap(makeServer, (server) =>
    Effect.gen(function* () {
      const informer = yield* Informer.make(Kinds.ConfigMap)
      const finished = yield* Effect.makeLatch()
      let done = 0
      const reconcile = () => (++done === objects ? finished.open : Effect.void)
      const before = yield* heapUsed
      yield* Effect.forkScoped(Controller.run({ name: "bench", for: Effect.succeed(informer), reconcile }))
      yield* finished.await
      const after = yield* heapUsed
      const { runs } = yield* Controller.explain("bench", `default/item-${objects - 1}`)
      if (runs.length !== 1) throw new Error("the last key's run is not remembered")
      return { held: after - before }
    }).pipe(Effect.scoped, Effect.provide(Kube.layer({ plugins: [server] }))),
  ).pipe(Effect.provide(offline), Effect.runPromise)

const MERGES = 20_000

/** Ours changes one of eight conditions, while a rival has changed another. */
const merge = async (): Promise<number> => {
  const before = ["Available", "Ready", "A", "B", "C", "D", "E", "F"].map(
    (type): Conditions.Condition => ({
      type,
      status: "False",
      reason: "Waiting",
      message: "",
      lastTransitionTime: "2026-01-01T00:00:00Z",
    }),
  )
  const flip = (type: string): Array<Conditions.Condition> =>
    before.map((condition) => (condition.type === type ? { ...condition, status: "True" } : condition))
  const [after, latest] = [flip("Ready"), flip("C")]
  let flipped = 0
  await collectYoung()
  const began = cpuMicros()
  for (let i = 0; i < MERGES; i++) {
    const merged = Either.getOrThrow(Conditions.merge(Conditions.diff(before, after), latest))
    for (const { status } of merged) if (status === "True") flipped++
  }
  const cpu = cpuMicros() - began
  if (flipped !== 2 * MERGES) throw new Error("a merge lost a condition")
  return cpu / MERGES
}

await runRounds<ControllerCase>({
  queue: () => control({ reconciles: objects }),
  filtered: () => control({ reconciles: objects, writes: true }),
  unfiltered: () => control({ reconciles: 2 * objects, writes: true, ownWrites: "off" }),
  merge,
  held,
})
