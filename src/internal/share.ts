import { isRecord, type JsonRecord } from "./json.js"

// Structural sharing: each part of a new value that equals the same part of an old one is replaced by that one, and the
// rest is frozen. "Equal" is strict, so that nobody can tell: the order of keys counts, and so does the sign of zero.

/** Deeper parts are frozen and not shared, so that no nesting can overflow the engine's stack. */
const DEEPEST = 200
/** How far from its own position a list item's earlier self is looked for. */
const FARTHEST = 16

// One of these takes as much memory as an object with four members, and `managedFields` holds a hundred.
const EMPTY_RECORD: JsonRecord = /* @__PURE__ */ Object.freeze({})
const EMPTY_ARRAY: ReadonlyArray<unknown> = /* @__PURE__ */ Object.freeze([])

/** An object or array as a literal makes it. Freezing anything else may break it, or fail to protect it. */
const isPlain = (value: unknown): value is object => {
  if (typeof value !== "object" || value === null) return false
  const prototype: unknown = Object.getPrototypeOf(value)
  return prototype === Object.prototype || prototype === Array.prototype || prototype === null
}

/** Freezes a value as far down as it is plain data. It may be of any depth, and hold cycles. */
const freezeDeeply = <A>(value: A): A => {
  const found = new Set<unknown>([value])
  for (const part of found) if (isPlain(part)) for (const child of Object.values(Object.freeze(part))) found.add(child)
  return value
}

/** Whether nothing in a value can be changed. A `Date` or an instance of a class can, even if it is frozen. */
export const isDeeplyFrozen = (value: unknown): boolean => {
  const found = new Set<unknown>([value])
  for (const part of found) {
    if (typeof part !== "object" || part === null) continue
    if (!isPlain(part) || !Object.isFrozen(part)) return false
    for (const child of Object.values(part)) if (typeof child === "object") found.add(child)
  }
  return true
}

/** What tells most items of Kubernetes' lists apart. */
const idOf = (item: unknown): unknown => (isRecord(item) ? (item.name ?? item.type ?? item.manager) : undefined)

/** The old item to compare with. Items move when one before them is added or removed. */
const counterpartIn = (old: ReadonlyArray<unknown>, index: number, item: unknown): unknown => {
  const id = idOf(item)
  if (id !== undefined && id !== idOf(old[index])) {
    const end = Math.min(old.length, index + FARTHEST)
    for (let i = Math.max(0, index - FARTHEST); i < end; i++) if (idOf(old[i]) === id) return old[i]
  }
  return old[Math.min(index, old.length - 1)]
}

const shareArray = (next: Array<unknown>, old: ReadonlyArray<unknown>, depth: number): unknown => {
  if (next.length === 0) return EMPTY_ARRAY
  let same = next.length === old.length
  for (let i = 0; i < next.length; i++) {
    const item = next[i]
    const before = old[i]
    if (typeof item === "object" && item !== null) next[i] = sharePart(item, counterpartIn(old, i, item), depth)
    else if (typeof item === "string" && item === before) next[i] = before
    same &&= Object.is(next[i], before)
  }
  return same ? old : Object.freeze(next)
}

/** An object has the same few times in many places, so the last two are kept, to hold one copy of each. */
const TIME_LENGTH = "2006-01-02T15:04:05Z".length
let lastTime = ""
let otherTime = ""

const shareString = (next: string, old: unknown): unknown => {
  if (next === old) return old
  if (next.length !== TIME_LENGTH || next[TIME_LENGTH - 1] !== "Z") return next
  if (next === otherTime) return otherTime
  if (next !== lastTime) [otherTime, lastTime] = [lastTime, next]
  return lastTime
}

const shareRecord = (next: JsonRecord, old: JsonRecord, depth: number): unknown => {
  const oldKeys = Object.keys(old)
  let same = true
  let count = 0
  for (const key in next) {
    const value = next[key]
    const oldKey = oldKeys[count++]
    // Under a key that holds a name, as those of `managedFields` do, the member in the same place is the best guess.
    const before = key === oldKey || Object.hasOwn(old, key) ? old[key] : oldKey && old[oldKey]
    same &&= key === oldKey
    if (typeof value !== "object" || value === null) same &&= Object.is(value, before)
    else if (value !== before) {
      const shared = sharePart(value, before, depth)
      // `JSON.parse` has made even `__proto__` an own field, so this sets no prototype.
      next[key] = shared
      same &&= shared === before
    }
  }
  if (count === 0) return EMPTY_RECORD
  if (same && count === oldKeys.length) return old
  for (const key in next) {
    const value = next[key]
    // The parser keeps one copy of each shorter string by itself.
    if (typeof value === "string" && value.length > 10) next[key] = shareString(value, old[key])
  }
  return Object.freeze(next)
}

const sharePart = (next: object, old: unknown, depth: number): unknown => {
  if (next === old) return old
  if (Object.isFrozen(next)) return next
  if (depth > DEEPEST) return freezeDeeply(next)
  if (Array.isArray(next)) return shareArray(next, Array.isArray(old) ? old : EMPTY_ARRAY, depth + 1)
  return isRecord(next) ? shareRecord(next, isRecord(old) ? old : EMPTY_RECORD, depth + 1) : next
}

/** Gives `old` in place of `next` only if the two are equal, and so of one type. */
const either = <A>(next: A, old: A | undefined, shared: unknown): A =>
  old !== undefined && shared === old ? old : next

/**
 * Shares and freezes, in place, what `JSON.parse` has just made and nobody else holds. `old` is an earlier result.
 * Parts of earlier results may stand in `next` already.
 */
export const shareJson = <A extends object>(next: A, old: A | undefined): A =>
  either(next, old, sharePart(next, old, 0))

const shareAny = (next: unknown, old: unknown, depth: number, done: Map<object, unknown>): unknown => {
  if (Object.is(next, old)) return old
  if (!isPlain(next)) return next
  if (depth > DEEPEST) return freezeDeeply(next)
  const keys = Reflect.ownKeys(next)
  if (depth > 0 && keys.length === 0 && Object.getPrototypeOf(next) !== null) return EMPTY_RECORD
  const known = done.get(next)
  if (known !== undefined) return known
  done.set(next, next)
  const other = isPlain(old) && Object.isFrozen(old) && Array.isArray(old) === Array.isArray(next) ? old : undefined
  const oldKeys = other === undefined ? [] : Reflect.ownKeys(other)
  let same = other !== undefined && keys.length === oldKeys.length
  for (const [i, key] of keys.entries()) {
    const value: unknown = Reflect.get(next, key)
    const before: unknown = other !== undefined && Object.hasOwn(other, key) ? Reflect.get(other, key) : undefined
    const counterpart = Array.isArray(other) && key !== "length" ? counterpartIn(other, i, value) : before
    const shared = shareAny(value, counterpart, depth + 1, done)
    // This does nothing to a part that is frozen already. An equal string is replaced too, to keep one copy of it.
    if (shared !== value || typeof shared === "string") Reflect.set(next, key, shared)
    same &&= key === oldKeys[i] && Object.is(shared, before)
  }
  const result = same && Object.getPrototypeOf(next) === Object.getPrototypeOf(other) ? other : Object.freeze(next)
  done.set(next, result)
  return result
}

/**
 * As `shareJson`, but slower, for what a user's code has made. That may be frozen in part, or hold cycles. What is not
 * plain data, such as a `Date` or an instance of a class, is left as it is, and is equal only to itself.
 */
export const shareValue = <A>(next: A, old: A | undefined): A => either(next, old, shareAny(next, old, 0, new Map()))
