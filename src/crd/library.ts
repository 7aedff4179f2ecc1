import * as Either from "effect/Either"
import * as Option from "effect/Option"
import { type JsonRecord, sameJson } from "../internal/json.js"
import { findAll } from "../internal/jsonPaths.js"
import type { InvalidInput } from "../model/KubeError.js"

export interface Issue {
  readonly path: ReadonlyArray<PropertyKey>
  readonly message: string
}

export type Parser = (value: unknown) => Either.Either<unknown, ReadonlyArray<Issue>>

/** What a declaration needs of a Schema library. `N` is the library's syntax tree. */
export interface SchemaLibrary<N> {
  /** Both parsers keep unknown fields. */
  readonly decoder: (ast: N) => Parser
  readonly encoder: (ast: N) => Parser
  /** A decoder that drops them. */
  readonly pruningDecoder: (ast: N) => Parser
  /** Makes a struct's own fields optional. */
  readonly partial: (ast: N) => N
  /** Whether the JSON can have a field of that name. */
  readonly hasField: (ast: N, name: string) => boolean
  /** The JSON Schema of the JSON side, with nothing behind a `$ref`. */
  readonly describe: (ast: N, path: string) => Either.Either<JsonRecord, InvalidInput>
}

/** What a parser makes of a value, if it accepts it. */
export const parsed = (parser: Parser, value: unknown): Option.Option<unknown> =>
  Option.flatMap(Option.liftThrowable(parser)(value), Either.getRight)

/** Builds a parser at its first use, so that declaring a resource runs none of its Schema's code. */
export const lazily = (build: () => Parser): Parser => {
  let parser: Parser | undefined
  return (value) => {
    parser ??= build()
    return parser(value)
  }
}

/** How far from 1970 a `Date` can be, in milliseconds. */
const LAST_TIME = 8.64e15

/** What a transformation demands of a number beyond its JSON side: to be whole, not negative, or within the range of a time. */
export const numberLimits = (
  jsonSide: Parser,
  decoder: Parser,
  millisOf: (decoded: unknown) => number | undefined,
): JsonRecord => {
  const accepts = (parser: Parser, sample: number): boolean => Option.isSome(parsed(parser, sample))
  const isWhole = accepts(decoder, 1) && accepts(decoder, 2) && accepts(jsonSide, 1.5) && !accepts(decoder, 1.5)
  const isUnsigned = accepts(decoder, 0) && [-1, -2].every((one) => accepts(jsonSide, one) && !accepts(decoder, one))
  const [start, next] = [0, 1].map((sample) => millisOf(Option.getOrUndefined(parsed(decoder, sample))))
  const most = start === 0 && next ? Math.floor(LAST_TIME / next) : undefined
  return { type: isWhole ? "integer" : undefined, minimum: isUnsigned ? 0 : most && -most, maximum: most }
}

/** A Schema that a function builds anew at each level never repeats a node, so only its depth gives it away. */
export const MOST_SUSPENDS = 32

/** A decoder is opaque, so what it does is found out with these: a time, and text that no parser accepts. */
export const SAMPLES = { time: "2001-02-03T04:05:06Z", nonsense: "%? no such value" }

/** Why a Schema has no structural form. */
export const REFUSALS = {
  recursive: "a structural schema cannot be recursive; use CustomResource.PreserveUnknown here",
  tuple: "Kubernetes has no tuples; use an array or a struct",
  symbol: "a JSON key cannot be a symbol",
  keys: "the keys of a record must be plain strings; constrain them with a validation rule",
  changingDefault: "its default changes from one call to the next",
  decodedFilter: "this filter checks the decoded value, which the server never sees; filter the JSON side",
  anyString: "the server would accept strings that this cannot decode; give the string a pattern",
}

const isNow = (value: unknown): value is number | string =>
  (typeof value === "number" || typeof value === "string") && Math.abs(new Date(value).getTime() - Date.now()) < 2000

/** Judges a default by two draws. Two of the current time are alike when they fall in one millisecond. */
export const isConstant = (first: unknown, second: unknown): boolean =>
  sameJson(first, second) && findAll(first, isNow).length === 0

/** Why the server would not read a regular expression's source as JavaScript reads the whole. */
export const flagProblem = (regex: RegExp): string | undefined => {
  if (/[^dgu]/.test(regex.flags)) return `a pattern cannot have flags, and ${regex} does`
  return !regex.unicode && /\\[pP]\{/.test(regex.source) ? `${regex} needs the u flag to use \\p` : undefined
}

/** A copy of a node, of the same class, with some fields replaced. */
export const changed = <T extends object>(node: T, changes: object): T =>
  Object.assign(Object.create(Object.getPrototypeOf(node)), node, changes)
