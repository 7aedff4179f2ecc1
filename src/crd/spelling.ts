import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { identity } from "effect/Function"
import { isRecord } from "../internal/json.js"
import { respell } from "../internal/respell.js"
import { isObject, type Live } from "../model/object.js"
import type { Codec } from "../model/Resource.js"
import type { Spelling } from "../model/resources.js"
import { withDroppedFields } from "./classes.js"

/** The server's JSON behind what a client has decoded, by each part that a changed copy is likely to share. */
const decodedFrom = new WeakMap<object, Live>()

const partsOf = (object: unknown): Array<object> =>
  isRecord(object) ? [object, object.metadata, object.spec, object.status].filter(isRecord) : []

const reencoded = <A, I>(codec: Codec<A, I>, json: unknown): I | undefined =>
  isObject<I>(json) ? Either.getOrUndefined(Either.flatMap(codec.decode(json), codec.encode)) : undefined

/**
 * A Schema may respell a value, as it cuts a time to milliseconds, or fill in a default. What a copy leaves unchanged
 * goes back as the server sent it. That JSON is remembered, cached, or else read.
 */
export const spelling: Spelling = {
  remember: (decoded, json) => {
    for (const part of partsOf(decoded)) decodedFrom.set(part, json)
  },
  restorerFor: ({ apiVersion, codec }, object, server) =>
    Effect.gen(function* () {
      const { name, uid, resourceVersion } = object.metadata ?? {}
      if (!name || Either.isLeft(codec.encode(object))) return identity
      const isIt = (json: Live | undefined): boolean =>
        json?.apiVersion === apiVersion &&
        json.metadata.uid === uid &&
        json.metadata.resourceVersion === resourceVersion
      const known =
        partsOf(object)
          .map((part) => decodedFrom.get(part))
          .find(isIt) ?? (yield* server.cached)
      // If a read gives a later version, whatever the two have in common is still spelled as the server has it.
      const original = isIt(known) ? known : yield* server.read
      const before = reencoded(codec, original)
      return before === undefined
        ? identity
        : (after: unknown) => respell(original, before, withDroppedFields(codec, original, after))
    }),
}
