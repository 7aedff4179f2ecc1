import { at, isRecord } from "../internal/json.js"
import type { KubeObject, Live } from "../model/object.js"

/** The server's JSON behind each object that a `Client` has given out, by the parts that a changed copy is likely to share. */
const origins = new WeakMap<object, Live>()

const partsOf = (object: KubeObject): Array<object> =>
  [object, object.metadata, object.metadata?.managedFields?.[0], at(object, "spec"), at(object, "status")].filter(
    isRecord,
  )

/** Saves a later `update` the read that would otherwise tell it what the caller was not shown. */
export const rememberOrigin = (object: Live, json: Live): void => {
  for (const part of partsOf(object)) origins.set(part, json)
}

/** The server's JSON behind an object from a `Client`, or behind a changed copy of one that is not a deep copy. */
export const originOf = (object: KubeObject): Live | undefined =>
  partsOf(object)
    .map((part) => origins.get(part))
    .find(
      (json) =>
        json !== undefined &&
        json.metadata.uid === object.metadata?.uid &&
        json.metadata.resourceVersion === object.metadata.resourceVersion,
    )
