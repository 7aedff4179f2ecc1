import * as Effect from "effect/Effect"
import { orAbsent, unlessGone } from "../../client/absent.js"
import type { DeleteOptions as ClientDeleteOptions } from "../../client/options.js"
import { segment } from "../../client/paths.js"
import type { Unstructured } from "../../model/discovery.js"
import type { KubeObject, ObjectName } from "../../model/object.js"
import type { Id } from "../../model/Resource.js"
import { Client } from "../../writes/Client.js"
import { metadataOf, readIfAllowed } from "../../writes/read.js"
import { oncePerKind, resourceUnlessRemoved } from "../discovery/objectKinds.js"
import { uidFor } from "../requests.js"
import { attemptEach, DeleteFailed } from "./failures.js"
import type { Manifest } from "./manifest.js"
import { inApplyOrder } from "./order.js"

/** Options for `delete`. As in kubectl, `propagation` defaults to `"Background"`, so a Job's Pods go with it. */
export interface DeleteOptions extends Omit<ClientDeleteOptions, "preconditions"> {
  /** For objects that name no namespace. Defaults to the connection's. */
  readonly namespace?: string | undefined
}

/** The uid that an object is given if it was gone already. No object has it, so no successor is taken for that one. */
const NIL_UID = "00000000-0000-0000-0000-000000000000"

/**
 * Asks for the deletion of objects of any kinds, in the reverse of the order of `apply`. One that is gone already is a
 * success, and so is one with a uid whose name another object has taken, which stays.
 * A failure stops nothing else, and `DeleteFailed` lists them all.
 * An object whose version is no longer served is deleted through another.
 * It gives their kinds, names and uids, for `Wait.allDeleted`.
 */
export const deleteObjects = (
  objects: Iterable<KubeObject | Unstructured>,
  options: DeleteOptions = {},
): Effect.Effect<Array<Manifest>, DeleteFailed, Client> =>
  Effect.gen(function* () {
    const client = yield* Client
    const { namespace: fallback = client.connection.namespace, propagation = "Background", ...rest } = options
    const resolve = yield* oncePerKind(resourceUnlessRemoved)
    const deleted: Array<Manifest> = []

    /** Gives the uid of what was deleted, which is unknown only to a user who may not read it. */
    const deleteFrom = (resource: Id, place: ObjectName, given: string | undefined) =>
      Effect.gen(function* () {
        yield* segment("name", place.name)
        const target = { resource, ...place }
        let uid = yield* uidFor(client, target, { ...place, ...(given && { uid: given }) })
        if (uid === undefined) {
          const live = yield* readIfAllowed(client, metadataOf(target), { before: { ...target, verb: "delete" } })
          if (live === undefined) return NIL_UID
          if (live !== "forbidden") uid = live.metadata.uid
        }
        yield* orAbsent(client.delete(resource, { ...place, ...(uid && { uid }) }, { ...rest, propagation }))
        return uid ?? ""
      })

    const deleteOne = (object: KubeObject) =>
      Effect.gen(function* () {
        const resource = yield* resolve(object)
        const { name = "", namespace, uid: given } = object.metadata ?? {}
        const place = resource?.namespaced === false ? { name } : { name, namespace: namespace || fallback }
        const found = resource && (yield* unlessGone(client, resource, (served) => deleteFrom(served, place, given)))
        const uid = found ?? (given || NIL_UID)
        return {
          apiVersion: object.apiVersion ?? "",
          kind: object.kind ?? "",
          metadata: { ...place, ...(uid && { uid }) },
        }
      })

    const failures = yield* attemptEach("delete", inApplyOrder(objects).reverse(), deleted, deleteOne)
    return failures.length === 0 ? deleted : yield* new DeleteFailed({ failures, deleted })
  })
