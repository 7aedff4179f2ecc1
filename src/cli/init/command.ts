import { mkdirSync, readFileSync, writeFileSync } from "node:fs"
import { createRequire } from "node:module"
import { dirname, join } from "node:path"
import { fileURLToPath } from "node:url"
import * as Either from "effect/Either"
import { stringAt } from "../../internal/json.js"
import { describeThrown } from "../../internal/thrown.js"
import { type Command, parseArguments } from "../command.js"
import { UsageError } from "../error.js"
import { namesOf } from "./names.js"
import { originOf, readJson } from "./origin.js"
import { filesOf, type PackageJson, packageJsonOf } from "./project.js"

const USAGE = `Usage: effect-kube init [FOLDER] [options]

Makes an operator's project: a resource, a controller, a test, a Dockerfile, and scripts to run and deploy it.
FOLDER defaults to the current one. A file that exists is never changed.

  --kind KIND      the custom resource's kind (Website)
  --group GROUP    its API group (example.com)
  --plural PLURAL  its plural (made from the kind)
  --name NAME      the operator's name (the kind in lower case)`

const OPTIONS = {
  kind: { type: "string" },
  group: { type: "string" },
  plural: { type: "string" },
  name: { type: "string" },
  help: { type: "boolean", short: "h" },
} as const

/** Says whether it wrote the file, which it does only if nothing has that path. */
const create = (path: string, content: string | Uint8Array): boolean => {
  try {
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, content, { flag: "wx" })
    return true
  } catch (thrown) {
    if (stringAt(thrown, "code") === "EEXIST" && stringAt(thrown, "syscall") === "open") return false
    throw new UsageError({ message: `Cannot write ${path}: ${describeThrown(thrown)}` })
  }
}

const quoteForShell = (word: string): string =>
  /^[\w@=./:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`

/** The command that gives an existing package.json what the project needs, unless it has all that. */
const commandToComplete = (path: string, wanted: PackageJson): Array<string> => {
  const existing = Either.getOrUndefined(Either.try(() => readJson(path)))
  const settings = [
    ...(stringAt(existing, "type") === wanted.type ? [] : [`type=${wanted.type}`]),
    ...(["scripts", "dependencies", "devDependencies"] as const).flatMap((section) =>
      Object.entries(wanted[section])
        .filter(([key, value]) => stringAt(existing, section, key) !== value)
        .map(([key, value]) => `${section}.${key}=${value}`),
    ),
  ]
  return settings.length === 0 ? [] : [`npm pkg set ${settings.map(quoteForShell).join(" ")}`]
}

/** The `init` command. */
export const run: Command = async (args, { result, note }) => {
  const { values, positionals } = parseArguments(args, OPTIONS, USAGE)
  if (values.help) return result(USAGE)
  if (positionals.length > 1)
    throw new UsageError({ message: `Name one folder, not ${positionals.length}.\n\n${USAGE}` })
  const [folder = "."] = positionals
  const names = namesOf(values)

  const sdk: unknown = createRequire(import.meta.url)("../../../package.json")
  const version = stringAt(sdk, "version")
  const { tarball, dependency } = originOf(fileURLToPath(new URL("../../..", import.meta.url)))
  // Inside the project, a tarball is there for an image's build and for whoever clones it.
  const vendored = `vendor/effect-kube-${version}.tgz`
  const packageJson = packageJsonOf(names, sdk, tarball ? `file:${vendored}` : (dependency ?? `^${version}`))
  const files = { ...filesOf(names, packageJson), ...(tarball && { [vendored]: readFileSync(tarball) }) }

  const kept = new Set<string>()
  for (const [path, content] of Object.entries(files)) if (!create(join(folder, path), content)) kept.add(path)
  const written = Object.keys(files).filter((path) => !kept.has(path))
  if (kept.size > 0) note(`These exist already, and were left as they are: ${[...kept].join(", ")}`)
  if (tarball === undefined && dependency === undefined)
    note(`The project asks npm for effect-kube ${version}. To use a packed one, run: npm install PATH.tgz`)
  const steps = [
    ...(folder === "." ? [] : [`cd ${quoteForShell(folder)}`]),
    ...(kept.has("package.json") ? commandToComplete(join(folder, "package.json"), packageJson) : []),
    "npm install",
    "npm test",
  ]
  result(`Wrote ${written.join(", ") || "nothing"}.\n\nNext:\n${steps.map((step) => `  ${step}`).join("\n")}`)
}
