import { HttpClient, HttpClientRequest } from "@effect/platform"
import { expect, layer } from "@effect/vitest"
import { Effect, Layer, Schema } from "effect"
import { Client, ConditionMerge, Conditions, CustomResource, Informer, Kinds } from "effect-kube"
import { define, namesOf, observed, onRealServer, realServer, textOf, versionOf } from "../support/realServer.js"

const { ConfigMap } = Kinds
const labelled = (object) => ({ ...object, metadata: { ...object.metadata, labels: { added: "yes" } } })

/** Creates an object from text, since `JSON.stringify` cannot write these integers. */
const createFromText = (resource, name, spec) =>
  Effect.gen(function* () {
    const { connection } = yield* Client
    const url = `${connection.server}/apis/${resource.apiVersion}/namespaces/default/${resource.plural}`
    const text = `{"apiVersion":"${resource.apiVersion}","kind":"${resource.kind}","metadata":{"name":"${name}"},"spec":${spec}}`
    const response = yield* HttpClient.execute(
      HttpClientRequest.bodyText(HttpClientRequest.post(url), text, "application/json"),
    )
    expect(response.status, yield* response.text).toBe(201)
  })

const forbidding = (...verbs) => ({
  name: "rbac",
  aroundRequest: (request, next) =>
    next(verbs.includes(request.verb) ? { ...request, headers: { "impersonate-user": "nobody" } } : request),
})

const Definitions = Layer.effectDiscard(Effect.all([define("Counter"), define("Timer")], { concurrency: 2 }))

