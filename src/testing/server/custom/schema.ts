import { isRecord, type JsonRecord, own } from "../../../internal/json.js"
import { listOf, recordOf } from "../document.js"
import { Refusal } from "../refusals.js"

/** One entry of `x-kubernetes-validations`. What it leaves out is empty. */
export interface Rule {
  readonly rule: string
  readonly message: string
  readonly messageExpression: string
  readonly fieldPath: string
  readonly reason: string | undefined
  readonly optionalOldSelf: boolean | undefined
}

/** One node of a definition's OpenAPI schema. */
export interface Schema {
  /** The keywords as they were written. */
  readonly json: Readonly<JsonRecord>
  readonly type: string
  readonly format: string
  readonly nullable: boolean
  readonly default: unknown
  readonly properties: ReadonlyMap<string, Schema>
  readonly additionalProperties: Schema | boolean | undefined
  readonly items: Schema | undefined
  readonly required: ReadonlyArray<string>
  readonly enum: ReadonlyArray<unknown>
  readonly pattern: string
  readonly limits: Readonly<Partial<Record<(typeof LIMITS)[number], number>>>
  readonly exclusiveMinimum: boolean
  readonly exclusiveMaximum: boolean
  readonly allOf: ReadonlyArray<Schema>
  readonly anyOf: ReadonlyArray<Schema>
  readonly oneOf: ReadonlyArray<Schema>
  readonly not: Schema | undefined
  readonly intOrString: boolean
  readonly embedded: boolean
  readonly preservesUnknown: boolean
  readonly listType: string | undefined
  readonly listKeys: ReadonlyArray<string>
  readonly mapType: string | undefined
  readonly rules: ReadonlyArray<Rule>
  /** Whether this node or one below it has a rule, is an embedded resource, or has a list type. */
  readonly hasRules: boolean
  readonly hasEmbedded: boolean
  readonly hasListTypes: boolean
}

const LIMITS = [
  "minimum",
  "maximum",
  "multipleOf",
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
  "minProperties",
  "maxProperties",
] as const

export const TYPES = ["array", "boolean", "integer", "number", "object", "string"]

/** The fields that every resource has, embedded ones too, whatever its schema says. */
export const RESOURCE_FIELDS: ReadonlyArray<string> = ["apiVersion", "kind", "metadata"]

export const isNumber = (value: unknown): value is number | bigint =>
  typeof value === "number" || typeof value === "bigint"
const isString = (value: unknown): value is string => typeof value === "string"
const isBoolean = (value: unknown): value is boolean => typeof value === "boolean"
const isStrings = (value: unknown): value is Array<string> => Array.isArray(value) && value.every(isString)
const isRecords = (value: unknown): value is Array<JsonRecord> => Array.isArray(value) && value.every(isRecord)

/** A real server fails to decode a definition in which a keyword has the wrong type. */
const keyword = <A>(json: Readonly<JsonRecord>, name: string, is: (value: unknown) => value is A): A | undefined => {
  const value = own(json, name) ?? undefined
  if (value === undefined || is(value)) return value
  throw new Refusal(400, `the schema's keyword ${name} has the wrong type`)
}

const readRule = (json: Readonly<JsonRecord>): Rule => ({
  rule: keyword(json, "rule", isString) ?? "",
  message: keyword(json, "message", isString) ?? "",
  messageExpression: keyword(json, "messageExpression", isString) ?? "",
  fieldPath: keyword(json, "fieldPath", isString) ?? "",
  reason: keyword(json, "reason", isString),
  optionalOldSelf: keyword(json, "optionalOldSelf", isBoolean),
})

