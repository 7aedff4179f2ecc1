import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { Client, ConditionMerge, Conditions, Controller, Filter, Informer, Resource } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { advance, onCluster } from "../support/watching.js"

const Site = Resource.make({ group: "example.com", version: "v1", kind: "Site", plural: "sites" })
const condition = (type, status = "True") => ({ type, status, reason: "Because" })
const shown = (conditions) => conditions.map(({ type, status }) => `${type}=${status}`)

/** A Site that is Ready, and a way to read what has been sent since. */
const test = (name, body) =>
  it.effect(
    name,
    onCluster(
      function* ({ cluster }) {
        const client = yield* Client
        yield* Conditions.set(Site, yield* client.create(Site, { metadata: { name: "a" } }), condition("Ready"))
        const site = yield* client.get(Site, { name: "a" })
        const sent = Effect.zipLeft(
          Effect.map(cluster.requests({ name: "a" }), (all) => all.map(({ verb, status }) => `${verb} ${status}`)),
          cluster.clearRequests,
        )
        /** A rival's write that no informer sees. */
        const unseen = (conditions) =>
          Effect.all([
            cluster.inject(Fault.holdEvents()),
            client.patch(Site, site, { type: "merge", body: { status: { conditions } } }, { subresource: "status" }),
            sent,
          ])
        yield* sent
        yield* body({ site, sent, unseen })
      },
      { resources: [Site] },
    ),
  )

test("a write goes by an informer's copy, with no read", function* ({ site, sent }) {
  yield* Informer.make(Site)
  expect(shown(yield* Conditions.set(Site, site, condition("Synced")))).toEqual(["Ready=True", "Synced=True"])
  expect(yield* sent).toEqual(["patch 200"])
})

test("a stale copy costs a conflict and a read at once, and none of the attempts", function* ({ site, sent, unseen }) {
  yield* Informer.make(Site)
  yield* unseen([condition("Theirs")])
  expect(shown(yield* Conditions.set(Site, site, condition("Synced"), { attempts: 1 }))).toEqual([
    "Synced=True",
    "Theirs=True",
  ])
  expect(yield* sent).toEqual(["patch 409", "get 200", "patch 200"])
})

test("only the server's copy proves a conflict between conditions", function* ({ site, sent, unseen }) {
  yield* Informer.make(Site)
  yield* unseen([])
  const patch = Conditions.diff([], [{ ...condition("Ready", "False"), message: "" }])
  expect(shown(yield* (yield* ConditionMerge).write(Site, site, patch))).toEqual(["Ready=False"])
  expect(yield* sent).toEqual(["get 200", "patch 200"])
})

for (const [what, make] of [
  ["transformed", Informer.make(Site, { transform: ({ status: _, ...site }) => site })],
  ["without its status", Informer.make(Resource.metadataOnly(Site))],
]) {
  test(`a copy that is ${what} is not used`, function* ({ site, sent }) {
    yield* make
    expect(shown(yield* Conditions.set(Site, site, condition("Synced")))).toEqual(["Ready=True", "Synced=True"])
    expect(yield* sent).toEqual(["get 200", "patch 200"])
  })
}

test("outside a controller, a copy does not prove that there is nothing to write", function* ({ site, sent, unseen }) {
  yield* Informer.make(Site)
  yield* unseen([condition("Ready", "False")])
  expect(shown(yield* Conditions.set(Site, site, condition("Ready")))).toEqual(["Ready=True"])
  expect(yield* sent).toEqual(["get 200", "patch 200"])
})

for (const [what, filter, expected] of [
  ["it does where a stale one would wake the key", undefined, []],
  ["it does not where a filter could hide the change", Filter.generationChanged, ["get 200"]],
]) {
  test(`in a reconcile, ${what}`, function* ({ sent }) {
    const results = []
    const reconcile = (site) =>
      Effect.map(Conditions.set(Site, site, condition("Ready")), (all) => results.push(...shown(all)))
    yield* Effect.forkScoped(Controller.run({ name: "sites", for: Informer.make(Site), filter, reconcile }))
    yield* advance()
    expect([results, yield* sent]).toEqual([["Ready=True"], expected])
  })
}

test("a removal keeps a rival's type, and takes its own whatever its state", function* ({ site, sent, unseen }) {
  yield* Informer.make(Site)
  yield* unseen([condition("Ready", "False"), condition("Theirs")])
  expect(shown(yield* Conditions.remove(Site, site, "Ready"))).toEqual(["Theirs=True"])
  expect(yield* sent).toEqual(["patch 409", "get 200", "patch 200"])
})

test("a removal finds a type that its object and the cache lack", function* ({ site, unseen }) {
  yield* Informer.make(Site)
  yield* unseen([condition("Ready"), condition("Late")])
  expect(shown(yield* Conditions.remove(Site, site, "Late"))).toEqual(["Ready=True"])
})

test("several types go in one write, and removing them again writes nothing", function* ({ site, sent }) {
  yield* Effect.zipRight(Conditions.set(Site, site, condition("Synced")), sent)
  for (const requests of [["get 200", "patch 200"], ["get 200"]]) {
    expect(yield* Conditions.remove(Site, site, ["Ready", "Synced", "Never"])).toEqual([])
    expect(yield* sent).toEqual(requests)
  }
})
