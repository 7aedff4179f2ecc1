import { expect } from "@effect/vitest"
import { Effect, Either } from "effect"
import { Kinds, Version } from "effect-kube"
import { ConfigMap, eventually, merge, named, names, refusal, versionOf } from "./stage.js"

const createAll = (client, letters) => Effect.forEach([...letters], (name) => client.create(ConfigMap, named(name)))
const page = (query) => ({ verb: "list", resource: ConfigMap, query })

export const lists = {
  *"a list is in name order, has a version of its own, and leaves out its items' kind"({ client, raw }) {
    const created = yield* createAll(client, "cab")
    const list = yield* raw(page())
    expect([list.kind, names(list.items), list.items[0].kind]).toEqual(["ConfigMapList", [..."abc"], undefined])
    expect(Version.compare(versionOf(list), versionOf(created[2]))).toMatch(/same|newer/)
  },

  *"a list covers one namespace, or all"({ client, namespace }) {
    const other = `${namespace}-other`
    const labels = { scene: namespace }
    yield* client.create(Kinds.Namespace, { metadata: { name: other } })
    yield* client.create(ConfigMap, named("a", { labels }))
    yield* client.create(ConfigMap, named("b", { labels, namespace: other }))
    expect(names((yield* client.list(ConfigMap, { labels })).items).sort()).toEqual(["a", "b"])
    expect(names((yield* client.list(ConfigMap, { labels, namespace: other })).items)).toEqual(["b"])
  },

  *"label selectors choose the same objects in every form"({ client, namespace }) {
    const all = { a: { app: "web", n: "1" }, b: { app: "db", n: "10" }, c: { app: "" }, d: {} }
    for (const [name, labels] of Object.entries(all)) yield* client.create(ConfigMap, named(name, { labels }))
    const spec = { matchLabels: { app: "db" }, matchExpressions: [{ key: "n", operator: "Exists" }] }
    for (const [labels, expected] of [
      [{ app: "web" }, "a"],
      [{ app: "" }, "c"],
      [{ app: { not: "web" } }, "bcd"],
      [{ app: { in: ["web", "", "db"] } }, "abc"],
      [{ app: { notIn: ["web", "db"] } }, "cd"],
      [{ app: { exists: true }, n: { exists: false } }, "c"],
      [{ selector: spec }, "b"],
      [{ selector: {} }, "abcd"],
      ["app in (web, db), n > 2", "b"],
      ["n<2", "a"],
    ]) {
      const { items } = yield* client.list(ConfigMap, { namespace, labels })
      expect(names(items).join(""), JSON.stringify(labels)).toBe(expected)
    }
  },

  *"field selectors work on the fields that a kind offers"({ client, namespace }) {
    yield* client.create(Kinds.Secret, { metadata: { name: "a" } })
    yield* client.create(Kinds.Secret, { metadata: { name: "b" }, type: "x=y,z" })
    const select = (fields) => Effect.map(client.list(Kinds.Secret, { namespace, fields }), ({ items }) => names(items))
    expect(yield* select({ type: "x=y,z" })).toEqual(["b"])
    expect(yield* select("type=Opaque")).toEqual(["a"])
    expect(yield* select({ "metadata.name": { not: "a" } })).toEqual(["b"])
    expect(yield* refusal(select({ "data.k": "1" }))).toBe("Invalid 400")
  },

  *"pages show one moment, whatever is written between them"({ client, raw }) {
    const [, , c, d] = yield* createAll(client, "abcd")
    const first = yield* raw(page({ limit: "2" }))
    expect([names(first.items), first.metadata.remainingItemCount]).toEqual([["a", "b"], 2])
    yield* client.delete(ConfigMap, c)
    yield* client.patch(ConfigMap, d, merge({ data: { k: "2" } }))
    yield* createAll(client, "e")
    const next = { limit: "2", continue: first.metadata.continue }
    const second = yield* raw(page(next))
    expect(second.items.map(versionOf)).toEqual([c, d].map(versionOf))
    expect(second.metadata).toEqual({ resourceVersion: versionOf(first) })
    expect(yield* refusal(raw(page({ ...next, resourceVersion: versionOf(first) })))).toBe("Invalid 400")
    expect(yield* refusal(raw(page({ continue: "nonsense" })))).toBe("Invalid 400")
  },

  *"the client joins pages, up to its limit"({ client, namespace }) {
    const created = yield* createAll(client, "abcde")
    expect((yield* client.list(ConfigMap, { namespace, pageSize: 2 })).items).toEqual(created)
    expect(yield* refusal(client.list(ConfigMap, { namespace, pageSize: 2, maxObjects: 4 }))).toBe("LimitExceeded")
  },

  *"a version with a limit means exactly then, unless it is to be no older"({ client, raw }) {
    const [a, b] = yield* createAll(client, "ab")
    const then = { resourceVersion: versionOf(a), limit: "10" }
    expect(names((yield* raw(page(then))).items)).toEqual(["a"])
    const since = { resourceVersion: versionOf(b), limit: "10", resourceVersionMatch: "NotOlderThan" }
    expect(names((yield* raw(page(since))).items)).toEqual(["a", "b"])
  },

  *"a list from a version that the server has not reached is a 504 that says so"({ raw }) {
    const error = yield* Effect.flip(raw(page({ resourceVersion: "999999999" })))
    expect(error).toMatchObject({ _tag: "ServerError", code: 504, causes: [{ reason: "ResourceVersionTooLarge" }] })
  },
}

export const compaction = {
  *"compaction expires old watches, exact lists and pages"({ client, raw, watchFrom, compact }) {
    const [a] = yield* createAll(client, "abc")
    const first = yield* raw(page({ limit: "1" }))
    yield* createAll(client, "de")
    yield* compact
    const later = Effect.either(raw(page({ limit: "1", continue: first.metadata.continue })))
    const { left } = yield* eventually(later, Either.isLeft)
    expect(left).toMatchObject({ _tag: "Expired", code: 410, reason: "Expired" })
    expect(yield* refusal(raw(page({ limit: "1", resourceVersion: versionOf(a) })))).toBe("Expired 410")
    expect(yield* (yield* watchFrom(ConfigMap, a)).take(2)).toMatchObject([
      { type: "ERROR", object: { kind: "Status", code: 410, reason: "Expired" } },
      { type: "the end" },
    ])
  },
}
