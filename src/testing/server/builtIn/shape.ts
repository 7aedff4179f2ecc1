import { own } from "../../../internal/json.js"
import type { Id } from "../../../model/Resource.js"
import { PLAIN, type Shape } from "../shapes.js"
import { KINDS, STRUCTS } from "./generated.js"
import type { Field } from "./structs.js"

export const rootOf = ({ apiVersion, kind }: Id): Field => {
  const struct = KINDS[`${apiVersion} ${kind}`]
  return struct === undefined ? "any" : { struct, always: true }
}

/** `given` says whether an empty object of the kind has whatever holds this field. */
const shapeOf = (type: Field | undefined, given: boolean): Shape => {
  if (type === undefined || typeof type === "string") return PLAIN
  if ("values" in type) {
    const values = shapeOf(type.values, false)
    return { atomic: type.atomic, field: () => values }
  }
  if ("items" in type) {
    const { keys, mergeKey, keyDefaults } = type
    const item = shapeOf(type.items, false)
    const field = (name: string): Shape => {
      const fallback = own(keyDefaults, name)
      return fallback === undefined ? item.field(name) : { ...PLAIN, fallback }
    }
    return { keys, mergeKey, atomic: item.atomic, field }
  }
  const { fields, atomic } = STRUCTS[type.struct] ?? {}
  const isGiven = given && type.always === true
  // Made on first use, since a struct may hold itself.
  const known = new Map<string, Shape>()
  const field = (name: string): Shape => {
    const shape = known.get(name) ?? shapeOf(own(fields, name), isGiven)
    if (shape !== PLAIN) known.set(name, shape)
    return shape
  }
  return { atomic: type.atomic ?? atomic, given: isGiven, field }
}

export const builtInShape = (id: Id): Shape => shapeOf(rootOf(id), true)
