// What the in-memory server needs to know of built-in kinds: each field's type, and how its lists and maps merge.
import { at, stringAt } from "../../../internal/json.js"
import type { Field, Scalar, Struct } from "../../../testing/server/builtIn/structs.js"
import type { ApiSchema, ApiSchemas } from "./server.js"
import { apiVersionOf, byName, targetOf } from "./types.js"

export const STRUCTS_PATH = "src/testing/server/builtIn/generated.ts"

/** Such as `core.v1.Pod`. */
const shortName = (schemaName: string): string => schemaName.split(".").slice(-3).join(".")

/** Types that are read from text or a number in a way of their own. */
const SCALARS: Readonly<Record<string, Scalar>> = {
  "api.resource.Quantity": "quantity",
  "meta.v1.MicroTime": "microTime",
  "meta.v1.Time": "time",
  "util.intstr.IntOrString": "intOrString",
}

const scalarOf = ({ type, format }: ApiSchema): Scalar => {
  if (type === "integer") return format === "int32" ? "int32" : "int64"
  if (type === "string") return format === "byte" ? "bytes" : "string"
  return type === "boolean" || type === "number" ? type : "any"
}

const isAtomic = (schema: ApiSchema): true | undefined => schema["x-kubernetes-map-type"] === "atomic" || undefined

const listOf = (schema: ApiSchema, items: Field, itemSchema: ApiSchema | undefined): Field => {
  const merges = stringAt(schema, "x-kubernetes-patch-strategy")?.includes("merge")
  const mergeKey = merges ? (stringAt(schema, "x-kubernetes-patch-merge-key") ?? "") : undefined
  // Without a list type, an apply follows the strategic patch.
  const type = schema["x-kubernetes-list-type"] ?? (mergeKey === undefined ? "atomic" : mergeKey ? "map" : "set")
  const keys = type === "map" ? (schema["x-kubernetes-list-map-keys"] ?? [mergeKey ?? ""]) : undefined
  const defaults = (keys ?? []).flatMap((key) => {
    const fallback = at(itemSchema, "properties", key, "default")
    return fallback ? [[key, fallback]] : []
  })
  return {
    items,
    keys: type === "set" ? type : keys,
    mergeKey,
    keyDefaults: defaults.length > 0 ? Object.fromEntries(defaults) : undefined,
  }
}

/** The code of the module that holds the struct of each kind, and of all that those mention. */
export const printStructs = (schemas: ApiSchemas, roots: ReadonlyArray<string>): string => {
  const wanted = new Set(roots)
  const fieldOf = (schema: ApiSchema): Field => {
    const target = targetOf(schema)
    if (target !== undefined) {
      const referred = schemas[target] ?? {}
      if (referred.properties === undefined) return SCALARS[shortName(target)] ?? scalarOf(referred)
      wanted.add(target)
      return { struct: shortName(target), atomic: isAtomic(schema), always: schema.default !== undefined || undefined }
    }
    if (schema.items) return listOf(schema, fieldOf(schema.items), schemas[targetOf(schema.items) ?? ""])
    if (!schema.additionalProperties) return scalarOf(schema)
    return { values: fieldOf(schema.additionalProperties), atomic: isAtomic(schema) }
  }

  const structs = new Map<string, Struct>()
  const kinds = new Map<string, string>()
  // A set's iterator also visits what is added meanwhile.
  for (const schemaName of wanted) {
    const schema = schemas[schemaName] ?? {}
    const fields = Object.entries(schema.properties ?? {}).map(([name, child]) => [name, fieldOf(child)])
    structs.set(shortName(schemaName), { atomic: isAtomic(schema), fields: Object.fromEntries(fields) })
    for (const declared of roots.includes(schemaName) ? (schema["x-kubernetes-group-version-kind"] ?? []) : [])
      kinds.set(`${apiVersionOf(declared)} ${declared.kind}`, shortName(schemaName))
  }
  const print = (all: ReadonlyMap<string, unknown>): string => JSON.stringify(Object.fromEntries(byName(all)))
  return `import type { Struct } from "./structs.js"

    /** The name of each kind's struct, by its \`apiVersion\` and kind. */
    export const KINDS: Readonly<Record<string, string>> = ${print(kinds)}

    export const STRUCTS: Readonly<Record<string, Struct>> = ${print(structs)}`
}
