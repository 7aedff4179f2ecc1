import * as Effect from "effect/Effect"
import { orAbsent, unlessGone } from "../client/absent.js"
import type { ClientService } from "../client/service.js"
import { patchLatest } from "../conditions/patchLatest.js"
import { type ClientError, InvalidInput } from "../model/KubeError.js"
import { keyOf, type Live } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { isRequeue } from "./requeue.js"

/** One controller's finalizer. Edits are conditional, and leave other entries alone. */
export interface Finalizer {
  readonly name: string
  isOn(object: Live): boolean
  /** Gives the server's JSON once that has the finalizer, or `undefined` if the object is gone or being deleted. */
  add(object: Live): Effect.Effect<Live | undefined, ClientError>
  /** Runs a cleanup, and removes the finalizer unless that fails or asks to run again. */
  removeAfter<E, R>(object: Live, cleanup: Effect.Effect<unknown, E, R>): Effect.Effect<unknown, E | ClientError, R>
}

export const makeFinalizer = (client: ClientService, resource: Id, name: string): Finalizer => {
  const isOn = (object: Live): boolean => object.metadata.finalizers?.includes(name) ?? false

  // The list is taken from the server's JSON, since a transform may have changed the one in `object`.
  const edit = (resource: Id, object: Live, change: (latest: Live) => ReadonlyArray<string> | undefined) =>
    patchLatest(client, { resource, object }, (latest) => {
      const finalizers = change(latest)
      return Effect.succeed(finalizers && { metadata: { finalizers } })
    })

  const withOurs = (latest: Live): ReadonlyArray<string> | undefined =>
    isOn(latest) || latest.metadata.deletionTimestamp ? undefined : [...(latest.metadata.finalizers ?? []), name]

  const withoutOurs = (latest: Live): ReadonlyArray<string> | undefined =>
    isOn(latest) ? latest.metadata.finalizers?.filter((other) => other !== name) : undefined

  return {
    name,
    isOn,
    add: (object) =>
      Effect.flatMap(orAbsent(edit(resource, object, withOurs)), (latest) => {
        if (latest !== undefined && isOn(latest)) return Effect.succeed(latest)
        if (latest === undefined || latest.metadata.deletionTimestamp) return Effect.succeed(undefined)
        const detail = `the server's answer lacks ${name}, so a mutating webhook has stripped it from ${keyOf(object)}`
        return new InvalidInput({ field: "finalizer", detail })
      }),
    removeAfter: (object, cleanup) =>
      Effect.flatMap(cleanup, (result) =>
        isRequeue(result)
          ? Effect.succeed(result)
          : Effect.as(
              unlessGone(client, resource, (served) => edit(served, object, withoutOurs)),
              result,
            ),
      ),
  }
}
