import { at, isRecord, type JsonRecord, stringAt } from "../internal/json.js"
import type { WriteKind } from "./writer.js"

/** A copy of a write's body that also sets these fields of the metadata. The server takes each as a precondition. */
export const withPreconditions = (
  kind: WriteKind,
  body: unknown,
  { uid, resourceVersion }: { readonly uid?: string | undefined; readonly resourceVersion?: string | undefined },
): unknown => {
  const fields: JsonRecord = { ...(uid && { uid }), ...(resourceVersion && { resourceVersion }) }
  // These steps come last, so that no step of the caller's can undo them.
  const steps = Object.entries(fields).map(([name, value]) => ({ op: "add", path: `/metadata/${name}`, value }))
  if (kind === "json") return Array.isArray(body) ? [...body, ...steps] : body
  if (steps.length === 0 || !isRecord(body)) return body
  return { ...body, metadata: { ...(isRecord(body.metadata) && body.metadata), ...fields } }
}

/** The version without which the server would refuse a write. */
export const versionIn = (kind: WriteKind, body: unknown): string | undefined => {
  if (kind !== "json") return stringAt(body, "metadata", "resourceVersion") || undefined
  const steps: ReadonlyArray<unknown> = Array.isArray(body) ? body : []
  const step = steps.find((step) => at(step, "path") === "/metadata/resourceVersion")
  return stringAt(step, "value") || undefined
}
