import * as Either from "effect/Either"
import * as JSONSchema from "effect/JSONSchema"
import * as ParseResult from "effect/ParseResult"
import * as Schema from "effect/Schema"
import * as AST from "effect/SchemaAST"
import { atMost, type Condition as ConditionJson, REASON, TIME } from "../../../model/condition.js"
import { type CustomObject, type CustomResource, declare, type Options } from "../../declaration.js"
import { duplicateIn, type Extensions, IMMUTABLE, keywordsOf } from "../../extensions.js"
import type { Parser } from "../../library.js"
import { EXTENSIONS, type Keys, type Library } from "./ast.js"
import { schemaLibrary } from "./describe.js"
import { issuesOf } from "./issues.js"

const keys: Keys = {
  description: AST.DescriptionAnnotationId,
  default: AST.DefaultAnnotationId,
  jsonSchema: AST.JSONSchemaAnnotationId,
  message: AST.MessageAnnotationId,
  missingMessage: AST.MissingMessageAnnotationId,
}

const parser =
  (
    build: typeof ParseResult.decodeUnknownEither<unknown, unknown>,
    onExcessProperty: "preserve" | "ignore" = "preserve",
  ) =>
  (ast: AST.AST): Parser => {
    const parse = build(Schema.make(ast), { onExcessProperty })
    return (value) => Either.mapLeft(parse(value), (issue) => issuesOf<AST.AST>(keys, issue))
  }

const library: Library<AST.AST> = {
  decoder: parser(ParseResult.decodeUnknownEither),
  encoder: parser(ParseResult.encodeUnknownEither),
  pruningDecoder: parser(ParseResult.decodeUnknownEither, "ignore"),
  typeSide: AST.typeAST,
  jsonSchema: (ast) => JSONSchema.make(Schema.make(ast)),
  stringWhere: (holds) => Schema.String.pipe(Schema.filter(holds)).ast,
  keys,
  filterKey: AST.SchemaIdAnnotationId,
}

/**
 * Declares a custom resource: its type, its decoder and, through `Crd`, its CustomResourceDefinition.
 * Fields that the Schemas do not mention survive a read followed by a write.
 */
export const make = <Spec, SpecJson, Status = never, StatusJson = never>(
  options: Options<Schema.Schema<Spec, SpecJson>, Schema.Schema<Status, StatusJson>>,
): CustomResource<CustomObject<Spec, Status>, CustomObject<SpecJson, StatusJson>> =>
  declare(schemaLibrary(library), options)

/** Adds `x-kubernetes-*` fields to a Schema. Like the server, the result refuses duplicates in a set or map list. */
export const extensions =
  (options: Extensions) =>
  <A, I, R>(self: Schema.Schema<A, I, R>): Schema.Schema<A, I, R> =>
    self.pipe(Schema.filter((value) => duplicateIn(value, options), { [EXTENSIONS]: keywordsOf(options) }))

/**
 * Has the server refuse any change to a value, and also its addition or removal, alone or with a parent. In the status,
 * it can be set once. An item of a map list or a record can still be added or removed as a whole.
 */
export const immutable = <A, I, R>(self: Schema.Schema<A, I, R>): Schema.Schema<A, I, R> =>
  self.pipe(Schema.filter(() => true, { [EXTENSIONS]: { [IMMUTABLE]: true } }))

/** A standard condition, as `metav1.Condition` defines it. */
export const Condition: Schema.Schema<ConditionJson> = Schema.Struct({
  type: Schema.NonEmptyString.pipe(Schema.filter(...atMost(316))),
  status: Schema.Literal("True", "False", "Unknown"),
  reason: Schema.String.pipe(Schema.maxLength(1024), Schema.pattern(REASON)),
  message: Schema.String.pipe(Schema.filter(...atMost(32768))),
  lastTransitionTime: Schema.String.annotations({ jsonSchema: { type: "string", format: "date-time" } }).pipe(
    Schema.pattern(TIME),
  ),
  observedGeneration: Schema.optionalWith(Schema.Int.pipe(Schema.nonNegative()), { exact: true }),
})

/** A list of standard conditions, one of each type, which server-side apply merges by type. */
export const Conditions: Schema.Schema<ReadonlyArray<ConditionJson>> = Schema.Array(Condition).pipe(
  extensions({ listType: "map", listMapKeys: ["type"] }),
)

/** An integer or a string, as a port or `maxUnavailable` is. */
export const IntOrString: Schema.Schema<number | string> = Schema.Union(Schema.Int, Schema.String)

/** Any JSON object. The server stores it whole, where it would prune the fields of a struct that it does not know. */
export const PreserveUnknown: Schema.Schema<Readonly<Record<string, unknown>>> = Schema.Record({
  key: Schema.String,
  value: Schema.Unknown,
})
