import { at, isRecord } from "../../internal/json.js"
import { unicodeEscape } from "../../internal/jsonText.js"
import type { PendingKey, SeenObject, SourceState, State } from "./state.js"

// A checkpoint's state as JSON. This is a stored format, which docs/guarantees.md describes. Each key is written once,
// in `keys`, and is referred to by its position there.

/** Gives ASCII, so that a character is a byte in any store, and the text can be cut anywhere. */
export const encode = ({ identity, takenAt, mark, sources, pending }: State): string => {
  const positions = new Map<string, number>()
  const positionOf = (key: string): number => {
    const position = positions.get(key) ?? positions.size
    positions.set(key, position)
    return position
  }
  const json = {
    identity,
    takenAt,
    mark,
    sources: sources.map(({ reached, nextResync, objects }) => ({
      reached: [...reached],
      nextResync: nextResync ?? null,
      objects: Array.from(objects, ([key, { uid, version, keys }]) => [
        positionOf(key),
        uid,
        version,
        keys?.map(positionOf) ?? null,
      ]),
    })),
    pending: pending.map(({ key, due, failures, departed }) => [positionOf(key), due, failures, departed ? 1 : 0]),
  }
  return JSON.stringify({ ...json, keys: [...positions.keys()] }).replace(/[\u007f-\uffff]/g, unicodeEscape)
}

const malformed = (): never => {
  throw new Error("malformed")
}
const text = (value: unknown): string => (typeof value === "string" ? value : malformed())
const number = (value: unknown): number => (typeof value === "number" && Number.isFinite(value) ? value : malformed())
const list = (value: unknown): ReadonlyArray<unknown> => (Array.isArray(value) ? value : malformed())

const stateOf = (json: unknown): State => {
  const keys = list(at(json, "keys"))
  const keyAt = (position: unknown): string => text(keys[number(position)])
  const sourceOf = (source: unknown): SourceState => {
    if (!isRecord(source)) return malformed()
    const objects = new Map<string, SeenObject>()
    for (const item of list(source.objects)) {
      const row = list(item)
      const mapped = row[3] === null ? undefined : list(row[3]).map(keyAt)
      objects.set(keyAt(row[0]), { uid: text(row[1]), version: text(row[2]), keys: mapped })
    }
    return {
      reached: new Map(list(source.reached).map((pair) => [text(list(pair)[0]), text(list(pair)[1])])),
      nextResync: source.nextResync === null ? undefined : number(source.nextResync),
      objects,
    }
  }
  const pendingOf = (row: unknown): PendingKey => {
    const [key, due, failures, departed] = list(row)
    return { key: keyAt(key), due: number(due), failures: number(failures), departed: departed === 1 }
  }
  const mark = at(json, "mark")
  const identity = (name: string): string => text(at(json, "identity", name))
  return {
    identity: { revision: identity("revision"), cluster: identity("cluster"), sources: identity("sources") },
    takenAt: number(at(json, "takenAt")),
    mark: mark === undefined || mark === null ? mark : text(mark),
    sources: list(at(json, "sources")).map(sourceOf),
    pending: list(at(json, "pending")).map(pendingOf),
  }
}

/** Gives `undefined` for anything that `encode` cannot have written. */
export const decode = (encoded: string): State | undefined => {
  try {
    return stateOf(JSON.parse(encoded))
  } catch {
    return undefined
  }
}
