import { expect } from "@effect/vitest"
import { Duration, Effect, Either, Option, Redacted, Schema } from "effect"
import { Client, ConditionMerge, CustomResource, Informer, Kinds, Manifests, Resource, Wait } from "effect-kube"
import { fetchText } from "../../src/client/read.js"
import { deployment, merge } from "../testing/contract/stage.js"
import { install, labelled, outcome, widgetOf } from "./stage.js"

const { Deployment, Secret } = Kinds
const metadata = { name: "a" }
const data = { password: btoa("hunter2"), user: btoa("admin") }
const open = (namespace) =>
  Effect.map(install(namespace, { spec: CustomResource.PreserveUnknown }), (resource) => Resource.make(resource))
const cached = (resource, options) =>
  Effect.flatMap(Informer.make(resource, options), (informer) => Effect.flatten(informer.get("a")))

const mapValues = (record, f) => Object.fromEntries(Object.entries(record).map(([key, value]) => [key, f(value)]))
const TRANSFORMS = {
  trims: ({ data: _, ...rest }) => rest,
  redacts: (secret) => ({ ...secret, data: mapValues(secret.data, () => "REDACTED") }),
  "hides one key in place": (secret) => {
    delete secret.data.password
    return secret
  },
  "keeps only the identity": ({ apiVersion, kind, metadata: { name, namespace, uid, resourceVersion } }) => ({
    apiVersion,
    kind,
    metadata: { name, namespace, uid, resourceVersion },
  }),
}

