import { getIn, immutableJSONPatch, isJSONPatchOperation, parsePath } from "immutable-json-patch"
import { at, isRecord, own, sameJson } from "../../internal/json.js"
import { describeThrown } from "../../internal/thrown.js"
import { listOf, recordOf, sortKeys } from "./document.js"
import { Refusal } from "./refusals.js"
import { itemKey, type Shape } from "./shapes.js"

/** RFC 7386, except that the API server also drops the null fields of a list's items. */
export const mergePatch = (target: unknown, patch: unknown): unknown => {
  if (Array.isArray(patch) && !isRecord(target)) return patch.map((item) => mergePatch(undefined, item))
  if (!isRecord(patch)) return patch
  const fields = new Map(Object.entries(recordOf(target)))
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) fields.delete(key)
    else fields.set(key, mergePatch(fields.get(key), value))
  }
  return Object.fromEntries(fields)
}

const strategicList = (target: ReadonlyArray<unknown>, patch: ReadonlyArray<unknown>, shape: Shape): unknown => {
  const items = patch.filter((item) => at(item, "$patch") === undefined)
  const { mergeKey } = shape
  if (mergeKey === undefined || patch.some((item) => at(item, "$patch") === "replace")) return items
  const identify = (item: unknown): unknown => (mergeKey === "" ? item : at(item, mergeKey))
  const changes = new Map(patch.map((item) => [identify(item), item]))
  const present = new Set(target.map(identify))
  const kept = target.flatMap((item) => {
    const change = changes.get(identify(item))
    if (at(change, "$patch") === "delete") return []
    return [change === undefined ? item : strategicPatch(item, change, shape)]
  })
  return [...items.filter((item) => !present.has(identify(item))), ...kept]
}

/** A merge patch that merges keyed lists, and obeys `$patch`, `$retainKeys` and `$deleteFromPrimitiveList`. */
export const strategicPatch = (target: unknown, patch: unknown, shape: Shape): unknown => {
  if (Array.isArray(patch)) return strategicList(listOf(target), patch, shape)
  if (!isRecord(patch)) return patch
  if (patch.$patch === "delete") return {}
  const fields = new Map(patch.$patch === "replace" ? [] : Object.entries(recordOf(target)))
  for (const [key, value] of Object.entries(patch)) {
    const [directive, list = ""] = key.split("/")
    if (directive === "$deleteFromPrimitiveList") {
      const kept = listOf(fields.get(list)).filter((item) => !listOf(value).includes(item))
      fields.set(list, kept)
    } else if (value === null) fields.delete(key)
    else if (!key.startsWith("$")) fields.set(key, strategicPatch(fields.get(key), value, shape.field(key)))
  }
  const retained = patch.$retainKeys
  return Object.fromEntries([...fields].filter(([key]) => !Array.isArray(retained) || retained.includes(key)))
}

/** Lays an applied configuration over the live object. Items that it names take its order. */
export const mergeApplied = (live: unknown, applied: unknown, shape: Shape): unknown => {
  if (Array.isArray(applied) && shape.keys !== undefined) {
    const present = new Map(listOf(live).map((item) => [itemKey(shape, item), item]))
    const pending = applied.map((item) => ({ key: itemKey(shape, item), item }))
    const named = new Set(pending.map(({ key }) => key))
    if (named.size < applied.length) throw new Refusal(500, "the applied list has duplicate entries")
    const take = (count: number): ReadonlyArray<unknown> =>
      pending.splice(0, count).map(({ key, item }) => mergeApplied(present.get(key), item, shape))
    const merged = [...present].flatMap(([key, item]) =>
      named.has(key) ? take(pending.findIndex((next) => present.has(next.key)) + 1) : [item],
    )
    return [...merged, ...take(pending.length)]
  }
  if (!isRecord(applied) || shape.atomic) return applied
  const base = recordOf(live)
  const fields = Object.entries(applied).map(([key, value]) => [
    key,
    mergeApplied(own(base, key), value, shape.field(key)),
  ])
  return { ...base, ...Object.fromEntries(fields) }
}

// The library reads inherited properties, and takes any `-` for a list's end, so it is given copies with such keys renamed.
const hide = (key: string): string =>
  key in Object.prototype || key === "-" || key.startsWith("\0") ? `\0${key}` : key
const reveal = (key: string): string => (key.startsWith("\0") ? key.slice(1) : key)
const hideIn = (document: unknown, pointer: unknown): unknown => {
  if (typeof pointer !== "string") return pointer
  const hidden = pointer.split("/").map(hide).join("/")
  const parent = hidden.slice(0, hidden.lastIndexOf("/"))
  return pointer.endsWith("/-") && Array.isArray(getIn(document, parsePath(document, parent))) ? `${parent}/-` : hidden
}

/** RFC 6902. */
export const jsonPatch = (target: unknown, patch: unknown): unknown => {
  if (!Array.isArray(patch)) throw new Refusal(400, "a JSON Patch is a list of operations")
  try {
    let document = sortKeys(target, hide)
    for (const step of patch) {
      const { op, path, from, value } = recordOf(step)
      const operation = { op, path: hideIn(document, path), from: hideIn(document, from), value: sortKeys(value, hide) }
      if (!isJSONPatchOperation(operation)) throw new Error("an operation has no op")
      // The library lets these pass, where the server does not.
      const missing = getIn(document, parsePath(document, String(operation.from ?? operation.path))) === undefined
      const steps = parsePath(document, String(operation.path))
      const list = getIn(document, steps.slice(0, -1))
      if (Array.isArray(list) && Number(steps.at(-1)) > list.length) throw new Error(`${path} is beyond its list`)
      if (missing && op === "test" && value === null) continue
      // The library compares by `JSON.stringify`, which cannot write a bigint.
      if (!missing && operation.op === "test") {
        if (!sameJson(getIn(document, steps), operation.value)) throw new Error(`the test of ${path} failed`)
      } else if (missing && op === "replace") document = immutableJSONPatch(document, [{ ...operation, op: "add" }])
      else if (missing && op !== "add") throw new Error(`there is nothing at ${String(from ?? path)}`)
      else document = immutableJSONPatch(document, [operation])
    }
    return sortKeys(document, reveal)
  } catch (thrown) {
    throw new Refusal(422, `the JSON Patch cannot be applied: ${describeThrown(thrown)}`)
  }
}
