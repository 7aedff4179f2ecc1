// Compares the answer to each dry run with what is stored.
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { parseJson, readText } from "../../client/body.js"
import type { DryRun } from "../../client/dryRun.js"
import { operationOf } from "../../client/paths.js"
import { fetchJson, type Reader } from "../../client/read.js"
import { at } from "../../internal/json.js"
import type { ApiRequest, ApiResponse } from "../../model/api.js"
import type { ClientError } from "../../model/KubeError.js"
import { isObject, type KubeObject, type Live } from "../../model/object.js"
import { readObject } from "../../writes/read.js"
import type { Outcome } from "./changes.js"

/** How often a write is tried while its object keeps changing between the dry run and the read. */
const ATTEMPTS = 3

const liveOf = (json: unknown): Live | undefined =>
  isObject<KubeObject>(json) && json.metadata.name ? json : undefined

/** The object in the form that a write's answer has. */
const readStored = (reader: Reader, request: ApiRequest): Effect.Effect<Live | undefined, ClientError> => {
  const { resource, namespace, name, subresource } = request
  return subresource === "scale"
    ? Effect.map(fetchJson(reader, { verb: "get", resource, namespace, name, subresource }), liveOf)
    : readObject(reader, { resource, namespace, name }, { before: request })
}

const outcomesOf = (
  reader: Reader,
  request: ApiRequest,
  status: number,
  json: unknown,
): Effect.Effect<Array<Outcome>, ClientError> => {
  const { verb, resource, subresource, collection } = request
  const deleted = (old: unknown): Outcome => ({ resource, old: liveOf(old), now: undefined })
  if (collection) return Effect.succeed([at(json, "items") ?? []].flat().map(deleted))
  if (verb === "delete" || subresource === "eviction")
    return Effect.map(readStored(reader, request), (old) => [deleted(old)])
  const now = liveOf(json)
  // A token or an access review is an answer, and is not stored.
  if (now === undefined || (verb === "create" && subresource !== undefined)) return Effect.succeed([])
  if (status === 201) return Effect.succeed([{ resource, old: undefined, now }])
  return Effect.map(readStored(reader, request), (old) => [{ resource, old, now }])
}

const isOvertaken = ({ old, now }: Outcome): boolean =>
  old !== undefined && now !== undefined && old.metadata.resourceVersion !== now.metadata.resourceVersion

/** Tells `record` what each write would have done. One that its caller has made a dry run would have done nothing. */
export const recording =
  (record: (outcomes: ReadonlyArray<Outcome>) => Effect.Effect<void>): DryRun =>
  (request, send, connection) => {
    const { verb, query } = request
    if (verb === "get" || verb === "list" || verb === "watch" || query?.dryRun !== undefined) return send(request)
    const attempt = (left: number): Effect.Effect<ApiResponse, ClientError> =>
      Effect.gen(function* () {
        const operation = operationOf(request)
        const response = yield* send(request)
        const text = yield* readText(response, operation, connection)
        const json = yield* parseJson(text, operation.resource)
        const outcomes = yield* outcomesOf({ connection, request: send }, request, response.status, json)
        if (left > 1 && outcomes.some(isOvertaken)) return yield* attempt(left - 1)
        yield* record(outcomes)
        return { ...response, body: Stream.make(new TextEncoder().encode(text)) }
      })
    return attempt(ATTEMPTS)
  }
