// Rewrites a Schema so that it decodes whatever its definition admits.
import * as Either from "effect/Either"
import * as Option from "effect/Option"
import { at } from "../../../internal/json.js"
import { describeThrownByParser } from "../../../internal/quotedValues.js"
import { changed, parsed, SAMPLES } from "../../library.js"
import { A_TIME, parsableTime, passesForMultiple, stringCheck } from "../../serverChecks.js"
import {
  type Ast,
  type Conversion,
  EXTENSIONS,
  isClass,
  type Library,
  millisOf,
  type Refinement,
  recordAt,
  type Transformation,
  unrefined,
} from "./ast.js"
import { builtInFilter, constraintsOf } from "./filters.js"
import type { Mismatch } from "./issues.js"

/**
 * On the `"json"` side the server checks the value, and its verdict is ours. The `"decoded"` side repeats some of those
 * checks and has others that the server never sees, so there a value passes by either reading.
 */
type Side = "json" | "decoded"

const STRING_FILTER = /^(?:(?:Min|Max)?Length|Pattern|UUID|ULID|Trimmed|(?:Lower|Upper)cased|(?:C|Unc)apitalized)$/

const mismatch = <N>(ast: N, actual: unknown, more?: Partial<Mismatch<N>>): Mismatch<N> => ({
  _tag: "Type",
  ast,
  actual,
  ...more,
})

class Rewriter<N extends Ast<N>> {
  readonly #library: Library<N>
  /** A recursive Schema must give the same nodes each time round. */
  readonly #known = { json: new WeakMap<N, N>(), decoded: new WeakMap<N, N>() }

  constructor(library: Library<N>) {
    this.#library = library
  }

