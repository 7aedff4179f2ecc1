import { at } from "../../../internal/json.js"
import type { FieldCause } from "../../../model/KubeError.js"
import type { ScalePaths, Served } from "../catalog.js"
import type { Document } from "../document.js"
import { causeAt } from "./causes.js"
import { checkConstraints } from "./constraints.js"
import { checkEmbedded, checkListTypes } from "./extensions.js"
import { checkRules } from "./rules.js"
import { readSchema, type Schema } from "./schema.js"

const MAX_REPLICAS = 2 ** 31 - 1

/** After one of these, no rule is run: rules count on types, required fields and sizes. */
const STOPS_RULES = /^FieldValue(NotSupported|Required|TooLong|TooMany|TypeInvalid)$/

function* checkScale(scale: ScalePaths, object: Document, statusOnly: boolean): Iterable<FieldCause> {
  for (const path of statusOnly ? [scale.status] : [scale.spec, scale.status]) {
    const count = at(object, ...path) ?? 0
    if (typeof count === "number" && Number.isInteger(count) && count >= 0 && count <= MAX_REPLICAS) continue
    yield causeAt(`.${path.join(".")}`, "Invalid", `must be a whole number from 0 to ${MAX_REPLICAS}`)
  }
  if (scale.selector && typeof (at(object, ...scale.selector) ?? "") !== "string") {
    yield causeAt(`.${scale.selector.join(".")}`, "Invalid", "must be a string")
  }
}

const checkStatus = (schema: Schema, { status }: Document, old: Document | undefined): ReadonlyArray<FieldCause> => {
  const described = schema.properties.get("status")
  return described && status !== undefined ? checkConstraints(described, status, old?.status, "status") : []
}

/** Adds what an object's definition, if it has one, finds wrong with it to what was `found` before. */
export const checkCustomResource = (
  served: Served,
  object: Document,
  old: Document | undefined,
  subresource: string | undefined,
  found: ReadonlyArray<FieldCause>,
): ReadonlyArray<FieldCause> => {
  const schema = readSchema(served.schema)
  if (!schema) return found
  const statusOnly = subresource === "status"
  const repeats = checkListTypes(schema, object)
  const causes = [
    ...found,
    ...(statusOnly ? checkStatus(schema, object, old) : checkConstraints(schema, object, old, "")),
    ...(served.scale ? checkScale(served.scale, object, statusOnly) : []),
    ...(statusOnly ? [] : checkEmbedded(schema, object, "")),
    // An object that already repeats an item, in any list, may repeat any.
    ...(repeats.length > 0 && checkListTypes(schema, old).length === 0 ? repeats : []),
  ]
  if (!schema.hasRules) return causes
  if (causes.some(({ reason }) => STOPS_RULES.test(reason))) {
    return [...causes, causeAt("", "Invalid", "the validation rules are not checked until the other errors are mended")]
  }
  return [...causes, ...checkRules({ schema, value: object, old, path: "" }, { isResource: true, ratchets: true })]
}
