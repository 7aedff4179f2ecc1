import * as Either from "effect/Either"
import { at, cloneJson, isRecord } from "../internal/json.js"
import { describeThrownByParser, withoutQuotes } from "../internal/quotedValues.js"
import { isObject, type Live } from "./object.js"
import type { Codec } from "./Resource.js"

/** On a function and not on its codec, so that a codec which spreads ours and replaces `decode` does not inherit it. */
const GuardedKey: unique symbol = Symbol.for("effect-kube/Codec/guarded")

/** Marks a codec's function as one that never throws, and whose failures hold no value. */
export const asGuarded = <F extends object>(convert: F): F => Object.assign(convert, { [GuardedKey]: true })

/** The results of decoding these members before. One that is `undefined` is to be decoded. */
export interface DecodedParts {
  readonly spec?: unknown
  readonly status?: unknown
}

/** Where a Schema's `decode` keeps its twin, which skips the known parts and accepts frozen JSON. */
export const DecodeWithoutKey: unique symbol = Symbol.for("effect-kube/Codec/decodeWithout")

type DecodeWithout<A, I> = (json: Live<I>, known: DecodedParts) => Either.Either<Live<A>, string>

/** Decodes with a guarded codec. Where `known` is given, `json` may be frozen. */
export const decodeWithout = <A, I>(
  codec: Codec<A, I> & { readonly decode: { readonly [DecodeWithoutKey]?: DecodeWithout<A, I> } },
  json: Live<I>,
  known: DecodedParts | undefined,
): Either.Either<Live<A>, string> => (known && codec.decode[DecodeWithoutKey]?.(json, known)) ?? codec.decode(json)

/** The parts of an object that no message may repeat. Its kind and its name are in every error. */
export const contentOf = (object: unknown): unknown =>
  isRecord(object)
    ? { ...object, apiVersion: undefined, kind: undefined, metadata: at(object, "metadata", "annotations") }
    : object

/** What a user's function has thrown on an object, without any value of that object. */
export const describeThrownOn = (thrown: unknown, object: unknown): string =>
  withoutQuotes(describeThrownByParser(thrown), contentOf(object))

const LEADING_PATH = /^(?:spec|status|data|metadata)(?:\.[\w$-]+|\[\d+\])*: /

const guard = <From, To>(
  convert: (object: From) => Either.Either<To, string>,
): ((object: From) => Either.Either<To, string>) =>
  asGuarded((object: From) => {
    const result = Either.flatMap(Either.try({ try: () => convert(object), catch: describeThrownByParser }), (it) => it)
    return Either.mapLeft(result, (failure) => {
      const text = String(failure)
      const [path = ""] = LEADING_PATH.exec(text) ?? []
      return path + withoutQuotes(text.slice(path.length), contentOf(object))
    })
  })

/**
 * A codec that fails where the given one throws, and whose failures repeat none of the object's values. Its decoder gets
 * a copy, since one that is written by hand may change the JSON that a later update starts from.
 */
export const guardedCodec = <A, I>(codec: Codec<A, I>): Codec<A, I> =>
  codec.identity || (GuardedKey in codec.decode && GuardedKey in codec.encode)
    ? codec
    : {
        ...codec,
        decode: guard((json) => codec.decode(cloneJson(json))),
        encode: guard((object) => codec.encode(object)),
      }

/** Converts a status alone, as that of `object`. A Schema's codec skips the spec, so that cannot make it fail. */
export const convertStatus = <A, I>(
  codec: Codec<A, I>,
  direction: "decode" | "encode",
  object: Live,
  status: unknown,
): Either.Either<unknown, string> => {
  const convert: ((whole: Live<A & I>) => Either.Either<unknown, string>) & {
    readonly [DecodeWithoutKey]?: DecodeWithout<unknown, I>
  } = guardedCodec(codec)[direction]
  const whole: unknown = { ...object, status }
  if (!isObject<A & I>(whole)) return Either.left("metadata: is missing")
  return Either.map(convert[DecodeWithoutKey]?.(whole, { spec: {} }) ?? convert(whole), (json) => at(json, "status"))
}
