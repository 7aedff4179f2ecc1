// Deleting members. A delete cannot be taken back, so it never rests on a cache alone.
import * as Effect from "effect/Effect"
import { unlessGone } from "../../client/absent.js"
import type { ClientService } from "../../client/service.js"
import { sameJson } from "../../internal/json.js"
import type { ClientError } from "../../model/KubeError.js"
import { keyOf, type Live, splitKey } from "../../model/object.js"
import type { Id } from "../../model/Resource.js"
import { metadataOf, readIfAllowed, readObject } from "../../writes/read.js"
import { without } from "../own/matcher.js"
import { isAtOrPast } from "../own/versionQueue.js"
import { type Run, Waiting } from "../run.js"

/** How often a write of a member is sent while its version keeps changing. */
export const ATTEMPTS = 5
/** How many members are written at once. */
export const CONCURRENCY = 8

export const readMetadata = (
  client: ClientService,
  resource: Id,
  key: string,
): Effect.Effect<Live | undefined, ClientError> => readObject(client, metadataOf({ resource, ...splitKey(key) }))

/** Whether the owner that a run was given is still what its author wants, going by the server's metadata. */
const isLatest = (owner: Live, cached: Live, live: Live | undefined): boolean => {
  if (live?.metadata.uid !== owner.metadata.uid) return false
  const { resourceVersion, generation } = live.metadata
  // The run's own writes have moved the version too, and the cache shows those.
  const version = cached.metadata.resourceVersion
  if (version !== resourceVersion && !isAtOrPast(version, resourceVersion)) return false
  const contentOf = (object: Live): unknown => without(object, ["metadata", "status"])
  return generation ? generation === owner.metadata.generation : sameJson(contentOf(owner), contentOf(cached))
}

/** Ends a run whose owner or references have changed on the server, since the new state may want what the old does not. */
export const waitIfStale = (run: Run, owner: Live): Effect.Effect<void, ClientError> =>
  Effect.gen(function* () {
    const { client, primary, writer } = run.controller
    // The change wakes the key unless a filter hides it.
    const wait = (what: string) => Effect.die(new Waiting(undefined, `${what} has changed meanwhile`, "1 second"))
    const live = yield* readIfAllowed(client, metadataOf({ resource: primary.resource, ...splitKey(run.key) }))
    const cached = writer.overlayOf(primary)?.get(run.key) ?? primary.get(run.key) ?? owner
    if (live !== "forbidden" && !isLatest(owner, cached, live)) return yield* wait(`${owner.kind} ${run.key}`)
    for (const [{ resource, source }, versions] of run.read) {
      for (const [key, version] of versions) {
        const now = (yield* readMetadata(client, resource, key))?.metadata.resourceVersion
        const written = writer.overlayOf(source)?.get(key)?.metadata.resourceVersion
        if (now !== version && (now === undefined || now !== written)) return yield* wait(`${resource.kind} ${key}`)
      }
    }
  })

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

/** Deletes this very object, with what it owns in turn: a Job's Pods would stay by default. */
export const deleteMember = (
  client: ClientService,
  resource: Id,
  member: Live,
  isMember: (latest: Live) => boolean,
): Effect.Effect<boolean, ClientError> =>
  whileQualified(client, resource, member, isMember, (served, { metadata }) => {
    const { uid, resourceVersion, deletionTimestamp } = metadata
    const options = { propagation: "Background", preconditions: { uid, resourceVersion } } as const
    return deletionTimestamp ? Effect.void : client.delete(served, metadata, options)
  })

/** Does something for each member, whatever becomes of the others, and then fails with the first failure. */
export const forAll = <A, B>(
  items: ReadonlyArray<A>,
  each: (item: A) => Effect.Effect<B, ClientError>,
): Effect.Effect<Array<B>, ClientError> =>
  items.length <= 1
    ? Effect.forEach(items, each)
    : Effect.flatMap(
        Effect.forEach(items, (item) => Effect.exit(each(item)), { concurrency: CONCURRENCY }),
        (exits) => Effect.all(exits),
      )
