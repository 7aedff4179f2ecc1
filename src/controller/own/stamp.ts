import * as Effect from "effect/Effect"
import type { Send, Write } from "../../client/writes.js"
import { at, isRecord, type JsonRecord, stringAt } from "../../internal/json.js"
import { differs } from "./matcher.js"

/** Stored in clusters, so its name and format are fixed: `<writer>` on a create, else `<writer>,<version before>`. */
export const STAMP = "effect-kube/previous"

export const stampOf = (object: unknown): string | undefined => stringAt(object, "metadata", "annotations", STAMP)

const recordOf = (value: unknown): JsonRecord => (isRecord(value) ? value : {})

/** A copy of a manifest or patch with these metadata fields. */
export const withMetadata = (body: unknown, fields: JsonRecord): JsonRecord => ({
  ...recordOf(body),
  metadata: { ...recordOf(at(body, "metadata")), ...fields },
})

export const withStamp = (body: unknown, stamp: string): JsonRecord =>
  withMetadata(body, { annotations: { ...recordOf(at(body, "metadata", "annotations")), [STAMP]: stamp } })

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
