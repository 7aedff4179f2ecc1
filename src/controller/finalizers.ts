import * as Effect from "effect/Effect"
import type { ClientService } from "../client/Client.js"
import { patchLatest } from "../conditions/patchLatest.js"
import type { ClientError } from "../model/KubeError.js"
import type { KubeObject, Live } from "../model/object.js"
import type { Source } from "../model/source.js"
import { isRequeue } from "./requeue.js"

type Handler<A, E, R> = (object: Live<A>) => Effect.Effect<unknown, E, R>

const holds = (object: Live, finalizer: string): boolean => object.metadata.finalizers?.includes(finalizer) ?? false

/** What an object needs next, or `undefined` if it is being deleted and is no longer ours to hold up. */
export const withFinalizer = <A extends KubeObject, E, R>(
  client: ClientService,
  source: Source<A>,
  finalizer: string,
  { reconcile, cleanup }: { readonly reconcile: Handler<A, E, R>; readonly cleanup: Handler<A, E, R> },
): ((object: Live<A>) => Effect.Effect<unknown, E | ClientError, R> | undefined) => {
  // The list is taken from the server's JSON, since a transform may have changed the one in `object`.
  const edit = (object: Live, change: (latest: Live) => ReadonlyArray<string> | undefined) =>
    patchLatest(client, { resource: source.resource, object }, (latest) => {
      const finalizers = change(latest)
      return Effect.succeed(finalizers && { metadata: { finalizers } })
    }).pipe(Effect.catchTag("NotFound", () => Effect.succeed(undefined)))

  const add = (object: Live) =>
    edit(object, (latest) =>
      holds(latest, finalizer) || latest.metadata.deletionTimestamp
        ? undefined
        : [...(latest.metadata.finalizers ?? []), finalizer],
    )

  const remove = (object: Live) =>
    edit(object, (latest) =>
      holds(latest, finalizer) ? latest.metadata.finalizers?.filter((other) => other !== finalizer) : undefined,
    )

  const guarded = (object: Live<A>): Effect.Effect<unknown, E | ClientError, R> =>
    object.metadata.deletionTimestamp
      ? Effect.tap(cleanup(object), (result) => (isRequeue(result) ? Effect.void : remove(object)))
      : reconcile(object)

  return (object) => {
    if (holds(object, finalizer)) return Effect.suspend(() => guarded(object))
    if (object.metadata.deletionTimestamp) return undefined
    // The echo of this write is hidden, so the work goes on in the same run.
    return Effect.flatMap(add(object), (latest) => {
      const stored = latest && holds(latest, finalizer) ? source.fromServerJson(latest) : undefined
      return stored === undefined ? Effect.void : guarded(stored)
    })
  }
}
