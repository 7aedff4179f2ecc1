import { isMapping } from "../../internal/exactJson.js"
import { at, stringAt } from "../../internal/json.js"
import type { KubeObject } from "../../model/object.js"
import { UsageError } from "../error.js"
import type { TypeSchema } from "./print.js"
import { InvalidField, rootType } from "./schema.js"
import { quote } from "./text.js"

/** What the generated module needs of a CustomResourceDefinition. Its names are valid, and so are plain ASCII. */
export interface Definition {
  /** `plural.group`. */
  readonly name: string
  /** Where it was read, for messages. */
  readonly source: string
  readonly group: string
  readonly kind: string
  readonly plural: string
  readonly scope: "Namespaced" | "Cluster"
  /** The served versions, with the storage version first. */
  readonly versions: ReadonlyArray<{ readonly name: string; readonly type: TypeSchema }>
  readonly unserved: ReadonlyArray<string>
}

// The API server's own rules for these names.
const LABEL = /^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$/
const KIND = /^[A-Za-z]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?$/
const GROUP = /^(?=.{1,253}$)[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*$/

const checkName = (value: unknown, path: string, pattern: RegExp): string => {
  if (value == null) throw new InvalidField(path, "is missing")
  if (typeof value !== "string") throw new InvalidField(path, "must be text")
  if (!pattern.test(value)) throw new InvalidField(path, `is not a valid name: ${quote(value.slice(0, 100))}`)
  return value
}

const readVersions = (spec: unknown, group: string, kind: string): Pick<Definition, "versions" | "unserved"> => {
  const listed = at(spec, "versions")
  if (!Array.isArray(listed) || listed.length === 0) throw new InvalidField("spec.versions", "must list a version")
  const names = new Set<string>()
  const versions: Array<Definition["versions"][number]> = []
  const unserved: Array<string> = []
  // Only a definition that was created through v1beta1 can have this, and then needs no schema.
  const preservesAll = at(spec, "preserveUnknownFields") === true
  for (const [index, version] of listed.entries()) {
    const path = `spec.versions[${index}]`
    const name = checkName(at(version, "name"), `${path}.name`, LABEL)
    if (names.has(name)) throw new InvalidField(`${path}.name`, `repeats ${name}`)
    names.add(name)
    const served = at(version, "served") ?? false
    if (typeof served !== "boolean") throw new InvalidField(`${path}.served`, "must be true or false")
    if (!served) {
      unserved.push(name)
      continue
    }
    const schema = at(version, "schema", "openAPIV3Schema") ?? (preservesAll ? {} : undefined)
    const schemaPath = `${path}.schema.openAPIV3Schema`
    if (!isMapping(schema))
      throw new InvalidField(schemaPath, schema === undefined ? "is missing" : "must be a mapping")
    const root = rootType(schema, { apiVersion: `${group}/${name}`, kind, path: schemaPath, preservesAll })
    const deprecated = at(version, "deprecated") === true
    const description = [root.description, deprecated && stringAt(version, "deprecationWarning")].filter(Boolean)
    const type = { ...root, deprecated, description: description.join("\n\n") }
    if (at(version, "storage") === true) versions.unshift({ name, type })
    else versions.push({ name, type })
  }
  return { versions, unserved }
}

export const isDefinition = ({ apiVersion, kind }: KubeObject): boolean =>
  kind === "CustomResourceDefinition" && apiVersion?.split("/")[0] === "apiextensions.k8s.io"

/** Checks what the types depend on. It throws a `UsageError` that names the definition and the field. */
export const readDefinition = (object: KubeObject, source: string): Definition => {
  try {
    if (object.apiVersion !== "apiextensions.k8s.io/v1")
      throw new InvalidField("apiVersion", "must be apiextensions.k8s.io/v1, the only one served since Kubernetes 1.22")
    const spec = at(object, "spec")
    const group = checkName(at(spec, "group"), "spec.group", GROUP)
    const kind = checkName(at(spec, "names", "kind"), "spec.names.kind", KIND)
    const plural = checkName(at(spec, "names", "plural"), "spec.names.plural", LABEL)
    const scope = at(spec, "scope")
    if (scope !== "Namespaced" && scope !== "Cluster")
      throw new InvalidField("spec.scope", "must be Namespaced or Cluster")
    return { name: `${plural}.${group}`, source, group, kind, plural, scope, ...readVersions(spec, group, kind) }
  } catch (thrown) {
    if (!(thrown instanceof InvalidField)) throw thrown
    const name = object.metadata?.name ? `the definition ${quote(object.metadata.name.slice(0, 320))}` : "a definition"
    throw new UsageError({ message: `Cannot use ${name} in ${source}: ${thrown.message}` })
  }
}
