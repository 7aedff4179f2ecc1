// Whether a schema is structural: it gives every value a type, and its branches only constrain what it describes.
import { sameJson } from "../../../internal/json.js"
import type { FieldCause } from "../../../model/KubeError.js"
import { isEmpty } from "../document.js"
import { cause } from "../refusals.js"
import { patternProblem } from "./patterns.js"
import { branchesOf, membersOf, RESOURCE_FIELDS, type Schema } from "./schema.js"

const NOT_IN_BRANCHES = [
  "type",
  "title",
  "description",
  "nullable",
  "x-kubernetes-preserve-unknown-fields",
  "x-kubernetes-embedded-resource",
  "x-kubernetes-int-or-string",
  "x-kubernetes-list-map-keys",
  "x-kubernetes-list-type",
  "x-kubernetes-map-type",
  "x-kubernetes-validations",
]

/** Whether a keyword has a value that Go tells from none. */
export const isSet = ({ json }: Schema, keyword: string): boolean =>
  keyword === "default" || keyword === "additionalProperties" || keyword === "not"
    ? json[keyword] != null
    : json[keyword] !== false && !isEmpty(json[keyword])

/** The one `anyOf` that may name types. */
const spellsIntOrString = ({ json }: Schema): boolean => sameJson(json.anyOf, [{ type: "integer" }, { type: "string" }])

function* checkBranches(schema: Schema, path: string, mayNameTypes: boolean, isBranch: boolean): Iterable<FieldCause> {
  const problem = schema.pattern && patternProblem(schema.pattern)
  if (problem) yield cause(`${path}.pattern`, "Invalid", `is not a valid RE2 pattern: ${problem}`)
  for (const [branch, at] of branchesOf(schema, path)) {
    if (mayNameTypes && schema.anyOf.includes(branch) && spellsIntOrString(schema)) continue
    yield* checkBranch(branch, at, !isBranch && branch === schema.allOf[0])
  }
}

function* checkBranch(branch: Schema, path: string, mayNameTypes: boolean): Iterable<FieldCause> {
  yield* checkBranches(branch, path, mayNameTypes, true)
  for (const [member, at] of membersOf(branch, path)) {
    if (member !== branch.additionalProperties) yield* checkBranch(member, at, false)
  }
  const found = [...NOT_IN_BRANCHES, "default", "additionalProperties"].filter((keyword) => isSet(branch, keyword))
  for (const keyword of branch.properties.has("metadata") ? [...found, "properties[metadata]"] : found) {
    yield cause(`${path}.${keyword}`, "Forbidden", "a structural schema has none inside allOf, anyOf, oneOf or not")
  }
}

/** Whatever a branch names, the schema must describe. */
function* checkDescribed(branch: Schema, schema: Schema | undefined, path: string): Iterable<FieldCause> {
  if (!schema) return yield cause(path, "Required", "a structural schema describes whatever its branches name")
  for (const [inner] of branchesOf(branch, path)) yield* checkDescribed(inner, schema, path)
  if (branch.items) yield* checkDescribed(branch.items, schema.items, `${path}.items`)
  for (const [name, property] of branch.properties) {
    yield* checkDescribed(property, schema.properties.get(name), `${path}.properties[${name}]`)
  }
}

function* checkResource(schema: Schema, path: string, isRoot: boolean): Iterable<FieldCause> {
  if (schema.type !== "object" && (schema.embedded || schema.type)) {
    yield cause(`${path}.type`, schema.type ? "Invalid" : "Required", "a resource must be an object")
  }
  if (schema.additionalProperties !== undefined) {
    yield cause(`${path}.additionalProperties`, "Forbidden", "a resource cannot be a map")
  }
  for (const name of RESOURCE_FIELDS) {
    const type = name === "metadata" ? "object" : "string"
    if ((schema.properties.get(name)?.type ?? type) === type) continue
    yield cause(`${path}.properties[${name}].type`, "Invalid", `must be ${type}`)
  }
  if (schema.embedded && !schema.preservesUnknown && schema.properties.size === 0) {
    yield cause(`${path}.properties`, "Required", "an embedded resource needs them, or must preserve unknown fields")
  }
  const metadata = isRoot ? schema.properties.get("metadata") : undefined
  if (!metadata) return
  const saysMore =
    Object.keys(metadata.json).some(
      (key) => !["type", "default", "properties"].includes(key) && isSet(metadata, key),
    ) || [...metadata.properties.keys()].some((name) => name !== "name" && name !== "generateName")
  if (saysMore) yield cause(`${path}.properties[metadata]`, "Forbidden", "may describe only name and generateName")
}

function* checkNode(schema: Schema, path: string, isRoot: boolean): Iterable<FieldCause> {
  const { type, intOrString, preservesUnknown, embedded } = schema
  if (type === "array" && !schema.items) yield cause(`${path}.items`, "Required", "an array needs it")
  if (!type && !intOrString && !preservesUnknown && !embedded) {
    yield cause(`${path}.type`, "Required", "a structural schema gives every value a type")
  }
  for (const keyword of intOrString ? ["x-kubernetes-preserve-unknown-fields", "x-kubernetes-embedded-resource"] : []) {
    if (isSet(schema, keyword))
      yield cause(`${path}.${keyword}`, "Invalid", "cannot go with x-kubernetes-int-or-string")
  }
  if (isRoot || embedded) yield* checkResource(schema, path, isRoot)
  yield* checkBranches(schema, path, true, false)
  for (const [member, at] of membersOf(schema, path)) yield* checkNode(member, at, false)
}

export const checkStructural = (root: Schema, path: string): Array<FieldCause> => [
  ...checkNode(root, path, true),
  // The API server asks this only of the root's branches.
  ...[...branchesOf(root, path)].flatMap(([branch]) => [...checkDescribed(branch, root, path)]),
]
