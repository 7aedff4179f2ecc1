import * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import { clusterOf } from "../client/cluster.js"
import { targetOf as objectTargetOf, type Reader, type Target } from "../client/read.js"
import type { ApiRequest } from "../model/api.js"
import type { ClientError } from "../model/KubeError.js"
import type { ObjectRef } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { identityOf } from "../writes/identity.js"
import { currentWriter, type Write } from "../writes/writer.js"

/** Where one object's subresources are. They are never read as metadata alone. */
export const targetOf = (client: Reader, resource: Id, ref: ObjectRef): Target =>
  objectTargetOf(client, { ...resource, metadataOnly: false }, ref)

/** The uid of the object that a request must go to, if it is not for whatever has the name. */
export const uidFor = (client: Reader, target: Target, ref: ObjectRef): Effect.Effect<string | undefined> =>
  Effect.map(
    FiberRef.get(currentWriter),
    (writer) =>
      identityOf("delete", { ...target, verb: "delete" }, ref, clusterOf(client.connection), writer?.subject)?.uid,
  )

/**
 * Runs a request that deletes an object by another way than `client.delete`. Inside a reconcile the controller then
 * stops trusting its cached copy to skip an apply.
 */
export const trackDeletion = (
  client: Reader,
  request: ApiRequest,
  send: Effect.Effect<unknown, ClientError>,
): Effect.Effect<unknown, ClientError> =>
  Effect.flatMap(FiberRef.get(currentWriter), (writer) => {
    const write: Write = { cluster: clusterOf(client.connection), kind: "delete", request, claim: false }
    return writer?.intercept(write, () => Effect.map(send, (json) => ({ json, created: false }))) ?? send
  })
