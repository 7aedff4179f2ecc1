import { execFileSync } from "node:child_process"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { printSchemas, SCHEMAS_PATH } from "./schemas.js"
import { asSent } from "./sent.js"
import type { Described, KindName, Served } from "./server.js"
import { printStructs, STRUCTS_PATH } from "./structs.js"
import { apiVersionOf, pathOf, placeOf, printModules, specifierOf } from "./types.js"

export const ROOT = fileURLToPath(new URL("../../../..", import.meta.url))

interface Kind extends Served {
  readonly exported: string
  readonly schemaName: string
}

/** A kind that is served in two places has its plain name in one of them. These are the others. */
const RENAMED: Readonly<Record<string, string>> = {
  "v1 Event": "CoreEvent",
  "autoscaling/v1 HorizontalPodAutoscaler": "HorizontalPodAutoscalerV1",
}

const printKind = ({ name: plural, exported, schemaName, kind, namespaced, verbs, ...resource }: Kind): string => {
  const apiVersion = apiVersionOf(resource)
  const { module, name } = placeOf(schemaName)
  const { group, version } = resource
  const call = `make(${JSON.stringify({ group, version, kind, plural, scope: namespaced ? undefined : "Cluster" })})`
  const limited = verbs.includes("watch") ? "" : ` Its only verbs: ${verbs.toSorted().join(", ")}.`
  return `/** The JSON of \`${apiVersion}\` ${kind}. */
    export type ${exported} = ${module}.${name}
    /** \`${apiVersion}\` ${kind}${namespaced ? "" : ", cluster-scoped"}.${limited} */
    export const ${exported}: Resource<${exported}> = /* @__PURE__ */ ${call}`
}

const printKinds = (kinds: ReadonlyArray<Kind>, modules: ReadonlyArray<string>): string => {
  const used = modules.filter((module) => kinds.some(({ schemaName }) => placeOf(schemaName).module === module))
  return [
    [
      'import { make, type Resource } from "../model/Resource.js"',
      ...used.map((module) => `import type * as ${module} from "${specifierOf(module, "src/kinds")}"`),
    ].join("\n"),
    modules.map((module) => `export type * as ${module} from "${specifierOf(module, "src/kinds")}"`).join("\n"),
    ...kinds.map(printKind),
  ].join("\n\n")
}

const format = (path: string, input: string): string =>
  execFileSync(
    join(ROOT, "node_modules/.bin/biome"),
    ["check", "--write", "--linter-enabled=false", `--stdin-file-path=${path}`],
    { cwd: ROOT, input, encoding: "utf8" },
  )

/** The generated files, by path from the repository's root, for what `describeServer` read. */
export const generate = ({ release, resources, schemas }: Described): Map<string, string> => {
  const keyOf = (resource: KindName): string => `${apiVersionOf(resource)} ${resource.kind}`
  const schemaNames = new Map(
    Object.entries(schemas).flatMap(([name, schema]) =>
      (schema["x-kubernetes-group-version-kind"] ?? []).map((declared) => [keyOf(declared), name]),
    ),
  )
  const kinds = resources
    .filter(({ name }) => !name.includes("/"))
    .map((resource) => ({
      ...resource,
      exported: RENAMED[keyOf(resource)] ?? resource.kind,
      schemaName: schemaNames.get(keyOf(resource)) ?? "",
    }))
    .sort((a, b) => (a.exported < b.exported ? -1 : 1))
  const twice = kinds.find(({ exported }, index) => exported === kinds[index + 1]?.exported)
  if (twice) throw new Error(`${twice.kind} is served in two places. Name one of them in RENAMED.`)

  // Subresources add the types of their bodies, such as Scale. Those that only stream, such as exec, have no schema.
  const roots = resources.flatMap((resource) => schemaNames.get(keyOf(resource)) ?? [])
  const sent = asSent(schemas)
  const modules = printModules(sent, roots)
  const files = new Map([
    ["src/kinds/Kinds.ts", printKinds(kinds, [...modules.keys()])],
    [STRUCTS_PATH, printStructs(schemas, roots)],
    [SCHEMAS_PATH, printSchemas(sent)],
    ...Array.from(modules, ([module, code]) => [pathOf(module), code] as const),
  ])
  const header = `// Generated from a Kubernetes ${release} API server by \`npm run generate\`. Do not edit.`
  return new Map(Array.from(files, ([path, code]) => [path, format(path, `${header}\n\n${code}\n`)]))
}
