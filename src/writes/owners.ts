// Finds out what `decideOwnership` needs to know of an owner.
import * as Effect from "effect/Effect"
import { fetchJson, type Reader } from "../client/read.js"
import { at, listAt, stringAt } from "../internal/json.js"
import type { ApiRequest } from "../model/api.js"
import type { ClientError } from "../model/KubeError.js"
import { keyOf, type Live } from "../model/object.js"
import * as Resource from "../model/Resource.js"
import { groupOf, type OwnerName, refersTo } from "../model/references.js"
import type { Caches } from "./caches.js"
import type { OwnedWrite, OwnerState } from "./ownership.js"
import { metadataOf, readIfAllowed } from "./read.js"

/** The owner in hand may be from before its deletion began, so the caches are asked too. */
export const deletionOf = (caches: Caches, owner: Live): OwnedWrite["deletion"] => {
  const copies = [owner, ...caches.copiesOf(owner, keyOf(owner), owner.metadata.uid)]
  const deleting = copies.filter(({ metadata }) => metadata.deletionTimestamp)
  return deleting.length === 0 ? undefined : deleting.flatMap(({ metadata }) => metadata.finalizers ?? [])
}

/** A reference names a kind and not its resource. Gives `undefined` if the server does not serve that kind. */
const discover = (
  client: Reader,
  { resource }: ApiRequest,
  { apiVersion, kind }: OwnerName,
): Effect.Effect<Resource.Id | undefined, ClientError> => {
  const group = groupOf(apiVersion)
  const path = [group === "" ? "api" : "apis", ...apiVersion.split("/")]
  return fetchJson(client, { verb: "get", resource, path }).pipe(
    Effect.catchIf(
      ({ _tag }) => _tag === "NotFound" || _tag === "Forbidden",
      () => Effect.succeed(undefined),
    ),
    Effect.map((document) => {
      const isIt = (one: unknown): boolean => at(one, "kind") === kind && !stringAt(one, "name")?.includes("/")
      const found = listAt(document, "resources").find(isIt)
      const plural = stringAt(found, "name")
      const scope = at(found, "namespaced") ? "Namespaced" : "Cluster"
      return plural === undefined
        ? undefined
        : Resource.make({ group, version: path.at(-1) ?? "", kind, plural, scope })
    }),
  )
}

/** The state of the object that `reference` names, for a write that would make `owner` the child's controller. */
export const lookUpOwner = (
  client: Reader,
  caches: Caches,
  request: ApiRequest,
  owner: Live,
  reference: OwnerName,
): Effect.Effect<OwnerState, ClientError> =>
  Effect.gen(function* () {
    // Of two objects with one name, either may be the one that is gone, so no cache is believed and no read is spared.
    const isNamesake = refersTo(reference, owner)
    const mustAsk = isNamesake && reference.uid !== owner.metadata.uid
    const resource = caches.resourceOf(reference) ?? (mustAsk ? yield* discover(client, request, reference) : undefined)
    const { name, namespace = request.namespace } = reference
    if (resource === undefined || (resource.namespaced && namespace === undefined)) return "unknown"
    const place = { name, namespace: resource.namespaced ? namespace : undefined }
    if (!isNamesake && caches.copiesOf(reference, keyOf(place), reference.uid).length > 0) return "live"
    const live = yield* readIfAllowed(client, metadataOf({ ...place, resource }))
    if (live === "forbidden") return "unknown"
    if (live?.metadata.uid !== reference.uid) return "gone"
    return live.metadata.deletionTimestamp ? "deleting" : "live"
  })
