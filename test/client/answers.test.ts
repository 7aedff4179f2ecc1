import { expect, it } from "@effect/vitest"
import { Effect, Logger } from "effect"
import { Client, Informer, Kinds } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { ConfigMap, create, onCluster } from "../support/watching.js"
import { OBJECT, talkTo } from "./loopback.js"

it.effect(
  "an empty list may lack its items, and what is no list is still refused",
  onCluster(function* ({ cluster }) {
    const client = yield* Client
    const answered = (body, effect) =>
      Effect.zipRight(cluster.inject(Fault.respond(200, JSON.stringify(body)), { verb: "list" }), effect)
    const metadata = { resourceVersion: "7" }
    for (const body of [{ kind: "ConfigMapList", metadata }, { metadata }]) {
      expect(yield* answered(body, client.list(ConfigMap))).toEqual({ items: [], resourceVersion: "7" })
      expect(yield* (yield* answered(body, Informer.make(ConfigMap))).list).toEqual([])
    }
    for (const body of [{}, { kind: "Status", metadata }, { metadata: { name: "a" } }, { metadata, items: {} }]) {
      expect((yield* answered(body, Effect.flip(client.list(ConfigMap))))._tag).toBe("DecodeError")
    }
  }),
)

it.effect(
  "a selector with Exists or DoesNotExist and values is refused",
  onCluster(function* () {
    const client = yield* Client
    for (const operator of ["Exists", "DoesNotExist"]) {
      const list = (values) =>
        client.list(ConfigMap, { labels: { selector: { matchExpressions: [{ key: "a", operator, values }] } } })
      expect((yield* Effect.flip(list(["b"]))).message).toBe(
        "Invalid labels: a takes no values with Exists or DoesNotExist",
      )
      expect((yield* list([])).items).toEqual([])
    }
  }),
)

it.scopedLive("warnings are logged with a refusal too, and only up to a bound", () =>
  Effect.gen(function* () {
    const { client } = yield* talkTo((response, _, count) => {
      response.setHeader(
        "warning",
        Array.from({ length: 300 }, (_, i) => `299 - "w${count}-${i}"`),
      )
      response.writeHead(count === 1 ? 422 : 200).end(OBJECT)
    })
    const log = []
    yield* Effect.replicateEffect(Effect.ignore(client.get(ConfigMap, { name: "a" })), 5).pipe(
      Effect.provide(
        Logger.replace(
          Logger.defaultLogger,
          Logger.make(({ message }) => log.push(String(message))),
        ),
      ),
    )
    expect([log.length, log[0], log.at(-1)]).toEqual([
      1001,
      "The API server warns: w1-0",
      expect.stringContaining("no more are logged"),
    ])
  }),
)

it.effect(
  "an apply with an owner needs no right to read the child",
  onCluster(function* ({ cluster }) {
    const owner = yield* create("owner")
    for (const verb of ["get", "list"]) yield* cluster.inject(Fault.fail(403), { verb })
    const child = yield* (yield* Client).apply(Kinds.Secret, { metadata: { name: "child" } }, { owner })
    expect(child.metadata.ownerReferences).toMatchObject([{ name: "owner" }])
  }),
)

it.effect(
  "a child is taken from a controller that is gone, and not from one that lives",
  onCluster(function* () {
    const client = yield* Client
    const [first, second] = yield* Effect.all([create("first"), create("second")])
    yield* Informer.make(ConfigMap, { labels: "nothing" })
    const apply = (name, owner) => client.apply(Kinds.Secret, { metadata: { name } }, { owner })
    yield* apply("held", first)
    expect((yield* Effect.flip(apply("held", second))).message).toMatch(
      /default\/second cannot control .* ConfigMap first controls/,
    )
    yield* apply("left", { ...first, metadata: { ...first.metadata, name: "gone", uid: "gone" } })
    expect((yield* apply("left", second)).metadata.ownerReferences).toMatchObject([{ name: "second" }])
  }),
)
