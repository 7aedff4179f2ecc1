import { STAMP } from "../controller/own/stamp.js"
import { parseExact } from "../internal/exactJson.js"
import { at, sameJson } from "../internal/json.js"
import { isObject, type Live } from "../model/object.js"

// An object may be older than the rules that it breaks. These are the updates that must still get through.

/** A client may leave the status out of an update, and the server then keeps it. */
export const changesOnlyMetadata = (object: Live, old: Live): boolean => {
  const ignored = { metadata: undefined, ...(!("status" in object) && { status: undefined }) }
  return sameJson({ ...object, ...ignored }, { ...old, ...ignored })
}

/** Whether a review's two objects, alike once parsed, differ in the last digits of an integer past 2^53. */
export const differInDigits = (review: string): boolean => {
  if (!/\d{16}/.test(review)) return false
  const request = at(parseExact(review), "request")
  const [object, old] = [at(request, "object"), at(request, "oldObject")]
  return isObject(object) && isObject(old) && !changesOnlyMetadata(object, old)
}

/** Metadata without the finalizers, and without what the server, kubectl or a controller notes with any write. */
const otherMetadata = ({ metadata }: Live): unknown => ({
  labels: metadata.labels ?? {},
  ownerReferences: metadata.ownerReferences ?? [],
  annotations: {
    ...metadata.annotations,
    [STAMP]: undefined,
    "kubectl.kubernetes.io/last-applied-configuration": undefined,
  },
})

/** Whether an update takes finalizers from an object that is being deleted, and does nothing else. */
export const onlyRemovesFinalizers = (object: Live, old: Live): boolean => {
  if (!old.metadata.deletionTimestamp) return false
  const [after, before] = [object.metadata.finalizers ?? [], old.metadata.finalizers ?? []]
  return (
    after.length < before.length &&
    after.every((finalizer) => before.includes(finalizer)) &&
    sameJson(otherMetadata(object), otherMetadata(old)) &&
    changesOnlyMetadata(object, old)
  )
}
