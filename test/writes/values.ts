import { expect } from "@effect/vitest"
import { Duration, Effect, Either, Option, Redacted, Schema } from "effect"
import { Client, ConditionMerge, CustomResource, Informer, Kinds, Manifests, Plugin, Resource, Wait } from "effect-kube"
import { fetchText } from "../../src/client/read.js"
import { until } from "../support/until.js"
import { deployment, merge } from "../testing/contract/stage.js"
import { control, install, labelled, outcome, soon, widgetOf } from "./stage.js"

const { ConfigMap, Deployment, Secret } = Kinds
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
  *"an object goes although a transform hides its finalizers and that it is being deleted"({ person, namespace }) {
    const transform = (object) => ({
      ...object,
      metadata: { ...object.metadata, finalizers: undefined, deletionTimestamp: undefined },
    })
    const ref = { name: "hidden" }
    const [reconciled, cleaned] = [[], []]
    yield* person.create(ConfigMap, { metadata: ref })
    yield* control({
      for: Informer.make(ConfigMap, { namespace, transform, fields: { "metadata.name": ref.name } }),
      finalizer: "example.com/cleanup",
      reconcile: ({ metadata }) => Effect.sync(() => void reconciled.push(metadata.name)),
      cleanup: ({ metadata }) => Effect.sync(() => void cleaned.push(metadata.name)),
    })
    yield* soon("it is reconciled", () => reconciled.length > 0)
    yield* person.delete(ConfigMap, ref)
    yield* until("it is gone", Effect.flip(person.get(ConfigMap, ref)))
    expect(cleaned).toEqual([ref.name])
  },

  ...Object.fromEntries(
    Object.entries(TRANSFORMS).map(([how, transform]) => [
      `an update keeps what a transform that ${how} has kept from the caller`,
      function* ({ client, person, namespace, kube }) {
        const annotations = { kept: "yes" }
        const plugin = { name: "redactor", transform }
        /** Gives how the update ended. Either way, nothing may be lost. */
        const update = (read, ...plugins) =>
          Effect.gen(function* () {
            yield* person.create(Secret, { metadata: { ...metadata, annotations }, data })
            const said = yield* Effect.flatMap(Client, (client) =>
              Effect.flatMap(read, (secret) => outcome(client.update(Secret, labelled(secret)))),
            ).pipe(Effect.scoped, Effect.provide(kube(...plugins)))
            const stored = yield* client.get(Secret, metadata)
            expect([stored.data, stored.metadata.annotations]).toEqual([data, annotations])
            expect(stored.metadata.labels).toEqual(said === "done" ? { added: "yes" } : undefined)
            yield* person.delete(Secret, stored)
            return said
          })
        const waited = Wait.until(Secret, metadata, () => true)
        const fromCache = cached(Secret, { namespace, transform })
        expect(yield* update(fromCache)).toBe("done")
        expect(yield* update(cached(Secret, { namespace }), plugin)).toBe("done")
        expect(yield* update(waited, plugin)).toBe("done")
        expect(yield* update(Effect.provide(waited, Plugin.layer([plugin])))).toBe("done")

        // These do not show where they came from, unless the transform has left a value of its own.
        const withFreshMetadata = (resource) =>
          Effect.zipWith(
            fromCache,
            Effect.flatMap(Client, (client) => client.get(resource, metadata)),
            (secret, { metadata }) => ({ ...secret, metadata }),
          )
        for (const read of [
          Effect.map(fromCache, structuredClone),
          Effect.scoped(fromCache),
          withFreshMetadata(Secret),
          withFreshMetadata(Resource.metadataOnly(Secret)),
        ])
          expect(yield* update(read)).toMatch(/^done$|^InvalidInput (data|metadata|type)/)
      },
    ]),
  ),

  *"what a wait has hidden is safe after hundreds of other waits"({ client }) {
    for (const name of ["a", "b"]) yield* client.create(Secret, { metadata: { name }, data })
    const redactor = Plugin.layer([{ name: "redactor", transform: TRANSFORMS.redacts }])
    const wait = (name) =>
      Effect.provide(
        Wait.until(Secret, { name }, () => true),
        redactor,
      )
    const first = yield* wait("a")
    yield* Effect.replicateEffect(wait("b"), 260, { concurrency: 20 })
    expect((yield* client.update(Secret, labelled(first))).data).toEqual(data)
  },

  *"a key can be added beside hidden ones, and one of several masked ones changed"({ client, namespace }) {
    for (const [transform, change] of [
      [TRANSFORMS.trims, { other: btoa("x") }],
      [TRANSFORMS.redacts, { password: btoa("rotated") }],
    ]) {
      yield* client.create(Secret, { metadata, data })
      const update = Effect.flatMap(cached(Secret, { namespace, transform }), (secret) =>
        client.update(Secret, { ...secret, data: { ...secret.data, ...change } }),
      )
      expect((yield* Effect.scoped(update)).data).toEqual({ ...data, ...change })
      yield* client.delete(Secret, metadata)
    }
  },

  *"a transform that gives something else each time has none of it stored"({ client, namespace }) {
    yield* client.create(Secret, { metadata, data })
    let calls = 0
    const transform = (secret) => ({ ...secret, data: { ...secret.data, password: btoa(`mask ${++calls}`) } })
    expect((yield* client.update(Secret, labelled(yield* cached(Secret, { namespace, transform })))).data).toEqual(data)
  },

  *"a removal is refused, and not ignored, where a transform elsewhere hides just that"({ client, namespace }) {
    yield* client.create(Secret, { metadata, data })
    yield* Informer.make(Secret, { namespace, transform: TRANSFORMS.trims })
    const { data: _, ...copy } = structuredClone(yield* client.get(Secret, metadata))
    for (const object of [copy, { metadata, stringData: { fresh: "1" } }]) {
      const error = yield* Effect.flip(client.update(Secret, object))
      expect([error._tag, error.message]).toEqual(["InvalidInput", expect.stringMatching(/^Invalid data.*Use a patch/)])
    }
  },

  *"a new item of a list inherits nothing from another"({ client, namespace }) {
    const Whole = yield* open(namespace)
    const User = Schema.Struct({
      name: Schema.String,
      shell: Schema.optionalWith(Schema.String, { default: () => "sh" }),
    })
    const Widget = widgetOf(namespace, { spec: Schema.Struct({ users: Schema.Array(User) }) })
    const users = [
      { name: "root", admin: true },
      { name: "bob", quota: 5 },
    ]
    const read = yield* client.create(Widget, { metadata, spec: { users } })
    const [root, bob] = read.spec.users
    const guest = { name: "guest", shell: "sh" }
    const update = (...users) => client.update(Widget, { ...read, spec: { users } })
    expect([yield* outcome(update(guest, bob)), yield* outcome(update(root, guest))]).toEqual([
      "InvalidInput spec.users[0]",
      "InvalidInput spec.users[1]",
    ])
    yield* update(guest, root, bob)
    expect((yield* client.get(Whole, metadata)).spec.users).toEqual([guest, ...users])
  },

  *"a list that a transform has sorted is not stored in that order"({ client, namespace }) {
    const Widget = yield* open(namespace)
    yield* client.create(Widget, { metadata, spec: { steps: ["fetch", "build"] } })
    const transform = (widget) => ({ ...widget, spec: { steps: widget.spec.steps.toSorted() } })
    const widget = yield* cached(Widget, { namespace, transform })
    const longer = { ...widget, spec: { steps: [...widget.spec.steps, "test"] } }
    expect(yield* outcome(client.update(Widget, longer))).toBe("InvalidInput spec.steps")
    expect(yield* outcome((yield* ConditionMerge).save(Widget, widget, longer))).toBe("InvalidInput spec.steps")
    expect((yield* client.update(Widget, labelled(widget))).spec.steps).toEqual(["fetch", "build"])
  },

  *"an update that removes a map or changes a list of which a part is hidden is refused"({ client, namespace }) {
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
    yield* Informer.make(Secret, { namespace, transform: TRANSFORMS.trims })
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
      2n ** 64n,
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
