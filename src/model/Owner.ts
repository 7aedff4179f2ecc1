import * as Either from "effect/Either"
import { InvalidInput } from "./KubeError.js"
import type { OwnerReference } from "./MetaV1.js"
import { type KubeObject, keyOf, type Live } from "./object.js"
import { refersTo } from "./references.js"

/** The reference to the one owner that manages this object, if it has one. */
export const controllerOf = (object: KubeObject): OwnerReference | undefined =>
  object.metadata?.ownerReferences?.find((reference) => reference.controller === true)

/**
 * A copy of `child` that names `owner`, so that the garbage collector deletes it along with the owner.
 * The owner becomes the child's controller unless `controller` is false.
 *
 * Refused if the child has another controller, or if a namespaced owner is not in the child's namespace:
 * the garbage collector would take such an owner for gone, and delete the child.
 * A reference to an earlier object of the owner's kind and name is replaced.
 */
export const set = <A extends KubeObject>(
  child: A,
  owner: Live,
  options?: { readonly controller?: boolean | undefined },
): Either.Either<A, InvalidInput> => {
  const refuse = (detail: string): Either.Either<never, InvalidInput> =>
    Either.left(new InvalidInput({ field: "owner", detail: `${owner.kind} ${keyOf(owner)} ${detail}` }))
  const { name, namespace, uid } = owner.metadata
  if (!uid) return refuse("has no uid; pass the object as the server returned it")
  if (owner.kind === "PartialObjectMetadata") return refuse("does not say its real kind; pass the whole object")
  if (namespace && child.metadata?.namespace !== namespace) return refuse("can own only objects in its own namespace")
  const controller = options?.controller ?? true
  const rival = controllerOf(child)
  if (controller && rival !== undefined && rival.uid !== uid && !refersTo(rival, owner)) {
    return refuse(`cannot control an object that ${rival.kind} ${rival.name} controls`)
  }
  const reference: OwnerReference = {
    apiVersion: owner.apiVersion,
    kind: owner.kind,
    name,
    uid,
    ...(controller && { controller, blockOwnerDeletion: true }),
  }
  const present = (child.metadata?.ownerReferences ?? []).filter(
    (other) => other.uid === uid || !refersTo(other, owner),
  )
  const ownerReferences = present.some((other) => other.uid === uid)
    ? present.map((other) => (other.uid === uid ? reference : other))
    : [...present, reference]
  return Either.right({ ...child, metadata: { ...child.metadata, ownerReferences } })
}
