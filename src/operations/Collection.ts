import * as Effect from "effect/Effect"
import { clusterOf } from "../client/cluster.js"
import type { DeleteOptions as ObjectDeleteOptions } from "../client/options.js"
import { fetchJson } from "../client/read.js"
import { listAt } from "../internal/json.js"
import type { ApiRequest } from "../model/api.js"
import { noteWrite } from "../model/discovery.js"
import { checkCount } from "../model/input.js"
import { type ClientError, InvalidInput } from "../model/KubeError.js"
import { isObject, type KubeObject, type ObjectName } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { resourceName } from "../model/resources.js"
import { type Fields, formatFields, formatLabels, type Labels, parseFields, parseLabels } from "../model/selectors.js"
import { Client } from "../writes/Client.js"
import { trackDeletion } from "./requests.js"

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
 * Gives the names that the server says it deleted, or with `dryRun` would delete. After a failure, some may be gone.
 */
const deleteCollection = (
  resource: Id,
  options: DeleteOptions,
): Effect.Effect<ReadonlyArray<ObjectName>, ClientError, Client> =>
  Effect.gen(function* () {
    const { namespace, labels, fields, all, dryRun, propagation, gracePeriodSeconds } = { ...options }
    const labelSelector = formatLabels(yield* parseLabels(labels)) || undefined
    const fieldSelector = formatFields(yield* parseFields(fields)) || undefined
    const selects = labelSelector !== undefined || fieldSelector !== undefined
    if (selects && all === true) {
      return yield* new InvalidInput({ field: "all", detail: "it cannot be combined with a selector" })
    }
    // An empty selector is refused beside a good one too, since it is most likely a variable that was never set.
    const empty =
      labels !== undefined && !labelSelector ? "labels" : fields !== undefined && !fieldSelector ? "fields" : undefined
    if (all !== true && (empty || !selects)) {
      const detail = `${empty ? "it is empty" : "there is none"}. To delete all ${resourceName(resource)}, pass all: true`
      return yield* new InvalidInput({ field: empty ?? "selector", detail })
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
    const deleted = listAt(yield* fetchJson(client, request), "items")
      .filter(isObject<KubeObject>)
      .map(({ metadata: { name, namespace } }): ObjectName => (namespace ? { name, namespace } : { name }))
    if (dryRun) return deleted
    noteWrite(clusterOf(client.connection).discovery, request)
    // A running controller learns of each deletion as if it had been a request of its own.
    for (const name of deleted) yield* trackDeletion(client, { verb: "delete", resource, ...name }, Effect.void)
    return deleted
  })

export { deleteCollection as delete }
