import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { Effect, Redacted } from "effect"
import { Discovery, Kinds } from "effect-kube"
import { expect, it } from "vitest"
import { generate } from "../../src/cli/generate/kinds/kinds.js"
import { describeServer } from "../../src/cli/generate/kinds/server.js"
import { root } from "../docs/pages.js"
import { startPlane } from "../runtimes/plane.js"
import { problemsOf } from "../support/compile.js"

const { run, client, ...plane } = await startPlane()
const described = await describeServer({ ...plane, token: Redacted.make(plane.token) })
const modules = readdirSync(join(root, "src/kinds/types")).map((file) => `src/kinds/types/${file}`)
const generated = [
  "src/kinds/Kinds.ts",
  "src/model/MetaV1.ts",
  "src/crd/Schemas.ts",
  "src/testing/server/builtIn/generated.ts",
  ...modules,
]
const read = (path) => readFileSync(join(root, path), "utf8")

it("the generated files are current; `npm run generate` rewrites them", () => {
  const files = generate(described)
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
    return `export const all${index}: Array<Kinds.${names.get(kind)}> = ${JSON.stringify(items)}`
  })
  expect(lists.filter(({ items }) => items.length > 0).length).toBeGreaterThan(10)
  expect(problemsOf({ "objects.ts": ['import type { Kinds } from "effect-kube"', ...values].join("\n") })).toEqual([])
})
