import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { Client, Deploy, Kinds, Manifests } from "effect-kube"
import { Installation } from "../../../src/cli/dev/installation.js"
import { inMemory } from "../../observability/operator.js"

const manifestsFor = (permissions) => Deploy.manifests({ name: "shop", image: "shop", replicas: 0, permissions })
const roles = Effect.flatMap(Client, (client) =>
  Effect.forEach([Kinds.ClusterRole, Kinds.Role], (kind) =>
    client.list(kind, { labels: "app.kubernetes.io/name=shop" }),
  ),
).pipe(
  Effect.map((lists) => lists.flatMap(({ items }) => items.map(({ kind, rules }) => `${kind} ${rules[0].resources}`))),
)

it.live("a role that the source no longer has is deleted, and so is what a killed run has left", () =>
  Effect.gen(function* () {
    const [client, notes] = [yield* Client, []]
    const options = { takeOver: false, note: (text) => notes.push(text) }
    const killed = new Installation(client, options)
    yield* killed.apply(yield* manifestsFor({ gets: [Kinds.Secret] }))
    const narrower = yield* manifestsFor({ gets: [Kinds.ConfigMap], namespaces: "own" })
    yield* killed.apply(narrower)
    expect(yield* roles).toEqual(["Role configmaps"])
    const next = new Installation(client, options)
    yield* next.apply(narrower)
    yield* next.remove()
    expect(yield* roles).toEqual([])
    expect(notes).toEqual([expect.stringContaining("another effect-kube dev")])
  }).pipe(Effect.provide(inMemory())),
)

it.live("a stopped copy is changed only on request, and is never deleted", () =>
  Effect.gen(function* () {
    const [client, notes] = [yield* Client, []]
    yield* Manifests.apply(yield* manifestsFor({ gets: [Kinds.Secret] }))
    const source = yield* manifestsFor({ gets: [Kinds.ConfigMap] })
    const installation = (takeOver) => new Installation(client, { takeOver, note: (text) => notes.push(text) })
    expect((yield* Effect.flip(installation(false).apply(source))).message).toContain("--take-over")
    expect(yield* roles).toEqual(["ClusterRole secrets"])
    const taken = installation(true)
    yield* taken.apply(source)
    yield* taken.remove()
    expect(yield* roles).toEqual(["ClusterRole configmaps"])
    expect(notes).toEqual([expect.stringContaining("apply its manifests again")])
  }).pipe(Effect.provide(inMemory())),
)
