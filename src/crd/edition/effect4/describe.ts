import * as Option from "effect/Option"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as AST from "effect/SchemaAST"
import { at, type JsonRecord, sameJson } from "../../../internal/json.js"
import { describeThrown } from "../../../internal/thrown.js"
import type { InvalidInput } from "../../../model/KubeError.js"
import { changed, isConstant, MOST_SUSPENDS, numberLimits, parsed, REFUSALS, SAMPLES } from "../../library.js"
import { child, each, refuse } from "../../paths.js"
import { ANY_SIZE } from "../../structural.js"
import {
  EXTENSIONS,
  fillsIn,
  isAnyString,
  lastLinkOf,
  millisOf,
  needsJsonCodec,
  passesThrough,
  plainDecoder,
  plainEncoder,
  renamesOf,
  schemaOf,
  transforms,
  withJsonCodecs,
} from "./ast.js"
import { annotation, checksOf, constraintsOf, type JsonType, nameOf } from "./checks.js"
import { asServerReads } from "./serverReading.js"
import { patternOf } from "./templates.js"

// `Schema.toJsonSchemaDocument` will not do: it lets an optional field be null and a number be a string, which is not
// structural, and it leaves out decoding defaults and the checks that it cannot describe.

type Described = Result.Result<JsonRecord, InvalidInput>

/** Where a node is, and the suspended Schemas between the root and there. */
interface Place {
  readonly path: string
  readonly open: ReadonlyArray<AST.AST>
}

const ANY_VALUE = { $id: "/schemas/unknown" }
const TYPES: Partial<Record<AST.AST["_tag"], JsonType>> = {
  String: "string",
  TemplateLiteral: "string",
  Number: "number",
  Arrays: "array",
  Objects: "object",
}
/** Checks that say what a built-in transformation gives, and so hold for whatever it decodes. */
const OUTCOMES = ["isFinite", "isTrimmed", "isLowercased", "isUppercased", "isCapitalized", "isUncapitalized"]

const decoded = (ast: AST.AST, value: unknown): Option.Option<unknown> =>
  parsed(plainDecoder(withJsonCodecs(ast)), value)

const allOf = (parts: ReadonlyArray<Described>): Described => Result.map(Result.all(parts), (allOf) => ({ allOf }))

const membersOf = (ast: AST.AST): ReadonlyArray<AST.AST> =>
  ast._tag === "Union" ? ast.types.filter((member) => member._tag !== "Undefined") : []

/** The JSON Schema of a Schema's JSON side, with nothing behind a `$ref`. */
export const describe = (ast: AST.AST, place: Place): Described => {
  const last = lastLinkOf(ast)
  return Result.map(last ? linked(ast, last.link, last.inner, place) : checked(ast, place), (json) => ({
    allOf: [json],
    description: annotation(ast, "description"),
    format: annotation(ast, "format"),
  }))
}

const checked = (ast: AST.AST, place: Place): Described => {
  if (needsJsonCodec(ast)) {
    const json = Schema.toCodecJson(schemaOf(ast)).ast
    return json.encoding === undefined ? Result.succeed(ANY_VALUE) : describe(json, place)
  }
  const checks = checksOf(ast).map((check) => constraintsOf(check, TYPES[ast._tag], place.path))
  const isWhole = checks.some((check) => Result.getOrUndefined(check)?.type === "integer")
  const size = isWhole && Option.isSome(decoded(ast, 2 ** 60)) ? { [ANY_SIZE]: true } : {}
  return allOf([shape(ast, place), ...checks, Result.succeed(size)])
}

const shape = (ast: AST.AST, place: Place): Described => {
  const { path, open } = place
  switch (ast._tag) {
    case "String":
    case "Number":
    case "Boolean":
    case "Null":
      return Result.succeed({ type: ast._tag.toLowerCase() })
    case "Unknown":
    case "Any":
      return Result.succeed(ANY_VALUE)
    case "Literal":
      return typeof ast.literal === "bigint"
        ? refuse(path, "a bigint is not a JSON value")
        : Result.succeed({ enum: [ast.literal] })
    case "Enum":
      return Result.succeed({ enum: ast.enums.map(([, value]) => value) })
    case "TemplateLiteral": {
      const pattern = patternOf(ast)
      return pattern === undefined
        ? refuse(path, "the server cannot run the checks of this template literal's parts; use a string with a pattern")
        : Result.succeed({ type: "string", pattern })
    }
    case "Objects":
      return struct(ast, place)
    case "Arrays":
      return array(ast, place)
    case "Union":
      return Result.map(Result.all(membersOf(ast).map((member) => describe(member, place))), (anyOf) => ({ anyOf }))
    case "Suspend":
      if (open.includes(ast) || open.length >= MOST_SUSPENDS) return refuse(path, REFUSALS.recursive)
      return describe(ast.thunk(), { path, open: [...open, ast] })
    default:
      return refuse(path, `${annotation(ast, "expected") ?? ast._tag} is not one type of JSON value`)
  }
}

