import type * as Option from "effect/Option"
import { changed, type Parser } from "../../../crd/library.js"
import { isRecord, type JsonRecord } from "../../../internal/json.js"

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

export interface Transformation<N> extends Annotated {
  readonly _tag: "Transformation"
  readonly from: N
  readonly to: N
  readonly transformation:
    | { readonly _tag: "FinalTransformation" | "ComposeTransformation" }
    | {
        readonly _tag: "TypeLiteralTransformation"
        readonly propertySignatureTransformations: ReadonlyArray<FieldStep>
      }
}

type Leaf =
  | `${"Any" | "BigInt" | "Boolean" | "Never" | "Number" | "Object" | "String" | "Symbol" | "Undefined" | "Unknown" | "Void"}Keyword`
  | "Declaration"
  | "Enums"
  | "Literal"
  | "TemplateLiteral"
  | "UniqueSymbol"

/** What the syntax trees of `effect/Schema` and `@effect/schema` have in common. `N` is either one's node type. */
export type Ast<N> =
  | Refinement<N>
  | Struct<N>
  | Tuple<N>
  | Transformation<N>
  | (Annotated & { readonly _tag: "Union"; readonly types: ReadonlyArray<N> })
  | (Annotated & { readonly _tag: "Suspend"; readonly f: () => N })
  | (Annotated & { readonly _tag: Leaf })

/** One Schema library. A tree is only ever handed back to the library that built it. */
export interface Library<N> {
  /** Both parsers keep unknown fields. */
  readonly decoder: (ast: N) => Parser
  readonly encoder: (ast: N) => Parser
  /** The tree without its transformations, which is the tree itself if it has none. */
  readonly typeSide: (ast: N) => N
  /** The library's JSON Schema generator, which throws on what it cannot describe. */
  readonly jsonSchema: (ast: N) => object
  readonly keys: { readonly description: symbol; readonly default: symbol; readonly jsonSchema: symbol }
  /** The annotation that says which built-in filter a refinement is. */
  readonly filterKey: symbol
}

/** The annotation that `CustomResource.extensions` leaves: fields of the structural schema. */
export const EXTENSIONS: unique symbol = Symbol.for("effect-kube/extensions")

export const recordAt = (node: Annotated, key: symbol): JsonRecord | undefined => {
  const value = node.annotations[key]
  return isRecord(value) ? value : undefined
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
