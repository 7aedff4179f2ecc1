import type { OwnerReference } from "./MetaV1.js"
import type { Live } from "./object.js"

/** The group in an `apiVersion`, which is empty for the core group. */
export const groupOf = (apiVersion: string): string => apiVersion.slice(0, Math.max(0, apiVersion.indexOf("/")))

/** Whether a reference names this object's group, kind and name. It may be to an earlier object, with another uid. */
export const refersTo = (reference: Pick<OwnerReference, "apiVersion" | "kind" | "name">, owner: Live): boolean =>
  reference.name === owner.metadata.name &&
  reference.kind === owner.kind &&
  groupOf(reference.apiVersion) === groupOf(owner.apiVersion)
