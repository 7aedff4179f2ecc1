import { describe, expect, it } from "@effect/vitest"
import { Effect, Fiber, Layer } from "effect"
import { ConditionMerge, Conditions, Resource } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { advance, always } from "../support/watching.js"
import { at, condition, edit, editStatus, read, ref, Site, types, withSite } from "./fixtures.js"

const test = (name, body) => it.effect(name, withSite(body))
const ready = { type: "Ready", status: "True", reason: "Seen" }
const write = (...args) => Effect.flatMap(ConditionMerge, (service) => service.write(Site, ...args))

/** Runs an effect, and has something else happen between its first read and its first write. */
const overtaken = (cluster, effect, meanwhile) =>
  Effect.gen(function* () {
    const held = yield* cluster.inject(Fault.holdRequest(), { verb: "patch" })
    const fiber = yield* Effect.fork(effect)
    yield* held.reached
    yield* meanwhile
    yield* held.release
    yield* advance()
    yield* advance(200)
    return yield* Fiber.join(fiber)
  })

describe("setting conditions", () => {
  test("reads, then merge-patches the status with the whole list and the version read", function* (stage) {
    const { uid, resourceVersion } = (yield* editStatus({ conditions: [condition("A")], url: "kept" })).metadata
    yield* stage.cluster.clearRequests
    yield* advance(7500)
    const conditions = [
      condition("Ready", "True", { observedGeneration: 1, lastTransitionTime: at(7) }),
      condition("A"),
    ]
    expect(yield* Conditions.set(Site, stage.site, ready)).toEqual(conditions)
    const [get, patch, ...more] = yield* stage.cluster.requests()
    expect([get.verb, get.query, more]).toEqual(["get", {}, []])
    expect(patch).toMatchObject({ subresource: "status", headers: { "content-type": "application/merge-patch+json" } })
    expect(patch.body).toEqual({ metadata: { uid, resourceVersion }, status: { conditions } })
    expect((yield* read).status).toEqual({ conditions, url: "kept" })
  })

  test("sends several in one write, and nothing when they are set again later", function* ({ site, writes }) {
    const first = yield* Conditions.set(Site, site, [{ ...ready, type: "A" }, ready])
    yield* advance(60_000)
    expect(yield* Conditions.set(Site, site, [ready, { ...ready, type: "A" }])).toEqual(first)
    expect([types(first), (yield* writes).length]).toEqual([["Ready", "A"], 1])
  })

  test("sends nothing for order alone", function* ({ cluster, site, writes }) {
    yield* editStatus({ conditions: [condition("A"), condition("Ready", "True", { observedGeneration: 1 })] })
    yield* cluster.clearRequests
    yield* Conditions.set(Site, site, ready)
    expect(yield* writes).toEqual([])
  })

  test("overrules another writer of the same type, though the caller's copy shows no need", function* () {
    const stale = yield* editStatus({ conditions: [condition("Ready", "True", { observedGeneration: 1 })] })
    yield* editStatus({ conditions: [condition("Ready", "False")] })
    expect(yield* Conditions.set(Site, stale, ready)).toMatchObject([ready])
  })

  test("stamps the generation that the caller saw, and not a newer one", function* ({ site }) {
    expect((yield* edit({ spec: { size: 2 } })).metadata.generation).toBe(2)
    expect(yield* Conditions.set(Site, site, ready)).toMatchObject([{ observedGeneration: 1 }])
  })

  test("in the legacy variant writes the severity, and moves the time for any change", function* ({ site }) {
    const down = { ...ready, status: "False", severity: "Warning" }
    yield* Conditions.set(Site, site, down, { variant: "legacy" })
    yield* advance(3000)
    expect(yield* Conditions.set(Site, site, { ...down, severity: "Error" }, { variant: "legacy" })).toEqual([
      { ...down, severity: "Error", lastTransitionTime: at(3) },
    ])
  })

  test("through a metadata-only resource keeps the others", function* ({ site }) {
    yield* editStatus({ conditions: [condition("A")] })
    expect(types(yield* Conditions.set(Resource.metadataOnly(Site), site, ready))).toEqual(["Ready", "A"])
  })

  test("refuses bad input before it sends anything", function* ({ cluster, site }) {
    const refusals = [
      Conditions.set(Site, site, { ...ready, reason: "not ready" }),
      write(site, Conditions.diff([], [condition("A", "Maybe")])),
      Conditions.set(Site, site, ready, { attempts: 0 }),
      Conditions.set(Site, { metadata: ref }, ready),
    ]
    const errors = yield* Effect.forEach(refusals, Effect.flip)
    expect(errors.map(({ field }) => field)).toEqual(['condition "Ready"', 'condition "A"', "attempts", "object"])
    expect(yield* cluster.requests()).toEqual([])
  })

  test("does not write over a list that it cannot read", function* ({ site }) {
    yield* editStatus({ conditions: [{ name: "untyped" }] })
    expect((yield* Effect.flip(Conditions.set(Site, site, ready)))._tag).toBe("DecodeError")
    expect((yield* read).status.conditions).toEqual([{ name: "untyped" }])
  })

  test("goes through whichever ConditionMerge is provided", function* ({ cluster, site }) {
    const patches = []
    const other = {
      write: (_, __, patch) =>
        Effect.as(
          Effect.sync(() => patches.push(patch)),
          ["swapped"],
        ),
    }
    expect(yield* Effect.provide(Conditions.set(Site, site, ready), Layer.succeed(ConditionMerge, other))).toEqual([
      "swapped",
    ])
    expect([patches, yield* cluster.requests()]).toMatchObject([[[{ _tag: "Add", after: ready }]], []])
  })
})

