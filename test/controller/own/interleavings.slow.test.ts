import { setImmediate } from "node:timers/promises"
import { expect, it } from "@effect/vitest"
import { Effect, Fiber, FastCheck as fc, TestClock } from "effect"
import { Fault } from "effect-kube/testing"
import { SourceKey } from "../../../src/informer/service.js"
import { advance, ConfigMap, create, edit, onCluster, patch, remove } from "../../support/watching.js"
import { MODES, stage } from "./stage.js"

const WRITES = ["update", "update", "update", "apply", "apply", "patch", "create", "delete"]
const FATES = [
  undefined,
  undefined,
  undefined,
  Fault.holdResponse(),
  Fault.holdResponse(),
  Fault.holdRequest(),
  Fault.loseResponse(),
  Fault.fail(500),
]
const step = fc.record({
  what: fc.constantFrom(
    ...Array(6).fill("own"),
    ...Array(5).fill("release"),
    "edit",
    "edit",
    "create",
    "delete",
    "lag",
    "relist",
  ),
  name: fc.constantFrom("a", "a", "b"),
  write: fc.constantFrom(...WRITES),
  fate: fc.constantFrom(...FATES),
  pick: fc.nat(5),
})

const play = (steps, mode, totals) =>
  function* ({ cluster }) {
    yield* create("a", { data: { value: "start" } })
    const s = yield* stage(mode, { backoff: { initial: 1, max: 1 } })
    const holds = []
    const fibers = []
    /** The versions that others wrote, and all that the store has announced. */
    const foreign = new Set()
    const announced = []
    s.informer[SourceKey].addListener({ onChange: (change) => announced.push(change) })

    const own = (write, name, value) =>
      ({
        update: Effect.flatMap(s.cached(name), (cached) => (cached ? s.update(name, value) : Effect.void)),
        apply: s.own(s.client.apply(ConfigMap, { metadata: { name }, data: { value } })),
        patch: s.own(edit(name, value)),
        create: s.own(create(name, { data: { value } })),
        delete: s.own(remove(name)),
      })[write]
    const rival = (write) => Effect.ignore(Effect.tap(write, ({ metadata }) => foreign.add(metadata.resourceVersion)))
    const noneRevived = Effect.gen(function* () {
      const dead = announced.filter(({ _tag }) => _tag === "Deleted").map(({ object }) => object.metadata.uid)
      for (const { metadata } of yield* s.own(s.informer.list)) expect(dead).not.toContain(metadata.uid)
    })

    for (const [index, { what, name, write, fate, pick }] of steps.entries()) {
      // Values repeat, so that some writes change nothing.
      const value = String(pick % 3)
      if (what === "own") {
        const where = ({ query }) => query.fieldManager === "tester" && (pick === 0 || !query.dryRun)
        if (fate) holds.push(yield* cluster.inject(fate, { verb: "write", where }))
        fibers.push(yield* Effect.fork(Effect.ignore(own(write, name, value))))
      } else if (what === "edit") yield* rival(patch(name, { data: { value, step: `${index}` } }))
      else if (what === "create") yield* rival(create(name, { data: { value } }))
      else if (what === "delete") yield* Effect.ignore(remove(name))
      else if (what === "lag") holds.push(yield* s.holdEvents)
      else if (what === "relist") yield* cluster.inject(Fault.expire({ inStream: true }), { verb: "watch" })
      else yield* holds.splice(pick % (holds.length || 1), 1)[0]?.release ?? Effect.void
      yield* what === "relist" ? TestClock.adjust(1000) : Effect.promise(() => setImmediate())
      yield* noneRevived
    }
    yield* cluster.heal
    yield* Fiber.joinAll(fibers)
    yield* advance("10 seconds")
    yield* noneRevived

    const mustTell = announced.filter(
      (change) =>
        change._tag === "Deleted" || change.fromSnapshot || foreign.has(change.object.metadata.resourceVersion),
    )
    for (const change of mustTell) expect(s.changes).toContain(change)
    for (const key of ["default/a", "default/b"]) {
      const ofKey = (changes) => changes.filter((change) => change.key === key)
      const told = ofKey(s.changes).filter((change) => announced.includes(change))
      expect(told).toEqual(ofKey(announced).filter((change) => told.includes(change)))
    }
    const byName = (a, b) => a.metadata.name.localeCompare(b.metadata.name)
    expect([...(yield* s.own(s.informer.list))].sort(byName)).toEqual((yield* s.client.list(ConfigMap)).items)
    expect(s.writer.size).toBe(0)
    totals.foreign += mustTell.length
    totals.hidden += announced.filter((change) => !s.changes.includes(change)).length
  }

for (const { mode, opaqueVersions } of MODES) {
  it.effect(`by ${mode}, opaque ${opaqueVersions}: no interleaving hides a foreign change or revives an object`, () =>
    Effect.gen(function* () {
      const totals = { foreign: 0, hidden: 0 }
      for (const steps of fc.sample(fc.array(step, { minLength: 20, maxLength: 30 }), {
        seed: 20261225,
        numRuns: 30,
      })) {
        yield* onCluster(play(steps, mode, totals), { opaqueVersions })().pipe(
          Effect.tapErrorCause(() => Effect.logError(JSON.stringify(steps))),
        )
      }
      expect(totals.foreign).toBeGreaterThan(100)
      expect(totals.hidden).toBeGreaterThan(20)
    }),
  )
}
