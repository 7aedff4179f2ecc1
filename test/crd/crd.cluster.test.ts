import { expect, layer } from "@effect/vitest"
import { Effect, Either, Layer } from "effect"
import { Client, Crd, Kinds } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { fetchText } from "../../src/client/read.js"
import { asJson } from "../../src/model/resources.js"
import { libraries } from "../edition/effect3/libraries.js"
import { fields, ready } from "./fields.js"

const cluster = Layer.provide(Client.layer, ControlPlane.layer())

layer(cluster, { excludeTestServices: true, timeout: "2 minutes" })("custom resources on a real server", (it) => {
  // The server holds every create for 2 s while a definition is new, so these tests wait side by side.
  const test = (name, body) => it.effect(name, body, { concurrent: true })

  for (const library of libraries) {
    const { name, S, C, declare } = library
    const withDefault = (schema, value) => S.optionalWith(schema, { default: () => value })
    const metadata = { name: "a" }

    test(`${name}: the server stores the Schema's good values unchanged, and rejects its bad ones`, () =>
      Effect.gen(function* () {
        const client = yield* Client
        const rows = fields(library)
        const Widget = declare({
          spec: S.Struct(Object.fromEntries(rows.map((row) => [row.name, S.optional(row.schema)]))),
        })
        yield* Crd.install(Widget)
        const disagreements = []
        for (const row of rows) {
          for (const value of [...row.good, ...row.bad]) {
            const object = JSON.parse(JSON.stringify({ metadata, spec: { [row.name]: value } }))
            const answer = yield* Effect.either(client.create(asJson(Widget), object, { dryRun: true }))
            const server = Either.match(answer, { onLeft: (error) => error._tag, onRight: () => "stored" })
            const schema = Either.isRight(Widget.codec.decode(object)) ? "stored" : "Invalid"
            if (server !== schema) disagreements.push({ field: row.name, value, schema, server: answer.left?.message })
            else if (server === "stored") expect(answer.right.spec).toEqual(object.spec)
          }
        }
        expect(disagreements).toEqual([])
      }))

    test(`${name}: the server applies the Schema's defaults, even to an object with no spec`, () =>
      Effect.gen(function* () {
        const client = yield* Client
        const Probe = S.Struct({ path: withDefault(S.String, "/") })
        const Gadget = declare({
          kind: "Gadget",
          plural: "gadgets",
          scope: "Cluster",
          spec: S.Struct({
            size: withDefault(S.Int, 2),
            since: withDefault(S.Date, new Date(0)),
            live: withDefault(Probe, { path: "/live" }),
            startup: S.optional(Probe),
          }),
        })
        yield* Crd.install(Gadget)
        const filled = { size: 2, since: "1970-01-01T00:00:00.000Z", live: { path: "/live" } }
        for (const [given, expected] of [
          [{ metadata }, filled],
          [
            { metadata, spec: { live: {}, startup: {} } },
            { ...filled, live: { path: "/" }, startup: { path: "/" } },
          ],
        ]) {
          expect((yield* client.create(asJson(Gadget), given, { dryRun: true })).spec).toEqual(expected)
          expect(Gadget.codec.decode(given).right.spec).toEqual({ ...expected, since: new Date(0) })
        }
        const pruned = yield* client.create(Gadget, { metadata, spec: { size: null, startup: null } }, { dryRun: true })
        expect(pruned.spec).toEqual({ ...filled, since: new Date(0) })
      }))

    test(`${name}: the server takes a status of conditions alone, runs rules and shows printer columns`, () =>
      Effect.gen(function* () {
        const client = yield* Client
        const Site = declare({
          kind: "Site",
          plural: "sites",
          spec: S.Struct({
            host: S.String.pipe(C.extensions({ validations: [{ rule: "self == oldSelf", message: "is fixed" }] })),
          }),
          status: S.Struct({ url: S.String, conditions: C.Conditions }),
          printerColumns: [
            { name: "Host", type: "string", jsonPath: ".spec.host" },
            { name: "Ready", type: "string", jsonPath: '.status.conditions[?(@.type=="Ready")].status' },
          ],
        })
        yield* Crd.install(Site)
        const created = yield* client.create(Site, { metadata, spec: { host: "example.com" } })
        const site = yield* client.update(
          Site,
          { ...created, status: { conditions: [ready] } },
          { subresource: "status" },
        )
        expect(site.status).toEqual({ conditions: [ready] })
        expect((yield* Effect.flip(client.update(Site, { ...site, spec: { host: "b" } }))).message).toContain(
          "is fixed",
        )
        const headers = { accept: "application/json;as=Table;g=meta.k8s.io;v=v1" }
        const table = JSON.parse(yield* fetchText(client, { verb: "list", resource: Site, headers }))
        expect(table.columnDefinitions.map((column) => column.name)).toEqual(["Name", "Host", "Ready"])
        expect(table.rows.map((row) => row.cells)).toEqual([["a", "example.com", "True"]])
      }))

    test(`${name}: a read and an update keep the fields that an older Schema does not know`, () =>
      Effect.gen(function* () {
        const client = yield* Client
        const version = (more) =>
          declare({
            kind: "Door",
            plural: "doors",
            spec: S.Struct({ ...more, size: S.Int, locks: S.Array(S.Struct({ ...more, id: S.Int })) }),
            status: S.Struct({ ...more, open: S.Boolean }),
          })
        const [Old, New] = [version({}), version({ colour: S.String })]
        yield* Crd.install(New)
        const spec = { colour: "red", size: 1, locks: [{ colour: "gold", id: 1 }] }
        const marks = { labels: { a: "b" }, annotations: { c: "d" }, finalizers: ["example.com/e"] }
        const created = yield* client.create(New, { metadata: { ...metadata, ...marks }, spec })
        yield* client.update(New, { ...created, status: { colour: "blue" } }, { subresource: "status" })

        const read = yield* client.get(Old, metadata)
        const resized = yield* client.update(Old, { ...read, spec: { ...read.spec, size: 2 } })
        yield* client.update(Old, { ...resized, status: { ...resized.status, open: true } }, { subresource: "status" })
        expect(yield* client.get(New, metadata)).toMatchObject({
          metadata: marks,
          spec: { ...spec, size: 2 },
          status: { colour: "blue", open: true },
        })
      }))
  }

  test("a taken name fails an install, another name mends it, and a repeat writes nothing", () =>
    Effect.gen(function* () {
      const client = yield* Client
      const { S, declare } = libraries[0]
      const named = (kind, short) =>
        declare({ kind, plural: `${kind.toLowerCase()}s`, shortNames: [short], spec: S.Struct({}) })
      yield* Crd.install(named("Cat", "pet"))
      const taken = { _tag: "NotServed", reason: "NamesNotAccepted", detail: expect.stringContaining("pet") }
      expect(yield* Effect.flip(Crd.install(named("Dog", "pet")))).toMatchObject(taken)
      yield* Crd.install(named("Dog", "hound"))

      const read = client.get(Kinds.CustomResourceDefinition, { name: "dogs.core.example.com" })
      const before = yield* read
      yield* Crd.install(named("Dog", "hound"))
      expect(yield* read).toEqual(before)
      expect(yield* Effect.flip(Crd.install(named("Dog", "pet")))).toMatchObject(taken)
    }))
})