export const values = {
  ...Object.fromEntries(
    Object.entries(TRANSFORMS).map(([how, transform]) => [
      `an update keeps what a transform that ${how} has kept from the caller`,
      function* ({ client, person, namespace, kube }) {
        const annotations = { kept: "yes" }
        const plugin = { name: "redactor", transform }
        const update = (read, ...plugins) =>
          Effect.gen(function* () {
            yield* person.create(Secret, { metadata: { ...metadata, annotations }, data })
            yield* Effect.flatMap(Client, (client) =>
              Effect.flatMap(read, (secret) => client.update(Secret, labelled(secret))),
            ).pipe(Effect.scoped, Effect.provide(kube(...plugins)))
            const stored = yield* client.get(Secret, metadata)
            expect([stored.data, stored.metadata]).toMatchObject([data, { annotations, labels: { added: "yes" } }])
            yield* person.delete(Secret, stored)
          })
        yield* update(cached(Secret, { namespace, transform }))
        yield* update(Effect.map(cached(Secret, { namespace, transform }), structuredClone))
        yield* update(Effect.scoped(cached(Secret, { namespace, transform })))
        yield* update(cached(Secret, { namespace }), plugin)
        yield* update(
          Wait.until(Secret, metadata, () => true),
          plugin,
        )
      },
    ]),
  ),

  *"an update that changes a part which a transform has hidden is refused, with the path"({ client, namespace }) {
    yield* client.create(Secret, { metadata, data })
    const secret = yield* cached(Secret, { namespace, transform: TRANSFORMS.trims })
    const error = yield* Effect.flip(client.update(Secret, { ...secret, data: { other: btoa("x") } }))
    expect([error._tag, error.message]).toEqual(["InvalidInput", expect.stringMatching(/^Invalid data\..*Use a patch/)])
    expect((yield* client.get(Secret, metadata)).data).toEqual(data)
  },

  *"so is one that removes a map or changes a list of which a part is hidden"({ client, namespace }) {
    const Widget = yield* open(namespace)
    const spec = { map: { shown: 1, hidden: 2 }, list: ["hidden", "shown"] }
    yield* client.create(Widget, { metadata, spec })
    const transform = (widget) => ({ ...widget, spec: { map: { shown: 1 }, list: ["shown"] } })
    const widget = yield* cached(Widget, { namespace, transform })
    const update = (change) => outcome(client.update(Widget, { ...widget, spec: { ...widget.spec, ...change } }))
    expect(yield* update({ map: undefined })).toBe("InvalidInput spec.map")
    expect(yield* update({ list: ["shown", "new"] })).toMatch(/^InvalidInput spec/)
    expect((yield* client.get(Widget, metadata)).spec).toEqual(spec)
  },

  *"a whole object from the client can still lose a key while such a cache runs, with no further read"(stage) {
    const { client, namespace, requests } = stage
    yield* client.create(Secret, { metadata, data })
    yield* Informer.make(Secret, { namespace, transform: TRANSFORMS["hides one key in place"] })
    const read = yield* client.get(Secret, metadata)
    const before = requests.length
    const updated = yield* client.update(Secret, labelled({ ...read, data: { user: data.user } }))
    expect([updated.data, requests.slice(before).map(({ verb }) => verb)]).toEqual([{ user: data.user }, ["update"]])
  },

  *"a save keeps what a transform has hidden in the items of a list"({ client, namespace }) {
    const env = [{ name: "TOKEN", value: "hunter2" }]
    yield* client.create(Deployment, deployment("a", {}, [{ name: "web", image: "web:1", env }]))
    const withContainers = (object, change) => {
      const copy = structuredClone(object)
      copy.spec.template.spec.containers = copy.spec.template.spec.containers.map(change)
      return copy
    }
    const transform = (object) => withContainers(object, ({ env: _, ...rest }) => rest)
    const before = yield* cached(Deployment, { namespace, transform })
    const after = withContainers(before, (container) => ({ ...container, image: "web:2" }))
    yield* (yield* ConditionMerge).save(Deployment, before, after)
    expect((yield* client.get(Deployment, metadata)).spec.template.spec.containers).toMatchObject([
      { image: "web:2", env },
    ])
  },

  *"no verb turns NaN into a field that is deleted"({ client, namespace }) {
    const read = yield* client.create(Deployment, deployment("a", { replicas: 20 }))
    const replicas = Number(undefined)
    const spec = { ...read.spec, replicas }
    for (const write of [
      client.patch(Deployment, read, merge({ spec: { replicas } })),
      client.patch(Deployment, read, { type: "strategic", body: { spec: { replicas } } }),
      client.apply(Deployment, deployment("a", { replicas }), { force: true }),
      client.update(Deployment, { ...read, spec }),
      client.create(Deployment, deployment("b", { replicas })),
      (yield* ConditionMerge).save(Deployment, read, { ...read, spec }),
      client.request({ verb: "update", resource: Deployment, namespace, name: "a", body: { ...read, spec } }),
    ])
      expect(yield* outcome(write)).toBe("InvalidInput spec.replicas")
    const step = { op: "replace", path: "/spec/replicas", value: replicas }
    expect(yield* outcome(client.patch(Deployment, read, { type: "json", body: [step] }))).toBe(
      "InvalidInput [0].value",
    )
    expect(yield* outcome(client.delete(Deployment, read, { gracePeriodSeconds: replicas }))).toMatch(/^InvalidInput/)
    expect(yield* client.get(Deployment, metadata)).toEqual(read)
  },

  *"nor is anything else stored that JSON cannot say"({ client, namespace }) {
    const Widget = yield* open(namespace)
    const read = yield* client.create(Widget, { metadata, spec: { value: { a: 1 } } })
    const circular = {}
    circular.self = circular
    for (const value of [
      Number.POSITIVE_INFINITY,
      new Date(Number.NaN),
      new Map([["a", 1]]),
      new Set([1]),
      new Uint8Array(1),
      /a/,
      Promise.resolve(1),
      () => 1,
      Symbol("a"),
      Redacted.make("hunter2"),
      Option.some(1),
      Duration.seconds(1),
      Effect.succeed(1),
    ]) {
      expect(yield* outcome(client.patch(Widget, read, merge({ spec: { value } })))).toBe("InvalidInput spec.value")
      const saved = (yield* ConditionMerge).save(Widget, read, { ...read, spec: { value } })
      expect(yield* outcome(saved)).toBe("InvalidInput spec.value")
    }
    const patch = (value) => outcome(client.patch(Widget, read, merge({ spec: { value } })))
    expect([yield* patch([1, undefined]), yield* patch(circular)]).toEqual([
      "InvalidInput spec.value[1]",
      "InvalidInput body",
    ])
    const sayable = { date: new Date(0), url: new URL("https://example.com/"), large: 1e300, absent: undefined }
    expect((yield* client.patch(Widget, read, merge({ spec: sayable }))).spec).toEqual({
      value: { a: 1 },
      date: "1970-01-01T00:00:00.000Z",
      url: "https://example.com/",
      large: 1e300,
    })
  },

  *"a field of a later release survives a struct's make, at any depth"({ client, namespace }) {
    const Whole = yield* open(namespace)
    const Port = Schema.Struct({ name: Schema.String, port: Schema.Int })
    const Spec = Schema.Struct({ size: Schema.Int, note: Schema.optional(Schema.String), ports: Schema.Array(Port) })
    const Widget = widgetOf(namespace, { spec: Spec })
    const ports = [{ name: "web", port: 80, later: true }]
    const spec = { size: 1, note: "a", ports, later: { list: [1] } }
    for (const read of [
      client.get(Widget, metadata),
      Effect.map(client.get(Widget, metadata), structuredClone),
      cached(Widget, { namespace }),
    ]) {
      yield* client.create(Whole, { metadata, spec })
      const widget = yield* read
      const { note: _, ...rest } = widget.spec
      yield* client.update(Widget, {
        ...widget,
        spec: Spec.make({ ...rest, size: 2, ports: [Port.make({ name: "web", port: 81 })] }),
      })
      const stored = yield* client.get(Whole, metadata)
      expect(stored.spec).toEqual({ size: 2, ports: [{ ...ports[0], port: 81 }], later: spec.later })
      yield* client.delete(Whole, stored)
    }
  },

  *"a hand-written codec loses no nanoseconds and no field, even if it changes its argument"({ client, namespace }) {
    const Whole = yield* open(namespace)
    const spec = { at: "2030-01-02T03:04:05.123456789Z", size: 1, later: true }
    const encode = (object) => Either.right({ ...object, spec: { ...object.spec, at: object.spec.at.toISOString() } })
    const specOf = ({ spec: { at, size } }) => ({ at: new Date(at), size })
    for (const decode of [
      (json) => Either.right({ ...json, spec: specOf(json) }),
      (json) => Either.right(Object.assign(json, { spec: specOf(json) })),
    ]) {
      const Widget = { ...Whole, codec: { identity: false, decode, encode } }
      for (const read of [client.get(Widget, metadata), Effect.scoped(cached(Widget, { namespace }))]) {
        yield* client.create(Whole, { metadata, spec })
        const widget = yield* read
        yield* client.update(Widget, { ...widget, spec: { ...widget.spec, size: 2 } })
        expect((yield* client.get(Whole, metadata)).spec).toEqual({ ...spec, size: 2 })
        yield* client.delete(Whole, metadata)
      }
    }
  },

  *"an integer whose digits are not known is refused on every verb, and a bigint is sent whole"(stage) {
    const { client, namespace, exists } = stage
    const Widget = yield* open(namespace)
    const text = (name) => fetchText(client, { verb: "get", resource: Widget, namespace, name })
    yield* client.create(Widget, { metadata, spec: { id: 1234567890123456789n } })
    expect(yield* text("a")).toContain('"id":1234567890123456789')
    const { spec } = yield* client.get(Widget, metadata)
    const other = yield* client.create(Widget, { metadata: { name: "c" }, spec: {} })
    for (const write of [
      client.apply(Widget, { metadata: { name: "b" }, spec }),
      client.create(Widget, { metadata: { name: "b" }, spec }),
      client.patch(Widget, other, merge({ spec })),
      client.update(Widget, { ...other, spec }),
      client.request({ verb: "create", resource: Widget, namespace, body: { ...other, spec } }),
    ])
      expect(yield* outcome(write)).toBe("InvalidInput spec.id")
    expect([yield* exists(Widget, { name: "b" }), yield* client.get(Widget, other)]).toEqual([false, other])
  },

  *"a spec that was read is not rounded under another name"({ client, namespace }) {
    const Widget = yield* open(namespace)
    yield* Manifests.apply(
      yield* Manifests.parse(
        `{"apiVersion":"${Widget.apiVersion}","kind":"Widget","metadata":{"name":"a"},"spec":{"id":1234567890123456789}}`,
      ),
    )
    const { spec } = yield* client.get(Widget, metadata)
    expect(yield* outcome(client.apply(Widget, { metadata: { name: "b" }, spec }))).toBe("InvalidInput spec.id")
  },
}
