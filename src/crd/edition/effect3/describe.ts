import * as Either from "effect/Either"
import * as Option from "effect/Option"
import { type JsonRecord, sameJson } from "../../../internal/json.js"
import { describeThrown } from "../../../internal/thrown.js"
import type { InvalidInput } from "../../../model/KubeError.js"
import {
  changed,
  isConstant,
  lazily,
  MOST_SUSPENDS,
  numberLimits,
  parsed,
  REFUSALS,
  SAMPLES,
  type SchemaLibrary,
} from "../../library.js"
import { child, each, refuse } from "../../paths.js"
import { ANY_SIZE } from "../../structural.js"
import {
  type Annotated,
  type Ast,
  EXTENSIONS,
  type FieldStep,
  hasField,
  isClass,
  type Library,
  millisOf,
  type Property,
  partial,
  type Refinement,
  recordAt,
  type Struct,
  type Transformation,
  type Tuple,
  unrefined,
} from "./ast.js"
import { ownDescription } from "./descriptions.js"
import { builtInFilter, constraintsOf } from "./filters.js"
import { asServerReads } from "./serverReading.js"

type Described = Either.Either<JsonRecord, InvalidInput>

/** Whether an annotation states the whole JSON form, rather than adding to it. */
const isWhole = (annotation: JsonRecord | undefined): annotation is JsonRecord =>
  annotation !== undefined && ("type" in annotation || "anyOf" in annotation)

/**
 * Gives the JSON Schema of a Schema's JSON side, with nothing behind a `$ref`.
 *
 * Scalars come from the library's generator. Whatever holds or refines them is walked here, because the generators
 * leave out, without a word, decoding defaults, filters that they cannot describe, and the flags of a pattern.
 */
class Describer<N extends Ast<N>> {
  readonly #library: Library<N>
  /** The suspended schemas between the root and the node at hand. */
  readonly #open: Array<N> = []

  constructor(library: Library<N>) {
    this.#library = library
  }

  describe(ast: N, path: string): Described {
    const description = ownDescription(ast.annotations[this.#library.keys.description])
    // A refinement's annotation is its constraint, which `#refinement` reads.
    const annotation = ast._tag === "Refinement" ? undefined : recordAt(ast, this.#library.keys.jsonSchema)
    return Either.map(isWhole(annotation) ? Either.right({}) : this.#shape(ast, path, annotation), (shape) => ({
      allOf: [shape, annotation ?? {}, isWhole(annotation) && annotation.type === "integer" ? this.#sizeOf(ast) : {}],
      description,
    }))
  }

  #sizeOf(ast: N): JsonRecord {
    return Option.isSome(this.#decoded(ast, 2 ** 60)) ? { [ANY_SIZE]: true } : {}
  }

  /** What the Schema makes of a value, if it accepts it. */
  #decoded(ast: N, value: unknown): Option.Option<unknown> {
    return parsed(this.#library.decoder(ast), value)
  }

  #shape(ast: N, path: string, annotation: JsonRecord | undefined): Described {
    const node: Ast<N> = ast
    switch (node._tag) {
      case "TypeLiteral":
        return this.#struct(node, path, [], [])
      case "TupleType":
        return this.#array(node, path)
      case "Refinement":
        return this.#refinement(node, path)
      case "Transformation":
        return this.#transformation(ast, node, path, annotation !== undefined)
      case "Union": {
        const members = node.types.filter((member) => member._tag !== "UndefinedKeyword")
        return Either.map(Either.all(members.map((member) => this.describe(member, path))), (anyOf) => ({ anyOf }))
      }
      case "Suspend": {
        if (this.#open.includes(ast) || this.#open.length >= MOST_SUSPENDS) {
          return refuse(path, REFUSALS.recursive)
        }
        this.#open.push(ast)
        const described = this.describe(node.f(), path)
        this.#open.pop()
        return described
      }
      case "StringKeyword":
      case "NumberKeyword":
      case "BooleanKeyword":
      case "UnknownKeyword":
      case "AnyKeyword":
      case "Literal":
      case "Enums":
      case "TemplateLiteral":
        return Either.try(() => this.#library.jsonSchema(changed(ast, { annotations: {} }))).pipe(
          Either.map((json) => ({ ...json, description: undefined })),
          Either.orElse(() => refuse(path, `${String(ast)} is not a JSON value`)),
        )
      default:
        return refuse(path, `${String(ast)} is not one type of JSON value`)
    }
  }

  #array(node: Tuple<N>, path: string): Described {
    return Either.gen(this, function* () {
      const [items, ...others] = yield* Either.all(
        [...node.rest, ...node.elements].map(({ type }) => this.describe(type, each(path))),
      )
      if (node.rest.length !== 1 || !others.every((other) => sameJson(other, items))) {
        return yield* refuse(path, REFUSALS.tuple)
      }
      return { type: "array", items, minItems: node.elements.filter((item) => !item.isOptional).length || undefined }
    })
  }

