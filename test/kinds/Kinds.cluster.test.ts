import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { Effect, Redacted } from "effect"
import { Discovery, Kinds } from "effect-kube"
import { expect, it } from "vitest"
import { root } from "../docs/pages.js"
import { startPlane } from "../runtimes/plane.js"
import { problemsOf } from "../support/compile.js"
import { generate } from "./generate/kinds.js"
import { describeServer } from "./generate/server.js"

const { run, client, ...plane } = await startPlane()
const described = await describeServer({ ...plane, token: Redacted.make(plane.token) })
const modules = readdirSync(join(root, "src/kinds/types")).map((file) => `src/kinds/types/${file}`)
const generated = ["src/kinds/Kinds.ts", "src/model/MetaV1.ts", ...modules]
const read = (path) => readFileSync(join(root, path), "utf8")

it("the generated files are current; `npm run generate` rewrites them", async () => {
  const files = await generate(described)
  expect([...files.keys()].sort()).toEqual(generated.toSorted())
  for (const [path, code] of files) expect(read(path), path).toBe(code)
})

it("they hold none of the server's descriptions", () => {
  const code = generated.map(read).join("\n")
  const openings = Object.values(described.schemas)
    .flatMap((schema) => [schema, ...Object.values(schema.properties ?? {})])
    .flatMap(({ description }) => /^(\S+ ){5}/.exec(description ?? "")?.[0] ?? [])
  expect(openings.length).toBeGreaterThan(2000)
  expect(openings.filter((text) => code.includes(text))).toEqual([])
})

it("Kinds is what discovery lists, and each kind that can be listed is", async () => {
  const summary = (resources) =>
    resources.map(({ apiVersion, kind, plural, namespaced }) => `${apiVersion} ${kind} ${plural} ${namespaced}`).sort()
  const { resources, failed } = await run(Discovery.list)
  expect(failed).toEqual([])
  expect(summary(Object.values(Kinds))).toEqual(summary(resources))

  const listable = new Set(resources.filter(({ verbs }) => verbs.includes("watch")).map(({ kind }) => kind))
  const kinds = Object.values(Kinds).filter(({ kind }) => listable.has(kind))
  const lists = await run(Effect.forEach(kinds, (kind) => client.list(kind)))

  // What the server made by itself has the generated types, with no field to spare.
  const names = new Map(Object.entries(Kinds).map(([name, kind]) => [kind, name]))
  const values = kinds.map((kind, index) => {
    const items = lists[index].items.map(({ metadata: { managedFields, ...metadata }, ...rest }) => ({
      ...rest,
      metadata,
    }))
    // An aggregated ClusterRole has `rules: null` until a controller fills it in.
    const json = JSON.stringify(items, (key, value) => (key === "rules" && value === null ? undefined : value))
    return `export const all${index}: Array<Kinds.${names.get(kind)}> = ${json}`
  })
  expect(lists.filter(({ items }) => items.length > 0).length).toBeGreaterThan(10)
  expect(problemsOf({ "objects.ts": ['import type { Kinds } from "effect-kube"', ...values].join("\n") })).toEqual([])
})

it("every type that kubernetes-types 1.30 also has is assignable both ways, and has all of its fields", () => {
  const namesIn = (code) =>
    [...code.matchAll(/^export (?:declare )?(?:interface|type) (\w+)/gm)].map(([, name]) => name)
  const lines = ['import type { Kinds } from "effect-kube"']
  for (const path of generated.slice(1)) {
    const [, group, version] = /(\w+)(V\d)\.ts$/.exec(path)
    const old = `kubernetes-types/${group}/${version}`.toLowerCase()
    if (group === "Resource" || group === "Apiregistration") continue
    lines.push(`import type * as Old${group}${version} from "${old}.js"`)
    const current = namesIn(read(path))
    for (const name of namesIn(read(`node_modules/${old}.d.ts`)).filter((name) => current.includes(name))) {
      const [before, now] = [`Old${group}${version}.${name}`, `Kinds.${group}${version}.${name}`]
      const id = group + version + name
      lines.push(
        `export const to${id} = (value: ${before}): ${now} => value`,
        `export const from${id} = (value: ${now}): ${before} => value`,
        `export const fieldOf${id} = (field: keyof ${before}): keyof ${now} => field`,
      )
    }
  }
  expect(lines.length).toBeGreaterThan(1200)
  const planted = `import type { Kinds } from "effect-kube"
    export const pod: Kinds.CoreV1.PodSpec = { containers: [], hostnameOverride: 1 }`
  expect(problemsOf({ "both.ts": lines.join("\n"), "planted.ts": planted })).toEqual([
    "planted.ts:2: Type 'number' is not assignable to type 'string'.",
  ])
})