const read = (json: Readonly<JsonRecord>): Schema => {
  const text = (name: string) => keyword(json, name, isString)
  const flag = (name: string) => keyword(json, name, isBoolean) ?? false
  const branches = (name: string) => keyword(json, name, isRecords)?.map(read) ?? []
  const child = (parent: Readonly<JsonRecord>, name: string) => {
    const found = keyword(parent, name, isRecord)
    return found && read(found)
  }
  const named = recordOf(keyword(json, "properties", isRecord))
  const properties = new Map(Object.keys(named).map((name) => [name, child(named, name) ?? read({})]))
  const additional = json.additionalProperties
  const additionalProperties = isBoolean(additional) ? additional : child(json, "additionalProperties")
  const items = Array.isArray(json.items) ? undefined : child(json, "items")
  const rules = keyword(json, "x-kubernetes-validations", isRecords)?.map(readRule) ?? []
  const below = [...properties.values(), additionalProperties, items].filter((it) => typeof it === "object")
  return {
    json,
    type: text("type") ?? "",
    format: text("format") ?? "",
    nullable: flag("nullable"),
    default: json.default ?? undefined,
    properties,
    additionalProperties,
    items,
    required: keyword(json, "required", isStrings) ?? [],
    enum: listOf(keyword(json, "enum", Array.isArray)),
    pattern: text("pattern") ?? "",
    limits: Object.fromEntries(
      LIMITS.filter((name) => keyword(json, name, isNumber) !== undefined).map((name) => [name, Number(json[name])]),
    ),
    exclusiveMinimum: flag("exclusiveMinimum"),
    exclusiveMaximum: flag("exclusiveMaximum"),
    allOf: branches("allOf"),
    anyOf: branches("anyOf"),
    oneOf: branches("oneOf"),
    not: child(json, "not"),
    intOrString: flag("x-kubernetes-int-or-string"),
    embedded: flag("x-kubernetes-embedded-resource"),
    preservesUnknown: flag("x-kubernetes-preserve-unknown-fields"),
    listType: text("x-kubernetes-list-type"),
    listKeys: keyword(json, "x-kubernetes-list-map-keys", isStrings) ?? [],
    mapType: text("x-kubernetes-map-type"),
    rules,
    hasRules: rules.length > 0 || below.some((schema) => schema.hasRules),
    hasEmbedded: flag("x-kubernetes-embedded-resource") || below.some((schema) => schema.hasEmbedded),
    hasListTypes: text("x-kubernetes-list-type") !== undefined || below.some((schema) => schema.hasListTypes),
  }
}

const known = new WeakMap<object, Schema>()

/** Reads a version's `openAPIV3Schema`, once. */
export const readSchema = (json: unknown): Schema | undefined => {
  if (!isRecord(json)) return undefined
  const schema = known.get(json) ?? read(json)
  known.set(json, schema)
  return schema
}

/** The schema of a map's values. */
export const valuesOf = ({ additionalProperties }: Schema): Schema | undefined =>
  typeof additionalProperties === "object" ? additionalProperties : undefined

/** The schema of an object's field, or of a map's entry. */
export const fieldOf = (schema: Schema, name: string): Schema | undefined =>
  schema.properties.get(name) ?? valuesOf(schema)

/** A field's path. The root's is empty. */
export const childPath = (path: string, name: string): string => (path === "" ? name : `${path}.${name}`)

/** As `childPath`, but a map's key stands in brackets. */
export const memberPath = (schema: Schema, path: string, name: string): string =>
  schema.properties.has(name) ? childPath(path, name) : `${path}[${name}]`

/** The nodes that describe the members of a node's value, each with its path in the definition. */
export function* membersOf(schema: Schema, path: string): Iterable<readonly [Schema, string]> {
  const values = valuesOf(schema)
  for (const [name, property] of schema.properties) yield [property, `${path}.properties[${name}]`]
  if (values) yield [values, `${path}.additionalProperties`]
  if (schema.items) yield [schema.items, `${path}.items`]
}

/** The nodes that further constrain a node's own value, each with its path in the definition. */
export function* branchesOf(schema: Schema, path: string): Iterable<readonly [Schema, string]> {
  for (const name of ["allOf", "anyOf", "oneOf"] as const) {
    for (const [index, branch] of schema[name].entries()) yield [branch, `${path}.${name}[${index}]`]
  }
  if (schema.not) yield [schema.not, `${path}.not`]
}