layer(Layer.provideMerge(Definitions, realServer()), onRealServer)(
  "what a write does not change, on a real server",
  (it) => {
    const test = (name, body, plugins) => it.effect(name, () => observed(body, plugins), { concurrent: true })
    const alone = (name, body) => it.effect(name, () => observed(body))
    const Counter = CustomResource.make({ ...namesOf("Counter"), spec: Schema.Struct({}) })
    const BIG = '{"items":[{"id":-9223372036854775807}],"max":9223372036854775807,"total":9007199254740993}'

    test("integers past 2^53 keep their digits through an update, from a read or from a cache", function* ({ client }) {
      yield* createFromText(Counter, "update", BIG)
      const cached = yield* Effect.flatten((yield* Informer.make(Counter)).get("update"))
      const updated = yield* client.update(Counter, labelled(cached))
      yield* client.update(Counter, { ...structuredClone(updated), metadata: { ...updated.metadata, labels: {} } })
      expect(yield* textOf(Counter, "update")).toContain(`"spec":${BIG}`)
      expect((yield* client.get(Counter, updated)).metadata.generation).toBe(1)
    })

    test("and through a patch, an apply and a save that carry them along", function* ({ client }) {
      yield* createFromText(Counter, "carried", BIG)
      const read = yield* client.get(Counter, { name: "carried" })
      const items = (id) => [{ id }, ...read.spec.items]
      const kept = (id) =>
        Effect.map(textOf(Counter, "carried"), (text) =>
          expect(text).toContain(`[{"id":${id}},{"id":-9223372036854775807}]`),
        )
      yield* client.patch(Counter, read, { type: "merge", body: { spec: { items: items(1) } } })
      yield* kept(1)
      yield* client.patch(Counter, read, {
        type: "json",
        body: [{ op: "replace", path: "/spec/items", value: items(2) }],
      })
      yield* kept(2)
      yield* client.apply(Counter, { metadata: { name: "carried" }, spec: { items: items(3) } }, { force: true })
      yield* kept(3)
      yield* (yield* ConditionMerge).save(Counter, read, { ...read, spec: { ...read.spec, items: items(4) } })
      yield* kept(4)
    })

    test("integers that round alike keep their places, and are refused with the path once they have moved", function* ({
      client,
    }) {
      const twins = '{"ids":[9007199254740992,9007199254740993]}'
      yield* createFromText(Counter, "twins", twins)
      const read = yield* client.update(Counter, labelled(yield* client.get(Counter, { name: "twins" })))
      const error = yield* Effect.flip(client.update(Counter, { ...read, spec: { ids: read.spec.ids.slice(1) } }))
      expect(error).toMatchObject({ _tag: "InvalidInput", field: "spec.ids[0]" })
      expect(yield* textOf(Counter, "twins")).toContain(twins)
    })

    test("and in a list that was reordered, or shortened inside another, but not in one that was edited", function* ({
      client,
    }) {
      const list = (a, b) => `[{"id":1234567890123456781,"name":"${a}"},{"id":1234567890123456782,"name":"${b}"}]`
      yield* createFromText(Counter, "moved", `{"groups":[{"items":${list("a", "b")}}]}`)
      const read = yield* client.get(Counter, { name: "moved" })
      const [a, b] = read.spec.groups[0].items
      const update = (...items) => client.update(Counter, { ...read, spec: { groups: [{ items }] } })
      for (const moved of [update(b, a), update(b), update(b, { name: "c" })])
        expect(yield* Effect.flip(moved)).toMatchObject({
          field: expect.stringMatching(/^spec.groups.0..items...\.id$/),
        })
      yield* update({ ...a, name: "c" }, b)
      expect(yield* textOf(Counter, "moved")).toContain(list("c", "b"))
    })

    test("they need only the rights of an informer, and are refused without any", function* ({ client }) {
      yield* createFromText(Counter, "rights", BIG)
      const read = yield* client.get(Counter, { name: "rights" })
      const update = (...forbidden) =>
        observed(
          function* ({ client }) {
            return yield* Effect.either(client.update(Counter, labelled(read)))
          },
          [forbidding(...forbidden)],
        )
      expect((yield* update("get", "list")).left).toMatchObject({
        _tag: "InvalidInput",
        field: expect.stringMatching(/^spec\./),
      })
      expect((yield* update("get")).right.metadata.labels).toEqual({ added: "yes" })
      expect(yield* textOf(Counter, "rights")).toContain(`"spec":${BIG}`)
    })

    const Timer = CustomResource.make({
      ...namesOf("Timer"),
      spec: Schema.Struct({
        at: Schema.Date,
        count: Schema.NumberFromString,
        size: Schema.optionalWith(Schema.Int, { default: () => 1 }),
        steps: Schema.Array(Schema.Struct({ name: Schema.String, at: Schema.Date })),
      }),
    })
    const NANOS = "2030-01-02T03:04:05.123456789Z"
    const spec = { at: NANOS, count: "007", steps: [{ name: "a", at: "2030-01-02T04:04:05+01:00", other: 1 }] }
    const stored = (name) => Effect.map(textOf(Timer, name), JSON.parse)

    for (const [how, read, requests] of [
      ["a read", (client, name) => client.get(Timer, { name }), ["get", "update"]],
      [
        "a deep copy",
        (client, name) => Effect.map(client.get(Timer, { name }), structuredClone),
        ["get", "get", "update"],
      ],
      [
        "a cache",
        (_, name) => Effect.flatMap(Informer.make(Timer), (timers) => Effect.flatten(timers.get(name))),
        ["update"],
      ],
    ]) {
      // An informer of a test beside it would change which requests are sent.
      alone(
        `values that a Schema respells or fills in stay as they were, from ${how}`,
        function* ({ client, requests: sent }) {
          const name = how.replaceAll(" ", "-")
          yield* client.create(Timer, { metadata: { name }, spec })
          yield* client.update(Timer, labelled(yield* read(client, name)))
          expect(sent.slice(1).map(({ verb }) => verb)).toEqual(requests)
          const { metadata, spec: now } = yield* stored(name)
          expect([now, metadata.generation, metadata.labels]).toEqual([spec, 1, { added: "yes" }])
        },
      )
    }

    test("a change beside them changes nothing else, in an update and in a save", function* ({ client }) {
      const read = yield* client.create(Timer, { metadata: { name: "beside" }, spec })
      const first = { name: "first", at: new Date(0) }
      const updated = yield* client.update(Timer, {
        ...read,
        spec: { ...read.spec, size: 2, steps: [first, ...read.spec.steps] },
      })
      const steps = [{ name: "first", at: "1970-01-01T00:00:00.000Z" }, ...spec.steps]
      expect((yield* stored("beside")).spec).toEqual({ ...spec, size: 2, steps })
      const renamed = { ...updated.spec, steps: [{ ...updated.spec.steps[1], name: "b" }] }
      yield* (yield* ConditionMerge).save(Timer, updated, { ...updated, spec: renamed })
      expect((yield* stored("beside")).spec).toEqual({ ...spec, size: 2, steps: [{ ...spec.steps[0], name: "b" }] })
    })

    test("an apply stores every character as a create does", function* ({ client }) {
      const codes = [...Array(0x120).keys(), 0x2028, 0x2029, 0xfeff, 0xfffd, 0xfffe, 0xffff, 0x1f600]
      const data = Object.fromEntries(
        codes.map((code) => [`u${code.toString(16)}`, `a ${String.fromCodePoint(code)} b`]),
      )
      expect((yield* client.apply(ConfigMap, { metadata: { name: "characters" }, data })).data).toEqual(data)
    })

    test("a JSON Patch can test text that Go escapes, and text that it does not", function* ({ client }) {
      const data = { a: "a && b", b: "<b>", c: "\u2028\u2029", d: "\u007f\u0085é\n" }
      const map = yield* client.create(ConfigMap, { metadata: { name: "tested" }, data })
      const tests = Object.entries(data).map(([key, value]) => ({ op: "test", path: `/data/${key}`, value }))
      const patch = (steps) =>
        client.patch(ConfigMap, map, { type: "json", body: [...steps, { op: "add", path: "/data/e", value: "&" }] })
      expect((yield* patch(tests)).data).toEqual({ ...data, e: "&" })
      expect((yield* Effect.flip(patch([{ op: "test", path: "/data/a", value: "a & b" }])))._tag).toBe("Invalid")
    })

    const warnings = []
    test(
      "each distinct warning is logged once, and a plugin sees them all",
      function* ({ client, log }) {
        for (const name of ["one", "two"])
          yield* client.create(ConfigMap, { metadata: { name }, 'od"d, ': 1, other: 2 })
        const texts = ['unknown field "od\\"d, "', 'unknown field "other"']
        expect(log).toEqual(texts.map((text) => `WARN The API server warns: ${text}`))
        expect(warnings).toEqual([...texts, ...texts].map((text) => `create ${text}`))
      },
      [{ name: "warnings", onWarning: (text, { verb }) => Effect.sync(() => warnings.push(`${verb} ${text}`)) }],
    )

    const READY = { type: "Ready", status: "True", reason: "Done" }
    const withStatus = (status) => ({ type: "object", properties: { status: { type: "object", properties: status } } })
    const items = { type: "object", properties: { type: { type: "string" }, status: { type: "string" } } }

    for (const [kind, version, said] of [
      [
        "Pruned",
        versionOf("v1", withStatus({ phase: { type: "string" } })),
        "did not store status.conditions[type=Ready] of",
      ],
      [
        "Narrow",
        versionOf("v1", withStatus({ conditions: { type: "array", items } })),
        "status.conditions[type=Ready].reason",
      ],
      ["Plain", versionOf("v1", undefined, {}), "plains.example.com has no status subresource"],
    ]) {
      test(`a condition that is not stored is an error: ${said}`, function* ({ client }) {
        const resource = yield* define(kind, [version])
        const object = yield* client.create(resource, { metadata: { name: "a" } })
        const error = yield* Effect.flip(Conditions.set(resource, object, READY))
        expect([error._tag, error.message]).toEqual(["InvalidInput", expect.stringContaining(said)])
        yield* client.delete(resource, object)
        expect((yield* Effect.flip(Conditions.set(resource, object, READY)))._tag).toBe("NotFound")
      })
    }
  },
)
