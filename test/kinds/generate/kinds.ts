import { execFileSync } from "node:child_process"
import { join } from "node:path"
import { root } from "../../docs/pages.js"
import { asSent } from "./sent.js"
import { apiVersionOf, pathOf, placeOf, printModules, specifierOf } from "./types.js"

/** A kind that is served in two places has its plain name in one of them. These are the others. */
const RENAMED = {
  "v1 Event": "CoreEvent",
  "autoscaling/v1 HorizontalPodAutoscaler": "HorizontalPodAutoscalerV1",
}

const printKind = ({ name: plural, exported, schemaName, kind, namespaced, verbs, ...resource }) => {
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

const printKinds = (kinds, modules) => {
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

const format = (path, input) =>
  execFileSync(
    join(root, "node_modules/.bin/biome"),
    ["check", "--write", "--linter-enabled=false", `--stdin-file-path=${path}`],
    {
      cwd: root,
      input,
      encoding: "utf8",
    },
  )

/** The generated files of `src/kinds`, by path from the repository's root, for what `describeServer` read. */
export const generate = async ({ release, resources, schemas }) => {
  const keyOf = (resource) => `${apiVersionOf(resource)} ${resource.kind}`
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
      schemaName: schemaNames.get(keyOf(resource)),
    }))
    .sort((a, b) => (a.exported < b.exported ? -1 : 1))
  const twice = kinds.find(({ exported }, index) => exported === kinds[index + 1]?.exported)
  if (twice) throw new Error(`${twice.kind} is served in two places. Name one of them in RENAMED.`)

  // Subresources add the types of their bodies, such as Scale. Those that only stream, such as exec, have no schema.
  const roots = resources.flatMap((resource) => schemaNames.get(keyOf(resource)) ?? [])
  const modules = await printModules(asSent(schemas), roots)
  const names = modules.map(([module]) => module)
  const files = [
    ["src/kinds/Kinds.ts", printKinds(kinds, names)],
    ...modules.map(([module, code]) => [pathOf(module), code]),
  ]
  const header = `// Generated from a Kubernetes ${release} API server by \`npm run generate\`. Do not edit.`
  return new Map(files.map(([path, code]) => [path, format(path, `${header}\n\n${code}\n`)]))
}
