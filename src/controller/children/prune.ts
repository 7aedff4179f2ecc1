// Deleting members. A delete cannot be taken back, so it never rests on a cache alone.
import * as Effect from "effect/Effect"
import { unlessGone } from "../../client/absent.js"
import type { ClientService } from "../../client/service.js"
import { concurrently } from "../../internal/concurrently.js"
import type { ClientError } from "../../model/KubeError.js"
import { keyOf, type Live, splitKey } from "../../model/object.js"
import type { Id } from "../../model/Resource.js"
import { metadataOf, readObject } from "../../writes/read.js"

/** How often a write of a member is sent while its version keeps changing. */
export const ATTEMPTS = 5
/** How many members are written at once. */
export const CONCURRENCY = 8

export const readMetadata = (
  client: ClientService,
  resource: Id,
  key: string,
): Effect.Effect<Live | undefined, ClientError> => readObject(client, metadataOf({ resource, ...splitKey(key) }))

/**
 * Runs a write that holds only for this version of an object, and again for a later one that still `qualifies`.
 * Gives false if the object is there and no longer does.
 */
export const whileQualified = (
  client: ClientService,
  resource: Id,
  object: Live,
  qualifies: (latest: Live) => boolean,
  write: (served: Id, latest: Live) => Effect.Effect<unknown, ClientError>,
  attempts: number = ATTEMPTS,
): Effect.Effect<boolean, ClientError> =>
  unlessGone(client, resource, (served) => write(served, object)).pipe(
    Effect.as(true),
    Effect.catchTag("Conflict", (conflict) =>
      Effect.flatMap(readMetadata(client, resource, keyOf(object)), (latest) => {
        if (latest?.metadata.uid !== object.metadata.uid) return Effect.succeed(true)
        if (!qualifies(latest)) return Effect.succeed(false)
        return attempts > 1 ? whileQualified(client, resource, latest, qualifies, write, attempts - 1) : conflict
      }),
    ),
  )

/**
 * Deletes this very object, with what it owns in turn: a Job's Pods would stay by default. Another replica may have
 * changed it because it is wanted again, so `confirm` runs before a later version is deleted.
 */
export const deleteMember = (
  client: ClientService,
  resource: Id,
  member: Live,
  isMember: (latest: Live) => boolean,
  confirm: Effect.Effect<void, ClientError> = Effect.void,
): Effect.Effect<boolean, ClientError> =>
  whileQualified(client, resource, member, isMember, (served, { metadata }) => {
    const { uid, resourceVersion, deletionTimestamp } = metadata
    const options = { propagation: "Background", preconditions: { uid, resourceVersion } } as const
    if (deletionTimestamp) return Effect.void
    const confirmed = resourceVersion === member.metadata.resourceVersion ? Effect.void : confirm
    return Effect.flatMap(confirmed, () => client.delete(served, metadata, options))
  })

/** Does something for each member, whatever becomes of the others, and then fails with the first failure. */
export const forAll = <A, B>(
  items: ReadonlyArray<A>,
  each: (item: A) => Effect.Effect<B, ClientError>,
): Effect.Effect<Array<B>, ClientError> =>
  items.length <= 1
    ? Effect.forEach(items, each)
    : Effect.flatMap(
        concurrently(items, (item) => Effect.exit(each(item)), CONCURRENCY),
        (exits) => Effect.all(exits),
      )
