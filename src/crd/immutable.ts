// The server runs `self == oldSelf` only where both objects have the field, so removing the field or a parent, and
// adding it again, would get round that rule. So whether the field is there is held by a second rule, on its owner:
// the spec, or the item of a map list or the value of a record that it is in.
import * as Either from "effect/Either"
import { isRecord, type JsonRecord } from "../internal/json.js"
import type { JSONSchemaProps, ValidationRule } from "../kinds/types/ApiextensionsV1.js"
import type { InvalidInput } from "../model/KubeError.js"
import { has, isReachable, select, UNREACHABLE, withRules } from "./cel.js"
import { IMMUTABLE } from "./extensions.js"
import { child, each, refuse } from "./paths.js"

interface Place {
  readonly path: string
  /** The fields that lead here from the owner. */
  readonly fields: ReadonlyArray<string>
  /** Whether the value is there whenever its owner is. */
  readonly isCertain: boolean
  /** Collects the owner's rules. */
  readonly ownerRules: Array<ValidationRule>
  /**
   * What is above: only structs, in the `"spec"` or the `"status"`; a map list or a record (`"keyed"`); another list,
   * whose items the server cannot match with their old selves (`"unkeyed"`); or a value that is `"immutable"` itself.
   */
  readonly within: "spec" | "status" | "keyed" | "unkeyed" | "immutable"
}

type Ruled = Either.Either<JsonRecord, InvalidInput>

const UNCHANGED: ValidationRule = { rule: "self == oldSelf", message: "is immutable" }

/** The rules that an immutable field puts on its owner. */
const ownerRulesOf = ({ fields, isCertain, within }: Place): Array<ValidationRule> => {
  const name = fields.join(".")
  const [is, was] = [has("self", fields), has("oldSelf", fields)]
  // A status is not there at first, and is written in pieces.
  const presence =
    within === "status"
      ? { rule: `!(${was}) || ${is}`, message: `${name} is immutable, and cannot be removed` }
      : { rule: `(${is}) == (${was})`, message: `${name} is immutable, and cannot be added or removed` }
  // The server would estimate `==` as if every item could be as long as a request, and refuse the definition.
  const same = `${select("self", fields)} in [${select("oldSelf", fields)}]`
  const value = { rule: isCertain ? same : `!(${is} && ${was}) || ${same}`, message: `${name} is immutable` }
  return [...(isCertain ? [] : [presence]), ...(within === "keyed" ? [value] : [])]
}

const ownedBy = (schema: JsonRecord, path: string, within: Place["within"]): Ruled => {
  const ownerRules: Array<ValidationRule> = []
  const ruled = visit(schema, { path, fields: [], isCertain: true, ownerRules, within })
  return Either.map(ruled, (owner) => withRules(owner, ownerRules))
}

const visit = ({ [IMMUTABLE]: isMarked, ...schema }: JsonRecord, place: Place): Ruled =>
  Either.gen(function* () {
    const { path, fields } = place
    const within = isMarked ? "immutable" : place.within
    const inCollection = (isKeyed: boolean): Place["within"] =>
      within === "immutable" ? within : isKeyed && within !== "unkeyed" ? "keyed" : "unkeyed"
    const { items, additionalProperties: values, properties, required } = schema
    if (isRecord(items))
      schema.items = yield* ownedBy(items, each(path), inCollection(schema["x-kubernetes-list-type"] === "map"))
    if (isRecord(values)) schema.additionalProperties = yield* ownedBy(values, each(path), inCollection(true))
    if (isRecord(properties)) {
      const ruled: Array<[string, JsonRecord]> = []
      for (const [name, field] of Object.entries(properties)) {
        if (!isRecord(field)) continue
        const isCertain = place.isCertain && Array.isArray(required) && required.includes(name) && !field.nullable
        const below = { ...place, path: child(path, name), fields: [...fields, name], isCertain, within }
        ruled.push([name, yield* visit(field, below)])
      }
      schema.properties = Object.fromEntries(ruled)
    }

    if (!isMarked || place.within === "immutable") return schema
    if (place.within === "unkeyed")
      return yield* refuse(
        path,
        'in a list, only the items of listType "map" can be immutable; or make the whole list so',
      )
    if (schema.type === undefined && schema["x-kubernetes-int-or-string"] !== true)
      return yield* refuse(path, "a CEL rule cannot read a value of unknown type, so it cannot be immutable")
    if (fields.length === 0) return withRules(schema, [UNCHANGED])
    const ownerRules = ownerRulesOf(place)
    if (ownerRules.length > 0 && !fields.every(isReachable)) return yield* refuse(path, UNREACHABLE)
    place.ownerRules.push(...ownerRules)
    return place.within === "keyed" ? schema : withRules(schema, [UNCHANGED])
  })

/** The schema of a whole object, with CEL rules in place of the marks that `CustomResource.immutable` has left. */
export const withImmutableFields = (
  root: JsonRecord,
  spec: JsonRecord,
  status: JsonRecord | undefined,
): Either.Either<JSONSchemaProps, InvalidInput> =>
  Either.gen(function* () {
    // The spec is always there, since it is required or has a default. The status can be removed, so the root owns it.
    const ownerRules: Array<ValidationRule> = []
    const inStatus: Place = { path: "status", fields: ["status"], isCertain: false, ownerRules, within: "status" }
    const properties = {
      ...(isRecord(root.properties) && root.properties),
      spec: yield* ownedBy(spec, "spec", "spec"),
      ...(status && { status: yield* visit(status, inStatus) }),
    }
    return withRules({ ...root, properties }, ownerRules)
  })
