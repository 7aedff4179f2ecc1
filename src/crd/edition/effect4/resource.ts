import type * as DateTime from "effect/DateTime"
import * as Schema from "effect/Schema"
import type * as AST from "effect/SchemaAST"
import { type Condition as ConditionJson, REASON, TIME } from "../../../model/condition.js"
import { type CustomObject, type CustomResource, declare, type Options } from "../../declaration.js"
import { duplicateIn, type Extensions, IMMUTABLE, keywordsOf } from "../../extensions.js"
import { lazily, type SchemaLibrary } from "../../library.js"
import {
  EXTENSIONS,
  hasField,
  keepingUnknownFields,
  partial,
  plainDecoder,
  plainEncoder,
  withJsonCodecs,
} from "./ast.js"
import { describe } from "./describe.js"
import { asServerReads } from "./serverReading.js"

const prepared = (ast: AST.AST): AST.AST => keepingUnknownFields(asServerReads(withJsonCodecs(ast)))

const library: SchemaLibrary<AST.AST> = {
  decoder: (ast) => lazily(() => plainDecoder(prepared(ast))),
  encoder: (ast) => lazily(() => plainEncoder(prepared(ast))),
  pruningDecoder: (ast) => lazily(() => plainDecoder(asServerReads(withJsonCodecs(ast)))),
  partial,
  hasField,
  describe: (ast, path) => describe(ast, { path, open: [] }),
}

/** A Schema's encoded side as JSON has it, in which a time is a string. */
type JsonOf<T> = T extends Date | DateTime.DateTime | URL | Uint8Array | bigint
  ? string
  : T extends object
    ? { [K in keyof T]: JsonOf<T[K]> }
    : T

/**
 * Declares a custom resource: its type, its decoder and, through `Crd`, its CustomResourceDefinition.
 * Fields that the Schemas do not mention survive a read followed by a write.
 */
export const make = <Spec, SpecJson, Status = never, StatusJson = never>(
  options: Options<Schema.Codec<Spec, SpecJson>, Schema.Codec<Status, StatusJson>>,
): CustomResource<CustomObject<Spec, Status>, CustomObject<JsonOf<SpecJson>, JsonOf<StatusJson>>> =>
  declare(library, options)

/** Adds `x-kubernetes-*` fields to a Schema. Like the server, the result refuses duplicates in a set or map list. */
export const extensions =
  (options: Extensions) =>
  <S extends Schema.Top>(self: S): S["Rebuild"] => {
    const check = (value: unknown) => {
      const duplicate = duplicateIn(value, options)
      return duplicate && { path: duplicate.path, issue: duplicate.message }
    }
    return self.check(Schema.makeFilter(check, { [EXTENSIONS]: keywordsOf(options) }))
  }

/**
 * Has the server refuse any change to a value, and also its addition or removal, alone or with a parent. In the status,
 * it can be set once. An item of a map list or a record can still be added or removed as a whole.
 */
export const immutable = <S extends Schema.Top>(self: S): S["Rebuild"] =>
  self.check(Schema.makeFilter(() => true, { [EXTENSIONS]: { [IMMUTABLE]: true } }))

/** A standard condition, as `metav1.Condition` defines it. */
export const Condition: Schema.Codec<ConditionJson> = Schema.Struct({
  type: Schema.NonEmptyString.check(Schema.isMaxCodePoints(316)),
  status: Schema.Literals(["True", "False", "Unknown"]),
  reason: Schema.String.check(Schema.isMaxLength(1024), Schema.isPattern(REASON)),
  message: Schema.String.check(Schema.isMaxCodePoints(32768)),
  lastTransitionTime: Schema.String.annotate({ format: "date-time" }).check(Schema.isPattern(TIME)),
  observedGeneration: Schema.optionalKey(Schema.Int.check(Schema.isGreaterThanOrEqualTo(0))),
})

/** A list of standard conditions, one of each type, which server-side apply merges by type. */
export const Conditions: Schema.Codec<ReadonlyArray<ConditionJson>> = Schema.Array(Condition).pipe(
  extensions({ listType: "map", listMapKeys: ["type"] }),
)

/** An integer or a string, as a port or `maxUnavailable` is. */
export const IntOrString: Schema.Codec<number | string> = Schema.Union([Schema.Int, Schema.String])

/** Any JSON object. The server stores it whole, where it would prune the fields of a struct that it does not know. */
export const PreserveUnknown: Schema.Codec<Readonly<Record<string, unknown>>> = Schema.Record(
  Schema.String,
  Schema.Unknown,
)
