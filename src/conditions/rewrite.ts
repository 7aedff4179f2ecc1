import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Random from "effect/Random"
import type { ClientService } from "../client/Client.js"
import { operationOf } from "../client/paths.js"
import { isRecord, type JsonRecord } from "../internal/json.js"
import { type ClientError, Conflict, InvalidInput, NotFound } from "../model/KubeError.js"
import type { KubeObject, Live } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { asJson } from "../model/resources.js"

export interface Target {
  readonly resource: Id
  readonly object: Live
  readonly subresource?: "status" | undefined
  readonly attempts?: number | undefined
}

/**
 * Reads an object, and sends the merge patch that `decide` gives for it on condition that it has not changed since.
 * If it has, starts again. Gives the object as the server then holds it.
 */
export const rewrite = <E>(
  client: ClientService,
  { resource, object, subresource, attempts = 5 }: Target,
  decide: (latest: Live) => Effect.Effect<JsonRecord | undefined, E>,
): Effect.Effect<Live, E | ClientError> =>
  Effect.gen(function* () {
    if (!Number.isInteger(attempts) || attempts < 1) {
      return yield* new InvalidInput({ field: "attempts", detail: "it must be a whole number, at least 1" })
    }
    const { name, namespace, uid } = object.metadata
    if (!uid)
      return yield* new InvalidInput({ field: "object", detail: "it has no uid; pass it as the server gave it" })
    // A metadata-only read would show no conditions, and the write would then erase everybody else's.
    const json = asJson<KubeObject>({ ...resource, metadataOnly: false })
    for (let attempt = 1; ; attempt++) {
      const latest = yield* client.get(json, object)
      if (latest.metadata.uid !== uid) {
        const operation = operationOf({ verb: "patch", resource, subresource, namespace, name })
        const detail = "it was deleted, and another object now has its name"
        return yield* new NotFound({ operation, code: 404, reason: "Replaced", detail, causes: [] })
      }
      const patch = yield* decide(latest)
      if (patch === undefined) return latest
      const { resourceVersion } = latest.metadata
      const body = { ...patch, metadata: { ...(isRecord(patch.metadata) && patch.metadata), uid, resourceVersion } }
      const sent = yield* Effect.either(client.patch(json, object, { type: "merge", body }, { subresource }))
      if (Either.isRight(sent) || sent.left._tag !== "Conflict") return yield* sent
      if (attempt === attempts) {
        const { operation, code, reason, causes } = sent.left
        const detail = `another writer came first on every attempt, ${attempts} in all`
        return yield* new Conflict({ operation, code, reason, causes, detail })
      }
      yield* Effect.sleep(yield* Random.nextIntBetween(100, 201))
    }
  })
