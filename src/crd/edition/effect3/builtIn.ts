import * as Schema from "effect/Schema"
import { INT32, QUANTITY, type Shape, type StructShape } from "../../shape.js"
import { extensions } from "./resource.js"

export type { Schema as Codec } from "effect/Schema"

type Any = Schema.Schema.AnyNoContext

const schemaOf = (shape: Shape<Any>): Any => {
  if (shape === "string") return Schema.String
  if (shape === "boolean") return Schema.Boolean
  if (shape === "int32") return Schema.Int.pipe(Schema.between(INT32.minimum, INT32.maximum))
  if (shape === "int64") return Schema.Int
  if ("schema" in shape) return shape.schema
  if ("nullOr" in shape) return Schema.NullOr(schemaOf(shape.nullOr))
  if ("list" in shape) return extensions(shape)(Schema.Array(schemaOf(shape.list)))
  return extensions(shape)(Schema.Record({ key: Schema.String, value: schemaOf(shape.record) }))
}

/** The types are taken on trust: they and the shape are generated from one document. */
export const struct = <A, I>(shape: StructShape<Any>): Schema.Schema<A, I> => {
  const fields = Object.entries(shape.fields).map(([name, field]) => {
    if (shape.required?.includes(name)) return [name, schemaOf(field)]
    return [name, Schema.optional(schemaOf(field)).annotations({ default: shape.defaults?.[name] })]
  })
  const { ast } = Schema.Struct(Object.fromEntries(fields))
  // Without a filter around it, `Schema.omit` and `Schema.extend` see a plain struct.
  return shape.mapType === undefined ? Schema.make(ast) : extensions(shape)(Schema.make<A, I>(ast))
}

export const quantity = (): Schema.Schema<string, number | string> =>
  Schema.transform(
    Schema.Union(
      Schema.Int,
      Schema.String.pipe(Schema.maxLength(QUANTITY.maxLength), Schema.pattern(QUANTITY.pattern)),
    ),
    Schema.String,
    { decode: String, encode: (text) => text },
  )
