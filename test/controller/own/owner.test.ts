import { expect, it } from "@effect/vitest"
import { Effect, Fiber } from "effect"
import { Fault } from "effect-kube/testing"
import { advance, ConfigMap, create, onCluster } from "../../support/watching.js"
import { stage } from "./stage.js"

it.effect(
  "an apply does not take a child that got a live controller while its dead one was looked up",
  onCluster(function* ({ cluster }) {
    const [early, late] = yield* Effect.all([create("early"), create("late")])
    const { client, own } = yield* stage("versions")
    const apply = (owner, ownerReferences) =>
      client.apply(ConfigMap, { metadata: { name: "child", ownerReferences } }, { owner, fieldManager: "tester" })
    // An owner that the garbage collector cannot look up keeps it from deleting the child.
    const unserved = { apiVersion: "nowhere.example.com/v1", kind: "Owner", name: "a", uid: "a" }
    const held = yield* apply({ ...early, metadata: { ...early.metadata, name: "gone", uid: "gone" } }, [unserved])
    const dead = held.metadata.ownerReferences.find(({ controller }) => controller)
    yield* advance()

    const lookup = yield* cluster.inject(Fault.holdResponse(), {
      verb: "list",
      where: ({ query }) => query.fieldSelector === "metadata.name=gone",
    })
    const slow = yield* Effect.fork(Effect.flip(own(apply(late))))
    yield* lookup.reached
    const ownerReferences = [{ ...dead, name: "early", uid: early.metadata.uid }]
    yield* client.apply(ConfigMap, { metadata: { name: "child", ownerReferences } }, { fieldManager: "tester" })
    yield* advance()
    yield* lookup.release

    expect((yield* Fiber.join(slow)).message).toMatch(/late cannot control .* ConfigMap early controls/)
    expect((yield* client.get(ConfigMap, { name: "child" })).metadata.ownerReferences).toMatchObject([
      { name: "early" },
    ])
  }),
)
