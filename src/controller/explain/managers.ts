import { at, isRecord, own, sameJson, stringAt } from "../../internal/json.js"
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

const entriesOf = ({ metadata: { managedFields } }: Live): ReadonlyArray<unknown> =>
  Array.isArray(managedFields) ? managedFields : []

const isSameWrite = (one: unknown, other: unknown): boolean =>
  one === other || ["manager", "subresource", "time"].every((field) => at(one, field) === at(other, field))

/**
 * Who has made a change, going by `managedFields`. The writer's entry gets a new time. That is in seconds, so failing
 * this, it is the only owner of a changed field. An update that only removes fields leaves no trace.
 */
export const managerOf = (old: Live, object: Live, changed: ReadonlyArray<Path>): string | undefined => {
  const [before, entries] = [entriesOf(old), entriesOf(object)]
  const writers = entries.filter((entry) => !before.some((other) => isSameWrite(entry, other)))
  if (writers.length > 0) return writers.length === 1 ? stringAt(writers[0], "manager") : undefined
  // Where an item is removed from a list, those after it move, and their owners have written nothing.
  const altered = entries.filter((entry) => !before.some((other) => sameJson(entry, other)))
  const candidates = altered.length === 0 && entries.length === before.length ? entries : altered
  for (const path of candidates.length > 0 ? changed : []) {
    const owners = candidates.filter((entry) => holds(at(entry, "fieldsV1"), object, path))
    if (owners.length === 1) return stringAt(owners[0], "manager")
  }
  return undefined
}
