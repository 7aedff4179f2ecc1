import { describe, expect, it } from "@effect/vitest"
import { Effect, Schema } from "effect"
import { ConditionMerge, CustomResource } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { condition, edit, editStatus, read, ref, Site, withSite } from "./fixtures.js"

const test = (name, body) => it.effect(name, withSite(body))
const save = (before, after, resource = Site) =>
  Effect.flatMap(ConditionMerge, (service) => service.save(resource, before, after))
const withMetadata = (object, metadata) => ({ ...object, metadata: { ...object.metadata, ...metadata } })
const everything = (site) => ({ ...site, spec: { size: 2 }, status: { conditions: [condition("A")], url: "u" } })
const partsOf = (writes) => writes.map(({ body }) => Object.keys(body.status ?? { object: true }).join())

describe("saving an object", () => {
  test("writes the conditions, then the metadata and spec, then the rest of the status", function* ({ site, writes }) {
    const after = withMetadata(everything(site), { labels: { a: "b" } })
    yield* save(site, after)
    expect(partsOf(yield* writes)).toEqual(["conditions", "object", "url"])
    expect(yield* read).toMatchObject({ metadata: { labels: { a: "b" } }, spec: after.spec, status: after.status })
  })

  for (const [part, change] of [
    ["conditions", { status: { conditions: [condition("A")] } }],
    ["object", { spec: { size: 2 } }],
    ["url", { status: { url: "u" } }],
  ]) {
    test(`skips all parts but the one that changed: ${part}`, function* ({ site, writes }) {
      yield* save(site, { ...site, ...change })
      expect(partsOf(yield* writes)).toEqual([part])
    })
  }

  test("sends nothing for a copy that differs only in what the server owns", function* ({ cluster, site }) {
    yield* save(site, { metadata: { name: "site", generation: 9 }, spec: site.spec })
    expect(yield* cluster.requests()).toEqual([])
  })

  test("tries every part, and reports every failure", function* ({ cluster, site }) {
    yield* editStatus({ conditions: [condition("A", "False")] })
    yield* cluster.inject(Fault.fail(403), { verb: "patch" })
    const error = yield* Effect.flip(save(site, everything(site)))
    expect(error.failures).toMatchObject([
      { part: "conditions", error: { _tag: "ConditionConflict" } },
      { part: "object", error: { _tag: "Forbidden" } },
    ])
    expect(error.message).toMatch(/^Cannot save all of sites.example.com "default\/site". conditions: .*; object: /)
    expect((yield* read).status.url).toBe("u")
  })

  test("removes what the copy lacks, and keeps what others have added since", function* () {
    // The garbage collector cannot look up owners of a kind that is not served, and so leaves the object alone.
    const owner = (uid) => ({ apiVersion: "nowhere.example.com/v1", kind: "Owner", name: uid, uid })
    const marks = (...names) => ({
      labels: Object.fromEntries(names.map((name) => [name, "x"])),
      finalizers: names.map((name) => `example.com/${name}`),
      ownerReferences: names.map(owner),
    })
    const before = yield* edit({ metadata: marks("old") })
    yield* edit({ metadata: marks("old", "theirs"), spec: { colour: "red" } })
    yield* save(before, { ...withMetadata(before, marks("new")), spec: {} })
    const { metadata, spec } = yield* read
    const { labels, finalizers, ownerReferences } = metadata
    expect([{ labels, finalizers, ownerReferences }, spec]).toEqual([marks("theirs", "new"), { colour: "red" }])
  })

  test("writes the JSON side of a Schema", function* ({ client }) {
    const Typed = CustomResource.make({ ...Site, spec: Schema.Struct({ since: Schema.optional(Schema.Date) }) })
    const before = yield* client.get(Typed, ref)
    yield* save(before, { ...before, spec: { ...before.spec, since: new Date(0) } }, Typed)
    expect((yield* read).spec).toEqual({ size: 1, since: "1970-01-01T00:00:00.000Z" })
  })

  test("refuses a copy of another object", function* ({ cluster, site }) {
    const error = yield* Effect.flip(save(site, withMetadata(everything(site), { name: "other" })))
    expect([error._tag, yield* cluster.requests()]).toEqual(["InvalidInput", []])
  })
})

describe("a status that is not found", () => {
  const deleting = (client, finalizers) =>
    Effect.all([edit({ metadata: { finalizers } }), client.delete(Site, ref)]).pipe(Effect.zipRight(read))
  const finished = (site, finalizers) => ({ ...withMetadata(site, { finalizers }), status: { url: "none" } })

  test("is success after the last finalizer has gone", function* ({ client }) {
    const site = yield* deleting(client, ["example.com/ours"])
    yield* save(site, finished(site, []))
    expect((yield* Effect.flip(read))._tag).toBe("NotFound")
  })

  test("is success if ours became the last finalizer after we looked", function* ({ client }) {
    const site = yield* deleting(client, ["example.com/ours", "example.com/theirs"])
    yield* edit({ metadata: { finalizers: ["example.com/ours"] } })
    yield* save(site, finished(site, ["example.com/theirs"]))
    expect((yield* Effect.flip(read))._tag).toBe("NotFound")
  })

  test("is a failure while a finalizer remains", function* ({ cluster, client }) {
    const site = yield* deleting(client, ["example.com/ours", "example.com/theirs"])
    yield* cluster.inject(Fault.fail(404), { subresource: "status" })
    const { failures } = yield* Effect.flip(save(site, finished(site, ["example.com/theirs"])))
    expect(failures).toMatchObject([{ part: "status", error: { _tag: "NotFound" } }])
  })

  test("is a failure for an object that was not being deleted", function* ({ client, site }) {
    yield* client.delete(Site, ref)
    expect((yield* Effect.flip(save(site, finished(site, [])))).failures).toMatchObject([{ part: "status" }])
  })
})
