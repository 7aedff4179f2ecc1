import { expect, layer } from "@effect/vitest"
import { Effect, Either, Layer } from "effect"
import { Client, Crd, Kinds, Kube } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { fetchText } from "../../src/client/read.js"
import { asJson } from "../../src/model/resources.js"
import { libraries } from "../edition/effect3/libraries.js"
import { until } from "../support/until.js"
import { columns } from "./columns.js"
import { edges } from "./edges.js"
import { keepsARefusedTokenToItself } from "./redacted.js"

const cluster = Layer.provideMerge(Kube.layer(), ControlPlane.layer())

layer(cluster, { excludeTestServices: true, timeout: "2 minutes" })("a definition on a real server", (it) => {
  const test = (name, body) => it.effect(name, body, { concurrent: true, timeout: 120_000 })

  for (const library of libraries) {
    test(`${library.name}: admits just the values that the decoder reads, and the encoder takes them back`, () =>
      Effect.gen(function* () {
        const client = yield* Client
        const rows = edges(library)
        const Widget = library.declare({
          spec: library.S.Struct(Object.fromEntries(rows.map(({ key, field }) => [key, field]))),
        })
        yield* Crd.install(Widget)
        const disagreements = []
        for (const { name, key, good, drawn } of rows) {
          for (const value of [...good, ...drawn]) {
            const object = { metadata: { name: "a" }, spec: { [key]: value } }
            const answer = yield* Effect.either(client.create(asJson(Widget), object, { dryRun: true }))
            const server = Either.match(answer, { onLeft: (error) => error._tag, onRight: () => "good" })
            const read = Either.flatMap(Widget.codec.decode(object), Widget.codec.encode)
            const ours = Either.isRight(read) ? "good" : "Invalid"
            if (server !== ours || (good.includes(value) && ours !== "good"))
              disagreements.push(`${name} ${JSON.stringify(value)}: server ${server}, codec ${read.left ?? ours}`)
          }
        }
        expect(disagreements).toEqual([])
      }))
  }

  test("a stored value that fails a Redacted field is in no error, log or Event", () => keepsARefusedTokenToItself)

  test("shows a value in just the printer columns that a manifest accepts", () =>
    Effect.gen(function* () {
      const client = yield* Client
      const { schemas, object, status, shown, empty } = columns(libraries[0])
      const Lamp = libraries[0].declare({ kind: "Lamp", plural: "lamps", ...schemas })
      const definition = Either.getOrThrow(Crd.manifest(Lamp))
      const all = [...shown, ...empty]
      definition.spec.versions[0].additionalPrinterColumns = all.map(([type, jsonPath], i) => ({
        name: `c${i}`,
        type,
        jsonPath,
      }))
      yield* client.create(Kinds.CustomResourceDefinition, definition)
      const lamp = yield* until("lamps are served", client.create(Lamp, object))
      yield* client.patch(Lamp, lamp, { type: "merge", body: { status } }, { subresource: "status" })
      const headers = { accept: "application/json;as=Table;g=meta.k8s.io;v=v1" }
      const table = JSON.parse(yield* fetchText(client, { verb: "list", resource: Lamp, headers }))
      expect(all.filter((_, i) => table.rows[0].cells[i + 1] !== null)).toEqual(shown)
    }))
})
