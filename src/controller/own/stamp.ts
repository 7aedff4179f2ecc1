import * as Effect from "effect/Effect"
import type { Answer, Send } from "../../client/verbs.js"
import { at, isRecord, type JsonRecord, stringAt } from "../../internal/json.js"
import type { ClientError } from "../../model/KubeError.js"
import type { Write } from "../../writes/writer.js"
import { differs } from "./matcher.js"

/**
 * The stamp is the annotation by which `ownWrites: "annotation"` recognizes a write as its own. It is stored in
 * clusters, so its name and format are fixed: `<writer>` on a create, else `<writer>,<version before>`.
 */
export const STAMP = "effect-kube/previous"

export const stampOf = (object: unknown): string | undefined => stringAt(object, "metadata", "annotations", STAMP)

const recordOf = (value: unknown): JsonRecord => (isRecord(value) ? value : {})

/** A copy of a write whose manifest or patch has these metadata fields. */
const withMetadata = (write: Write, fields: JsonRecord): Write => {
  const { body } = write.request
  const metadata = { ...recordOf(at(body, "metadata")), ...fields }
  return { ...write, request: { ...write.request, body: { ...recordOf(body), metadata } } }
}

export const withPrecondition = (write: Write, resourceVersion: string): Write =>
  withMetadata(write, { resourceVersion })

export const withStamp = (write: Write, stamp: string | undefined): Write =>
  stamp === undefined
    ? write
    : withMetadata(write, {
        annotations: { ...recordOf(at(write.request.body, "metadata", "annotations")), [STAMP]: stamp },
      })

/**
 * The stamp for a write, if it is to have one. A stamp always changes the object, so it goes only on a write that does
 * so anyway. Only the server can say that, since it fills in defaults and rewrites values: it is asked with a dry run.
 */
export const stampFor = (
  writer: string,
  { kind, request }: Write,
  base: string | undefined,
  live: unknown,
  send: Send,
): Effect.Effect<string | undefined> => {
  const unstamped = Effect.succeed(undefined)
  if (kind === "delete" || kind === "json" || at(request.body, "metadata", "annotations") === null) return unstamped
  if (base === undefined) return kind === "create" || kind === "apply" ? Effect.succeed(writer) : unstamped
  if (live === undefined) return unstamped
  return Effect.match(send({ ...request, query: { ...request.query, dryRun: "All" } }), {
    onFailure: () => undefined,
    onSuccess: ({ json }) =>
      stringAt(json, "metadata", "resourceVersion") === base && differs(json, live, STAMP)
        ? `${writer},${base}`
        : undefined,
  })
}

/**
 * Sends an apply with the stamp that the server has now. `write` carries the stamp from a stale cache, and putting that
 * back would be a change, by which two controllers could wake each other for ever.
 *
 * So this reads the object, and applies on condition that it is still at that version. After `attempts` conflicts it
 * applies with the last stamp read and no condition. If the object cannot be read or has no stamp, `write` goes as it is.
 */
export const applyWithLiveStamp = (
  write: Write,
  send: Send,
  apply: (write: Write) => Effect.Effect<Answer, ClientError>,
  attempts = 3,
): Effect.Effect<Answer, ClientError> => {
  const { resource, namespace, name } = write.request
  return Effect.flatMap(Effect.option(send({ verb: "get", resource, namespace, name })), (answer) => {
    const live = answer._tag === "Some" ? answer.value.json : undefined
    const [stamp, resourceVersion] = [stampOf(live), stringAt(live, "metadata", "resourceVersion")]
    if (stamp === undefined || resourceVersion === undefined) return apply(write)
    const restamped = withStamp(write, stamp)
    return Effect.catchTag(apply(withPrecondition(restamped, resourceVersion)), "Conflict", () =>
      attempts > 1 ? applyWithLiveStamp(write, send, apply, attempts - 1) : apply(restamped),
    )
  })
}
