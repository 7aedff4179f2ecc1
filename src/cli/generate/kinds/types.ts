import { posix } from "node:path"
import { printType, type TypeSchema } from "../../types/print.js"
import { pascalCase } from "../../types/text.js"
import type { ApiSchema, ApiSchemas, KindName } from "./server.js"

export const apiVersionOf = ({ group, version }: Omit<KindName, "kind">): string =>
  group === "" ? version : `${group}/${version}`

/** Where a schema's type is declared: `io.k8s.api.core.v1.Pod` is `Pod` in `CoreV1`. */
export const placeOf = (schemaName: string): { readonly module: string; readonly name: string } => {
  const [group, version = "", name = ""] = schemaName.split(".").slice(-3)
  // Quantity, IntOrString and RawExtension belong to no API group.
  return { module: /^v\d/.test(version) ? pascalCase(`${group} ${version}`) : "MetaV1", name }
}

/** The path of a module's file. Every folder of `src` needs the types of metadata, so those are in `model`. */
export const pathOf = (module: string): string =>
  module === "MetaV1" ? "src/model/MetaV1.ts" : `src/kinds/types/${module}.ts`

/** How a file in `folder` imports a module. */
export const specifierOf = (module: string, folder: string): string =>
  posix
    .relative(folder, pathOf(module))
    .replace(/^(?!\.)/, "./")
    .replace(/\.ts$/, ".js")

/** The name of the schema that this one refers to, if it does. */
export const targetOf = (schema: ApiSchema): string | undefined =>
  (schema.$ref ?? schema.allOf?.[0]?.$ref)?.split("/").at(-1)

/** Keeps names and shapes. An enum stays a string, since a later server may add values. */
const shapeOf = (schema: ApiSchema, mention: (schemaName: string) => string): TypeSchema => {
  const convert = (child: ApiSchema): TypeSchema => shapeOf(child, mention)
  if (schema.nullable) return { anyOf: [convert({ ...schema, nullable: false }), { type: "null" }] }
  const target = targetOf(schema)
  if (target) return { tsType: mention(target) }
  if (schema.oneOf) return { anyOf: schema.oneOf.map(convert) }
  if (schema.items) return { type: "array", items: convert(schema.items) }
  if (schema.type === "integer" || schema.type === "number") return { type: "number" }
  if (schema.type === "string" || schema.type === "boolean") return { type: schema.type }

  const [declared, another] = schema["x-kubernetes-group-version-kind"] ?? []
  const fixed = new Map<string, TypeSchema>()
  if (declared && !another)
    fixed.set("apiVersion", { enum: [apiVersionOf(declared)] }).set("kind", { enum: [declared.kind] })
  return {
    type: "object",
    properties: Object.entries(schema.properties ?? {}).map(([name, child]) => ({
      name,
      required: schema.required?.includes(name) ?? false,
      schema: fixed.get(name) ?? convert(child),
    })),
    additionalProperties: schema.additionalProperties && convert(schema.additionalProperties),
  }
}

export const byName = <A>(all: ReadonlyMap<string, A>): Array<[string, A]> =>
  [...all].sort(([a], [b]) => (a < b ? -1 : 1))

/** The code of one module for each group and version, with the types of `roots` and all that those mention. */
export const printModules = async (schemas: ApiSchemas, roots: ReadonlyArray<string>): Promise<Map<string, string>> => {
  const wanted = new Set(roots)
  const modules = new Map<string, { imports: Set<string>; types: Map<string, string> }>()
  // A set's iterator also visits what is added meanwhile.
  for (const schemaName of wanted) {
    const { module, name } = placeOf(schemaName)
    const { imports, types } = modules.get(module) ?? { imports: new Set<string>(), types: new Map<string, string>() }
    modules.set(module, { imports, types })
    const shape = shapeOf(schemas[schemaName] ?? {}, (other) => {
      wanted.add(other)
      const place = placeOf(other)
      if (place.module === module) return place.name
      imports.add(`import type * as ${place.module} from "${specifierOf(place.module, "src/kinds/types")}"`)
      return `${place.module}.${place.name}`
    })
    types.set(name, await printType(name, { ...shape, description: `\`${schemaName}\`` }))
  }
  return new Map(
    byName(modules).map(([module, { imports, types }]) => {
      const declarations = byName(types).map(([, code]) => code)
      return [module, [[...imports].sort().join("\n"), ...declarations].join("\n\n")]
    }),
  )
}
