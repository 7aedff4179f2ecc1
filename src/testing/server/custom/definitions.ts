import * as Either from "effect/Either"
import { at, sameJson } from "../../../internal/json.js"
import type { FieldCause } from "../../../model/KubeError.js"
import { schemaOf } from "../catalog.js"
import { type Document, listOf } from "../document.js"
import { cause } from "../refusals.js"
import { isVisible } from "./cel/values.js"
import { checkConstraints } from "./constraints.js"
import { checkEmbedded } from "./extensions.js"
import { checkKeywords, usesUnsupported } from "./keywords.js"
import { prune } from "./pruning.js"
import { checkRules, compileRules } from "./rules.js"
import { branchesOf, membersOf, RESOURCE_FIELDS, readSchema, type Schema } from "./schema.js"
import { checkStructural, isSet } from "./structural.js"

/** With a status subresource, the status is validated alone, so the root cannot have these. */
const NOT_WITH_STATUS = [
  "allOf",
  "anyOf",
  "oneOf",
  "not",
  "enum",
  "default",
  "nullable",
  "minProperties",
  "maxProperties",
  "additionalProperties",
  "x-kubernetes-embedded-resource",
  "x-kubernetes-int-or-string",
  "x-kubernetes-list-map-keys",
  "x-kubernetes-list-type",
  "x-kubernetes-map-type",
  "$ref",
]

const nodesOf = (schema: Schema, path: string): Array<readonly [Schema, string]> => [
  [schema, path],
  ...[...membersOf(schema, path), ...branchesOf(schema, path)].flatMap(([below, at]) => nodesOf(below, at)),
]

const checkDefault = (schema: Schema, path: string): ReadonlyArray<FieldCause> => {
  const value = schema.default
  const unknown = sameJson(prune(value, schema), value) ? [] : [cause(path, "Invalid", "has undeclared fields")]
  const embedded = checkEmbedded(schema, value, path)
  // The API server takes a default of any type for an integer or string.
  const broken =
    embedded.length > 0 ? embedded : checkConstraints({ ...schema, intOrString: false }, value, undefined, path)
  if (broken.length > 0) return [...unknown, ...broken]
  // It must pass when it is kept, which no rule is excused from, and when it is new.
  const kept = checkRules({ schema, value, old: value, path }, { isResource: false, ratchets: false })
  const fresh = checkRules({ schema, value, old: undefined, path }, { isResource: false, ratchets: false })
  return [...unknown, ...(kept.length > 0 ? kept : fresh)]
}

/** The API server looks at no default among a map's values, and prunes none in an embedded resource's metadata. */
function* checkDefaults(schema: Schema, path: string, isRoot: boolean): Iterable<FieldCause> {
  if (schema.default !== undefined)
    yield* checkDefault(isRoot ? { ...schema, embedded: true } : schema, `${path}.default`)
  const metadata = isRoot || schema.embedded ? schema.properties.get("metadata") : undefined
  for (const [member, at] of membersOf(schema, path)) {
    if (member !== schema.additionalProperties && member !== metadata) yield* checkDefaults(member, at, false)
  }
}

/** `uncorrelated` is the path of the outermost node above whose members cannot be paired with their old versions. */
function* checkCompiles(schema: Schema, path: string, isRoot: boolean, uncorrelated?: string): Iterable<FieldCause> {
  if (!schema.hasRules) return
  for (const [member, at] of membersOf(schema, path)) {
    const pairs =
      member === schema.items ? schema.listType === "map" : /^(atomic|granular)?$/.test(schema.mapType ?? "")
    yield* checkCompiles(member, at, false, uncorrelated ?? (pairs ? undefined : path))
  }
  // Rules are compiled only where the schema is right all the way down.
  if (schema.rules.length === 0 || nodesOf(schema, path).some((node) => [...checkKeywords(...node)].length > 0)) return
  if (!isVisible(schema)) {
    const field = `${path}.x-kubernetes-validations`
    return yield { field, reason: "InternalError", message: "a rule needs a value whose type the schema gives" }
  }
  for (const [index, { program, messageProgram, optionalOldSelf }] of compileRules(schema, isRoot).rules.entries()) {
    const at = `${path}.x-kubernetes-validations[${index}]`
    const usesOldSelf = Either.isRight(program) && program.right.usesOldSelf
    if (Either.isLeft(program)) yield cause(`${at}.rule`, "Invalid", program.left)
    else if (messageProgram && Either.isLeft(messageProgram)) {
      yield cause(`${at}.messageExpression`, "Invalid", messageProgram.left)
    }
    if (usesOldSelf && uncorrelated) {
      yield cause(
        `${at}.rule`,
        "Invalid",
        `oldSelf cannot be used within ${uncorrelated}, which is no list of type map`,
      )
    }
    if (!usesOldSelf && optionalOldSelf !== undefined) {
      yield cause(`${at}.optionalOldSelf`, "Invalid", "is only for a rule that uses oldSelf")
    }
  }
}

function* checkRoot(root: Schema, path: string, hasStatus: boolean): Iterable<FieldCause> {
  const extra = hasStatus && NOT_WITH_STATUS.find((keyword) => isSet(root, keyword))
  if (extra) yield cause(path, "Invalid", `with a status subresource, the root cannot have ${extra}`)
  if (root.nullable) yield cause(`${path}.nullable`, "Forbidden", "the root cannot be null")
  for (const [name, property] of root.properties) {
    for (const [node, at] of RESOURCE_FIELDS.includes(name) ? nodesOf(property, `${path}.properties[${name}]`) : []) {
      if (node.default !== undefined) yield cause(`${at}.default`, "Forbidden", `an object's ${name} has no defaults`)
    }
  }
}

/** Each stage relies on those before it: structure, then defaults, then rules. */
const checkSchema = (root: Schema, path: string, hasStatus: boolean): ReadonlyArray<FieldCause> => {
  const nodes = nodesOf(root, path)
  const keywords = [...checkRoot(root, path, hasStatus), ...nodes.flatMap((node) => [...checkKeywords(...node)])]
  if (nodes.some(([node]) => usesUnsupported(node))) return keywords
  const structure = checkStructural(root, path)
  const defaults = structure.length > 0 ? structure : [...checkDefaults(root, path, true)]
  return [...keywords, ...(defaults.length > 0 ? defaults : checkCompiles(root, path, true))]
}

/** What is wrong with the versions of a CustomResourceDefinition. */
export function* checkDefinition({ spec }: Document, old: Document | undefined): Iterable<FieldCause> {
  const versions = listOf(at(spec, "versions"))
  if (old && sameJson(versions, at(old.spec, "versions"))) return
  const hasStatus = (version: unknown): boolean => at(version, "subresources", "status") != null
  // The API server moves a schema that all versions share to `spec.validation`, and reports it there.
  const isShared = versions.every((version) => sameJson(schemaOf(version), schemaOf(versions[0])))
  for (const [index, version] of versions.entries()) {
    const [schema, path] = [readSchema(schemaOf(version)), `spec.versions[${index}].schema.openAPIV3Schema`]
    if (!schema) yield cause(path, "Required", "every version needs a schema")
    else if (!isShared) yield* checkSchema(schema, path, hasStatus(version))
    else if (index === 0) yield* checkSchema(schema, "spec.validation.openAPIV3Schema", versions.some(hasStatus))
  }
  if (versions.filter((version) => at(version, "storage") === true).length !== 1) {
    yield cause("spec.versions", "Invalid", "exactly one version must be the storage version")
  }
}