describe("a write", () => {
  test("that another overtakes reads again, and keeps both", function* ({ cluster, site, writes }) {
    const rival = editStatus({ conditions: [condition("A")] })
    expect(types(yield* overtaken(cluster, Conditions.set(Site, site, ready), rival))).toEqual(["Ready", "A"])
    expect((yield* writes).map(({ status }) => status)).toEqual([409, 200, 200])
  })

  for (const attempts of [undefined, 20]) {
    test(`fails with Conflict after ${attempts ?? 5} attempts, 100 to 200 ms apart`, function* (stage) {
      yield* stage.cluster.inject(Fault.fail(409), { verb: "patch", ...always })
      const fiber = yield* Effect.fork(Effect.flip(Conditions.set(Site, stage.site, ready, { attempts })))
      yield* advance(5000)
      const error = yield* Fiber.join(fiber)
      expect([error._tag, error.detail]).toEqual(["Conflict", expect.stringContaining(`${attempts ?? 5} in all`)])
      const times = (yield* stage.writes).map(({ time }) => time)
      const gaps = times.slice(1).map((time, i) => time - times[i])
      expect([times.length, gaps.filter((gap) => gap < 100 || gap > 200)]).toEqual([attempts ?? 5, []])
    })
  }

  test("ends at once when it meets a rival on a type that it does not own", function* ({ cluster, site }) {
    const ours = Effect.flip(write(site, Conditions.diff([], [condition("A"), condition("B")])))
    const theirs = [condition("B", "False")]
    expect(yield* overtaken(cluster, ours, editStatus({ conditions: theirs }))).toMatchObject({ type: "B" })
    expect(yield* cluster.requests({ verb: "get" })).toHaveLength(2)
    expect((yield* read).status.conditions).toEqual(theirs)
  })

  for (const verb of ["get", "patch"]) {
    test(`ends at once on any other error of its ${verb}`, function* ({ cluster, site }) {
      yield* cluster.inject(Fault.fail(403), { verb })
      expect((yield* Effect.flip(Conditions.set(Site, site, ready)))._tag).toBe("Forbidden")
      expect(yield* cluster.requests({ verb })).toHaveLength(1)
    })
  }

  test("never reaches another object that has taken the name", function* ({ cluster, client, site }) {
    const replace = Effect.zipRight(client.delete(Site, ref), client.create(Site, { metadata: ref }))
    const error = yield* overtaken(cluster, Effect.flip(Conditions.set(Site, site, ready)), replace)
    expect([error._tag, error.reason, (yield* read).status]).toEqual(["NotFound", "Replaced", undefined])
  })

  test("removes a condition, even the last", function* ({ site }) {
    yield* editStatus({ conditions: [condition("A")] })
    expect(yield* write(site, Conditions.diff([condition("A")], []))).toEqual([])
    expect((yield* read).status.conditions).toEqual([])
  })
})
