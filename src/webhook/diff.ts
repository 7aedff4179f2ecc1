import { createPatch, type Operation, type Pointer } from "rfc6902"
import { ExactInteger } from "../internal/exactJson.js"
import { sameJson } from "../internal/json.js"

/** The library compares every item of one list with every item of the other. It may for this many pairs. */
const MAX_PAIRS = 256

/** Compares by position, once the items that both lists end with are set aside. */
const diffLongLists = (from: ReadonlyArray<unknown>, to: ReadonlyArray<unknown>, list: string): Array<Operation> => {
  let [fromEnd, toEnd] = [from.length, to.length]
  while (fromEnd > 0 && toEnd > 0 && sameJson(from[fromEnd - 1], to[toEnd - 1])) {
    fromEnd--
    toEnd--
  }
  return Array.from({ length: Math.max(fromEnd, toEnd) }, (_, i): Array<Operation> => {
    if (i >= toEnd) return [{ op: "remove", path: `${list}/${toEnd}` }]
    if (i >= fromEnd) return [{ op: "add", path: `${list}/${i}`, value: to[i] }]
    return diff(from[i], to[i]).map((operation) => ({ ...operation, path: `${list}/${i}${operation.path}` }))
  }).flat()
}

/** Gives `undefined` to leave two values to the library. */
const specialCases = (from: unknown, to: unknown, pointer: Pointer): Array<Operation> | undefined => {
  if (sameJson(from, to)) return []
  if (from instanceof ExactInteger || to instanceof ExactInteger) {
    return [{ op: "replace", path: pointer.toString(), value: to }]
  }
  return Array.isArray(from) && Array.isArray(to) && (from.length + 1) * (to.length + 1) > MAX_PAIRS
    ? diffLongLists(from, to, pointer.toString())
    : undefined
}

/** The JSON Patch that turns one value into another. It is quickest where the two share their unchanged parts. */
export const diff = (from: unknown, to: unknown): Array<Operation> => createPatch(from, to, specialCases)
