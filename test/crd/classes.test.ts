import { describe, expect, it } from "@effect/vitest"
import { Effect, Layer, Option } from "effect"
import { Client, CustomResource, Kube } from "effect-kube"
import { TestCluster, TestWebhooks } from "effect-kube/testing"
import { Webhook } from "effect-kube/webhook"
import { libraries } from "../edition/effect3/libraries.js"

describe.each(libraries)("a class from $name", ({ S, declare }) => {
  class Port extends S.Class("Port")({ port: S.Int }) {}
  class Spec extends S.Class("Spec")({
    size: S.Int,
    note: S.optional(S.String),
    plain: S.Struct({ a: S.String }),
    ports: S.Array(Port),
    main: S.optionalWith(Port, { as: "Option" }),
  }) {}
  const resource = declare({ spec: Spec })
  const Whole = CustomResource.make({ ...resource, spec: CustomResource.PreserveUnknown })
  const [web, admin] = [
    { port: 80, name: "web" },
    { port: 81, name: "admin" },
  ]
  const spec = { size: 1, note: "a", later: [1], plain: { a: "a", later: 2 }, ports: [web, admin], main: web }
  const remade = (change) => (object) => ({ ...object, spec: new Spec({ ...object.spec, ...change(object.spec) }) })

  it.effect.each([
    ["nothing", () => ({}), {}],
    ["a field", () => ({ size: 2 }), { size: 2 }],
    ["a field that is removed", () => ({ note: undefined }), { note: undefined }],
    ["a struct inside it", () => ({ plain: { a: "b" } }), { plain: { a: "b", later: 2 } }],
    [
      "the order of a list",
      ({ ports }) => ({ ports: ports.map((one) => new Port({ ...one })).reverse() }),
      { ports: [admin, web] },
    ],
    ["a list that loses an item", ({ ports }) => ({ ports: ports.slice(1) }), { ports: [admin] }],
    [
      "a list that gains one",
      ({ ports }) => ({ ports: [new Port({ port: 1 }), ...ports] }),
      { ports: [{ port: 1 }, web, admin] },
    ],
    ["a class in an Option", () => ({ main: Option.some(new Port({ port: 8 })) }), { main: { port: 8, name: "web" } }],
    ["an Option that is emptied", () => ({ main: Option.none() }), { main: undefined }],
  ])("keeps its unknown fields through its constructor, in an update of %s", ([, change, expected]) =>
    Effect.gen(function* () {
      const client = yield* Client
      const made = yield* client.create(resource, { metadata: { name: "a" }, spec })
      yield* client.update(resource, remade(change)(made))
      expect((yield* client.get(Whole, made)).spec).toEqual({ ...spec, ...expected })
    }).pipe(Effect.provide(Layer.provide(Kube.layer(), TestCluster.layer({ resources: [Whole] })))),
  )

  it.effect("keeps them in a mutation", () =>
    Effect.gen(function* () {
      const handle = (object) => Effect.succeed(remade(() => ({ size: 2 }))(object))
      const hook = Webhook.mutate({ name: "size.example.com", for: resource, handle })
      const { patch } = yield* TestWebhooks.review(hook, { object: { metadata: { name: "a" }, spec } })
      expect(patch).toMatchObject([{ path: "/spec/size", value: 2 }])
    }),
  )
})
