import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Option from "effect/Option"
import { unlessGone } from "../../client/absent.js"
import { clusterOf } from "../../client/cluster.js"
import { targetOf } from "../../client/read.js"
import { decode } from "../../client/verbs.js"
import { concurrently } from "../../internal/concurrently.js"
import type { Unstructured } from "../../model/discovery.js"
import { type ClientError, type DecodeError, InvalidInput } from "../../model/KubeError.js"
import { type KubeObject, keyOf, type Live, type ObjectName, type ObjectRef } from "../../model/object.js"
import { type Id, metadataOnly, type Resource } from "../../model/Resource.js"
import { resourceName } from "../../model/resources.js"
import { viewOf } from "../../model/views.js"
import { hooksOf } from "../../plugin/installed.js"
import { makeDecoder } from "../../store/decoder.js"
import type { WatchStream } from "../../watch/WatchStream.js"
import { Client } from "../../writes/Client.js"
import { identityIn } from "../../writes/identity.js"
import { oncePerKind, type ResolveError, resourceOf, resourceUnlessRemoved } from "../discovery/objectKinds.js"
import { type DeclaresConditions, makeDeclaresConditions } from "./declaredConditions.js"
import { METADATA_ONLY, mayBeUnseen, type Readiness, readiness, readinessWithoutReady } from "./readiness.js"
import { type Verdict, watchObject } from "./watchObject.js"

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

const readyBy = <A extends KubeObject, I extends KubeObject>(
  declaresConditions: DeclaresConditions,
  resource: Resource<A, I>,
  ref: ObjectRef,
): Effect.Effect<Live<A>, NotReady | ClientError, Client | WatchStream> => {
  if (resource.metadataOnly) return Effect.fail(new InvalidInput({ field: "resource", detail: METADATA_ONLY }))
  const uid = identityIn(resource, ref)?.uid
  const fail = (object: ObjectRef, reason: string, detail: string): NotReady =>
    new NotReady({ resource: resourceName(resource), key: keyOf(object), reason, detail })
  const judge = (json: Live<I>): Effect.Effect<Readiness, ClientError> => {
    const verdict = readiness(resource, json)
    if (verdict.state !== "Ready" || !mayBeUnseen(resource, json)) return Effect.succeed(verdict)
    return Effect.map(declaresConditions(resource), (declares) => (declares ? readinessWithoutReady(json) : verdict))
  }
  return Effect.flatMap(decoderFor(resource), (decode) =>
    watchObject<A, I, Live<A>, NotReady | ClientError>(resource, ref, {
      onState: (json) => {
        if (uid !== undefined && json?.metadata.uid !== uid)
          return fail(ref, "Deleted", json === undefined ? "it has been deleted" : "another object has taken its name")
        if (json === undefined) return Effect.succeedNone
        return Effect.flatMap(judge(json), ({ state, reason, message }): Verdict<Live<A>, NotReady | DecodeError> => {
          if (state === "Ready") return Effect.asSome(decode(json))
          if (state === "Failed") return fail(json, reason, message)
          return Effect.as(Effect.logDebug(`Waiting for ${resource.kind} ${keyOf(json)}: ${message}`), Option.none())
        })
      },
    }),
  )
}

/**
 * Waits until {@link readiness} says that the object is ready, and gives that state. A custom object whose definition
 * declares conditions also waits for its controller to report. A name alone waits for the object to appear.
 * An object with a uid stands for that very object, and its deletion is `NotReady`.
 */
export const ready = <A extends KubeObject, I extends KubeObject>(
  resource: Resource<A, I>,
  ref: ObjectRef,
): Effect.Effect<Live<A>, NotReady | ClientError, Client | WatchStream> =>
  Effect.flatMap(Effect.flatMap(Client, makeDeclaresConditions), (declares) => readyBy(declares, resource, ref))

/**
 * Waits until the object is gone, even if another has taken its name. A name alone stands for the object that has it
 * when the wait starts. An object goes with its definition. If only its version is no longer served, the wait goes on
 * in another.
 */
export const deleted = (resource: Id, ref: ObjectRef): Effect.Effect<void, ClientError, Client | WatchStream> =>
  Effect.gen(function* () {
    const client = yield* Client
    let uid = identityIn(resource, ref)?.uid
    const watchIn = (version: Id): Effect.Effect<Id | "gone", ClientError, Client | WatchStream> =>
      watchObject<KubeObject, KubeObject, Id | "gone", ClientError>(metadataOnly(version), ref, {
        onState: (json) => {
          uid ??= json?.metadata.uid
          return json === undefined || json.metadata.uid !== uid ? Effect.succeedSome("gone") : Effect.succeedNone
        },
        onError: (error) => (error._tag === "NotFound" ? afterNotFound(version) : Effect.succeedNone),
      })
    /** A 404 for a list or a watch is not about the object, so this asks where that is served now. */
    const afterNotFound = (version: Id): Verdict<Id | "gone", ClientError> =>
      unlessGone(client, metadataOnly(version), (served) => {
        const { name = "", namespace } = targetOf(client, served, ref)
        const listed = client.list(metadataOnly(served), { namespace, fields: { "metadata.name": name } })
        return Effect.as(listed, served)
      }).pipe(
        Effect.map((served) =>
          served?.version === version.version ? Option.none() : Option.some<Id | "gone">(served ?? "gone"),
        ),
        // The watch backs off, and its next 404 leads here again.
        Effect.catchAll((error) => (error._tag === "Forbidden" ? Effect.fail(error) : Effect.succeedNone)),
      )
    for (let next: Id | "gone" = resource; next !== "gone"; ) next = yield* watchIn(next)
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
  Effect.gen(function* () {
    const resolve = yield* oncePerKind(resourceOf)
    const declares = yield* makeDeclaresConditions(yield* Client)
    return yield* concurrently(
      objects,
      (object) => Effect.flatMap(resolve(object), (resource) => readyBy(declares, resource, refOf(object))),
      CONCURRENCY,
    )
  })

/** {@link deleted} for objects of any kinds, such as those that `Manifests.delete` gives, 16 at a time. */
export const allDeleted = (
  objects: Iterable<KubeObject | Unstructured>,
): Effect.Effect<void, ResolveError, Client | WatchStream> =>
  Effect.flatMap(oncePerKind(resourceUnlessRemoved), (resolve) =>
    concurrently(
      objects,
      (object) =>
        Effect.flatMap(resolve(object), (resource) =>
          resource === undefined ? Effect.void : deleted(resource, refOf(object)),
        ),
      CONCURRENCY,
    ).pipe(Effect.asVoid),
  )
