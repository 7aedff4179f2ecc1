import * as Cause from "effect/Cause"
import * as DateTime from "effect/DateTime"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as AST from "effect/SchemaAST"
import type * as SchemaIssue from "effect/SchemaIssue"
import * as SchemaParser from "effect/SchemaParser"
import { isRecord, type JsonRecord } from "../../../internal/json.js"
import { changed, type Parser, parsed } from "../../library.js"
import { issuesOf } from "./issues.js"

/** The annotation that `CustomResource.extensions` leaves on its check: fields of the structural schema. */
export const EXTENSIONS = "effect-kube/extensions"

export const schemaOf = (ast: AST.AST): Schema.Codec<unknown, unknown> => Schema.make(ast)

type Parse = (value: unknown, options: AST.ParseOptions) => Exit.Exit<unknown, SchemaIssue.Issue>

const parserOf =
  (build: (schema: Schema.Codec<unknown, unknown>) => Parse) =>
  (ast: AST.AST): Parser => {
    const parse = build(schemaOf(ast))
    return (value) => {
      const exit = parse(value, { reportInput: true })
      if (Exit.isSuccess(exit)) return Result.succeed(exit.value)
      const issue = Cause.findErrorOption(exit.cause)
      // A transformation has thrown.
      if (Option.isNone(issue)) throw Cause.squash(exit.cause)
      return Result.fail(issuesOf(issue.value))
    }
  }

export const plainDecoder: (ast: AST.AST) => Parser = /* @__PURE__ */ parserOf(SchemaParser.decodeUnknownExit)
export const plainEncoder: (ast: AST.AST) => Parser = /* @__PURE__ */ parserOf(SchemaParser.encodeUnknownExit)

/** The link on the JSON side, and the node without it. */
export const lastLinkOf = (ast: AST.AST): { readonly link: AST.Link; readonly inner: AST.AST } | undefined => {
  const link = ast.encoding?.at(-1)
  const others = ast.encoding?.slice(0, -1) ?? []
  return link && { link, inner: changed(ast, { encoding: others.length > 0 ? others : undefined }) }
}

export const withLastLink = (ast: AST.AST, to: AST.AST): AST.AST =>
  changed(ast, { encoding: ast.encoding?.map((link, i, all) => (i === all.length - 1 ? changed(link, { to }) : link)) })

/** Replaces the nodes directly inside one, apart from those that its links lead to. */
export const mapChildren = (ast: AST.AST, f: (child: AST.AST) => AST.AST): AST.AST => {
  const mapTypes = <T extends { readonly type: AST.AST }>(all: ReadonlyArray<T>): Array<T> =>
    all.map((signature) => changed(signature, { type: f(signature.type) }))
  switch (ast._tag) {
    case "Objects":
      return changed(ast, {
        propertySignatures: mapTypes(ast.propertySignatures),
        indexSignatures: mapTypes(ast.indexSignatures),
      })
    case "Arrays":
      return changed(ast, { elements: ast.elements.map(f), rest: ast.rest.map(f) })
    case "Union":
      return changed(ast, { types: ast.types.map(f) })
    case "Declaration":
      return changed(ast, { typeParameters: ast.typeParameters.map(f) })
    case "Suspend":
      return new AST.Suspend(() => f(ast.thunk()), ast.annotations, undefined, ast.encoding, ast.context)
    default:
      return ast
  }
}

/** A recursive Schema must give the same nodes each time round. */
export const memoized = (f: (ast: AST.AST) => AST.AST): ((ast: AST.AST) => AST.AST) => {
  const known = new WeakMap<AST.AST, AST.AST>()
  return (ast) => {
    const result = known.get(ast) ?? f(ast)
    known.set(ast, result)
    return result
  }
}

/** Whether a node stands for what JSON lacks, such as a `Date`, and leaves its JSON form to `Schema.toCodecJson`. */
export const needsJsonCodec = (ast: AST.AST): boolean =>
  ast.encoding === undefined &&
  (ast._tag === "BigInt" ||
    (ast._tag === "Declaration" && (ast.annotations?.toCodecJson ?? ast.annotations?.toCodec) !== undefined))

