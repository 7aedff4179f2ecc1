import * as Effect from "effect/Effect"
import { retryOnConflict } from "../../client/retry.js"
import type { ClientService } from "../../client/service.js"
import type { ClientError } from "../../model/KubeError.js"
import type { KubeObject, Live, ObjectName } from "../../model/object.js"
import type { Resource } from "../../model/Resource.js"
import { asJson } from "../../model/resources.js"

/**
 * Reads an object, and creates it empty if it is missing. Unlike a `create`, an apply can be allowed for one name.
 * It sets no field, so it is harmless if another replica came first.
 */
export const getOrCreateEmpty = <A extends KubeObject>(
  client: ClientService,
  resource: Resource<A>,
  metadata: ObjectName,
): Effect.Effect<Live<A>, ClientError> =>
  Effect.catchTag(client.get(resource, metadata), "NotFound", () =>
    Effect.zipRight(client.apply(asJson<KubeObject>(resource), { metadata }), client.get(resource, metadata)),
  )

/** Repeats a read and a conditional write while other replicas come first. */
export const retryRaces = <A, E extends { readonly _tag: string }>(attempt: Effect.Effect<A, E>): Effect.Effect<A, E> =>
  retryOnConflict(attempt, { attempts: 10, isConflict: ({ _tag }) => _tag === "Conflict" || _tag === "AlreadyExists" })
