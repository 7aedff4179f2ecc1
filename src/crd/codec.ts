import * as Either from "effect/Either"
import { cloneJson, isInstance, isRecord, type JsonRecord } from "../internal/json.js"
import { describeThrownByParser, unlessQuoting } from "../internal/quotedValues.js"
import { asGuarded, type DecodedParts, DecodeWithoutKey } from "../model/guardedCodec.js"
import { isObject, type KubeObject, type Live } from "../model/object.js"
import type { Codec } from "../model/Resource.js"
import { type HasKnownFields, KnownFieldsKey } from "../model/resources.js"
import type { Issue, Parser, SchemaLibrary } from "./library.js"
import { roundingNearIntegers } from "./nearIntegers.js"
import { child } from "./paths.js"

const LONGEST_MESSAGE = 300
const EXPECTED = "Expected "

/** A union reports a failure for each member. The deepest comes from the member that was meant. */
const explain = (root: string, issues: ReadonlyArray<Issue>): string => {
  const telling = issues.filter((issue) => issue.message !== "Expected undefined")
  const ranked = (telling.length > 0 ? telling : issues).toSorted((a, b) => b.path.length - a.path.length)
  const pathOf = (issue: Issue | undefined): string => issue?.path.reduce(child, root) ?? root
  const path = pathOf(ranked[0])
  const messages = [...new Set(ranked.filter((issue) => pathOf(issue) === path).map((issue) => issue.message))]
  const message = messages.every((one) => one.startsWith(EXPECTED))
    ? EXPECTED + messages.map((one) => one.slice(EXPECTED.length)).join(" | ")
    : messages.join("; ")
  return `${path}: ${message.length > LONGEST_MESSAGE ? `${message.slice(0, LONGEST_MESSAGE)}…` : message}`
}

/** Renames a key at every depth. Only what holds the key is copied, so the usual result is `value` itself. */
const renamed = (value: unknown, from: string, to: string, within: ReadonlyArray<object> = []): unknown => {
  if (Array.isArray(value)) {
    let copy: Array<unknown> | undefined
    for (let i = 0; i < value.length; i++) {
      const item = renamed(value[i], from, to, within)
      if (Object.is(item, value[i])) continue
      copy ??= [...value]
      copy[i] = item
    }
    return copy ?? value
  }
  if (value instanceof Map) {
    const entries = [...value]
    const next = entries.map(([key, item]) => [key === from ? to : key, renamed(item, from, to, within)] as const)
    const same = next.every(([key, item], i) => Object.is(key, entries[i]?.[0]) && Object.is(item, entries[i]?.[1]))
    return same ? value : new Map(next)
  }
  if (!isRecord(value) || within.includes(value)) return value
  // Some of Effect's data types refer to themselves.
  const inner = isInstance(value) ? [...within, value] : within
  let changes: Map<string, unknown> | undefined
  for (const key of Object.keys(value)) {
    const item = renamed(value[key], from, to, inner)
    if (key === from || !Object.is(item, value[key])) changes = (changes ?? new Map()).set(key, item)
  }
  if (changes === undefined) return value
  const entries = Object.entries(value).map(([key, item]) => [key === from ? to : key, changes.get(key) ?? item])
  return Object.setPrototypeOf(Object.fromEntries(entries), Object.getPrototypeOf(value))
}

/** Schema builds its results by assignment, which loses a key named `__proto__`, so that key passes under this name. */
const STAND_IN = "\u0000__proto__"

const parse = (parser: Parser, root: string, value: unknown): Either.Either<unknown, string> => {
  try {
    const safe = renamed(value, "__proto__", STAND_IN)
    const result = parser(safe)
    if (Either.isLeft(result))
      return Either.left(explain(root, result.left).replaceAll("\\u0000__proto__", "__proto__"))
    return Either.right(safe === value ? result.right : renamed(result.right, STAND_IN, "__proto__"))
  } catch (thrown) {
    return Either.left(
      `${root}: ${unlessQuoting(describeThrownByParser(thrown), value) ?? "its Schema threw an error"}`,
    )
  }
}

/** Only `spec` and `status` go through a Schema. Metadata and every other field are passed on untouched. */
const converter = <To>(spec: Parser, status: Parser | undefined, inputOf: (part: unknown) => unknown) => {
  const convert = (object: unknown, known?: DecodedParts): Either.Either<Live<To>, string> => {
    if (!isRecord(object)) return Either.left("it is not an object")
    const part = (parser: Parser, member: keyof DecodedParts, json: unknown): Either.Either<unknown, string> =>
      known?.[member] === undefined ? parse(parser, member, inputOf(json)) : Either.right(known[member])
    const result: JsonRecord = { ...object }
    const parsedSpec = part(spec, "spec", object.spec === undefined ? {} : object.spec)
    if (Either.isLeft(parsedSpec)) return Either.left(parsedSpec.left)
    result.spec = parsedSpec.right
    if (status !== undefined && object.status !== undefined) {
      const parsedStatus = part(status, "status", object.status)
      if (Either.isLeft(parsedStatus)) return Either.left(parsedStatus.left)
      result.status = parsedStatus.right
    }
    return isObject<To>(result) ? Either.right(result) : Either.left("metadata: is missing")
  }
  return Object.assign(
    asGuarded((object: unknown) => convert(object)),
    { [DecodeWithoutKey]: convert },
  )
}

export const makeCodec = <A extends KubeObject, I extends KubeObject, N>(
  library: SchemaLibrary<N>,
  spec: N,
  status: N | undefined,
): Codec<A, I> & HasKnownFields => {
  const convertWith = <To>(parserFor: (ast: N) => Parser, inputOf: (part: unknown) => unknown) =>
    converter<To>(parserFor(spec), status === undefined ? undefined : parserFor(status), inputOf)
  // A transformation may change its input, which a cache may have frozen and a later update starts from.
  const decodeWith = (decoder: (ast: N) => Parser) =>
    convertWith<A>((ast) => roundingNearIntegers(decoder(ast)), cloneJson)
  const encode = convertWith<I>(library.encoder, (part) => part)
  const decodeKnown = decodeWith(library.pruningDecoder)
  return {
    identity: false,
    decode: decodeWith(library.decoder),
    encode,
    [KnownFieldsKey]: (json) => Either.getOrUndefined(Either.flatMap(decodeKnown(json), encode)),
  }
}
