import { at, isRecord } from "../internal/json.js"
import type { KubeObject, Live } from "../model/object.js"

/** Says that a `Client` has given out an object, and so that no transform has touched it. */
export interface Origin {
  readonly uid: string
  readonly resourceVersion: string
  /** The server's JSON, if a codec has made something else of it. */
  readonly json: Live | undefined
}

const origins = new WeakMap<object, Origin>()

/** The parts of an object that a changed copy of it is likely to share. */
const partsOf = (object: KubeObject): Array<object> =>
  [object, object.metadata, object.metadata?.managedFields?.[0], at(object, "spec"), at(object, "status")].filter(
    isRecord,
  )

/** Saves a later `update` the read that would otherwise tell it what the caller was not shown. */
export const rememberOrigin = (object: Live, json: Live): void => {
  const { uid, resourceVersion } = json.metadata
  const origin = { uid, resourceVersion, json: json === object ? undefined : json }
  for (const part of partsOf(object)) origins.set(part, origin)
}

/** The origin of an object from a `Client`, or of a changed copy of one that is not a deep copy. */
export const originOf = (object: KubeObject): Origin | undefined =>
  partsOf(object)
    .map((part) => origins.get(part))
    .find(
      (origin) =>
        origin !== undefined &&
        origin.uid === object.metadata?.uid &&
        origin.resourceVersion === object.metadata.resourceVersion,
    )
