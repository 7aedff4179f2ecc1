import * as Effect from "effect/Effect"
import type { DeleteOptions as ClientDeleteOptions } from "../../client/options.js"
import type { Unstructured } from "../../model/discovery.js"
import type { KubeObject } from "../../model/object.js"
import { Client } from "../../writes/Client.js"
import * as Discovery from "../Discovery.js"
import { oncePerKind, unlessRemoved } from "../objectKinds.js"
import { attemptEach, DeleteFailed } from "./failures.js"
import type { Manifest } from "./manifest.js"
import { inApplyOrder } from "./order.js"

/** Options for `delete`. As in kubectl, `propagation` defaults to `"Background"`, so a Job's Pods go with it. */
export interface DeleteOptions extends Omit<ClientDeleteOptions, "preconditions"> {
  /** For objects that name no namespace. Defaults to the connection's. */
  readonly namespace?: string | undefined
}

/**
 * Asks for the deletion of objects of any kinds, in the reverse of the order of `apply`. One that is gone already is a
 * success, and so is one with a uid whose name another object has taken, which stays.
 * A failure stops nothing else, and `DeleteFailed` lists them all.
 * It gives their kinds and names, for `Wait.allDeleted`.
 */
export const deleteObjects = (
  objects: Iterable<KubeObject | Unstructured>,
  options: DeleteOptions = {},
): Effect.Effect<Array<Manifest>, DeleteFailed, Client> =>
  Effect.gen(function* () {
    const client = yield* Client
    const { namespace: fallback = client.connection.namespace, propagation = "Background", ...rest } = options
    const resolve = yield* oncePerKind(Discovery.resolve)
    const deleted: Array<Manifest> = []

    const deleteOne = (object: KubeObject) =>
      Effect.gen(function* () {
        const resource = yield* unlessRemoved(object, resolve(object))
        const { name = "", namespace, uid } = object.metadata ?? {}
        const place = resource?.namespaced === false ? { name } : { name, namespace: namespace || fallback }
        const metadata = uid ? { ...place, uid } : place
        if (resource !== undefined)
          yield* Effect.catchTag(
            client.delete(resource, metadata, { ...rest, propagation }),
            "NotFound",
            () => Effect.void,
          )
        return { apiVersion: object.apiVersion ?? "", kind: object.kind ?? "", metadata }
      })

    const failures = yield* attemptEach("delete", inApplyOrder(objects).reverse(), deleted, deleteOne)
    return failures.length === 0 ? deleted : yield* new DeleteFailed({ failures, deleted })
  })
