import { posix } from "node:path"
import { stringAt } from "../../../internal/json.js"
import { pascalCase, propertyName, quote } from "../../types/text.js"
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

/**
 * Keeps names and shapes. An enum stays a string, since a later server may add values. A list is readonly and an
 * optional field may be undefined, so that what a Schema decodes fits.
 */
export const typeOf = (schema: ApiSchema, mention: (schemaName: string) => string): string => {
  const convert = (child: ApiSchema): string => typeOf(child, mention)
  if (schema.nullable) return `${convert({ ...schema, nullable: false })} | null`
  if (schema.redactable) return `${convert({ ...schema, redactable: false })} | Redacted.Redacted`
  const target = targetOf(schema)
  if (target) return mention(target)
  if (schema.oneOf) return schema.oneOf.map(convert).join(" | ")
  if (schema.items) return `ReadonlyArray<${convert(schema.items)}>`
  if (schema.additionalProperties) return `{ [k: string]: ${convert(schema.additionalProperties)} }`
  if (schema.type !== "object" && schema.type !== undefined) return schema.type === "integer" ? "number" : schema.type

  const [declared, another] = schema["x-kubernetes-group-version-kind"] ?? []
  const fixed = declared && !another ? { apiVersion: quote(apiVersionOf(declared)), kind: quote(declared.kind) } : {}
  const fields = Object.entries(schema.properties ?? {}).map(([name, child]) => {
    const type = stringAt(fixed, name) ?? convert(child)
    return `${propertyName(name)}${schema.required?.includes(name) ? `: ${type}` : `?: ${type} | undefined`}`
  })
  return `{\n${fields.join("\n")}\n}`
}

export const byName = <A>(all: ReadonlyMap<string, A>): Array<[string, A]> =>
  [...all].sort(([a], [b]) => (a < b ? -1 : 1))

/** The code of one module for each group and version, with the types of `roots` and all that those mention. */
export const printModules = (schemas: ApiSchemas, roots: ReadonlyArray<string>): Map<string, string> => {
  const wanted = new Set(roots)
  const modules = new Map<string, { imports: Set<string>; types: Map<string, string> }>()
  // A set's iterator also visits what is added meanwhile.
  for (const schemaName of wanted) {
    const { module, name } = placeOf(schemaName)
    const { imports, types } = modules.get(module) ?? { imports: new Set<string>(), types: new Map<string, string>() }
    modules.set(module, { imports, types })
    const type = typeOf(schemas[schemaName] ?? {}, (other) => {
      wanted.add(other)
      const place = placeOf(other)
      if (place.module === module) return place.name
      imports.add(`import type * as ${place.module} from "${specifierOf(place.module, "src/kinds/types")}"`)
      return `${place.module}.${place.name}`
    })
    if (type.includes("Redacted.")) imports.add('import type * as Redacted from "effect/Redacted"')
    const declaration = type.startsWith("{") ? `interface ${name} ${type}` : `type ${name} = ${type}`
    types.set(name, `/** \`${schemaName}\` */\nexport ${declaration}`)
  }
  return new Map(
    byName(modules).map(([module, { imports, types }]) => {
      const declarations = byName(types).map(([, code]) => code)
      return [module, [[...imports].sort().join("\n"), ...declarations].join("\n\n")]
    }),
  )
}
