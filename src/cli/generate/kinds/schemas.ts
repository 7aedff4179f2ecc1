import { propertyName, quote } from "../../types/text.js"
import type { ApiSchema, ApiSchemas } from "./server.js"
import { placeOf, specifierOf, targetOf, typeOf } from "./types.js"

/** What specs embed. Every type that these mention gets a Schema too. */
const ROOTS = [
  "apps.v1.DeploymentStrategy",
  "apps.v1.StatefulSetPersistentVolumeClaimRetentionPolicy",
  "apps.v1.StatefulSetUpdateStrategy",
  "batch.v1.JobTemplateSpec",
  "core.v1.ObjectReference",
  "core.v1.PodTemplateSpec",
  "core.v1.SecretReference",
  "core.v1.ServiceSpec",
  "networking.v1.IngressSpec",
  "networking.v1.NetworkPolicyPeer",
  "policy.v1.PodDisruptionBudgetSpec",
]

/** The server prunes embedded metadata as it does any struct. These are the fields that controller-gen declares. */
const METADATA = ["annotations", "finalizers", "labels", "name", "namespace"]

const FOLDER = "src/crd"
export const SCHEMAS_PATH = `${FOLDER}/Schemas.ts`

const HEAD = `import { type Codec, quantity, struct } from "./edition/effect3/builtIn.js"
  import { IntOrString } from "./edition/effect3/resource.js"

  export { Condition, Conditions, IntOrString } from "./edition/effect3/resource.js"

  /** An amount such as \`500m\` or \`1Gi\`. It decodes to text, also from a whole number. */
  export const Quantity: Codec<string, number | string> = /* @__PURE__ */ quantity()`

const printOptions = (options: Readonly<Record<string, unknown>>): string => JSON.stringify(options).slice(1, -1)

/** Prints a `Shape`. */
const shapeOf = (schema: ApiSchema, mention: (schemaName: string) => string): string => {
  if (schema.nullable) return `{ nullOr: ${shapeOf({ ...schema, nullable: false }, mention)} }`
  const target = targetOf(schema)
  if (target) return `{ schema: ${mention(target)} }`
  const options = printOptions({
    listType: schema["x-kubernetes-list-type"],
    listMapKeys: schema["x-kubernetes-list-map-keys"],
    mapType: schema["x-kubernetes-map-type"],
  })
  if (schema.items) return `{ list: ${shapeOf(schema.items, mention)}, ${options} }`
  if (schema.additionalProperties) return `{ record: ${shapeOf(schema.additionalProperties, mention)}, ${options} }`
  return quote((schema.type === "integer" ? schema.format : schema.type) ?? "")
}

/** The code of `effect-kube/schemas`. */
export const printSchemas = (schemas: ApiSchemas): string => {
  const listKeys = new Set(
    Object.values(schemas)
      .flatMap(({ properties = {} }) => Object.values(properties))
      .flatMap(({ items = {}, "x-kubernetes-list-map-keys": keys = [] }) =>
        keys.map((key) => `${targetOf(items)}.${key}`),
      ),
  )
  const modules = new Set<string>()
  /** Each after those that it mentions. */
  const declarations: Array<string> = []
  const declared = new Set<string>()
  /** The type of the JSON, where that is not the decoded type: a quantity may be a number there. */
  const jsonTypes = new Map([["Quantity", "(number | string)"]])

  const typeName = (schemaName: string): string => {
    const { module, name } = placeOf(schemaName)
    modules.add(module)
    return `${module}.${name}`
  }
  const jsonTypeName = (schemaName: string): string => jsonTypes.get(placeOf(schemaName).name) ?? typeName(schemaName)

  const declare = (schemaName: string): string => {
    const { name } = placeOf(schemaName)
    if (declared.has(schemaName) || name === "Quantity" || name === "IntOrString") return name
    declared.add(schemaName)
    const { properties, required, "x-kubernetes-map-type": mapType } = schemas[schemaName] ?? {}
    if (properties === undefined)
      throw new Error(`${schemaName} is not a struct, so its Schema must be written by hand.`)
    const fields = Object.entries(properties).filter(([field]) => name !== "ObjectMeta" || METADATA.includes(field))
    const shapes = fields.map(([field, schema]) => `${propertyName(field)}: ${shapeOf(schema, declare)}`)
    const defaults = fields
      .filter(([field]) => listKeys.has(`${schemaName}.${field}`) && !required?.includes(field))
      .map(([field, schema]) => [field, schema.default])
      .filter(([, value]) => value !== undefined)
    const options = { required, defaults: defaults.length > 0 ? Object.fromEntries(defaults) : undefined, mapType }

    const type = typeName(schemaName)
    const differing = fields.filter(([, schema]) => typeOf(schema, jsonTypeName) !== typeOf(schema, typeName))
    if (differing.length > 0) {
      jsonTypes.set(name, `${name}Json`)
      const body = typeOf({ properties: Object.fromEntries(differing), required }, jsonTypeName)
      declarations.push(`/** A ${name} as a custom resource stores it, in which a quantity may be a number. */
        export interface ${name}Json extends Omit<${type}, ${differing.map(([field]) => quote(field)).join(" | ")}> ${body}`)
    }
    declarations.push(`/** \`${schemaName}\` */
      export const ${name}: Codec<${type}, ${jsonTypeName(schemaName)}> = /* @__PURE__ */ struct({
        fields: { ${shapes.join(", ")} }, ${printOptions(options)} })`)
    return name
  }

  for (const root of ROOTS) declare(`io.k8s.api.${root}`)
  const imports = [...modules].map((module) => `import type * as ${module} from "${specifierOf(module, FOLDER)}"`)
  return [`${imports.join("\n")}\n${HEAD}`, ...declarations].join("\n\n")
}
