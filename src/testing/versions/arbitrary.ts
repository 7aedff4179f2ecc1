// Generates JSON from a structural schema, which is the same for both Schema libraries. It does not meet every
// constraint, so its values are checked by the resource's decoder afterwards.
import * as FastCheck from "effect/FastCheck"
import { isRecord } from "../../internal/json.js"
import type { JSONSchemaProps } from "../../kinds/types/ApiextensionsV1.js"

type Json = FastCheck.Arbitrary<unknown>

const MAX_EXTRA_ITEMS = 3
const key = (): FastCheck.Arbitrary<string> => FastCheck.stringMatching(/^[a-z]{1,6}$/)

const lengths = (min = 0, max = Number.POSITIVE_INFINITY): { minLength: number; maxLength: number } => ({
  minLength: min,
  maxLength: Math.min(max, min + MAX_EXTRA_ITEMS),
})

const stringOf = ({ format, pattern, minLength = 0, maxLength }: JSONSchemaProps): Json => {
  if (format === "date-time") {
    const dates = FastCheck.date({ min: new Date(0), max: new Date("2100-01-01"), noInvalidDate: true })
    return dates.map((date) => date.toISOString())
  }
  const anyText = FastCheck.string({ minLength, maxLength: Math.min(maxLength ?? minLength + 12, minLength + 12) })
  if (pattern === undefined) return anyText
  try {
    return FastCheck.stringMatching(new RegExp(pattern.replace(/^\(\?i\)/, ""), pattern.includes("\\p{") ? "u" : ""))
  } catch {
    // The generator does not know every construct, such as a word boundary.
    return anyText
  }
}

const numberOf = (schema: JSONSchemaProps, whole: boolean): Json => {
  const { minimum = Number.MIN_SAFE_INTEGER, maximum = Number.MAX_SAFE_INTEGER, multipleOf } = schema
  const step = multipleOf ?? (whole ? 1 : undefined)
  // Adding zero turns -0, which JSON does not keep, into 0.
  if (step === undefined) return FastCheck.double({ min: minimum, max: maximum, noNaN: true }).map((n) => n + 0)
  const min = Math.max(Math.ceil(minimum / step), Number.MIN_SAFE_INTEGER)
  const max = Math.min(Math.floor(maximum / step), Number.MAX_SAFE_INTEGER)
  return FastCheck.integer({ min, max }).map((n) => n * step + 0)
}

const objectOf = (schema: JSONSchemaProps, partial: boolean): Json => {
  const { properties, additionalProperties, required = [], minProperties, maxProperties } = schema
  if (properties === undefined) {
    const open = schema["x-kubernetes-preserve-unknown-fields"] === true
    if (typeof additionalProperties !== "object" && !open) return FastCheck.constant({})
    const values = arbitraryOf(typeof additionalProperties === "object" ? additionalProperties : {}, partial)
    const { minLength: minKeys, maxLength: maxKeys } = lengths(minProperties, maxProperties)
    return FastCheck.dictionary(key(), values, { minKeys, maxKeys })
  }
  const fields = Object.entries(properties)
  // The server fills in defaults, so a whole object has those fields too.
  const present = fields.filter(([name, field]) => required.includes(name) || field.default !== undefined)
  return FastCheck.record(Object.fromEntries(fields.map(([name, field]) => [name, arbitraryOf(field, partial)])), {
    requiredKeys: partial ? [] : present.map(([name]) => name),
  })
}

/** Values of a schema. With `partial`, any field may be missing. */
export const arbitraryOf = (schema: JSONSchemaProps, partial: boolean): Json => {
  const { nullable, allOf, anyOf, ...rest } = schema
  if (nullable) return FastCheck.option(arbitraryOf({ ...schema, nullable: false }, partial))
  if (allOf) return arbitraryOf(Object.assign({}, ...allOf, rest, anyOf && { anyOf }), partial)
  if (anyOf) return FastCheck.oneof(...anyOf.map((member) => arbitraryOf({ ...rest, ...member }, partial)))
  if (schema.enum) return FastCheck.constantFrom(...schema.enum)
  if (schema["x-kubernetes-int-or-string"]) return FastCheck.oneof(numberOf(schema, true), stringOf(schema))
  switch (schema.type) {
    case "string":
      return stringOf(schema)
    case "integer":
    case "number":
      return numberOf(schema, schema.type === "integer")
    case "boolean":
      return FastCheck.boolean()
    case "array":
      return FastCheck.array(
        arbitraryOf(isRecord(schema.items) ? schema.items : {}, partial),
        lengths(schema.minItems, schema.maxItems),
      )
    case "object":
      return objectOf(schema, partial)
    default: {
      const scalar = FastCheck.oneof(FastCheck.string(), FastCheck.integer(), FastCheck.boolean())
      return FastCheck.oneof(scalar, FastCheck.array(scalar, lengths()), FastCheck.dictionary(key(), scalar))
    }
  }
}
