import { expect } from "@effect/vitest"
import { Effect } from "effect"
import { Kinds, Resource, Version } from "effect-kube"
import { ConfigMap, Deployment, deployment, merge, named, refusal, versionOf } from "./stage.js"

export const objects = {
  *"a created object gets its identity, and reads back the same from get and list"({ client, namespace }) {
    const created = yield* client.create(ConfigMap, named("a"))
    expect(created).toEqual({
      apiVersion: "v1",
      kind: "ConfigMap",
      data: { k: "1" },
      metadata: {
        name: "a",
        namespace,
        uid: expect.stringMatching(/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/),
        resourceVersion: expect.stringMatching(/^[1-9]\d*$/),
        creationTimestamp: expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/),
        managedFields: [expect.objectContaining({ manager: "effect-kube", operation: "Update" })],
      },
    })
    expect(yield* client.get(ConfigMap, { name: "a" })).toEqual(created)
    expect((yield* client.list(ConfigMap, { namespace })).items).toEqual([created])
  },

  *"versions rise with each write, and a name used again has a new uid"({ client }) {
    const first = yield* client.create(ConfigMap, named("a"))
    const second = yield* client.update(ConfigMap, { ...first, data: { k: "2" } })
    yield* client.delete(ConfigMap, first)
    const third = yield* client.create(ConfigMap, named("a"))
    expect(Version.compare(versionOf(second), versionOf(first))).toBe("newer")
    expect(Version.compare(versionOf(third), versionOf(second))).toBe("newer")
    expect(second.metadata.uid).toBe(first.metadata.uid)
    expect(third.metadata.uid).not.toBe(first.metadata.uid)
  },

  *"generateName gives each object a name of its own"({ client }) {
    const create = client.create(ConfigMap, { metadata: { generateName: "x-" } })
    const [a, b] = yield* Effect.all([create, create])
    expect(a.metadata.name).toMatch(/^x-[a-z0-9]{5}$/)
    expect(b.metadata.name).not.toBe(a.metadata.name)
  },

  *"a stale version or another uid conflicts, and a blind update passes"({ client }) {
    const old = yield* client.create(ConfigMap, named("a"))
    yield* client.update(ConfigMap, { ...old, data: { k: "2" } })
    const stale = { resourceVersion: versionOf(old) }
    expect(yield* refusal(client.update(ConfigMap, old))).toBe("Conflict 409")
    expect(yield* refusal(client.patch(ConfigMap, old, merge({ metadata: stale })))).toBe("Conflict 409")
    expect(yield* refusal(client.apply(ConfigMap, named("a", stale, { k: "2" })))).toBe("Conflict 409")
    expect(yield* refusal(client.update(ConfigMap, named("a", { uid: "other" })))).toBe("Conflict 409")
    expect((yield* client.update(ConfigMap, named("a", {}, { k: "3" }))).data).toEqual({ k: "3" })
  },

  *"a patch cannot change a uid"({ client }) {
    const a = yield* client.create(ConfigMap, named("a"))
    const other = merge({ metadata: { uid: "other" } })
    expect(yield* refusal(client.patch(ConfigMap, a, other))).toBe("Invalid 422 metadata.uid")
    expect(yield* refusal(client.apply(ConfigMap, named("a", { uid: "other" })))).toBe("Invalid 422 metadata.uid")
    expect(yield* refusal(client.apply(ConfigMap, named("b", { uid: "other" })))).toBe("Conflict 409")
  },

  *"of eight writers that start from one version, one wins"({ client }) {
    const base = yield* client.create(ConfigMap, named("a"))
    const write = (k) => client.update(ConfigMap, { ...base, data: { k } })
    const [lost, won] = yield* Effect.partition([..."abcdefgh"], write, { concurrency: 8 })
    expect(lost.map((error) => error._tag)).toEqual(Array(7).fill("Conflict"))
    expect([yield* client.get(ConfigMap, base)]).toEqual(won)
  },

  *"a write that changes nothing keeps the version and sends no event"({ client, watchFrom }) {
    const a = yield* client.apply(ConfigMap, named("a"))
    const events = yield* watchFrom(ConfigMap, a)
    expect(yield* client.update(ConfigMap, a)).toEqual(a)
    expect(yield* client.update(ConfigMap, named("a", { labels: {} }), { fieldManager: "other" })).toEqual(a)
    expect(yield* client.patch(ConfigMap, a, merge({ data: { k: "1" } }))).toEqual(a)
    expect(yield* client.apply(ConfigMap, named("a"))).toEqual(a)
    const b = yield* client.create(ConfigMap, named("b"))
    expect(yield* events.next).toEqual({ type: "ADDED", object: b })
  },

  *"the generation follows the spec, a Deployment's annotations and the start of deletion"({ client }) {
    const web = yield* client.create(Deployment, deployment("web", { replicas: 0, paused: true }))
    const after = (body, options) =>
      Effect.map(client.patch(Deployment, web, merge(body), options), ({ metadata }) => metadata.generation)
    expect(web.metadata.generation).toBe(1)
    expect(yield* after({ metadata: { labels: { a: "b" }, finalizers: ["example.com/keep"] } })).toBe(1)
    expect(yield* after({ status: { collisionCount: 1 } }, { subresource: "status" })).toBe(1)
    expect(yield* after({ spec: { replicas: 2 } })).toBe(2)
    expect(yield* after({ metadata: { annotations: { a: "b" } } })).toBe(3)
    yield* client.delete(Deployment, web)
    expect((yield* client.get(Deployment, web)).metadata.generation).toBe(4)
  },

  *"status is written through its subresource, and nothing else is"({ client }) {
    const web = yield* client.create(Deployment, { ...deployment("web", { replicas: 1 }), status: { replicas: 9 } })
    expect(web.status).toEqual({})
    const both = (object, replicas) => ({ ...object, spec: { ...object.spec, replicas }, status: { replicas } })
    const main = yield* client.update(Deployment, both(web, 2))
    expect([main.spec.replicas, main.status.replicas]).toEqual([2, undefined])
    const status = yield* client.update(Deployment, both(main, 3), { subresource: "status" })
    expect([status.spec.replicas, status.status.replicas]).toEqual([2, 3])
    expect(yield* refusal(client.update(Deployment, both(main, 4), { subresource: "status" }))).toBe("Conflict 409")
    const plain = yield* client.create(ConfigMap, named("a"))
    expect(yield* refusal(client.update(ConfigMap, plain, { subresource: "status" }))).toBe("NotFound 404")
  },

  *"a dry run answers as usual and stores nothing"({ client, namespace }) {
    const dryRun = { dryRun: true }
    const a = yield* client.create(ConfigMap, named("a"))
    const b = yield* client.create(ConfigMap, named("b"), dryRun)
    expect([b.metadata.uid.length, versionOf(b)]).toEqual([36, undefined])
    const changed = { data: { k: "2" }, metadata: { resourceVersion: versionOf(a) } }
    expect(yield* client.update(ConfigMap, { ...a, data: { k: "2" } }, dryRun)).toMatchObject(changed)
    expect(yield* client.patch(ConfigMap, a, merge({ data: { k: "2" } }), dryRun)).toMatchObject(changed)
    expect(yield* client.apply(ConfigMap, named("a", {}, { k: "2" }), { ...dryRun, force: true })).toMatchObject(
      changed,
    )
    expect(yield* refusal(client.create(ConfigMap, named("a"), dryRun))).toBe("AlreadyExists 409")
    yield* client.delete(ConfigMap, a, dryRun)
    expect((yield* client.list(ConfigMap, { namespace })).items).toEqual([a])
  },

  *"a metadata-only resource is read, listed, watched, patched and deleted without its content"(stage) {
    const { client, namespace } = stage
    const Partial = Resource.metadataOnly(ConfigMap)
    const partial = ({ metadata }) => ({ kind: "PartialObjectMetadata", apiVersion: "meta.k8s.io/v1", metadata })
    expect((yield* client.list(Partial, { namespace })).items).toEqual([])
    const a = yield* client.create(ConfigMap, named("a"))
    expect(yield* client.get(Partial, a)).toEqual(partial(a))
    expect((yield* client.list(Partial, { namespace })).items).toEqual([partial(a)])
    const events = yield* stage.watchFrom(Partial, a)
    const patched = yield* client.patch(Partial, a, merge({ metadata: { labels: { a: "b" } } }))
    const whole = yield* client.get(ConfigMap, a)
    expect([patched, whole.data]).toEqual([partial(whole), a.data])
    expect(yield* events.next).toEqual({ type: "MODIFIED", object: patched })
    yield* client.delete(Partial, a)
    expect(yield* stage.exists(ConfigMap, a)).toBe(false)
  },

  *"awkward names, keys and text come back as they were sent"({ client, namespace }) {
    const data = JSON.parse('{"__proto__":"a","constructor":"<&>\\u2028\\"\\\\\\n日本😀","toString":""}')
    const a = yield* client.create(ConfigMap, named("constructor", { labels: { constructor: "valueOf" } }, data))
    const patched = yield* client.patch(ConfigMap, a, merge({ data: JSON.parse('{"__proto__":"b"}') }))
    expect(new Map(Object.entries(patched.data))).toEqual(new Map([...Object.entries(data), ["__proto__", "b"]]))
    const list = (labels) => Effect.map(client.list(ConfigMap, { namespace, labels }), ({ items }) => items.length)
    expect(yield* Effect.forEach(["constructor=valueOf", "toString", "!toString"], list)).toEqual([1, 0, 1])
    for (const name of ["__proto__", "a b?c=d&e#f", "system:日本\\+"]) {
      yield* client.create(Kinds.Role, { metadata: { name } })
      expect((yield* client.get(Kinds.Role, { name })).metadata.name).toBe(name)
      const { items } = yield* client.list(Kinds.Role, { namespace, fields: { "metadata.name": name } })
      expect(items.map(({ metadata }) => metadata.name)).toEqual([name])
    }
  },
}