/** `Schema.toCodecJson` for just those nodes. On the whole it would also write `undefined` as null, and accept `"NaN"`. */
export const withJsonCodecs: (ast: AST.AST) => AST.AST = /* @__PURE__ */ memoized((ast) => {
  const link = ast.encoding?.at(-1)
  if (link !== undefined) return withLastLink(ast, withJsonCodecs(link.to))
  return needsJsonCodec(ast) ? Schema.toCodecJson(schemaOf(ast)).ast : mapChildren(ast, withJsonCodecs)
})

/** A struct drops the fields that it does not mention, with no option to keep them. So each is also made a record. */
export const keepingUnknownFields: (ast: AST.AST) => AST.AST = /* @__PURE__ */ memoized((ast) => {
  const encoding = ast.encoding?.map((link) => changed(link, { to: keepingUnknownFields(link.to) }))
  const node = changed(mapChildren(ast, keepingUnknownFields), { encoding })
  if (node._tag !== "Objects" || node.propertySignatures.length + node.indexSignatures.length === 0) return node
  if (node.indexSignatures.some(({ parameter }) => isAnyString(parameter))) return node
  // It comes first, so that a narrower signature has the last word.
  return changed(node, { indexSignatures: [new AST.IndexSignature(AST.string, AST.unknown), ...node.indexSignatures] })
})

export const isAnyString = (ast: AST.AST): boolean =>
  ast._tag === "String" && ast.checks === undefined && ast.encoding === undefined

/** What a link's transformation alone makes of a field, which is absent if `fields` is empty. */
const through = ({ transformation }: AST.Link, fields: { readonly field?: unknown }): Option.Option<unknown> => {
  const anything = Schema.optionalKey(Schema.Unknown).ast
  const field = changed(anything, { encoding: [new AST.Link(anything, transformation)] })
  const result = Option.getOrUndefined(parsed(plainDecoder(Schema.Struct({ field: schemaOf(field) }).ast), fields))
  return isRecord(result) && "field" in result ? Option.some(result.field) : Option.none()
}

/** A transformation is opaque, so this and the next two find out what it does by trying it. */
export const passesThrough = (link: AST.Link): boolean => {
  const field = {}
  return Option.exists(through(link, { field }), (result) => result === field)
}

export const fillsIn = (link: AST.Link): boolean => passesThrough(link) && Option.isSome(through(link, {}))

/** If a link only renames a struct's fields, as `Schema.encodeKeys` does: the name in JSON of each. */
export const renamesOf = (link: AST.Link): JsonRecord | undefined => {
  if (link.to._tag !== "Objects") return undefined
  const names = link.to.propertySignatures.map(({ name }) => String(name))
  const result = Option.getOrUndefined(through(link, { field: Object.fromEntries(names.map((name) => [name, name])) }))
  if (!isRecord(result)) return undefined
  const found = Object.values(result)
  return found.length === names.length && names.every((name) => found.includes(name)) ? result : undefined
}

/** Makes a struct's own fields optional. A check of the user's own was promised every field. */
export const partial = (ast: AST.AST): AST.AST => {
  if (ast._tag !== "Objects" || ast.checks?.some(({ annotations }) => !annotations?.[EXTENSIONS])) return ast
  const link = ast.encoding?.at(-1)
  if (link !== undefined && (ast.encoding?.length !== 1 || renamesOf(link) === undefined)) return ast
  const propertySignatures = ast.propertySignatures.map((property) =>
    changed(property, { type: Schema.optionalKey(schemaOf(property.type)).ast }),
  )
  const struct = changed(ast, { propertySignatures })
  return link === undefined ? struct : withLastLink(struct, partial(link.to))
}

export const hasField = (ast: AST.AST, name: string): boolean => {
  const json = AST.toEncoded(ast)
  if (json._tag === "Union") return json.types.some((member) => hasField(member, name))
  if (json._tag === "Suspend") return hasField(json.thunk(), name)
  return json._tag === "Objects" && json.propertySignatures.some((property) => property.name === name)
}

/** The time of a `Date` or a `DateTime.Utc`. */
export const millisOf = (value: unknown): number | undefined => {
  if (value instanceof Date) return value.getTime()
  return DateTime.isDateTime(value) && DateTime.isUtc(value) ? DateTime.toEpochMillis(value) : undefined
}

export const transforms = (ast: AST.AST): boolean => AST.toType(ast) !== ast