const array = ({ elements, rest }: AST.Arrays, place: Place): Described =>
  Result.flatMap(
    Result.all([...rest, ...elements].map((item) => describe(item, { ...place, path: each(place.path) }))),
    ([items, ...others]): Described => {
      if (rest.length !== 1 || !others.every((other) => sameJson(other, items)))
        return refuse(place.path, REFUSALS.tuple)
      const minItems = elements.filter((item) => !AST.isOptional(item)).length || undefined
      return Result.succeed({ type: "array", items, minItems })
    },
  )

const struct = (ast: AST.Objects, place: Place): Described =>
  Result.gen(function* () {
    const properties: Array<[string, JsonRecord]> = []
    const required: Array<string> = []
    for (const { name, type } of ast.propertySignatures) {
      const path = child(place.path, name)
      if (typeof name === "symbol") return yield* refuse(path, REFUSALS.symbol)
      const json = AST.toEncoded(type)
      const field = {
        allOf: [yield* describe(type, { ...place, path })],
        description: type.context?.annotations?.description ?? json.context?.annotations?.description,
        default: AST.isOptional(json) ? yield* defaultOf(type, path) : undefined,
      }
      properties.push([String(name), field])
      if (!AST.isOptional(json)) required.push(String(name))
    }
    const [index, ...more] = ast.indexSignatures
    if (more.length > 0 || (index !== undefined && !isAnyString(index.parameter)))
      return yield* refuse(place.path, REFUSALS.keys)
    const additionalProperties = index && (yield* describe(index.type, { ...place, path: each(place.path) }))
    return { type: "object", properties: Object.fromEntries(properties), required, additionalProperties }
  })

/** The JSON that stands for a missing field: the decoder's own default, or else a `default` annotation. */
const defaultOf = (type: AST.AST, path: string): Result.Result<unknown, InvalidInput> => {
  const holder = asServerReads(withJsonCodecs(Schema.Struct({ field: schemaOf(type) }).ast))
  const annotated = [
    type.context?.annotations?.default,
    ...[type, ...membersOf(type)].map((ast) => annotation(ast, "default")),
  ]
  const draw = (): Result.Result<unknown, string> =>
    Result.flatMap(plainDecoder(holder)({}), (filled) => {
      const field = at(filled, "field") ?? annotated.find((value) => value !== undefined)
      return field === undefined ? Result.succeed({}) : plainEncoder(holder)({ field })
    }).pipe(
      Result.mapBoth({
        onSuccess: (json) => at(json, "field") ?? undefined,
        onFailure: ([issue]) => `${issue?.message}`,
      }),
    )
  const drawn = Result.flatMap(Result.try({ try: () => [draw(), draw()], catch: describeThrown }), Result.all)
  if (Result.isFailure(drawn)) return refuse(path, `its default is not valid: ${drawn.failure}`)
  const [first, second] = drawn.success
  return isConstant(first, second) ? Result.succeed(first) : refuse(path, REFUSALS.changingDefault)
}

/** A node that `link` makes from JSON. `inner` is the node without that link. */
const linked = (ast: AST.AST, link: AST.Link, inner: AST.AST, place: Place): Described => {
  // The JSON side of a default or of renamed keys is a copy that has lost the defaults and times inside it.
  if (fillsIn(link)) return describe(inner, place)
  const renames = inner._tag === "Objects" && inner.encoding === undefined ? renamesOf(link) : undefined
  if (inner._tag === "Objects" && renames !== undefined) {
    const propertySignatures = inner.propertySignatures.map((one) =>
      changed(one, { name: at(renames, String(one.name)) }),
    )
    return checked(changed(inner, { propertySignatures }), place)
  }
  if (passesThrough(link) && !transforms(link.to) && inner.encoding?.every(passesThrough) !== false)
    return allOf([describe(link.to, place), describe(inner, place)])

  const parts = [describe(link.to, place)]
  for (const check of checksOf(ast)) {
    // An annotation with a type states the whole JSON form.
    const whole = nameOf(check) === undefined ? Result.getOrUndefined(constraintsOf(check, undefined, "")) : undefined
    if (whole?.type !== undefined) return Result.succeed(whole)
    const constraints = constraintsOf(check, TYPES[ast._tag], place.path)
    const isUsersOwn = nameOf(check) === undefined && Result.isSuccess(constraints)
    if (check.annotations?.[EXTENSIONS] !== undefined || (isUsersOwn && sameJson(constraints.success, {})))
      parts.push(constraints)
    else if (passesThrough(link) && AST.toEncoded(link.to)._tag === ast._tag) parts.push(constraints)
    else if (!OUTCOMES.includes(nameOf(check) ?? "")) return refuse(place.path, REFUSALS.decodedFilter)
  }
  if (link.to._tag === "String" && millisOf(Option.getOrUndefined(decoded(ast, SAMPLES.time))) !== undefined)
    return allOf([...parts, Result.succeed({ format: "date-time" })])
  if (link.to._tag === "Number")
    parts.push(Result.succeed(numberLimits(plainDecoder(link.to), plainDecoder(withJsonCodecs(ast)), millisOf)))
  const isBare = isAnyString(link.to) && (annotation(link.to, "format") ?? annotation(ast, "format")) === undefined
  return isBare && Option.isNone(decoded(ast, SAMPLES.nonsense)) ? refuse(place.path, REFUSALS.anyString) : allOf(parts)
}
