import { at, isRecord, type JsonRecord, own, sameJson } from "../internal/json.js"
import { formatPath, type Path, valueAt } from "../internal/jsonPaths.js"
import { isBuiltIn } from "../model/groups.js"
import type { Live } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import type { AnyCondition } from "./condition.js"
import { mergePatch, recordOf } from "./parts.js"
import type { PatchBody } from "./patchLatest.js"

/** Members of a status, as JSON. Each takes the place of the stored one whole, and `undefined` or `null` removes it. */
export type Fields = JsonRecord

const isZero = (value: unknown): boolean => !value || (typeof value === "object" && Object.keys(value).length === 0)

/** A value without the members that a server may leave out: `null`, and for a built-in kind also `0`, `""` and the like. */
const essenceOf = (resource: Id, value: unknown): unknown => {
  if (typeof value === "bigint" && Number.isSafeInteger(Number(value))) return Number(value)
  if (Array.isArray(value)) return value.map((item) => essenceOf(resource, item))
  if (!isRecord(value)) return value
  if (typeof value.toJSON === "function") return value.toJSON()
  const members = Object.entries(value).map(([key, member]) => [key, essenceOf(resource, member)] as const)
  const dropsZeros = isBuiltIn(resource.group)
  return Object.fromEntries(members.filter(([, member]) => (dropsZeros ? !isZero(member) : member != null)))
}

/** In a merge patch a `null` removes its member, except inside a list. */
const needsJsonPatch = (value: unknown): boolean =>
  isRecord(value) && Object.values(value).some((member) => member === null || needsJsonPatch(member))

/** The patch that gives an object these fields, and these conditions if any. `undefined` if it would change nothing. */
export const fieldsPatch = (
  resource: Id,
  latest: Live,
  fields: Fields,
  conditions: ReadonlyArray<AnyCondition> | undefined,
): PatchBody | undefined => {
  const stored = recordOf(at(latest, "status"))
  const held = Object.fromEntries(Object.keys(fields).map((name) => [name, own(stored, name)]))
  if (conditions === undefined && sameJson(essenceOf(resource, held), essenceOf(resource, fields))) return undefined
  const wanted = { ...fields, ...(conditions && { conditions }) }
  if (!Object.values(fields).some(needsJsonPatch)) return { status: mergePatch(held, wanted) }
  // One step, which cannot fail on an object that has changed meanwhile. The version is what refuses that.
  const status = Object.entries({ ...stored, ...wanted }).filter(([name, value]) => value != null || !(name in wanted))
  return [{ op: "add", path: "/status", value: Object.fromEntries(status) }]
}

const firstMissing = (sent: unknown, stored: Live, path: Path): Path | undefined => {
  if (sent !== null && valueAt(stored, path) === undefined) return path
  for (const [key, member] of Array.isArray(sent) ? sent.entries() : Object.entries(recordOf(sent))) {
    const missing = firstMissing(member, stored, [...path, key])
    if (missing !== undefined) return missing
  }
  return undefined
}

/** Names the first part of the fields that the server's answer lacks. */
export const prunedField = (resource: Id, fields: Fields, stored: Live): string | undefined => {
  for (const [name, value] of Object.entries(recordOf(essenceOf(resource, fields)))) {
    const missing = firstMissing(value, stored, ["status", name])
    if (missing !== undefined) return formatPath(missing)
  }
  return undefined
}
