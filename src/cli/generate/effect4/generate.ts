import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { fileURLToPath } from "node:url"
import ts from "typescript"
import type { Compat } from "./imports.js"
import { manifest, OWN_PACKAGES, tsconfig } from "./manifest.js"
import { translate } from "./translate.js"

export const ROOT = fileURLToPath(new URL("../../../..", import.meta.url))
export const HOME = join(ROOT, ".cache/effect4")

const COPIED = ["CHANGELOG.md", "LICENSE", "README.md", "tsconfig.build.json", "tsup.config.ts", "vitest.config.ts"]
/** The release was on Effect 3, and so is `@effect/schema`. */
const LEFT_OUT = /(?:^|\/)(?:node_modules|effect3|effect-schema|compatibility|reference|generate\/effect4)\//
const isNative = (file: string): boolean => file.includes("/edition/effect4/")

const filesIn = (folder: string): Array<string> =>
  readdirSync(join(ROOT, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`
    if (!entry.isDirectory()) return [path]
    return LEFT_OUT.test(`${path}/`) ? [] : filesIn(path)
  })

const compatsIn = (folder: string): Array<Compat> =>
  filesIn(`${folder}/edition/effect4/compat`).map((file) => {
    const path = join(ROOT, file)
    const names = Array.from(
      readFileSync(path, "utf8").matchAll(/^export (?:const|class) (\w+)/gm),
      ([, name = ""]) => name,
    )
    return { module: basename(file, ".ts"), path, names: new Set(names) }
  })

/** Effect 4's packages, and the repository's for the rest. */
const linkPackages = (out: string): void => {
  for (const name of Object.keys({ ...manifest.dependencies, ...manifest.devDependencies })) {
    const link = join(out, "node_modules", name)
    mkdirSync(dirname(link), { recursive: true })
    symlinkSync(join(OWN_PACKAGES.includes(name) ? HOME : ROOT, "node_modules", name), link)
  }
  const programs = [ROOT, HOME].flatMap((home) => {
    const folder = join(home, "node_modules/.bin")
    return readdirSync(folder).map((name): [string, string] => [name, join(folder, name)])
  })
  mkdirSync(join(out, "node_modules/.bin"))
  for (const [name, path] of new Map(programs)) symlinkSync(path, join(out, "node_modules/.bin", name))
}

/** Writes these folders of the repository to `out` as a project on Effect 4. */
export const generate = (out: string, folders: ReadonlyArray<string>): void => {
  const files = [...COPIED, ...folders.flatMap(filesIn)]
  const code = files.filter((file) => /^vitest|\/.*\.[jt]s$/.test(file) && !isNative(file))
  const { config } = ts.readConfigFile(join(ROOT, "tsconfig.json"), ts.sys.readFile)
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, ROOT)
  const program = ts.createProgram(
    code.map((file) => join(ROOT, file)),
    { ...options, allowJs: true },
  )
  const checker = program.getTypeChecker()
  const forSource = compatsIn("src")
  const forOthers = [...compatsIn("test"), ...forSource]

  rmSync(out, { recursive: true, force: true })
  const write = (file: string, content: string | Uint8Array): void => {
    mkdirSync(dirname(join(out, file)), { recursive: true })
    writeFileSync(join(out, file), content)
  }
  for (const file of files) {
    const source = code.includes(file) ? program.getSourceFile(join(ROOT, file)) : undefined
    // These programs are run outside the project, and use Effect 4 as it is.
    const compats = file.startsWith("test/runtimes/programs/") ? [] : file.startsWith("src/") ? forSource : forOthers
    write(file, source ? translate(source, checker, compats) : readFileSync(join(ROOT, file)))
  }
  write("package.json", `${JSON.stringify(manifest, null, 2)}\n`)
  write("tsconfig.json", `${JSON.stringify(tsconfig, null, 2)}\n`)
  linkPackages(out)
}