  rewrite(ast: N, side: Side): N {
    const { type, anyOf, format } = recordAt(ast, this.#library.keys.jsonSchema) ?? {}
    // Such an annotation takes the place of what the definition would have said.
    const isRestated = (type ?? anyOf ?? format) !== undefined
    const result = this.#known[side].get(ast) ?? changed(ast, this.#changes(ast, isRestated ? "decoded" : side))
    this.#known[side].set(ast, result)
    return ast._tag === "TemplateLiteral" ? this.#template(ast) : result
  }

  #changes(ast: N, side: Side): object {
    const node: Ast<N> = ast
    const retyped = (all: ReadonlyArray<{ readonly type: N }>): Array<object> =>
      all.map((one) => changed(one, { type: this.rewrite(one.type, side) }))
    switch (node._tag) {
      case "TypeLiteral":
        return { propertySignatures: retyped(node.propertySignatures), indexSignatures: retyped(node.indexSignatures) }
      case "TupleType":
        return { elements: retyped(node.elements), rest: retyped(node.rest) }
      case "Union":
        return { types: node.types.map((member) => this.rewrite(member, side)) }
      case "Suspend": {
        let inner: N | undefined
        return { f: () => (inner ??= this.rewrite(node.f(), side)) }
      }
      case "Declaration":
        return {
          typeParameters: node.typeParameters.map((parameter) => this.rewrite(parameter, side)),
          // A class checks a plain copy of an instance by its own filters. The fields are checked again as they are encoded.
          ...(isClass(node) && {
            encodeUnknown:
              (...parameters: Array<N>): Conversion =>
              (input, ...rest) => {
                const result = node.encodeUnknown(...parameters)(input, ...rest)
                return Either.isEither(result) && Either.isLeft(result) ? Either.right(input) : result
              },
          }),
        }
      case "Refinement":
        return { from: this.rewrite(node.from, side), filter: this.#filter(ast, node, side) }
      case "Transformation":
        return {
          from: this.rewrite(node.from, side),
          to: this.rewrite(node.to, "decoded"),
          transformation: this.#transformation(ast, node, side),
        }
      default:
        return {}
    }
  }

  /** `@effect/schema` matches a template's strings with `.*`. */
  #template(ast: N): N {
    const pattern = Either.getOrUndefined(Either.try(() => at(this.#library.jsonSchema(ast), "pattern")))
    const admits = String(pattern).includes(".*") ? stringCheck({ pattern }) : undefined
    if (admits === undefined) return ast
    const annotations = { ...ast.annotations, [this.#library.keys.description]: String(ast) }
    return changed(this.#library.stringWhere(admits), { annotations })
  }

  #filter(ast: N, node: Refinement<N>, side: Side): Refinement<N>["filter"] {
    const own: Refinement<N>["filter"] = (input, ...rest) => {
      try {
        return node.filter(input, ...rest)
      } catch (thrown) {
        return Option.some(mismatch(ast, input, { message: describeThrownByParser(thrown) }))
      }
    }
    const extensions = recordAt(node, EXTENSIONS)
    if (extensions !== undefined) {
      const keys = extensions["x-kubernetes-list-map-keys"]
      // Two items that differ in JSON may decode alike, and then only the server can tell a duplicate.
      return side === "json" && !this.#convertsItems(node.from, Array.isArray(keys) ? keys : undefined)
        ? own
        : Option.none
    }
    const { name = "", args } = builtInFilter(this.#library, node)
    const constraints = Either.getOrUndefined(constraintsOf(this.#library, node, "")) ?? {}
    const { multipleOf } = constraints
    if (name === "MultipleOf" && typeof multipleOf === "number") {
      return (input, ...rest) => (passesForMultiple(Number(input), multipleOf) ? Option.none() : own(input, ...rest))
    }
    const isRestated = name === "Pattern" && args?.regex instanceof RegExp && args.regex.source !== constraints.pattern
    const admits = STRING_FILTER.test(name) && !isRestated ? stringCheck(constraints) : undefined
    if (admits === undefined) return own
    return (input, ...rest) => {
      if (admits(String(input))) return Option.none()
      return side === "json" ? Option.some(mismatch(ast, input)) : own(input, ...rest)
    }
  }

  /** Whether decoding changes a list's items or, if there are `keys`, those fields of them. */
  #convertsItems(list: N, keys: ReadonlyArray<unknown> | undefined): boolean {
    const converts = (ast: N): boolean => {
      const node = unrefined<N>(ast)
      if (keys !== undefined && node._tag === "Transformation") return converts(node.from)
      if (keys === undefined || node._tag !== "TypeLiteral") return this.#library.typeSide(ast) !== ast
      return node.propertySignatures.some(
        ({ name, type }) => keys.includes(name) && this.#library.typeSide(type) !== type,
      )
    }
    const node = unrefined<N>(list)
    return node._tag !== "TupleType" || node.rest.some(({ type }) => converts(type))
  }

  #transformation(ast: N, node: Transformation<N>, side: Side): object {
    const how = node.transformation
    if (how._tag !== "FinalTransformation") return how
    // Caught here, what is thrown has a path.
    const caught =
      (convert: Conversion): Conversion =>
      (input, ...rest) => {
        try {
          return convert(input, ...rest)
        } catch (thrown) {
          return Either.left(mismatch(ast, input, { message: describeThrownByParser(thrown) }))
        }
      }
    const readsTime =
      unrefined<N>(node.from)._tag === "StringKeyword" &&
      unrefined<N>(node.to)._tag === "Declaration" &&
      millisOf(Option.getOrUndefined(parsed(this.#library.decoder(ast), SAMPLES.time))) !== undefined
    const decodeTime: Conversion = (input, ...rest) => {
      const time = parsableTime(String(input))
      if (time === undefined && side === "json") return Either.left(mismatch(ast, input, { expected: A_TIME }))
      return how.decode(time ?? input, ...rest)
    }
    return changed(how, { decode: caught(readsTime ? decodeTime : how.decode), encode: caught(how.encode) })
  }
}

/** The same Schema, with lengths, patterns, multiples, times and duplicates judged as the API server judges them. */
export const asServerReads = <N extends Ast<N>>(library: Library<N>, ast: N): N =>
  new Rewriter(library).rewrite(ast, "json")
