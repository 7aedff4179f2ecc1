import { isInstance, isRecord, type JsonRecord, own, sameJson } from "../internal/json.js"
import { formatPath, type Path } from "../internal/jsonPaths.js"

/** Whatever differs further down is reported at this depth. */
const DEEPEST = 32

const NOTHING: JsonRecord = {}

/** They change with every write, and say nothing of it. */
const isBookkeeping = (path: Path, key: string): boolean =>
  path.length === 1 && path[0] === "metadata" && (key === "resourceVersion" || key === "managedFields")

/** What a Schema has made of a value, such as a Date, counts as one value. */
const isMapping = (value: unknown): value is JsonRecord => isRecord(value) && !isInstance(value)

/**
 * Where two states of an object differ, as keys and list positions, up to `most` places. A mapping that only one of
 * them has gives its fields, and a list or an item that only one has gives itself. It does not look into a part that
 * both share, and leaves out `metadata.resourceVersion` and `metadata.managedFields`.
 */
export const changedFields = (before: unknown, after: unknown, most = 1000): Array<Path> => {
  const found: Array<Path> = []
  const path: Array<string | number> = []

  const visit = (key: string | number, old: unknown, now: unknown): void => {
    if (old === now || found.length >= most) return
    path.push(key)
    const goesDeeper = path.length < DEEPEST
    if (goesDeeper && Array.isArray(old) && Array.isArray(now)) {
      for (let at = 0; at < Math.max(old.length, now.length); at++) visit(at, old[at], now[at])
    } else if (goesDeeper && isMapping(old) && isMapping(now)) visitFields(old, now)
    else {
      const count = found.length
      if (goesDeeper && typeof key === "string") {
        if (old === undefined && isMapping(now)) visitFields(NOTHING, now)
        else if (now === undefined && isMapping(old)) visitFields(old, NOTHING)
      }
      if (found.length === count && !sameJson(old, now)) found.push(path.slice())
    }
    path.pop()
  }

  const visitFields = (old: JsonRecord, now: JsonRecord): void => {
    for (const key of Object.keys(now)) if (!isBookkeeping(path, key)) visit(key, own(old, key), now[key])
    for (const key of Object.keys(old))
      if (!Object.hasOwn(now, key) && !isBookkeeping(path, key)) visit(key, old[key], undefined)
  }

  if (before !== after) visitFields(isRecord(before) ? before : NOTHING, isRecord(after) ? after : NOTHING)
  return found
}

/** The same as text, such as `data.password` or `spec.containers[0].image`. It never holds a value. */
export const changedPaths = (before: unknown, after: unknown, most?: number): Array<string> =>
  changedFields(before, after, most).map(formatPath)
