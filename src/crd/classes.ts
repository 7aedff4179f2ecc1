// A `Schema.Class` can be changed only through its constructor, which drops the fields that the Schema does not mention.
import * as Either from "effect/Either"
import * as Option from "effect/Option"
import { isRecord, own } from "../internal/json.js"
import { respell } from "../internal/respell.js"
import { isObject, type KubeObject } from "../model/object.js"
import type { Codec } from "../model/Resource.js"

/** Puts each instance of a Schema's class through its constructor. Without any, it gives `value` itself. */
const reconstructed = (value: unknown): unknown => {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value
  const entries = Object.entries(value).map(([key, item]) => [key, reconstructed(item), item] as const)
  const prototype: object | null = Object.getPrototypeOf(value)
  const kind = prototype?.constructor
  if (kind !== undefined && "ast" in kind && "fields" in kind)
    return Reflect.construct(kind, [Object.fromEntries(entries)])
  if (entries.every(([, after, before]) => Object.is(after, before))) return value
  if (Array.isArray(value)) return entries.map(([, item]) => item)
  return Object.setPrototypeOf(Object.fromEntries(entries), prototype)
}

/** `json` without the fields that `other` lacks. */
const sharedWith = (json: unknown, other: unknown): unknown => {
  if (Array.isArray(json) && Array.isArray(other)) return json.map((item, i) => sharedWith(item, other[i]))
  if (!isRecord(json) || !isRecord(other)) return json
  const shared = Object.entries(json).filter(([key]) => own(other, key) !== undefined)
  return Object.fromEntries(shared.map(([key, item]) => [key, sharedWith(item, own(other, key))]))
}

/** Gives `after`, the JSON of a changed copy of `original`, with the fields back in it that a constructor has dropped. */
export const withDroppedFields = <A extends KubeObject, I extends KubeObject>(
  codec: Codec<A, I>,
  original: unknown,
  after: unknown,
): unknown => {
  const decoded = isObject<I>(original) ? Either.getOrUndefined(codec.decode(original)) : undefined
  // A subclass's constructor may take other arguments.
  const remade = Option.getOrUndefined(Option.liftThrowable(reconstructed)(decoded))
  if (decoded === undefined || remade === decoded || !isObject<A>(remade)) return after
  return Either.match(Either.all([codec.encode(decoded), codec.encode(remade)]), {
    onLeft: () => after,
    onRight: ([whole, known]) => respell(whole, sharedWith(whole, known), after),
  })
}
