// COMPARISON_SEED=<number> compares other definitions and objects.
import { expect, layer } from "@effect/vitest"
import { Effect, Layer, Logger, LogLevel } from "effect"
import { Client, Kinds, Resource } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { TestCluster } from "effect-kube/testing"
import { fetchText } from "../../../src/client/read.js"
import { Dice } from "../../../src/testing/simulation/dice.js"
import { namesOf, OPEN, onRealServer, versionOf } from "../../support/realServer.js"
import { serverMinor } from "../../support/serverVersion.js"
import { until } from "../../support/until.js"
import { generator } from "./generate.js"

const SEED = Number(process.env.COMPARISON_SEED ?? 1)
const DEFINITIONS = 80
const WRITES_EACH = 25
const SPOILED_EACH = 5
const STORED = ["a", "b", "c"]

const Definition = Kinds.CustomResourceDefinition
const MERGE = { "content-type": "application/merge-patch+json" }
const APPLY = { "content-type": "application/apply-patch+yaml" }

const definitionOf = (kind, schema) => {
  const { group, plural } = namesOf(kind)
  const spec = { group, scope: "Namespaced", names: { kind, plural }, versions: [versionOf("v1", schema)] }
  return { apiVersion: Definition.apiVersion, kind: Definition.kind, metadata: { name: `${plural}.${group}` }, spec }
}

const send = (client, request) =>
  fetchText(
    client,
    { ...request, namespace: request.resource.namespaced ? "default" : undefined },
    { retry: false },
  ).pipe(Effect.map(JSON.parse))

/** What a dry run would store, or else the code with each cause's field and reason. */
const verdict = (client, request) =>
  Effect.match(send(client, { ...request, query: { ...request.query, dryRun: "All" } }), {
    onSuccess: ({ spec, status }) => (request.resource === Definition ? { code: 200 } : { code: 200, spec, status }),
    onFailure: ({ code, causes = [] }) => {
      // The server in memory does not estimate what a rule costs.
      const modelled = causes.filter(({ message }) => !message.includes("estimated rule cost"))
      if (causes.length > 0 && modelled.length === 0) return { code: 200 }
      return { code, causes: [...new Set(modelled.map(({ field, reason }) => `${field} ${reason}`))].sort() }
    },
  })

/** One definition, the objects that were stored before it had a schema, and the writes to try. */
const caseOf = (index) => {
  const dice = new Dice(SEED, index)
  const { root, value, storedValue, edited, spoiled } = generator(dice)
  const kind = `Case${index}`
  const resource = Resource.make(namesOf(kind))
  const schema = root()
  const slips = () => dice.pick([0, 0, 0.03, 0.15])
  const objectOf = (name, content) => ({ apiVersion: resource.apiVersion, kind, metadata: { name }, ...content })
  const { spec, status } = schema.properties
  const stored = STORED.map((name, i) =>
    objectOf(name, { spec: storedValue(spec, 0.04 * i), status: storedValue(status, 0.04 * i) }),
  )
  const write = () => {
    const old = dice.pick(stored)
    const { name } = old.metadata
    const edit = (side) => ({ ...old, [side]: edited(schema.properties[side], old[side], slips()) })
    const fresh = () => objectOf("new", { spec: value(spec, slips()) })
    return dice.pick([
      () => ({ verb: "create", body: fresh() }),
      () => ({ verb: "create", body: fresh() }),
      () => ({ verb: "update", name, body: edit("spec") }),
      () => ({ verb: "update", name, body: edit("spec") }),
      () => ({ verb: "update", name, subresource: "status", body: edit("status") }),
      () => ({ verb: "patch", name, headers: MERGE, body: edit("spec") }),
      () => ({ verb: "patch", name: "new", headers: APPLY, query: { fieldManager: "test" }, body: fresh() }),
    ])()
  }
  return {
    kind,
    resource,
    schema,
    stored,
    writes: Array.from({ length: WRITES_EACH }, () => ({ resource, ...write() })),
    definitions: Array.from({ length: SPOILED_EACH }, () => ({
      verb: "create",
      resource: Definition,
      body: definitionOf(`Spoiled${index}`, spoiled(schema)),
    })),
  }
}

/** Stores the objects under a definition that allows anything, tightens it, and gives the verdict on each write. */
const play = (client, { kind, resource, schema, stored, writes }) =>
  Effect.gen(function* () {
    const define = (schema, hasStatus) => {
      const definition = definitionOf(kind, schema)
      if (!hasStatus) definition.spec.versions = [versionOf("v1", schema, {})]
      return client.apply(Definition, definition, { fieldManager: "test" })
    }
    yield* define(OPEN, false)
    yield* until(`${kind} is served`, client.list(resource))
    const versions = {}
    for (const body of stored) {
      versions[body.metadata.name] = (yield* send(client, { verb: "create", resource, body })).metadata.resourceVersion
    }
    yield* define(schema, true)
    yield* until(`${kind} has its schema`, send(client, { verb: "get", resource, name: "a", subresource: "status" }))
    return yield* Effect.forEach(writes, ({ body, ...request }) => {
      const resourceVersion = request.verb === "update" ? versions[request.name] : undefined
      return verdict(client, { ...request, body: { ...body, metadata: { ...body.metadata, resourceVersion } } })
    })
  })

const clientOn = (server) => Effect.flatMap(Layer.build(server), (built) => Effect.provide(Client, built))

layer(ControlPlane.layer(), onRealServer)(`generated from seed ${SEED}`, (it) => {
  const cases = Array.from({ length: DEFINITIONS }, (_, index) => caseOf(index))

  /** `requestsOf` and `answer` give a case's requests, and one server's verdicts on them. */
  const compare = (what, requestsOf, answer) =>
    Effect.gen(function* () {
      const real = yield* clientOn(Layer.fresh(Client.layer))
      const memory = yield* clientOn(Layer.provide(Layer.fresh(Client.layer), TestCluster.layer()))
      const onBoth = (one) =>
        Effect.map(Effect.all([answer(real, one), answer(memory, one)]), ([expected, actual]) =>
          requestsOf(one).map(({ resource: _, ...request }, i) => ({
            request,
            real: expected[i],
            memory: actual[i],
            of: one,
          })),
        )
      const all = (yield* Effect.forEach(cases, onBoth, { concurrency: 50 })).flat()
      const refused = all.filter(({ real }) => real.code !== 200).length / all.length
      console.info(`seed ${SEED}: ${all.length} ${what}, of which ${Math.round(100 * refused)}% are refused`)
      for (const { request, real, memory, of } of all) {
        expect(memory, JSON.stringify({ request, schema: of.schema, stored: of.stored })).toEqual(real)
      }
      expect(refused).toBeGreaterThan(0.25)
      expect(refused).toBeLessThan(0.9)
    }).pipe(Logger.withMinimumLogLevel(LogLevel.Error))

  // Earlier releases differ from 1.34 in ratcheting, formats and functions.
  const test = it.scoped.skipIf(serverMinor() < 34)

  test("both servers give each write of an object the same verdict, causes and result", () =>
    compare("writes", ({ writes }) => writes, play))

  test("both servers give each definition the same verdict and causes", () =>
    compare(
      "definitions",
      ({ definitions }) => definitions,
      (client, { definitions }) => Effect.forEach(definitions, (request) => verdict(client, request)),
    ))
})
