// What marks an object as a member of one owner's set of children. This is a stored format.
import * as Either from "effect/Either"
import { at, stringAt } from "../internal/json.js"
import type { KubeObject, Live } from "./object.js"
import type { OwnerName } from "./references.js"

export const CONTROLLER_LABEL = "effect-kube/controller"
export const SET_LABEL = "effect-kube/set"
export const OWNER_LABEL = "effect-kube/owner-uid"
/** On a remote child, in place of an owner reference: the owner's `apiVersion`, `kind`, `namespace` and `name`, as JSON. */
export const OWNER_ANNOTATION = "effect-kube/owner"

export const ownerAnnotation = ({ apiVersion, kind, metadata: { namespace, name } }: Live): string =>
  JSON.stringify({ apiVersion, kind, namespace, name })

/** Whether a field manager has written one of an object's labels or annotations. */
export const hasWrittenKey = (
  manager: string | undefined,
  { metadata }: KubeObject,
  part: "labels" | "annotations",
  key: string,
): boolean =>
  metadata?.managedFields?.some(
    (entry) => entry.manager === manager && at(entry.fieldsV1, "f:metadata", `f:${part}`, `f:${key}`),
  ) ?? false

/** Labels get copied, as from a Service to its Endpoints. They count only if the controller that they name wrote them. */
export const hasOwnLabels = (object: KubeObject): boolean =>
  hasWrittenKey(object.metadata?.labels?.[CONTROLLER_LABEL], object, "labels", OWNER_LABEL)

/** The owner that an object's labels and annotation name, whoever wrote them. */
export const labelledOwnerOf = ({ metadata }: KubeObject): OwnerName | undefined => {
  const [text, uid] = [metadata?.annotations?.[OWNER_ANNOTATION], metadata?.labels?.[OWNER_LABEL]]
  if (text === undefined || uid === undefined) return undefined
  const json: unknown = Either.getOrUndefined(Either.try(() => JSON.parse(text)))
  const [apiVersion, kind, name] = [stringAt(json, "apiVersion"), stringAt(json, "kind"), stringAt(json, "name")]
  return apiVersion && kind && name
    ? { apiVersion, kind, name, uid, namespace: stringAt(json, "namespace") }
    : undefined
}

/** The owner of a remote child. */
export const remoteOwnerOf = (object: KubeObject): OwnerName | undefined =>
  hasOwnLabels(object) ? labelledOwnerOf(object) : undefined
