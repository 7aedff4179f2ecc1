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

const entriesOf = (value: object): object => (value instanceof Map || value instanceof Set ? [...value] : value)

/**
 * Compares by content. Key order is ignored and an `undefined` field counts as absent.
 * It keeps its own stack, so no depth of nesting can overflow the engine's.
 */
export const sameJson = (left: unknown, right: unknown): boolean => {
  if (left === right) return true
  const pending: Array<unknown> = [left, right]
  while (pending.length > 0) {
    const b = pending.pop()
    const a = pending.pop()
    if (a === b) continue
    if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return false
    // A Schema can decode JSON into these, and their content is not in their fields.
    if (a instanceof Date || b instanceof Date || a instanceof URL || b instanceof URL) {
      if (JSON.stringify(a) !== JSON.stringify(b)) return false
      continue
    }
    const x = entriesOf(a)
    const y = entriesOf(b)
    if (Array.isArray(x) && Array.isArray(y)) {
      if (x.length !== y.length) return false
      for (let i = 0; i < x.length; i++) pending.push(x[i], y[i])
    } else if (isRecord(x) && isRecord(y)) {
      for (const key of Object.keys(x)) pending.push(x[key], own(y, key))
      for (const key of Object.keys(y)) if (y[key] !== undefined && !Object.hasOwn(x, key)) return false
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
