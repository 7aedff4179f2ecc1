import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Option from "effect/Option"
import { clusterOf } from "../client/cluster.js"
import { decode } from "../client/verbs.js"
import type { Unstructured } from "../model/discovery.js"
import { type ClientError, type DecodeError, InvalidInput } from "../model/KubeError.js"
import { type KubeObject, keyOf, type Live, type ObjectName, type ObjectRef } from "../model/object.js"
import { type Id, metadataOnly, type Resource } from "../model/Resource.js"
import { resourceName } from "../model/resources.js"
import { viewOf } from "../model/views.js"
import { hooksOf } from "../plugin/installed.js"
import { makeDecoder } from "../store/decoder.js"
import type { WatchStream } from "../watch/WatchStream.js"
import { Client } from "../writes/Client.js"
import { identityIn } from "../writes/identity.js"
import * as Discovery from "./Discovery.js"
import { oncePerKind, type ResolveError, unlessRemoved } from "./objectKinds.js"
import { METADATA_ONLY, readiness } from "./readiness.js"
import { watchObject } from "./watchObject.js"

export { type Readiness, readiness } from "./readiness.js"

/** The object has failed or has been deleted, so waiting for it to be ready cannot help. */
export class NotReady extends Data.TaggedError("NotReady")<{
  /** Such as `deployments.apps`. */
  readonly resource: string
  /** `namespace/name`, or `name` for a cluster-scoped object. */
  readonly key: string
  /** Such as `ProgressDeadlineExceeded`, `BackoffLimitExceeded` or `Deleted`. */
  readonly reason: string
  readonly detail: string
}> {
  override get message(): string {
    return `${this.resource} ${JSON.stringify(this.key)} will not become ready (${this.reason}): ${this.detail}`
  }
}

/** Gives the function that makes of the server's JSON what an informer would store: the plugins' transforms run too. */
const decoderFor = <A extends KubeObject, I extends KubeObject>(
  resource: Resource<A, I>,
): Effect.Effect<(json: Live) => Either.Either<Live<A>, DecodeError>, never, Client> =>
  Effect.flatMap(Client, (client) =>
    Effect.map(hooksOf(client), ({ plugins, transform }) => {
      if (transform === undefined) return (json) => decode(resource, json)
      const decoder = makeDecoder(resource, transform, undefined)
      let last: Live<A> | undefined
      const view = viewOf(resource, plugins, decoder.decode, () => last)
      return (json) =>
        Either.map(decoder.decode(json), (object) => {
          last = object
          if (!resource.metadataOnly) clusterOf(client.connection).writes.views.close(view)
          return object
        })
    }),
  )

/**
 * Waits until an object of that name exists and the predicate holds for it, and gives that state.
 * Like every wait, it looks at the current state first, then watches, and has no timeout of its own.
 */
export const until = <A extends KubeObject, I extends KubeObject>(
  resource: Resource<A, I>,
  ref: ObjectRef,
  predicate: (object: Live<NoInfer<A>>) => boolean,
): Effect.Effect<Live<A>, ClientError, Client | WatchStream> =>
  Effect.flatMap(decoderFor(resource), (decode) =>
    watchObject(resource, ref, {
      onState: (json) =>
        json === undefined ? Effect.succeedNone : Effect.map(decode(json), Option.liftPredicate(predicate)),
    }),
  )

/**
 * Waits until {@link readiness} says that the object is ready, and gives that state. A name alone waits for the object
 * to appear. An object with a uid stands for that very object, and its deletion is `NotReady`.
 */
export const ready = <A extends KubeObject, I extends KubeObject>(
  resource: Resource<A, I>,
  ref: ObjectRef,
): Effect.Effect<Live<A>, NotReady | ClientError, Client | WatchStream> => {
  if (resource.metadataOnly) return Effect.fail(new InvalidInput({ field: "resource", detail: METADATA_ONLY }))
  const uid = identityIn(resource, ref)?.uid
  const fail = (object: ObjectRef, reason: string, detail: string): NotReady =>
    new NotReady({ resource: resourceName(resource), key: keyOf(object), reason, detail })
  return Effect.flatMap(decoderFor(resource), (decode) =>
    watchObject<A, I, Live<A>, NotReady | DecodeError>(resource, ref, {
      onState: (json) => {
        if (uid !== undefined && json?.metadata.uid !== uid)
          return fail(ref, "Deleted", json === undefined ? "it has been deleted" : "another object has taken its name")
        if (json === undefined) return Effect.succeedNone
        const { state, reason, message } = readiness(resource, json)
        if (state === "Ready") return Effect.asSome(decode(json))
        if (state === "Failed") return fail(json, reason, message)
        return Effect.as(Effect.logDebug(`Waiting for ${resource.kind} ${keyOf(json)}: ${message}`), Option.none())
      },
    }),
  )
}

/**
 * Waits until the object is gone, even if another has taken its name. A name alone stands for the object that has it
 * when the wait starts. An object whose resource is no longer served is gone.
 */
export const deleted = (resource: Id, ref: ObjectRef): Effect.Effect<void, ClientError, Client | WatchStream> =>
  Effect.suspend(() => {
    let uid = identityIn(resource, ref)?.uid
    const verdict = (isGone: boolean) => (isGone ? Effect.succeedSome(undefined) : Effect.succeedNone)
    return watchObject(metadataOnly(resource), ref, {
      onState: (json) => {
        uid ??= json?.metadata.uid
        return verdict(json === undefined || json.metadata.uid !== uid)
      },
      onError: (error) => verdict(error._tag === "NotFound"),
    })
  })

/** Enough to notice an early failure, without opening a watch for each of a thousand objects at once. */
const CONCURRENCY = 16

const refOf = ({ metadata }: KubeObject): ObjectName => ({
  ...metadata,
  name: metadata?.name ?? "",
  namespace: metadata?.namespace || undefined,
})

/**
 * {@link ready} for objects of any kinds, such as those that `Manifests.apply` gives, 16 at a time.
 * It gives their ready states in the same order, or the first failure.
 */
export const allReady = (
  objects: Iterable<KubeObject | Unstructured>,
): Effect.Effect<Array<Live<Unstructured>>, NotReady | ResolveError, Client | WatchStream> =>
  Effect.flatMap(oncePerKind(Discovery.resolve), (resolve) =>
    Effect.forEach(objects, (object) => Effect.flatMap(resolve(object), (resource) => ready(resource, refOf(object))), {
      concurrency: CONCURRENCY,
    }),
  )

/** {@link deleted} for objects of any kinds, such as those that `Manifests.delete` gives, 16 at a time. */
export const allDeleted = (
  objects: Iterable<KubeObject | Unstructured>,
): Effect.Effect<void, ResolveError, Client | WatchStream> =>
  Effect.flatMap(oncePerKind(Discovery.resolve), (resolve) =>
    Effect.forEach(
      objects,
      (object) =>
        Effect.flatMap(unlessRemoved(object, resolve(object)), (resource) =>
          resource === undefined ? Effect.void : deleted(resource, refOf(object)),
        ),
      { concurrency: CONCURRENCY, discard: true },
    ),
  )
