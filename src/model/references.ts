import type { OwnerReference } from "./MetaV1.js"
import type { Live } from "./object.js"

/** What names an owner. An owner reference has no namespace, since it stands for the child's. */
export interface OwnerName extends Pick<OwnerReference, "apiVersion" | "kind" | "name" | "uid"> {
  readonly namespace?: string | undefined
}

/** The group in an `apiVersion`, which is empty for the core group. */
export const groupOf = (apiVersion: string): string => apiVersion.slice(0, Math.max(0, apiVersion.indexOf("/")))

/** Whether a reference names this object's group, kind and name. It may be to an earlier object, with another uid. */
export const refersTo = (reference: OwnerName, owner: Live): boolean =>
  reference.name === owner.metadata.name &&
  (reference.namespace === undefined || reference.namespace === owner.metadata.namespace) &&
  reference.kind === owner.kind &&
  groupOf(reference.apiVersion) === groupOf(owner.apiVersion)
