import * as Equal from "effect/Equal"
import * as Redacted from "effect/Redacted"

/** A JSON object whose fields have not been checked. */
export type JsonRecord = Record<string, unknown>

export const isRecord = (value: unknown): value is JsonRecord =>
  typeof value === "object" && value !== null && !Array.isArray(value)

/** Reads an own field, so that a key such as `constructor` is ordinary data. */
export const own = <A>(record: Readonly<Record<string, A>> | null | undefined, key: string): A | undefined =>
  record != null && Object.hasOwn(record, key) ? record[key] : undefined

/** Follows own fields down a path, giving `undefined` where it breaks off. */
export const at = (value: unknown, ...path: ReadonlyArray<string>): unknown => {
  let current = value
  for (const key of path) current = isRecord(current) ? own(current, key) : undefined
  return current
}

/** The string at a path, if that is what is there. */
export const stringAt = (value: unknown, ...path: ReadonlyArray<string>): string | undefined => {
  const found = at(value, ...path)
  return typeof found === "string" ? found : undefined
}

export const numberAt = (value: unknown, ...path: ReadonlyArray<string>): number | undefined => {
  const found = at(value, ...path)
  return typeof found === "number" ? found : undefined
}

/** The list at a path, which is empty if anything else is there. */
export const listAt = (value: unknown, ...path: ReadonlyArray<string>): ReadonlyArray<unknown> => {
  const found = at(value, ...path)
  return Array.isArray(found) ? found : []
}

/** An instance of a class, as a Schema can make of JSON. Unlike JSON, it may hold a cycle. */
export const isInstance = (value: object): boolean => {
  const prototype: unknown = Object.getPrototypeOf(value)
  if (prototype === Object.prototype || prototype === null || Array.isArray(value)) return false
  return Object.getPrototypeOf(prototype) !== null
}

/** What an instance holds. One that shows nothing gets a value that equals no other. */
const contentOf = (value: object): unknown => {
  if (value instanceof Date) return value.toJSON()
  if (value instanceof URL || value instanceof RegExp) return String(value)
  if (value instanceof Map || value instanceof Set || value instanceof Uint8Array) return [...value]
  if (Redacted.isRedacted(value)) return Redacted.value(value)
  return isInstance(value) && Object.keys(value).length === 0 ? Number.NaN : { ...value }
}

/**
 * Compares by content. Key order is ignored and an `undefined` field counts as absent.
 * It keeps its own stack, so no depth of nesting can overflow the engine's.
 */
export const sameJson = (left: unknown, right: unknown): boolean => {
  if (left === right) return true
  const pending: Array<unknown> = [left, right]
  let met: Map<object, Set<object>> | undefined
  while (pending.length > 0) {
    const b = pending.pop()
    const a = pending.pop()
    if (a === b) continue
    if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return false
    if (isInstance(a) || isInstance(b)) {
      met ??= new Map()
      const partners = met.get(a) ?? new Set()
      if (partners.has(b) || (Equal.isEqual(a) && Equal.equals(a, b))) continue
      met.set(a, partners.add(b))
      pending.push(contentOf(a), contentOf(b))
    } else if (Array.isArray(a) && Array.isArray(b)) {
      if (a.length !== b.length) return false
      for (let i = 0; i < a.length; i++) pending.push(a[i], b[i])
    } else if (isRecord(a) && isRecord(b)) {
      for (const key of Object.keys(a)) pending.push(a[key], own(b, key))
      for (const key of Object.keys(b)) if (b[key] !== undefined && !Object.hasOwn(a, key)) return false
    } else return false
  }
  return true
}

/** A deep copy. Unlike `structuredClone`, it copes with any depth of nesting. */
export const cloneJson = <A>(value: A): A => {
  const root = { value }
  const pending: Array<unknown> = [root]
  const copyOf = (child: object): object => {
    const copy = Array.isArray(child) ? child.slice() : { ...child }
    pending.push(copy)
    return copy
  }
  while (pending.length > 0) {
    const parent = pending.pop()
    if (Array.isArray(parent)) {
      for (let i = 0; i < parent.length; i++)
        if (typeof parent[i] === "object" && parent[i] !== null) parent[i] = copyOf(parent[i])
    } else if (isRecord(parent)) {
      for (const key of Object.keys(parent)) {
        const child = parent[key]
        // The spread has made even `__proto__` an own field, so this sets no prototype.
        if (typeof child === "object" && child !== null) parent[key] = copyOf(child)
      }
    }
  }
  return root.value
}
