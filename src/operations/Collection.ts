import * as Effect from "effect/Effect"
import { Client } from "../client/Client.js"
import type { DeleteOptions as ObjectDeleteOptions } from "../client/options.js"
import { at } from "../internal/json.js"
import type { ApiRequest } from "../model/api.js"
import { type ClientError, InvalidInput } from "../model/KubeError.js"
import { isObject, type KubeObject } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { resourceName } from "../model/resources.js"
import { type Fields, formatFields, formatLabels, type Labels, parseFields, parseLabels } from "../model/selectors.js"
import { checkCount, fetchJson, trackWrite } from "./requests.js"

/** Which objects to delete, and how. It needs `labels`, `fields` or `all: true`. */
export interface DeleteOptions extends Omit<ObjectDeleteOptions, "preconditions"> {
  /** Defaults to the connection's namespace. The server cannot delete from all namespaces at once. */
  readonly namespace?: string | undefined
  readonly labels?: Labels | undefined
  readonly fields?: Fields | undefined
  /** Deletes every object in the namespace, or every object of a cluster-scoped resource. */
  readonly all?: boolean | undefined
}

/** The answer lists what was deleted, and only the names are needed. */
const METADATA_ONLY = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json"

/**
 * Asks for the deletion of every matching object, in one request. Finalizers or a grace period may keep some for a
 * while. A selector that is empty would match everything, so it is refused unless `all` is set.
 */
const deleteCollection = (resource: Id, options: DeleteOptions): Effect.Effect<void, ClientError, Client> =>
  Effect.gen(function* () {
    const { namespace, labels, fields, all, dryRun, propagation, gracePeriodSeconds } = { ...options }
    const labelSelector = formatLabels(yield* parseLabels(labels)) || undefined
    const fieldSelector = formatFields(yield* parseFields(fields)) || undefined
    const selects = labelSelector !== undefined || fieldSelector !== undefined
    if (selects && all === true) {
      return yield* new InvalidInput({ field: "all", detail: "it cannot be combined with a selector" })
    }
    if (!selects && all !== true) {
      const detail = `there is none, or it is empty. To delete all ${resourceName(resource)}, pass all: true`
      return yield* new InvalidInput({ field: "selector", detail })
    }
    if (!resource.namespaced && namespace !== undefined) {
      const detail = `${resourceName(resource)} are cluster-scoped, so a namespace would not limit what is deleted`
      return yield* new InvalidInput({ field: "namespace", detail })
    }
    yield* checkCount("gracePeriodSeconds", gracePeriodSeconds)
    const client = yield* Client
    const request: ApiRequest = {
      verb: "delete",
      collection: true,
      resource,
      namespace: resource.namespaced ? (namespace ?? client.connection.namespace) : undefined,
      headers: { accept: METADATA_ONLY },
      query: {
        labelSelector,
        fieldSelector,
        dryRun: dryRun ? "All" : undefined,
        propagationPolicy: propagation,
        gracePeriodSeconds: gracePeriodSeconds?.toString(),
      },
    }
    const items = at(yield* fetchJson(client, request), "items")
    if (dryRun || !Array.isArray(items)) return
    // A running controller learns of each deletion as if it had been a request of its own.
    for (const { metadata } of items.filter(isObject<KubeObject>)) {
      const one: ApiRequest = { verb: "delete", resource, namespace: request.namespace, name: metadata.name }
      yield* trackWrite(client, "delete", one, Effect.void)
    }
  })

export { deleteCollection as delete }
