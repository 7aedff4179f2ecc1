import * as Either from "effect/Either"
import { at, isRecord, type JsonRecord, own, sameJson } from "../internal/json.js"
import { type AnyCondition, isCondition } from "./condition.js"
import type { Patch } from "./merge.js"

/** The conditions in an object's JSON. A list that cannot be read is refused, since writing it back would lose entries. */
export const conditionsIn = (object: unknown): Either.Either<ReadonlyArray<AnyCondition>, string> => {
  const found = at(object, "status", "conditions") ?? []
  return Array.isArray(found) && found.every(isCondition)
    ? Either.right(found)
    : Either.left("status.conditions is not a list of conditions that each have a type")
}

export const recordOf = (value: unknown): JsonRecord => (isRecord(value) ? value : {})

/** The merge patch (RFC 7386) from one record to another, or `undefined` if they are the same. */
export const mergePatch = (before: JsonRecord, after: JsonRecord): JsonRecord | undefined => {
  const entries: Array<readonly [string, unknown]> = []
  for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) {
    const old = own(before, key) ?? null
    const wanted = own(after, key) ?? null
    const change =
      isRecord(old) && isRecord(wanted) ? mergePatch(old, wanted) : sameJson(old, wanted) ? undefined : wanted
    if (change !== undefined) entries.push([key, change])
  }
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}

/** Missing labels count as empty ones, so that removing the last of ours cannot remove another writer's. */
const mainOf = (object: unknown): JsonRecord => {
  const { labels, annotations, finalizers, ownerReferences } = recordOf(at(object, "metadata"))
  const metadata = {
    labels: labels ?? {},
    annotations: annotations ?? {},
    finalizers: finalizers ?? [],
    ownerReferences: ownerReferences ?? [],
  }
  return { ...recordOf(object), apiVersion: undefined, kind: undefined, metadata, status: undefined }
}

/** Carries our additions to a list of metadata, and our removals, over to the list that the server has now. */
const rebase = (
  field: string,
  identify: (item: unknown) => unknown,
  objects: ReadonlyArray<unknown>,
): Array<unknown> => {
  const [before, after, latest] = objects.map((object) => {
    const list = at(object, "metadata", field)
    return new Map<unknown, unknown>(Array.isArray(list) ? list.map((item) => [identify(item), item]) : [])
  })
  const result = new Map(latest)
  for (const id of before?.keys() ?? []) if (!after?.has(id)) result.delete(id)
  for (const [id, item] of after ?? []) if (!sameJson(before?.get(id), item)) result.set(id, item)
  return [...result.values()]
}

/** Gives the patch for everything but the status, once the latest object is known. `undefined` if there is no change. */
export const mainPatch = (before: unknown, after: unknown): ((latest: unknown) => JsonRecord) | undefined => {
  const patch = mergePatch(mainOf(before), mainOf(after))
  if (patch === undefined) return undefined
  return (latest) => {
    const metadata = { ...recordOf(patch.metadata) }
    const objects = [before, after, latest]
    if (metadata.finalizers) metadata.finalizers = rebase("finalizers", (name) => name, objects)
    if (metadata.ownerReferences) metadata.ownerReferences = rebase("ownerReferences", (to) => at(to, "uid"), objects)
    return { ...patch, metadata }
  }
}

/** The patch for the status without its conditions. `undefined` if there is no change. */
export const statusPatch = (before: unknown, after: unknown): JsonRecord | undefined => {
  const rest = (object: unknown): JsonRecord => ({ ...recordOf(at(object, "status")), conditions: undefined })
  const status = mergePatch(rest(before), rest(after))
  return status && { status }
}

/** What says which state a condition is in. A schema may well leave out the rest, such as `observedGeneration`. */
const STATE_FIELDS = ["status", "reason", "message"] as const

/** Names the first part of a patch that was sent and that the server's answer lacks. */
export const prunedFrom = (
  sent: ReadonlyArray<AnyCondition>,
  stored: ReadonlyArray<AnyCondition>,
  patch: Patch,
): string | undefined => {
  for (const condition of sent) {
    if (!patch.some((operation) => operation._tag !== "Remove" && operation.after.type === condition.type)) continue
    const path = `status.conditions[type=${condition.type}]`
    const kept = stored.find(({ type }) => type === condition.type)
    if (kept === undefined) return path
    const lost = STATE_FIELDS.find((field) => condition[field] && kept[field] === undefined)
    if (lost !== undefined) return `${path}.${lost}`
  }
  return undefined
}
