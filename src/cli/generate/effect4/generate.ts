import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { basename, dirname, join, relative } from "node:path"
import ts from "typescript"
import { EXCLUDED } from "../../../../test/edition/effect4/excluded.js"
import type { Compat, Target } from "./imports.js"
import { HOME, linkPackages, manifest, ROOT, tsconfig } from "./packages.js"
import { exportsOf } from "./symbols.js"
import { translate } from "./translate.js"

const COPIED = ["CHANGELOG.md", "LICENSE", "README.md", "tsconfig.build.json", "tsup.config.ts"]
/** Each holds a folder `effect3`, and a folder `effect4` that takes its place. */
const EDITIONS = ["src/edition", "src/crd/edition", "test/edition", "test/runtimes/programs", "bench/edition"]
const LEFT_OUT = new Set([
  ...EDITIONS.map((folder) => `${folder}/effect3`),
  "src/cli/generate/effect4",
  "src/crd/effect-schema",
  "docs/reference",
  ...ts.sys
    .readDirectory(
      ROOT,
      undefined,
      undefined,
      EXCLUDED.flatMap(({ file, test }) => (test ? [] : file.replace(/\*\*$/, "**/*"))),
    )
    .map((path) => relative(ROOT, path)),
])

const filesIn = (folder: string): Array<string> =>
  readdirSync(join(ROOT, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`
    if (LEFT_OUT.has(path) || entry.name === "node_modules") return []
    return entry.isDirectory() ? filesIn(path) : [path]
  })

const isIn = (edition: string, file: string): boolean => EDITIONS.some((it) => file.startsWith(`${it}/${edition}/`))

/** If `path` leads from `file` to a file of the main edition, the path to its twin. */
const twinOf = (file: string, path: string): string | undefined =>
  /^\..*\.[jt]s$/.test(path) && isIn("effect3", join(dirname(file), path))
    ? path.replace("/effect3/", "/effect4/")
    : undefined

const compatsIn = (folder: string): Array<Compat> =>
  filesIn(`${folder}/edition/effect4/compat`)
    .map((file) => join(ROOT, file))
    .map((path) => ({ module: basename(path, ".ts"), path, names: exportsOf(path) }))

const exported = new Map<string, ReadonlySet<string>>()

const has: Target["has"] = (specifier, name) => {
  if (!specifier.startsWith("effect/")) return true
  const path = join(HOME, "node_modules/effect/dist", `${relative("effect", specifier)}.d.ts`)
  if (!exported.has(path)) exported.set(path, exportsOf(path))
  return exported.get(path)?.has(name) ?? false
}

/** These files, by their paths from the root, as a program on Effect 3. */
export const programOf = (files: ReadonlyArray<string>, readFile = ts.sys.readFile): ts.Program => {
  const { config } = ts.readConfigFile(join(ROOT, "tsconfig.json"), ts.sys.readFile)
  const options = { ...ts.parseJsonConfigFileContent(config, ts.sys, ROOT).options, allowJs: true }
  const host = Object.assign(ts.createCompilerHost(options), { readFile })
  return ts.createProgram({ rootNames: files.map((file) => join(ROOT, file)), options, host })
}

/** Gives each file's text on Effect 4, and a message for each use that cannot be translated. */
export const translateAll = (
  files: ReadonlyArray<string>,
  program = programOf(files),
): { readonly texts: ReadonlyMap<string, string>; readonly refusals: ReadonlyArray<string> } => {
  const forSource: Target = { has, compats: compatsIn("src"), isSource: true }
  const compats = [...compatsIn("test"), ...forSource.compats]
  const forOthers: Target = { has, compats, aliases: join(ROOT, "test/edition/effect4/aliases.ts") }
  // These programs are run outside the project, and use Effect 4 as it is.
  const targetOf = (file: string): Target =>
    file.startsWith("test/runtimes/programs/") ? { has, compats: [] } : file.startsWith("src/") ? forSource : forOthers

  const [texts, refusals] = [new Map<string, string>(), new Set<string>()]
  for (const file of files) {
    const source = program.getSourceFile(join(ROOT, file))
    if (source === undefined) throw new Error(`Cannot read ${file}`)
    const draft = translate(source, program.getTypeChecker(), targetOf(file), (path) => twinOf(file, path))
    texts.set(file, draft.print())
    for (const { line, message } of draft.refusals) refusals.add(`${file}:${line}: ${message}`)
  }
  return { texts, refusals: [...refusals] }
}

/** Writes these folders of the repository to `out` as a project on Effect 4, unless there are refusals to give. */
export const generate = (out: string, folders: ReadonlyArray<string>): ReadonlyArray<string> => {
  const files = [...(folders.includes("test") ? ["vitest.config.ts"] : []), ...folders.flatMap(filesIn)]
  const { texts, refusals } = translateAll(files.filter((file) => /\.[jt]s$/.test(file) && !isIn("effect4", file)))
  rmSync(out, { recursive: true, force: true })
  if (refusals.length > 0) return refusals
  const write = (file: string, content: string | Uint8Array): void => {
    mkdirSync(dirname(join(out, file)), { recursive: true })
    writeFileSync(join(out, file), content)
  }
  for (const file of [...COPIED, ...files]) write(file, texts.get(file) ?? readFileSync(join(ROOT, file)))
  write("package.json", `${JSON.stringify(manifest, null, 2)}\n`)
  write("tsconfig.json", `${JSON.stringify(tsconfig, null, 2)}\n`)
  linkPackages(out)
  return []
}
