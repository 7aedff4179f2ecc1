import { execFile } from "node:child_process"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { Effect, Redacted } from "effect"
import { Kinds, Kube, Wait } from "effect-kube"
import { transformSync } from "esbuild"
import { expect, it } from "vitest"
import manifest from "../../../package.json" with { type: "json" }
import { describeServer } from "../../../src/cli/generate/kinds/server.js"
import { app, execute, node } from "../../runtimes/app.js"
import { startPlane } from "../../runtimes/plane.js"
import { problemsOf } from "../../support/compile.js"
import { makeFolder } from "../bench/folder.js"
import {
  AWKWARD,
  array,
  awkward,
  command,
  definition,
  EMBEDDED,
  INT_OR_STRING,
  object,
  PRESERVE,
  string,
  version,
} from "./definitions.js"

const { run, client, kubeconfig, ...plane } = await startPlane()
const { folder, save } = makeFolder(app)
const { schemas } = await describeServer({ ...plane, token: Redacted.make(plane.token) })

/** A built-in type with all that it mentions written out, as operators put them in their definitions. */
const inline = (schema) => {
  const { description, type, required, properties, items, additionalProperties } = schema
  const target = schema.$ref ?? schema.allOf?.[0].$ref
  if (target) return { ...inline(schemas[target.split("/").at(-1)]), description }
  if (schema.oneOf) return INT_OR_STRING
  const fields = properties && Object.entries(properties).map(([name, child]) => [name, inline(child)])
  return {
    description,
    type,
    required,
    enum: schema.enum,
    properties: fields && Object.fromEntries(fields),
    items: items && inline(items),
    additionalProperties: additionalProperties && inline(additionalProperties),
  }
}

const spec = object(
  {
    workload: inline(schemas["io.k8s.api.apps.v1.StatefulSetSpec"]),
    backup: inline(schemas["io.k8s.api.batch.v1.CronJobSpec"]),
    mode: { ...string, enum: ["Primary", "Replica"] },
    size: { type: "integer", default: 3 },
    paused: { type: "boolean", nullable: true },
    ports: { type: "object", additionalProperties: INT_OR_STRING },
    settings: object({ level: string }, PRESERVE),
    anything: PRESERVE,
    extras: array({ type: "object", ...EMBEDDED, ...PRESERVE }),
  },
  { required: ["mode", "size"] },
)
const large = definition("Database", [version("v1beta1", spec), version("v1", spec)])
const others = [awkward, definition("Object", undefined, { group: "other.example.com", scope: "Cluster" })]

const bin = join(app, "node_modules", manifest.name, manifest.bin["effect-kube"])
const installed = (args, input = "") =>
  new Promise((resolve) => {
    const options = { cwd: folder, env: { HOME: app, KUBECONFIG: kubeconfig }, maxBuffer: 2 ** 24 }
    const child = execFile(process.execPath, [bin, ...args], options, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    )
    child.stdin.end(input)
  })
const fromCluster = (...names) => command("types", "--cluster", "--kubeconfig", kubeconfig, ...names)
const constantsOf = ({ result }) => [...result.matchAll(/^export const (\w+)/gm)].map(([, name]) => name)

it("a cluster with no definitions is refused with status 1", async () => {
  expect(await installed(["types", "--cluster"])).toEqual({
    status: 1,
    stdout: "",
    stderr: "The cluster has no CustomResourceDefinition.\n",
  })
})

const DATABASE = {
  metadata: { name: "orders" },
  spec: {
    mode: "Primary",
    paused: null,
    ports: { sql: 5432, metrics: "http" },
    settings: { level: "debug", unknown: { nested: [1, null] } },
    anything: [true, "two"],
    extras: [{ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "extra" }, data: { a: "b" } }],
    workload: {
      selector: { matchLabels: { app: "orders" } },
      template: {
        metadata: { labels: { app: "orders" } },
        spec: {
          restartPolicy: "Always",
          containers: [
            {
              name: "main",
              resources: { limits: { cpu: 2, memory: "1Gi" } },
              livenessProbe: { tcpSocket: { port: "sql" } },
            },
          ],
        },
      },
    },
  },
}
const AWKWARD_OBJECT = { metadata: { name: "a" }, spec: Object.fromEntries(AWKWARD.map((text) => [text, text])) }
// With a computed key, `__proto__` is a field like any other.
const literal = (value) => JSON.stringify(value).replace('"__proto__":', '["__proto__"]:')

