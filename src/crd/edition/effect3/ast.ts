import type * as Option from "effect/Option"
import { hasProperty } from "effect/Predicate"
import { isRecord, type JsonRecord } from "../../../internal/json.js"
import { changed, type Parser } from "../../library.js"

export interface Annotated {
  readonly annotations: { readonly [key: symbol]: unknown }
}

export interface Property<N> extends Annotated {
  readonly name: PropertyKey
  readonly type: N
  readonly isOptional: boolean
}

/** What a struct does to one field on its way between JSON and the program: a default, another name, an Option. */
export interface FieldStep {
  readonly from: PropertyKey
  readonly to: PropertyKey
  readonly decode: (value: Option.Option<unknown>) => Option.Option<unknown>
  readonly encode: (value: Option.Option<unknown>) => Option.Option<unknown>
}

export interface Refinement<N> extends Annotated {
  readonly _tag: "Refinement"
  readonly from: N
  /** Gives the library's issue, if the value fails. */
  readonly filter: (input: unknown, options: never, self: never) => Option.Option<unknown>
}

export interface Struct<N> extends Annotated {
  readonly _tag: "TypeLiteral"
  readonly propertySignatures: ReadonlyArray<Property<N>>
  readonly indexSignatures: ReadonlyArray<{ readonly parameter: N; readonly type: N }>
}

export interface Tuple<N> extends Annotated {
  readonly _tag: "TupleType"
  readonly elements: ReadonlyArray<{ readonly type: N; readonly isOptional: boolean }>
  readonly rest: ReadonlyArray<{ readonly type: N }>
}

/** One direction of a transformation or a declaration. The further arguments are the library's, and are passed on. */
export type Conversion = (input: unknown, ...rest: Array<never>) => unknown

export interface Declaration<N> extends Annotated {
  readonly _tag: "Declaration"
  readonly typeParameters: ReadonlyArray<N>
  readonly encodeUnknown: (...typeParameters: ReadonlyArray<N>) => Conversion
}

export interface Transformation<N> extends Annotated {
  readonly _tag: "Transformation"
  readonly from: N
  readonly to: N
  readonly transformation:
    | { readonly _tag: "FinalTransformation"; readonly decode: Conversion; readonly encode: Conversion }
    | { readonly _tag: "ComposeTransformation" }
    | {
        readonly _tag: "TypeLiteralTransformation"
        readonly propertySignatureTransformations: ReadonlyArray<FieldStep>
      }
}

type Leaf =
  | `${"Any" | "BigInt" | "Boolean" | "Never" | "Number" | "Object" | "String" | "Symbol" | "Undefined" | "Unknown" | "Void"}Keyword`
  | "Enums"
  | "Literal"
  | "TemplateLiteral"
  | "UniqueSymbol"

/** What the syntax trees of `effect/Schema` and `@effect/schema` have in common. `N` is either one's node type. */
export type Ast<N> =
  | Declaration<N>
  | Refinement<N>
  | Struct<N>
  | Tuple<N>
  | Transformation<N>
  | (Annotated & { readonly _tag: "Union"; readonly types: ReadonlyArray<N> })
  | (Annotated & { readonly _tag: "Suspend"; readonly f: () => N })
  | (Annotated & { readonly _tag: Leaf })

/** A library's keys of the annotations that are read here. */
export type Keys = Readonly<Record<"description" | "default" | "jsonSchema" | "message" | "missingMessage", symbol>>

/** One Schema library. A tree is only ever handed back to the library that built it. */
export interface Library<N> {
  /** Both parsers keep unknown fields. */
  readonly decoder: (ast: N) => Parser
  readonly encoder: (ast: N) => Parser
  /** A decoder that drops them. */
  readonly pruningDecoder: (ast: N) => Parser
  /** The tree without its transformations, which is the tree itself if it has none. */
  readonly typeSide: (ast: N) => N
  /** The library's JSON Schema generator, which throws on what it cannot describe. */
  readonly jsonSchema: (ast: N) => object
  /** The tree of the strings that pass a check. */
  readonly stringWhere: (holds: (text: string) => boolean) => N
  readonly keys: Keys
  /** The annotation that says which built-in filter a refinement is. */
  readonly filterKey: symbol
}

/** The annotation that `CustomResource.extensions` leaves: fields of the structural schema. */
export const EXTENSIONS: unique symbol = Symbol.for("effect-kube/extensions")

export const recordAt = (node: Annotated, key: symbol): JsonRecord | undefined => {
  const value = node.annotations[key]
  return isRecord(value) ? value : undefined
}

/** The node below any filters. */
export const unrefined = <N extends Ast<N>>(node: Ast<N>): Ast<N> =>
  node._tag === "Refinement" ? unrefined(node.from) : node

/** Whether a node is the declaration that a `Schema.Class` decodes to. */
export const isClass = (node: Annotated & { readonly _tag: string }): boolean =>
  node._tag === "Declaration" &&
  Object.getOwnPropertySymbols(node.annotations).some((key) => key.description?.endsWith("/Surrogate"))

/** The time of a `Date` or a `DateTime.Utc`. */
export const millisOf = (value: unknown): number | undefined => {
  if (value instanceof Date) return value.getTime()
  return hasProperty(value, "epochMillis") && !hasProperty(value, "zone") ? Number(value.epochMillis) : undefined
}

/** Makes a struct's own fields optional. Unlike `Schema.partial`, it copes with defaults and renamed fields. */
export const partial = <N extends Ast<N>>(ast: N): N => {
  const node: Ast<N> = ast
  switch (node._tag) {
    case "TypeLiteral":
      return changed(ast, { propertySignatures: node.propertySignatures.map((p) => changed(p, { isOptional: true })) })
    case "Transformation":
      return node.transformation._tag === "TypeLiteralTransformation"
        ? changed(ast, { from: partial(node.from), to: partial(node.to) })
        : ast
    case "Refinement":
      // A filter of the user's own was promised every field.
      return recordAt(node, EXTENSIONS) ? changed(ast, { from: partial(node.from) }) : ast
    default:
      return ast
  }
}

/** Whether the JSON that a tree reads can have a field of that name. */
export const hasField = <N extends Ast<N>>(ast: N, name: string): boolean => {
  const node: Ast<N> = ast
  switch (node._tag) {
    case "TypeLiteral":
      return node.propertySignatures.some((property) => property.name === name)
    case "Transformation":
    case "Refinement":
      return hasField(node.from, name)
    case "Union":
      return node.types.some((member) => hasField(member, name))
    case "Suspend":
      return hasField(node.f(), name)
    default:
      return false
  }
}
