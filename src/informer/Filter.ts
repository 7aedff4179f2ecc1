import { sameJson } from "../internal/json.js"
import type { Change, Updated } from "../model/change.js"
import type { KubeObject, Live } from "../model/object.js"

/**
 * Decides whether a change is worth telling. It gates a subscriber or a queue, and never the store.
 * The filters here judge updates only: additions, deletions and resyncs pass.
 */
export type Filter<A = KubeObject> = (change: Change<A>) => boolean

/** Whether an update left a field as it was. An absent map is the same as an empty one. */
const keepsField = (
  { old, object }: Updated,
  field: "generation" | "deletionTimestamp" | "labels" | "annotations",
): boolean => {
  const before = old.metadata[field]
  const after = object.metadata[field]
  return before === after || sameJson(before ?? {}, after ?? {})
}

/**
 * Passes changes to the spec and rejects status churn. It also passes the start of deletion, kinds that have no
 * generation, and a rollback, after which a generation may have been reused, and an object
 * that a list shows with other content under the same version, as when its definition has gained a default.
 */
export const generationChanged: Filter = (change) => {
  if (change._tag !== "Updated" || change.rollback) return true
  const { old, object } = change
  if (change.fromSnapshot && object.metadata.resourceVersion === old.metadata.resourceVersion) return true
  return !keepsField(change, "generation") || !keepsField(change, "deletionTimestamp") || !object.metadata.generation
}

/** Passes changes to the labels. */
export const labelsChanged: Filter = (change) => change._tag !== "Updated" || !keepsField(change, "labels")

/** Passes changes to the annotations. */
export const annotationsChanged: Filter = (change) => change._tag !== "Updated" || !keepsField(change, "annotations")

/** Passes changes to whatever `select` picks out, compared by content. */
export const fieldChanged =
  <A = KubeObject>(select: (object: Live<A>) => unknown): Filter<A> =>
  (change) =>
    change._tag !== "Updated" || !sameJson(select(change.old), select(change.object))

/** Passes what all of the filters pass, asking them in order. */
export const and =
  <A = KubeObject>(...filters: ReadonlyArray<Filter<A>>): Filter<A> =>
  (change) =>
    filters.every((filter) => filter(change))

/** Passes what any of the filters passes, asking them in order. */
export const or =
  <A = KubeObject>(...filters: ReadonlyArray<Filter<A>>): Filter<A> =>
  (change) =>
    filters.some((filter) => filter(change))

/** Passes exactly what the filter rejects. */
export const not =
  <A = KubeObject>(filter: Filter<A>): Filter<A> =>
  (change) =>
    !filter(change)
