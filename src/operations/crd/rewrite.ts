// Writes every object of a resource back. The server encodes an object afresh on any write, even an empty patch, so
// only metadata is read and no other field passes through this process: none can be rounded, respelled or overwritten.

import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { type Listing, type Page, parsePage, readPages } from "../../client/pager.js"
import type { Reader } from "../../client/read.js"
import { fetchJson } from "../../client/read.js"
import { retryOnConflict } from "../../client/retry.js"
import { concurrently } from "../../internal/concurrently.js"
import { type ClientError, DecodeError } from "../../model/KubeError.js"
import type { ManagedFieldsEntry } from "../../model/MetaV1.js"
import { isObject, keyOf, type Live } from "../../model/object.js"
import { type Id, metadataOnly } from "../../model/Resource.js"
import { resourceName } from "../../model/resources.js"

/** How far a migration has come. */
export interface MigrationProgress {
  /** Objects that are now stored in the hub's version. */
  readonly migrated: number
  /** Objects that could not be written. */
  readonly failed: number
  /** The server's estimate of the objects still to come, if it gives one. */
  readonly remaining: number | undefined
}

/** An object that a migration could not write. */
export interface ObjectFailure {
  /** `namespace/name`, or `name`. */
  readonly key: string
  readonly error: ClientError
}

const MANAGER = "effect-kube-migration"
const MAX_FAILURES = 100
const MAX_FRUITLESS_LISTS = 3

/** An object's `managedFields` without the entries of other versions, or nothing if it has no such entry. */
const withoutOtherVersions = (
  entries: ReadonlyArray<ManagedFieldsEntry>,
  apiVersion: string,
): ReadonlyArray<ManagedFieldsEntry> | undefined => {
  const kept = entries.filter((entry) => entry.apiVersion === apiVersion)
  if (kept.length === entries.length) return undefined
  if (kept.length > 0) return kept
  // With no entry at all, the next apply would give every field to `before-first-apply`, and then conflict with it.
  const fieldsV1 = { "f:metadata": { "f:name": {} } }
  return [{ manager: MANAGER, operation: "Update", apiVersion, fieldsType: "FieldsV1", fieldsV1 }]
}

const asObject = (resource: Id, json: unknown): Either.Either<Live, DecodeError> =>
  isObject<Live>(json)
    ? Either.right(json)
    : Either.left(new DecodeError({ resource: resourceName(resource), detail: "the server sent no metadata" }))

/** Gives false if the object has been deleted. */
const rewrite = (client: Reader, resource: Id, listed: Live): Effect.Effect<boolean, ClientError> => {
  const { name, namespace } = listed.metadata
  const headers = { "content-type": "application/merge-patch+json" }
  const patch = (body: object): Effect.Effect<Live, ClientError> =>
    fetchJson(client, {
      verb: "patch",
      resource,
      namespace,
      name,
      headers,
      query: { fieldManager: MANAGER },
      body,
    }).pipe(Effect.flatMap((json) => asObject(resource, json)))
  /** The list of managers is replaced whole, so only if the object has not changed. */
  const cleanup = ({ metadata }: Live): object | undefined => {
    const managedFields = withoutOtherVersions(metadata.managedFields ?? [], resource.apiVersion)
    return managedFields && { metadata: { resourceVersion: metadata.resourceVersion, managedFields } }
  }
  // An empty patch meets no conflict, and its answer shows what other writers have done since the list.
  const fromLatest = Effect.flatMap(patch({}), (latest) => {
    const body = cleanup(latest)
    return body === undefined ? Effect.void : patch(body)
  })
  const retried = retryOnConflict(fromLatest, {
    attempts: 20,
    isConflict: (error) => error._tag === "Conflict",
    delay: (failures) => Effect.succeed((failures - 1) * 10),
  })
  const body = cleanup(listed)
  return (body === undefined ? retried : Effect.catchTag(patch(body), "Conflict", () => retried)).pipe(
    Effect.as(true),
    Effect.catchTag("NotFound", (error) =>
      // A proxy's 404, or one for the resource as a whole, says nothing of the object.
      error.detail.includes(JSON.stringify(name)) ? Effect.succeed(false) : Effect.fail(error),
    ),
  )
}

export const rewriteAll = (
  client: Reader,
  hub: Id,
  options: {
    readonly pageSize: number
    readonly concurrency: number
    readonly onProgress?: ((progress: MigrationProgress) => Effect.Effect<unknown>) | undefined
  },
): Effect.Effect<{ readonly migrated: number; readonly failures: ReadonlyArray<ObjectFailure> }, ClientError> =>
  Effect.gen(function* () {
    const { pageSize, concurrency, onProgress } = options
    const resource = metadataOnly(hub)
    const visited = new Set<string>()
    const failures: Array<ObjectFailure> = []
    let migrated = 0

    const visit = (object: Live): Effect.Effect<void> =>
      Effect.match(rewrite(client, resource, object), {
        onFailure: (error) => void failures.push({ key: keyOf(object), error }),
        onSuccess: (written) => {
          if (written) migrated++
        },
      })
    const onPage = (page: Page<unknown>, isLast: boolean): Effect.Effect<void, DecodeError> =>
      Effect.gen(function* () {
        const objects = yield* Either.all(page.items.map((item) => asObject(resource, item)))
        const fresh = objects.filter(({ metadata }) => !visited.has(metadata.uid))
        if (fresh.length === 0 && !isLast) return
        for (const { metadata } of fresh) visited.add(metadata.uid)
        yield* concurrently(fresh, visit, concurrency)
        if (onProgress) yield* onProgress({ migrated, failed: failures.length, remaining: isLast ? 0 : page.remaining })
      })
    const listing: Listing = { request: { verb: "list", resource }, pageSize, maxObjects: Infinity, maxBytes: Infinity }
    const walk = readPages(client, listing, { parse: parsePage, onPage, isDone: () => failures.length >= MAX_FAILURES })
    // A list expires after about five minutes. The next one passes quickly over what has been written.
    for (let fruitless = 0; ; ) {
      const before = visited.size
      const result = yield* Effect.either(walk)
      if (Either.isRight(result)) return { migrated, failures }
      fruitless = visited.size > before ? 0 : fruitless + 1
      if (result.left._tag !== "Expired" || fruitless >= MAX_FRUITLESS_LISTS) return yield* result.left
    }
  })
