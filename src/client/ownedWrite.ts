import * as Effect from "effect/Effect"
import { makeKeyedLock } from "../internal/keyedLock.js"
import type { ClientError } from "../model/KubeError.js"
import type { KubeObject, Live } from "../model/object.js"
import { resourceName } from "../model/resources.js"
import {
  cachesOf,
  findChild,
  isDeletingInForeground,
  isOwnerDeleting,
  ownerDeleting,
  readMetadata,
  replaceableControllerOrFail,
  staysOrphan,
} from "./ownership.js"
import type { Reader, Target } from "./read.js"
import type { Answer, Write } from "./writes.js"

/** A create or an apply with `{ owner }`. */
export interface OwnedWrite {
  readonly kind: "create" | "apply"
  readonly target: Target
  /** With the owner's reference in it. */
  readonly manifest: KubeObject
  readonly owner: Live
  readonly send: (manifest: KubeObject, recheck?: Write["recheck"]) => Effect.Effect<Answer, ClientError>
  /** Sends a merge patch for the child. Absent on a dry run. */
  readonly patch: ((body: KubeObject) => Effect.Effect<Answer, ClientError>) | undefined
}

const withoutReference = (manifest: KubeObject, owner: Live): KubeObject => {
  const { ownerReferences = [], ...metadata } = manifest.metadata ?? {}
  const others = ownerReferences.filter(({ uid }) => uid !== owner.metadata.uid)
  return { ...manifest, metadata: others.length > 0 ? { ...metadata, ownerReferences: others } : metadata }
}

/**
 * Gives the function that sends writes with `{ owner }`. None takes a child from another live controller, and none
 * creates a child of an owner that is being deleted in the foreground, where each collected child would come back.
 * A child that its owner's deletion has orphaned stays an orphan.
 */
export const makeOwnedWriter = (client: Reader): ((write: OwnedWrite) => Effect.Effect<Answer, ClientError>) => {
  // Two workers that apply one new child for two owners would both find that it has no controller yet.
  const withLock = makeKeyedLock()

  const apply = ({ target, manifest, owner, send, patch }: OwnedWrite): Effect.Effect<Answer, ClientError> =>
    Effect.gen(function* () {
      const caches = yield* cachesOf(client)
      const found = yield* findChild(client, caches, target, manifest)
      // Both are replaced if `recheckController` finds that the cache was wrong.
      let child = found === "forbidden" ? undefined : found
      let deadController = child && (yield* replaceableControllerOrFail(client, caches, target, child, owner))
      if (isDeletingInForeground(caches, owner)) {
        if (child === undefined) return yield* ownerDeleting(owner)
        // With a uid, an apply fails where it would have created.
        const existing = send({ ...manifest, metadata: { ...manifest.metadata, uid: child.metadata.uid } })
        return yield* Effect.mapError(existing, (error) => (error._tag === "Conflict" ? ownerDeleting(owner) : error))
      }
      const recheckController = Effect.gen(function* () {
        const live = yield* readMetadata(client, target)
        child = live === "forbidden" ? undefined : live
        deadController = child && (yield* replaceableControllerOrFail(client, caches, target, child, owner))
      })
      const sendAsOrphan = () => send(withoutReference(manifest, owner), recheckController)
      if (yield* staysOrphan(client, caches, child, owner)) return yield* sendAsOrphan()
      const recheck = Effect.gen(function* () {
        yield* recheckController
        // The caller never sees this error: `sendAsChild` catches it, and sends the child again without the reference.
        if (child && (yield* staysOrphan(client, caches, child, owner))) yield* ownerDeleting(owner)
      })
      const sendAsChild = Effect.catchIf(send(manifest, recheck), (error) => isOwnerDeleting(error), sendAsOrphan)
      // An apply removes only a reference that its own manager has applied, and two controllers are refused.
      return yield* Effect.catchAll(sendAsChild, (error) => {
        const overReferences = error._tag === "Invalid" && error.detail.includes("ownerReferences")
        if (!overReferences || !child || !deadController || !patch) return Effect.fail(error)
        const { resourceVersion, ownerReferences = [] } = child.metadata
        const others = ownerReferences.filter((other) => other !== deadController)
        return Effect.zipRight(patch({ metadata: { resourceVersion, ownerReferences: others } }), sendAsChild)
      })
    })

  return (write) => {
    const { resource, namespace, name } = write.target
    if (write.kind === "apply" && name !== undefined)
      return withLock(`${resourceName(resource)}/${namespace}/${name}`, apply(write))
    return Effect.flatMap(cachesOf(client), (caches) =>
      isDeletingInForeground(caches, write.owner) ? ownerDeleting(write.owner) : write.send(write.manifest),
    )
  }
}
