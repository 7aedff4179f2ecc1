import type { Write } from "../../client/writes.js"
import { at, isRecord, type JsonRecord, stringAt } from "../../model/json.js"
import { patchDiffers, replacementDiffers } from "./matcher.js"

/** Stored in clusters, so its name and format are fixed: `<writer>` on a create, else `<writer>,<version before>`. */
export const STAMP = "effect-kube/previous"

export const stampOf = (object: unknown): string | undefined => stringAt(object, "metadata", "annotations", STAMP)

const recordOf = (value: unknown): JsonRecord => (isRecord(value) ? value : {})

/** A copy of a manifest or patch with these metadata fields. */
export const withMetadata = (body: unknown, fields: JsonRecord): JsonRecord => ({
  ...recordOf(body),
  metadata: { ...recordOf(at(body, "metadata")), ...fields },
})

export const withStamp = (body: unknown, stamp: string): JsonRecord =>
  withMetadata(body, { annotations: { ...recordOf(at(body, "metadata", "annotations")), [STAMP]: stamp } })

/**
 * Whether a write may be stamped. A stamp always changes the object, so it goes only on a write that does so anyway.
 * `live` is the cached object as JSON. An apply that matches it has been skipped before it gets here.
 */
export const mayStamp = ({ kind, request }: Write, base: string | undefined, live: unknown): boolean => {
  const { body, subresource } = request
  if (subresource !== undefined || at(body, "metadata", "annotations") === null) return false
  if (kind === "create" || (kind === "apply" && base === undefined)) return true
  if (live === undefined || base === undefined) return false
  switch (kind) {
    case "apply":
      return at(live, "metadata", "managedFields") !== undefined
    case "update":
      return replacementDiffers(body, live, STAMP)
    case "merge":
    case "strategic": {
      const content = { ...withMetadata(body, { resourceVersion: undefined, uid: undefined }), status: undefined }
      return patchDiffers(content, live, kind === "strategic")
    }
    default:
      return false
  }
}
