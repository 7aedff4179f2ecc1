import { isRecord, own, sameJson } from "../../internal/json.js"
import { formatPath, type Path } from "../../internal/jsonPaths.js"
import type { Commit } from "../server/storage.js"

const BOOKKEEPING = ["metadata.resourceVersion", "metadata.generation", "metadata.managedFields"]
const SHOWN_PATHS = 5

const changedPaths = (before: unknown, after: unknown, path: Path): ReadonlyArray<string> => {
  if (sameJson(before, after) || BOOKKEEPING.includes(formatPath(path))) return []
  if (Array.isArray(before) && Array.isArray(after) && before.length === after.length)
    return after.flatMap((item, index) => changedPaths(before[index], item, [...path, index]))
  if (!isRecord(before) || !isRecord(after)) return [formatPath(path)]
  return Object.keys({ ...before, ...after }).flatMap((key) =>
    changedPaths(own(before, key), own(after, key), [...path, key]),
  )
}

/** Such as `changed secrets default/db: data.password`. It holds no values. */
export const describeCommit = ({ resource, key, before, after }: Commit): string => {
  if (before === undefined || after === undefined) return `${after ? "created" : "deleted"} ${resource} ${key}`
  return `changed ${resource} ${key}: ${changedPaths(before.object, after.object, []).slice(0, SHOWN_PATHS).join(", ")}`
}
