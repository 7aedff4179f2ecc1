import { isRecord, own, stringAt } from "../../internal/json.js"
import { memberOf, type Path } from "../../internal/jsonPaths.js"
import type { Live } from "../../model/object.js"
import { namesItem } from "../own/matcher.js"

/** Whether a set of fields, as in `fieldsV1`, holds a path of an object. */
const holds = (fields: unknown, object: unknown, path: Path): boolean => {
  let [set, value] = [fields, object]
  for (const step of path) {
    if (!isRecord(set)) return false
    const item = memberOf(value, step)
    const member =
      typeof step === "string" ? `f:${step}` : Object.keys(set).find((member) => namesItem(member, item, true))
    const inner = member === undefined ? undefined : own(set, member)
    // A set without members stands for the whole of an atomic list or mapping.
    if (inner === undefined) return set !== fields && Object.keys(set).length === 0
    set = inner
    value = item
  }
  return true
}

/** Who has changed these fields: a write that changes a field becomes its only owner. A removal leaves no trace. */
export const managerOf = (object: Live, changed: ReadonlyArray<Path>): string | undefined => {
  const entries = object.metadata.managedFields
  if (!Array.isArray(entries)) return undefined
  for (const path of changed) {
    const owners = entries.filter((entry) => holds(entry?.fieldsV1, object, path))
    if (owners.length === 1) return stringAt(owners[0], "manager")
  }
  return undefined
}
