// Which objects are the members of a set, and the metadata that makes them so.
import {
  CONTROLLER_LABEL,
  hasOwnLabels,
  hasWrittenKey,
  OWNER_ANNOTATION,
  OWNER_LABEL,
  ownerAnnotation,
  SET_LABEL,
} from "../../model/childLabels.js"
import type { ObjectMeta } from "../../model/MetaV1.js"
import { controllerOf } from "../../model/Owner.js"
import type { Live } from "../../model/object.js"
import type { ChildSet } from "./declaration.js"

/** One owner's set. */
export interface Membership {
  readonly controller: string
  readonly set: ChildSet
  readonly owner: Live
}

/** The metadata with a member's labels. Those of another set are replaced, as when a manifest copies its owner's. */
export const asMember = ({ controller, set, owner }: Membership, metadata: ObjectMeta): ObjectMeta => {
  const labels = {
    ...metadata.labels,
    [CONTROLLER_LABEL]: controller,
    [SET_LABEL]: set.name,
    [OWNER_LABEL]: owner.metadata.uid,
  }
  if (!set.remote && metadata.annotations?.[OWNER_ANNOTATION] === undefined) return { ...metadata, labels }
  const { [OWNER_ANNOTATION]: _, ...others } = metadata.annotations ?? {}
  const annotations = set.remote ? { ...others, [OWNER_ANNOTATION]: ownerAnnotation(owner) } : others
  return { ...metadata, labels, annotations }
}

export const hasLabelsOf = ({ controller, set, owner }: Membership, { metadata: { labels } }: Live): boolean =>
  labels?.[SET_LABEL] === set.name &&
  labels[OWNER_LABEL] === owner.metadata.uid &&
  labels[CONTROLLER_LABEL] === controller

/** An object that has been orphaned, or given to another controller, keeps its labels and is no member. */
export const isMember = (membership: Membership, object: Live): boolean =>
  hasLabelsOf(membership, object) &&
  hasOwnLabels(object) &&
  // Or else whoever edits this label could have a member pruned by another set.
  hasWrittenKey(membership.controller, object, "labels", SET_LABEL) &&
  controllerOf(object)?.uid === (membership.set.remote ? undefined : membership.owner.metadata.uid)

/** Oldest first. Times have whole seconds, so names settle a tie. */
export const byAge = ({ metadata: one }: Live, { metadata: other }: Live): number =>
  Date.parse(one.creationTimestamp ?? "") - Date.parse(other.creationTimestamp ?? "") ||
  one.name.localeCompare(other.name, "en", { numeric: true })
