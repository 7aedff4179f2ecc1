import { readdirSync, readFileSync } from "node:fs"
import { isBuiltin } from "node:module"
import { dirname, join, sep } from "node:path"
import { fileURLToPath } from "node:url"
import { expect, it } from "@effect/vitest"
import ts from "typescript"

/** Each may import only from itself and those before it. */
const ORDER = [
  "internal",
  "edition",
  "model",
  "kinds",
  "crd",
  "plugin",
  "client",
  "writes",
  "watch",
  "store",
  "informer",
  "operations",
  "conditions",
  "endpoints",
  "events",
  "controller",
  "leader",
  "sharding",
  "observability",
  "webhook",
  "deploy",
  "the top of src",
  "testing",
  "host",
  "cli",
]

const src = fileURLToPath(new URL("../src", import.meta.url))
const files = readdirSync(src, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".ts"))
const imports = files.flatMap((file) =>
  ts
    .preProcessFile(readFileSync(join(src, file), "utf8"))
    .importedFiles.map(({ fileName }) => ({ file, from: fileName })),
)
const folderOf = (file) => {
  const [folder] = file.split(sep)
  return file.includes(sep) ? folder : "the top of src"
}
const rank = (file) => ORDER.indexOf(folderOf(file))

it("every folder has its place in the order", () => {
  expect(new Set(files.map(folderOf))).toEqual(new Set(ORDER))
})

it("a folder imports only from those before it", () => {
  const upward = ({ file, from }) =>
    from.startsWith(".") ? rank(join(dirname(file), from)) > rank(file) : from.startsWith("effect-kube")
  expect(imports.filter(upward)).toEqual([])
})

/** A module's imports and re-exports of other files. Only `import type` and `export type` leave nothing to load. */
const edgesOf = (file, text) =>
  ts
    .createSourceFile(file, text, ts.ScriptTarget.Latest)
    .statements.filter(({ moduleSpecifier }) => moduleSpecifier?.text.startsWith("."))
    .map((statement) => ({
      to: join(dirname(file), statement.moduleSpecifier.text).replace(/\.js$/, ".ts"),
      typesOnly: (statement.importClause ?? statement).isTypeOnly,
    }))

/** The shortest cycle through each import of a value that lies on one, even if the way back imports only types. */
const cyclesIn = (texts) => {
  const edges = new Map(Object.entries(texts).map(([file, text]) => [file, edgesOf(file, text)]))
  const cycleThrough = (file, first) => {
    const paths = new Map([[first, [file, first]]])
    for (const [last, path] of paths)
      for (const { to } of edges.get(last) ?? []) if (!paths.has(to)) paths.set(to, [...path, to])
    return paths.get(file)?.join(" > ") ?? []
  }
  return [...edges].flatMap(([file, all]) =>
    all.flatMap(({ to, typesOnly }) => (typesOnly ? [] : cycleThrough(file, to))),
  )
}

it("files have no import cycle, apart from those of types alone", () => {
  expect(cyclesIn(Object.fromEntries(files.map((file) => [file, readFileSync(join(src, file), "utf8")])))).toEqual([])
})

it.each([
  ['import { b } from "./b.js"', ["a.ts > b.ts > c.ts > a.ts"]],
  ['import { type B } from "./b.js"', ["a.ts > b.ts > c.ts > a.ts"]],
  ['import "./b.js"', ["a.ts > b.ts > c.ts > a.ts"]],
  ['export * as B from "./b.js"', ["a.ts > b.ts > c.ts > a.ts"]],
  ['import type { B } from "./b.js"', []],
  ['export type { B } from "./b.js"', []],
])("the search for cycles judges a planted one that begins with %s", (line, cycles) => {
  const wayBack = { "b.ts": 'import type { C } from "./c.js"', "c.ts": 'import type { A } from "./a.js"' }
  expect(cyclesIn({ "a.ts": line, ...wayBack })).toEqual(cycles)
})

it("only host and cli import Node's modules, or packages that need them", () => {
  const users = imports.filter(({ from }) => isBuiltin(from) || from === "ws")
  expect(users.filter(({ file }) => !["host", "cli"].includes(folderOf(file)))).toEqual([])
  expect(users).not.toEqual([])
})

it("only its own entry point imports the optional @effect/schema", () => {
  const users = imports.filter(({ from }) => from.startsWith("@effect/schema"))
  expect(new Set(users.map(({ file }) => dirname(file)))).toEqual(new Set([join("crd", "effect-schema")]))
})

it("Effect is imported by subpath, never through a barrel", () => {
  expect(imports.filter(({ from }) => from === "effect" || from === "@effect/platform")).toEqual([])
})

it("the editions have the same files, and only the main one's is imported from outside", () => {
  const filesOf = (edition) => readdirSync(join(src, "edition", edition)).sort()
  expect(filesOf("effect4")).toEqual([...filesOf("effect3"), "compat", "scheduling.ts"].sort())
  const shipped = imports.filter(({ file }) => !file.startsWith(join("cli", "generate")))
  expect(shipped.filter(({ from }) => from.includes("/edition/effect4/"))).toEqual([])
})
