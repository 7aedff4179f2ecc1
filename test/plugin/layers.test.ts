import { expect, it } from "@effect/vitest"
import { Effect, Layer } from "effect"
import { Client, Informer, Kinds, Kube, Plugin } from "effect-kube"
import { TestCluster } from "effect-kube/testing"

const { ConfigMap } = Kinds

/** Runs a request and an informer with the given plugins, and says which had their hooks called, in order. */
const calledUnder = (provide) =>
  Effect.gen(function* () {
    const [requests, transforms] = [[], []]
    const [a, b, c] = ["a", "b", "c"].map((name) => ({
      name,
      aroundRequest: (request, next) => {
        if (request.verb === "create") requests.push(name)
        return next(request)
      },
      transform: (object) => {
        transforms.push(name)
        return object
      },
    }))
    const program = Effect.flatMap(Client, (client) => client.create(ConfigMap, { metadata: { name: "x" } })).pipe(
      Effect.zipRight(Informer.make(ConfigMap)),
      Effect.scoped,
    )
    yield* Effect.provide(provide(program, a, b, c), TestCluster.layer())
    expect(transforms).toEqual(requests)
    return requests.join("")
  })

const kube = (...plugins) => Kube.layer({ plugins })
const plugins = (...all) => Plugin.layer(all)

it.effect.each([
  ["provided to Kube.layer", "a", (run, a) => Effect.provide(run, Layer.provide(kube(), plugins(a)))],
  ["and before its own", "ab", (run, a, b) => Effect.provide(run, Layer.provide(kube(b), plugins(a)))],
  [
    "one over another, outer first",
    "abc",
    (run, a, b, c) => Effect.provide(run, Layer.provide(kube(c), Layer.provide(plugins(b), plugins(a)))),
  ],
  ["provided inside it", "ab", (run, a, b) => Effect.provide(Effect.provide(run, plugins(b)), kube(a))],
  ["merged beside it", "ab", (run, a, b) => Effect.provide(run, Layer.merge(plugins(b), kube(a)))],
  ["side by side", "abc", (run, a, b, c) => Effect.provide(Effect.provide(run, [plugins(b), plugins(c)]), kube(a))],
  ["given twice, once", "a", (run, a) => Effect.provide(run, Layer.provideMerge(kube(a), plugins(a)))],
  ["of an enclosing Kube.layer, not", "b", (run, a, b) => Effect.provide(Effect.provide(run, kube(b)), kube(a))],
])("plugins run: %s", ([, expected, provide]) =>
  Effect.map(calledUnder(provide), (called) => expect(called).toBe(expected)),
)
