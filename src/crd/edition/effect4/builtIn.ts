import * as Schema from "effect/Schema"
import * as SchemaTransformation from "effect/SchemaTransformation"
import { INT32, QUANTITY, type Shape, type StructShape } from "../../shape.js"
import { extensions } from "./resource.js"

export type { Codec } from "effect/Schema"

type Any = Schema.Codec<unknown, unknown>

const schemaOf = (shape: Shape<Any>): Any => {
  if (shape === "string") return Schema.String
  if (shape === "boolean") return Schema.Boolean
  if (shape === "int32") return Schema.Int.check(Schema.isBetween(INT32))
  if (shape === "int64") return Schema.Int
  if ("schema" in shape) return shape.schema
  if ("nullOr" in shape) return Schema.NullOr(schemaOf(shape.nullOr))
  if ("list" in shape) return extensions(shape)(Schema.Array(schemaOf(shape.list)))
  return extensions(shape)(Schema.Record(Schema.String, schemaOf(shape.record)))
}

/** The types are taken on trust: they and the shape are generated from one document. */
export const struct = <A, I>(shape: StructShape<Any>): Schema.Codec<A, I> => {
  const fields = Object.entries(shape.fields).map(([name, field]) => {
    if (shape.required?.includes(name)) return [name, schemaOf(field)]
    return [name, Schema.optional(schemaOf(field)).annotateKey({ default: shape.defaults?.[name] })]
  })
  const schema = Schema.make<Schema.Codec<A, I>>(Schema.Struct(Object.fromEntries(fields)).ast)
  return shape.mapType === undefined ? schema : extensions(shape)(schema)
}

export const quantity = (): Schema.Codec<string, number | string> =>
  Schema.Union([
    Schema.Int,
    Schema.String.check(Schema.isMaxLength(QUANTITY.maxLength), Schema.isPattern(QUANTITY.pattern)),
  ]).pipe(
    Schema.decodeTo(
      Schema.String,
      SchemaTransformation.transform<string, number | string>({ decode: String, encode: (text) => text }),
    ),
  )
