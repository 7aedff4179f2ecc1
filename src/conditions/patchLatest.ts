import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as FiberRef from "effect/FiberRef"
import * as Random from "effect/Random"
import type { JsonPatchOperation } from "../client/options.js"
import { retryOnConflict } from "../client/retry.js"
import type { ClientService } from "../client/service.js"
import { isRecord, type JsonRecord } from "../internal/json.js"
import { type ClientError, Conflict, InvalidInput, type NotFound } from "../model/KubeError.js"
import { type KubeObject, keyOf, type Live } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { asJson, resourceName } from "../model/resources.js"
import { compare } from "../model/Version.js"
import { cachedCopy } from "../writes/caches.js"
import { replaced } from "../writes/identity.js"
import type { CachedCopy } from "../writes/writer.js"
import { currentWriter } from "../writes/writer.js"

/** The object to patch. */
export interface PatchTarget {
  readonly resource: Id
  readonly object: Live
  readonly subresource?: "status" | undefined
  /** How often to read and write in all while other writers keep coming first. Defaults to 5. */
  readonly attempts?: number | undefined
  /** The server's answer to a write just before this one, which is newer than any cache. */
  readonly previous?: Live | undefined
}

/** A merge patch, or a JSON Patch for what that cannot say. */
export type PatchBody = JsonRecord | Array<JsonPatchOperation>

/** Gives the patch for the latest state of an object, or `undefined` if that needs none. */
type Decide<E> = (latest: Live) => Effect.Effect<PatchBody | undefined, E>

/** A copy of the object that saves the first read, unless it is known to be stale. */
const knownCopy = (
  client: ClientService,
  { resource, object, previous }: PatchTarget,
): Effect.Effect<CachedCopy | undefined> =>
  Effect.suspend(() => {
    if (previous !== undefined) return Effect.succeed({ json: previous, requeuesIfStale: false })
    const isUsable = ({ json: { apiVersion, metadata } }: CachedCopy): boolean =>
      apiVersion === resource.apiVersion &&
      metadata.uid === object.metadata.uid &&
      Boolean(metadata.resourceVersion) &&
      compare(metadata.resourceVersion, object.metadata.resourceVersion ?? "") !== "older"
    return Effect.map(cachedCopy(client, resource, keyOf(object)), (copy) =>
      copy && isUsable(copy) ? copy : undefined,
    )
  })

/** How the API server words a 404. One from a proxy says nothing about the resource. */
const SERVER_404 = /not found|could not find/

const isConflict = (error: unknown): error is Conflict => isRecord(error) && error._tag === "Conflict"

/**
 * Sends the patch that `decide` gives for an object, on condition that the object has not changed meanwhile.
 * If it has, reads it and decides again. Gives the object as the server then holds it.
 *
 * The first attempt goes by an informer's copy where there is one: its `resourceVersion` guards the write.
 */
export const patchLatest = <E>(
  client: ClientService,
  target: PatchTarget,
  decide: Decide<E>,
): Effect.Effect<Live, E | ClientError> =>
  Effect.gen(function* () {
    const { resource, object, subresource, attempts = 5 } = target
    if (!Number.isInteger(attempts) || attempts < 1) {
      return yield* new InvalidInput({ field: "attempts", detail: "it must be a whole number, at least 1" })
    }
    const { name, namespace, uid } = object.metadata
    if (!uid)
      return yield* new InvalidInput({ field: "object", detail: "it has no uid; pass it as the server gave it" })
    // A metadata-only read would show no conditions, and the write would then erase everybody else's.
    const json = asJson<KubeObject>({ ...resource, metadataOnly: false })
    const read = Effect.flatMap(
      Effect.suspend(() => client.get(json, object)),
      (latest): Effect.Effect<Live, NotFound> =>
        latest.metadata.uid === uid
          ? Effect.succeed(latest)
          : replaced({ verb: "patch", resource, subresource, namespace, name }),
    )
    const send = ({ metadata: { resourceVersion } }: Live, patch: PatchBody): Effect.Effect<Live, ClientError> => {
      if (Array.isArray(patch)) {
        const guard = { op: "replace", path: "/metadata/resourceVersion", value: resourceVersion } as const
        return client.patch(json, object, { type: "json", body: [guard, ...patch] }, { subresource })
      }
      const body = { ...patch, metadata: { ...(isRecord(patch.metadata) && patch.metadata), uid, resourceVersion } }
      return client.patch(json, object, { type: "merge", body }, { subresource })
    }
    /** A 404 for the status of an object that exists means that there is no such subresource. */
    const failNamingMissingSubresource = (error: ClientError): Effect.Effect<never, ClientError> => {
      if (error._tag !== "NotFound" || subresource === undefined || !SERVER_404.test(error.detail))
        return Effect.fail(error)
      const detail = `${resourceName(resource)} has no status subresource; add \`subresources: { status: {} }\` to its definition`
      return Effect.flatMap(read, () => new InvalidInput({ field: "resource", detail }))
    }

    const skip = (latest: Live): Effect.Effect<Live> =>
      Effect.map(FiberRef.get(currentWriter), (writer) => {
        writer?.onSkipped("merge", { verb: "patch", resource, namespace, name, subresource })
        return latest
      })

    const copy = yield* knownCopy(client, target)
    // The first attempt saves a read by deciding on the cached copy. That may be stale, so a conflict or a failure of
    // `decide` falls through to a fresh read. So does "no patch needed", unless a stale copy is sure to requeue the key.
    const patchForCopy = copy && (yield* Effect.either(decide(copy.json)))
    if (copy !== undefined && patchForCopy !== undefined && Either.isRight(patchForCopy)) {
      if (patchForCopy.right === undefined && copy.requeuesIfStale) return yield* skip(copy.json)
      const sent = patchForCopy.right && (yield* Effect.either(send(copy.json, patchForCopy.right)))
      if (sent !== undefined && Either.isRight(sent)) return sent.right
      if (sent !== undefined && Either.isLeft(sent) && !isConflict(sent.left))
        return yield* failNamingMissingSubresource(sent.left)
    }

    const attempt = Effect.flatMap(read, (latest) =>
      Effect.flatMap(decide(latest), (patch) =>
        patch ? Effect.catchAll(send(latest, patch), failNamingMissingSubresource) : skip(latest),
      ),
    )
    const retried = retryOnConflict(attempt, { attempts, isConflict, delay: () => Random.nextIntBetween(100, 201) })
    return yield* Effect.mapError(retried, (error) => {
      if (!isConflict(error)) return error
      const { operation, code, reason, causes } = error
      const detail = `another writer came first on every attempt, ${attempts} in all`
      return new Conflict({ operation, code, reason, causes, detail })
    })
  })
