import * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import { isRecord } from "../internal/json.js"
import { type ClientError, InvalidInput } from "../model/KubeError.js"
import type { OwnerReference } from "../model/MetaV1.js"
import { controllerOf } from "../model/Owner.js"
import { isObject, type KubeObject, keyOf, type Live } from "../model/object.js"
import { groupOf, refersTo } from "../model/references.js"
import { resourceName } from "../model/resources.js"
import type { Source } from "../model/source.js"
import { clusterOf } from "./cluster.js"
import { type Reader, readIfAllowed, type Target } from "./read.js"
import { currentWriter } from "./writes.js"

// What a write with `{ owner }` must know beforehand: who controls the child now, and whether the owner is on its way out.

const OwnerDeletingKey: unique symbol = Symbol.for("effect-kube/OwnerDeleting")

export const ownerDeleting = (owner: Live): InvalidInput => {
  const detail = `${owner.kind} ${keyOf(owner)} is being deleted in the foreground, which a new child would hold up`
  return Object.defineProperty(new InvalidInput({ field: "owner", detail }), OwnerDeletingKey, { value: true })
}

/** Whether an error is, or was caused by, the refusal to give a child to an owner that is being deleted. */
export const isOwnerDeleting = (error: unknown, depth = 0): boolean =>
  isRecord(error) && (OwnerDeletingKey in error || (depth < 4 && isOwnerDeleting(error.cause, depth + 1)))

/** The synced informers of a cluster, and how the running controller, if there is one, sees an object in each. */
interface Caches {
  readonly sources: ReadonlyArray<Source>
  get(source: Source, key: string): Live | undefined
  /** Whether `get` shows this program's own recent writes. */
  readonly showsOwnWrites: boolean
}

export const cachesOf = (client: Reader): Effect.Effect<Caches> =>
  Effect.map(FiberRef.get(currentWriter), (writer) => {
    const cluster = clusterOf(client.connection)
    const isUsable = (source: Source): boolean =>
      source.synced && source.exit === undefined && source.cluster?.isSameServer(cluster) === true
    const sources = [...(writer?.sources() ?? []), ...cluster.informers].filter(isUsable)
    const get = (source: Source, key: string): Live | undefined =>
      writer?.overlayOf(source)?.get(key) ?? source.get(key)
    return { sources, get, showsOwnWrites: writer?.overlaysWrites ?? false }
  })

const holdsKind = ({ resource }: Source, { apiVersion, kind }: Pick<OwnerReference, "apiVersion" | "kind">): boolean =>
  resource.kind === kind && resource.group === groupOf(apiVersion)

/**
 * Whether an owner is being deleted, and waits for this finalizer if one is given.
 * The copy in hand may be from before the deletion began, so the caches are asked too.
 */
const isDeleting = (caches: Caches, owner: Live, finalizer?: string): boolean => {
  const isIt = (copy: Live | undefined): boolean =>
    copy?.metadata.uid === owner.metadata.uid &&
    copy.metadata.deletionTimestamp !== undefined &&
    (finalizer === undefined || (copy.metadata.finalizers?.includes(finalizer) ?? false))
  return (
    isIt(owner) || caches.sources.some((source) => holdsKind(source, owner) && isIt(caches.get(source, keyOf(owner))))
  )
}

export const isDeletingInForeground = (caches: Caches, owner: Live): boolean =>
  isDeleting(caches, owner, "foregroundDeletion")

/**
 * Whether the child must get no reference to this owner. A deletion with `Orphan` removes those references, and one that
 * is put back has the child collected after all. So an owner that is being deleted, or is gone, adopts nothing.
 */
export const staysOrphan = (
  client: Reader,
  caches: Caches,
  child: Live | undefined,
  owner: Live,
): Effect.Effect<boolean, ClientError> => {
  if (isDeleting(caches, owner, "orphan")) return Effect.succeed(true)
  if (child === undefined || controllerOf(child) !== undefined) return Effect.succeed(false)
  const deleting = isDeleting(caches, owner)
  const kind = caches.sources.find((source) => holdsKind(source, owner))?.resource
  if (deleting || kind === undefined) return Effect.succeed(deleting)
  // The child's watch may be ahead of the owner's, so the server is asked before an adoption, as a ReplicaSet's controller does.
  const { name, namespace, uid } = owner.metadata
  return Effect.map(
    readMetadata(client, { resource: kind, name, namespace }),
    (live) => live !== "forbidden" && (live?.metadata.uid !== uid || live.metadata.deletionTimestamp !== undefined),
  )
}

export const readMetadata = (
  client: Reader,
  target: Target,
): Effect.Effect<Live | undefined | "forbidden", ClientError> =>
  readIfAllowed(client, { ...target, resource: { ...target.resource, metadataOnly: true } })

/** The child as it is now, or `undefined` if there is none. The server is asked only where no cache can say. */
export const findChild = (
  client: Reader,
  caches: Caches,
  target: Target,
  manifest: KubeObject,
): Effect.Effect<Live | undefined | "forbidden", ClientError> => {
  const key = keyOf({ name: target.name ?? "", namespace: target.namespace })
  for (const source of caches.showsOwnWrites ? caches.sources : []) {
    if (source.resourceName !== resourceName(target.resource) || source.undecodable.has(key)) continue
    const cached = caches.get(source, key)
    if (cached === undefined) {
      const listed = source.versionIn(target.namespace) !== undefined
      if (listed && isObject<KubeObject>(manifest) && source.selects(manifest)) return Effect.succeed(undefined)
      // A transform may have cut the owner references.
    } else if (controllerOf(cached) !== undefined || source.toServerJson(cached) !== undefined)
      return Effect.succeed(cached)
  }
  return readMetadata(client, target)
}

/**
 * Fails if another live object controls the child. Otherwise gives the controlling reference that is to be replaced,
 * if there is one: to an earlier uid of the same owner, or to an owner that is gone.
 */
export const replaceableControllerOrFail = (
  client: Reader,
  caches: Caches,
  { resource }: Target,
  child: Live,
  owner: Live,
): Effect.Effect<OwnerReference | undefined, ClientError> => {
  const rival = controllerOf(child)
  if (rival === undefined || rival.uid === owner.metadata.uid) return Effect.succeed(undefined)
  const refusal = new InvalidInput({
    field: "owner",
    detail: `${owner.kind} ${keyOf(owner)} cannot control ${resource.kind} ${keyOf(child)}, which ${rival.kind} ${rival.name} controls`,
  })
  // Another uid of the same name is usually the earlier one, but the copy in hand may be the one that is gone.
  const namesake = refersTo(rival, owner)
  const unproven = namesake ? Effect.succeed(rival) : refusal
  // A reference does not name its resource, so only an owner of a kind that some informer watches can be looked up.
  const kind = caches.sources.find((source) => holdsKind(source, rival))?.resource
  if (kind === undefined) return unproven
  const place = { name: rival.name, namespace: kind.namespaced ? child.metadata.namespace : undefined }
  const isCached = (source: Source): boolean => caches.get(source, keyOf(place))?.metadata.uid === rival.uid
  if ((!namesake && caches.sources.some(isCached)) || (kind.namespaced && place.namespace === undefined))
    return unproven
  return Effect.flatMap(readMetadata(client, { ...place, resource: kind }), (live) =>
    live === "forbidden" ? unproven : live?.metadata.uid === rival.uid ? refusal : Effect.succeed(rival),
  )
}
