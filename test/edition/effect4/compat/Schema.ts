// The tests' Schemas, which are written in Effect 3's words, as the Effect 4 Schemas that a user would write for them.
import { Effect, Schema, SchemaTransformation } from "effect"

export * from "effect/Schema"

const annotationsOf = ({ jsonSchema, message, ...rest } = {}) => ({
  ...rest,
  ...(message && { message: message() }),
  ...(jsonSchema && { toJsonSchema: () => jsonSchema }),
})
const check =
  (make) =>
  (...args) =>
  (self) =>
    self.check(make(...args))
const orNull = (literal) => (literal === null ? Schema.Null : Schema.Literal(literal))

/** Stands for the method too, also on a value with no type, which may not be a Schema. */
export const annotations = (self, ...args) => {
  if (args.length === 0 && !Schema.isSchema(self) && !self.annotations) return (schema) => annotations(schema, self)
  if (!Schema.isSchema(self)) return self.annotations(...args)
  const [{ jsonSchema, ...rest }] = args
  const { format, ...constraints } = jsonSchema ?? {}
  const described = self.annotate({ ...rest, ...(format && { format }) })
  return Object.keys(constraints).length > 0 ? filter(() => true, { jsonSchema: constraints })(described) : described
}

export const filter = check((holds, annotations) =>
  Schema.makeFilter((value) => {
    const result = holds(value)
    return result?.message === undefined ? result : { path: result.path, issue: result.message }
  }, annotationsOf(annotations)),
)
export const between = check((minimum, maximum) => Schema.isBetween({ minimum, maximum }))
export const finite = check(Schema.isFinite)
export const int = check(Schema.isInt)
export const positive = check(() => Schema.isGreaterThan(0))
export const nonNegative = check(() => Schema.isGreaterThanOrEqualTo(0))
export const greaterThan = check(Schema.isGreaterThan)
export const greaterThanOrEqualTo = check(Schema.isGreaterThanOrEqualTo)
export const lessThan = check(Schema.isLessThan)
export const lessThanOrEqualTo = check(Schema.isLessThanOrEqualTo)
export const multipleOf = check(Schema.isMultipleOf)
export const minLength = check((least, options) => Schema.isMinLength(least, options && { message: options.message() }))
export const maxLength = check(Schema.isMaxLength)
export const minItems = minLength
export const maxItems = maxLength
export const pattern = check(Schema.isPattern)
export const startsWith = check(Schema.isStartingWith)
export const endsWith = check(Schema.isEndingWith)
export const includes = check(Schema.isIncluding)
export const trimmed = check(Schema.isTrimmed)
export const lowercased = check(Schema.isLowercased)
export const uppercased = check(Schema.isUppercased)
export const capitalized = check(Schema.isCapitalized)
export const uncapitalized = check(Schema.isUncapitalized)
export const Redacted = Schema.RedactedFromValue
export const parseJson = Schema.fromJsonString
export const DateTimeUtcFromNumber = Schema.DateTimeUtcFromMillis
export const UUID = Schema.String.check(Schema.isUUID())
export const ULID = Schema.String.check(Schema.isULID())
export const NumberFromString = Schema.FiniteFromString
/** In Effect 3 its key may be missing. */
export const UndefinedOr = Schema.optional
export const Enums = Schema.Enum
export const Literal = (...all) => (all.length === 1 ? orNull(all[0]) : Schema.Union(all.map(orNull)))
export const Union = (...members) => Schema.Union(members)
export const Tuple = (first, ...rest) =>
  Array.isArray(first) ? Schema.TupleWithRest(Schema.Tuple(first), rest) : Schema.Tuple([first, ...rest])
export const Positive = positive()(Schema.Number)
export const length = check((size) => Schema.isBetweenLength(size.min ?? size, size.max ?? size))
export const itemsCount = length
export const split = (separator) =>
  transform(Schema.String, Schema.Array(Schema.String), {
    decode: (text) => text.split(separator),
    encode: (parts) => parts.join(separator),
  })
export const transform = (from, to, both) => from.pipe(Schema.decodeTo(to, SchemaTransformation.transform(both)))
export const MapFromRecord = ({ key, value }) =>
  transform(Schema.Record(key, value), Schema.ReadonlyMap(key, Schema.toType(value)), {
    decode: (record) => new Map(Object.entries(record)),
    encode: Object.fromEntries,
  })
export const withDecodingDefault = (fallback) => Schema.withDecodingDefault(Effect.sync(fallback))
export const withConstructorDefault = (fallback) => Schema.withConstructorDefault(Effect.sync(fallback))
// `Schema.BigInt` and `Schema.Date` have a JSON form, so these are types that have none.
export const BigIntFromSelf = Schema.declare((value) => typeof value === "bigint")
export const DateFromSelf = Schema.instanceOf(Date)
export const TemplateLiteral = (...parts) => Schema.TemplateLiteral(parts)
export const Record = ({ key, value }) => Schema.Record(key, value)
export const compose = (from, to) => from.pipe(Schema.decodeTo(to))

export const optionalWith = (self, { default: fallback, exact, nullable, as }) => {
  if (as === "Option") return nullable ? Schema.OptionFromOptionalNullOr(self) : Schema.OptionFromOptional(self)
  const type = nullable ? Schema.NullOr(self) : self
  if (fallback === undefined) return exact ? Schema.optionalKey(type) : Schema.optional(type)
  return type.pipe(Schema.withDecodingDefaultType(Effect.sync(fallback)))
}

const JSON_KEY = "test/fromKey"
export const propertySignature = (self) => self
export const fromKey = (key) => (self) => self.annotateKey({ [JSON_KEY]: key })
export const Struct = (fields, rest) => {
  if (rest !== undefined) return Schema.StructWithRest(Schema.Struct(fields), [Record(rest)])
  const renamed = Object.entries(fields)
    .map(([name, { ast }]) => [name, ast.context?.annotations?.[JSON_KEY]])
    .filter(([, key]) => key !== undefined)
  return renamed.length > 0
    ? Schema.Struct(fields).pipe(Schema.encodeKeys(Object.fromEntries(renamed)))
    : Schema.Struct(fields)
}