  /** `steps` and `targets` are what the struct's fields turn into, if it has defaults or renames. */
  #struct(
    node: Struct<N>,
    path: string,
    steps: ReadonlyArray<FieldStep>,
    targets: ReadonlyArray<Property<N>>,
  ): Described {
    return Either.gen(this, function* () {
      const properties: Array<[string, JsonRecord]> = []
      const required: Array<string> = []
      for (const property of node.propertySignatures) {
        const at = child(path, property.name)
        if (typeof property.name === "symbol") return yield* refuse(at, REFUSALS.symbol)
        const step = steps.find(({ from }) => from === property.name)
        const target = step && targets.find(({ name }) => name === step.to)
        const optional = property.isOptional || Option.isSome(this.#decoded(property.type, undefined))
        const key = this.#library.keys.description
        const field = {
          allOf: [yield* this.describe(property.type, at)],
          description: target?.annotations[key] ?? property.annotations[key],
          default: optional ? yield* this.#default(property, step, at) : undefined,
        }
        properties.push([String(property.name), field])
        if (!optional) required.push(String(property.name))
      }
      const [index, ...more] = node.indexSignatures
      if (more.length > 0 || (index !== undefined && index.parameter._tag !== "StringKeyword")) {
        return yield* refuse(path, REFUSALS.keys)
      }
      const additionalProperties = index && (yield* this.describe(index.type, each(path)))
      return { type: "object", properties: Object.fromEntries(properties), required, additionalProperties }
    })
  }

  /** The JSON that stands for a missing field: the decoder's own default, or else a `default` annotation. */
  #default(property: Property<N>, step: FieldStep | undefined, path: string): Either.Either<unknown, InvalidInput> {
    const key = this.#library.keys.default
    const annotated = (node: Annotated): unknown => node.annotations[key]
    const type: Ast<N> = property.type
    const members = type._tag === "Union" ? type.types.filter((member) => member._tag !== "UndefinedKeyword") : []
    const draw = (): Either.Either<unknown, string> => {
      const decoded =
        step &&
        Option.getOrUndefined(Option.flatMap(step.decode(Option.none()), (value) => step.encode(Option.some(value))))
      const value = decoded ?? [property, type, ...members].map(annotated).find((found) => found !== undefined)
      if (value === undefined) return Either.right(undefined)
      return Either.mapLeft(this.#library.encoder(asServerReads(this.#library, property.type))(value), ([issue]) =>
        String(issue?.message),
      )
    }
    const drawn = Either.flatMap(Either.try({ try: () => [draw(), draw()], catch: describeThrown }), Either.all)
    if (Either.isLeft(drawn)) return refuse(path, `its default is not valid: ${drawn.left}`)
    const [first, second] = drawn.right
    return isConstant(first, second) ? Either.right(first) : refuse(path, REFUSALS.changingDefault)
  }

  #refinement(node: Refinement<N>, path: string): Described {
    if (recordAt(node, EXTENSIONS) === undefined && this.#converts(node.from)) {
      const annotation = recordAt(node, this.#library.keys.jsonSchema)
      const { name } = builtInFilter(this.#library, node)
      if (name === undefined && isWhole(annotation)) return Either.right(annotation)
      if (name === "ValidDate" || sameJson(annotation, {})) return this.describe(node.from, path)
      return refuse(path, REFUSALS.decodedFilter)
    }
    const parts = [this.describe(node.from, path), constraintsOf(this.#library, node, path)]
    return Either.map(Either.all(parts), (allOf) => ({ allOf }))
  }

  /** Whether decoding gives something other than the JSON value. A struct with defaults or a class is still a struct. */
  #converts(node: Ast<N>): boolean {
    if (node._tag === "Refinement") return this.#converts(node.from)
    if (node._tag === "Union") return node.types.some((member) => this.#converts(member))
    return node._tag === "Transformation" && node.from._tag !== "TypeLiteral" && !isClass(node.to)
  }

  #transformation(ast: N, node: Transformation<N>, path: string, annotated: boolean): Described {
    const from: Ast<N> = node.from
    const to: Ast<N> = node.to
    const how = node.transformation
    if (how._tag === "TypeLiteralTransformation" && from._tag === "TypeLiteral" && to._tag === "TypeLiteral") {
      return this.#struct(from, path, how.propertySignatureTransformations, to.propertySignatures)
    }
    if (isClass(to)) {
      const description = ownDescription(to.annotations[this.#library.keys.description])
      return Either.map(this.describe(node.from, path), (fields) => ({ allOf: [fields], description }))
    }
    if (millisOf(Option.getOrUndefined(this.#decoded(ast, SAMPLES.time))) !== undefined) {
      return Either.map(this.describe(node.from, path), (text) => ({ allOf: [text], format: "date-time" }))
    }
    // A decoder is opaque, but one example proves that the server would store what it rejects.
    const bare = from._tag === "StringKeyword" && !annotated && !recordAt(from, this.#library.keys.jsonSchema)
    if (bare && Option.isNone(this.#decoded(ast, SAMPLES.nonsense))) {
      return refuse(path, REFUSALS.anyString)
    }
    const isNumber = unrefined(from)._tag === "NumberKeyword"
    const limits = isNumber ? numberLimits(this.#library.decoder(node.from), this.#library.decoder(ast), millisOf) : {}
    return Either.map(this.describe(node.from, path), (json) => ({ allOf: [json, limits] }))
  }
}

/** `effect/Schema` and `@effect/schema` have one kind of tree, so all but `Library` is the same for both. */
export const schemaLibrary = <N extends Ast<N>>(library: Library<N>): SchemaLibrary<N> => ({
  decoder: (ast) => lazily(() => library.decoder(asServerReads(library, ast))),
  encoder: (ast) => lazily(() => library.encoder(asServerReads(library, ast))),
  pruningDecoder: (ast) => lazily(() => library.pruningDecoder(asServerReads(library, ast))),
  partial,
  hasField,
  describe: (ast, path) => new Describer(library).describe(ast, path),
})
