import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { Client, Conditions, Resource } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { ConfigMap, onCluster } from "../support/watching.js"

const Widget = Resource.make({ group: "example.com", version: "v1", kind: "Widget", plural: "widgets" })
const messageOf = (use) => Effect.map(Effect.flip(Effect.flatMap(Client, use)), ({ message }) => message)

it.effect(
  "a resource that is not served points to its definition, in either form that a server uses",
  onCluster(function* ({ cluster }) {
    expect(yield* messageOf((client) => client.list(Widget))).toContain("CustomResourceDefinition is installed")
    yield* cluster.inject(Fault.respond(404, "404 page not found\n"))
    expect(yield* messageOf((client) => client.list(Widget))).toContain("CustomResourceDefinition is installed")
  }),
)

it.effect(
  "an object that is merely absent does not",
  onCluster(
    function* () {
      expect(yield* messageOf((client) => client.get(Widget, { name: "a" }))).toMatch(/\(404 NotFound\)$/)
    },
    { resources: [Widget] },
  ),
)

it.effect(
  "a bare LabelSelector and a bad reason are told what is wrong with them",
  onCluster(function* () {
    const labels = { matchLabels: { app: "web" } }
    expect(yield* messageOf((client) => client.list(ConfigMap, { labels }))).toContain("{ selector }")
    const condition = { type: "Ready", status: "False", reason: "Not found" }
    expect(yield* messageOf(() => Conditions.upsert([], condition, { now: 0 }))).toContain('but is "Not found"')
  }),
)