const PROGRAM = `
  import * as Effect from "effect/Effect"
  import { Client, Kube } from "effect-kube"
  import { Kubeconfig } from "effect-kube/kubeconfig"
  import { Awkward, Database, type DatabaseSpec, DatabaseV1beta1, OtherExampleComObject } from "./generated.js"

  // @ts-expect-error: not in the enum
  export const mode: DatabaseSpec = { mode: "Other" }
  // @ts-expect-error: required
  export const empty: DatabaseSpec = {}
  // @ts-expect-error: not nullable
  export const size: DatabaseSpec = { mode: "Primary", size: null }
  // @ts-expect-error: neither an integer nor a string
  export const port: DatabaseSpec = { mode: "Primary", ports: { a: true } }
  // @ts-expect-error: the server would drop it
  export const spare: DatabaseSpec = { mode: "Primary", spare: 1 }
  // @ts-expect-error: an embedded object needs its kind
  export const extra: DatabaseSpec = { mode: "Primary", extras: [{ apiVersion: "v1" }] }
  export const bare: Awkward = { spec: {} }

  const program = Effect.gen(function* () {
    const client = yield* Client
    const created = yield* client.create(Database, ${literal(DATABASE)})
    yield* client.update(Database, { ...created, metadata: { ...created.metadata, labels: { a: "b" } } })
    yield* client.apply(Database, { metadata: { name: "other" }, spec: { mode: "Replica", settings: { a: 1 } } })
    return [
      yield* client.get(Database, created),
      yield* client.get(DatabaseV1beta1, created),
      yield* client.create(Awkward, ${literal(AWKWARD_OBJECT)}),
      yield* client.create(OtherExampleComObject, { metadata: { name: "a" }, spec: "text" }),
    ]
  })
  const objects = await Effect.runPromise(program.pipe(Effect.provide(Kube.layer()), Effect.provide(Kubeconfig.layer())))
  console.log(JSON.stringify(objects))`

it("the module for a large definition compiles, and round-trips an object through the server", async () => {
  expect(JSON.stringify(large).length).toBeGreaterThan(1_000_000)
  for (const item of [large, ...others]) {
    const created = await run(client.create(Kinds.CustomResourceDefinition, item))
    await run(Effect.provide(Wait.ready(Kinds.CustomResourceDefinition, created), Kube.layer()))
  }
  expect(await installed(["types", "--cluster", "--out", "generated.ts"])).toMatchObject({ status: 0, stdout: "" })
  const code = readFileSync(join(folder, "generated.ts"), "utf8")
  expect(problemsOf({ "generated.ts": code, "program.ts": PROGRAM })).toEqual([])

  save("generated.js", transformSync(code, { loader: "ts" }).code)
  const program = save("program.js", transformSync(PROGRAM, { loader: "ts" }).code)
  const [stored, older, odd, wide] = JSON.parse(await execute(node, [program], { KUBECONFIG: kubeconfig }))
  expect(stored.spec).toEqual({ ...DATABASE.spec, size: 3 })
  expect(stored.metadata).toMatchObject({ generation: 1, labels: { a: "b" } })
  expect([older.apiVersion, older.spec]).toEqual(["example.com/v1beta1", stored.spec])
  expect(Object.entries(odd.spec).sort()).toEqual(Object.entries(AWKWARD_OBJECT.spec).sort())
  expect(wide.metadata.namespace).toBeUndefined()

  // The same definitions through a pipe, whose output is far longer than a pipe holds.
  const list = JSON.stringify({ apiVersion: "v1", kind: "List", items: [...others, large] })
  const piped = await installed(["types", "-"], list)
  expect([piped.status, piped.stderr, piped.stdout === code]).toEqual([0, "", true])
})

it("a cluster's definitions are chosen by name, group or kind", async () => {
  expect(constantsOf(await fromCluster("awkwards.example.com"))).toEqual(["Awkward", "AwkwardV2"])
  expect(constantsOf(await fromCluster("other.example.com", "Object"))).toEqual(["OtherExampleComObject"])
  await expect(fromCluster("Awkward", "missing.example.com")).rejects.toThrow(
    'The cluster has no CustomResourceDefinition for "missing.example.com".',
  )
})

it("a definition's own name needs only the right to get it", async () => {
  const rule = { apiGroups: ["apiextensions.k8s.io"], resources: ["customresourcedefinitions"], verbs: ["get"] }
  const metadata = { name: "reader" }
  const rbac = { apiGroup: "rbac.authorization.k8s.io", name: "reader" }
  await run(client.create(Kinds.ClusterRole, { metadata, rules: [rule] }))
  const binding = { metadata, roleRef: { ...rbac, kind: "ClusterRole" }, subjects: [{ ...rbac, kind: "User" }] }
  await run(client.create(Kinds.ClusterRoleBinding, binding))
  const reader = {
    clusters: [{ name: "a", cluster: { server: plane.server, "certificate-authority": plane.caFile } }],
    users: [{ name: "a", user: { token: plane.token, as: "reader" } }],
    contexts: [{ name: "reader", context: { cluster: "a", user: "a" } }],
  }
  const flags = ["--cluster", "--kubeconfig", save("reader.json", JSON.stringify(reader)), "--context", "reader"]
  await expect
    .poll(() => command("types", ...flags, "awkwards.example.com").then(constantsOf), { timeout: 30_000 })
    .toContain("Awkward")
  await expect(command("types", ...flags, "typos.example.com")).rejects.toThrow('Definition for "typos.example.com"')
  await expect(command("types", ...flags)).rejects.toThrow(/"reader" cannot list resource "customresourcedefinitions"/)
})
