import { posix } from "node:path"
import { printType } from "../../../src/cli/types/print.js"
import { pascalCase } from "../../../src/cli/types/text.js"

export const apiVersionOf = ({ group, version }) => (group === "" ? version : `${group}/${version}`)

/** Where a schema's type is declared: `io.k8s.api.core.v1.Pod` is `Pod` in `CoreV1`. */
export const placeOf = (schemaName) => {
  const [group, version, name] = schemaName.split(".").slice(-3)
  // Quantity, IntOrString and RawExtension belong to no API group.
  return { module: /^v\d/.test(version) ? pascalCase(`${group} ${version}`) : "MetaV1", name }
}

/** The path of a module's file. Every folder of `src` needs the types of metadata, so those are in `model`. */
export const pathOf = (module) => (module === "MetaV1" ? "src/model/MetaV1.ts" : `src/kinds/types/${module}.ts`)

/** How a file in `folder` imports a module. */
export const specifierOf = (module, folder) =>
  posix
    .relative(folder, pathOf(module))
    .replace(/^(?!\.)/, "./")
    .replace(/\.ts$/, ".js")

/** Keeps names and shapes. An enum stays a string, since a later server may add values. */
const shapeOf = (schema, mention) => {
  const convert = (child) => shapeOf(child, mention)
  if (schema.nullable) return { anyOf: [convert({ ...schema, nullable: false }), { type: "null" }] }
  const target = schema.$ref ?? schema.allOf?.[0].$ref
  if (target) return { tsType: mention(target.split("/").at(-1)) }
  if (schema.oneOf) return { anyOf: schema.oneOf.map(convert) }
  if (schema.type === "array") return { type: "array", items: convert(schema.items) }
  if (schema.type === "integer") return { type: "number" }
  if (schema.type !== "object" && schema.type !== undefined) return { type: schema.type }

  const [declared, another] = schema["x-kubernetes-group-version-kind"] ?? []
  const fixed = new Map(
    declared && !another
      ? [
          ["apiVersion", apiVersionOf(declared)],
          ["kind", declared.kind],
        ]
      : [],
  )
  return {
    type: "object",
    properties: Object.entries(schema.properties ?? {}).map(([name, child]) => ({
      name,
      required: schema.required?.includes(name) ?? false,
      schema: fixed.has(name) ? { enum: [fixed.get(name)] } : convert(child),
    })),
    additionalProperties: schema.additionalProperties && convert(schema.additionalProperties),
  }
}

/** The code of one module for each group and version, with the types of `roots` and all that those mention. */
export const printModules = async (schemas, roots) => {
  const wanted = new Set(roots)
  const modules = new Map()
  // A set's iterator also visits what is added meanwhile.
  for (const schemaName of wanted) {
    const { module, name } = placeOf(schemaName)
    if (!modules.has(module)) modules.set(module, { imports: new Set(), types: new Map() })
    const { imports, types } = modules.get(module)
    const shape = shapeOf(schemas[schemaName], (other) => {
      wanted.add(other)
      const place = placeOf(other)
      if (place.module === module) return place.name
      imports.add(`import type * as ${place.module} from "${specifierOf(place.module, "src/kinds/types")}"`)
      return `${place.module}.${place.name}`
    })
    types.set(name, await printType(name, { ...shape, description: `\`${schemaName}\`` }))
  }
  return [...modules.keys()].sort().map((module) => {
    const { imports, types } = modules.get(module)
    const declarations = [...types.keys()].sort().map((name) => types.get(name))
    return [module, [[...imports].sort().join("\n"), ...declarations].join("\n\n")]
  })
}
