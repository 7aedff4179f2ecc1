// JavaScript rounds an integer past 2^53, which Kubernetes' int64 holds exactly. These keep such integers as they came.
// They lean on the runtime's JSON, since a library with a parser of its own would add 2 KB to every bundle.

/** An integer with all its digits. Code that does not know this class sees the rounded number in its JSON. */
export class ExactInteger {
  readonly digits: string

  constructor(digits: string) {
    this.digits = digits
  }

  toJSON(): number {
    return Number(this.digits)
  }
}

export const isRounded = (value: unknown): value is number => Number.isInteger(value) && !Number.isSafeInteger(value)

/** A prefix that occurs nowhere in the text, to tell a quoted integer from a real string. */
const unusedPrefix = (text: string): string => {
  const prefix = `#${Math.random()}#`
  return text.includes(prefix) ? unusedPrefix(text) : prefix
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g

/** `JSON.parse`, with an `ExactInteger` for each integer past 2^53. It is many times slower. */
export const parseExact = (text: string): unknown => {
  const prefix = unusedPrefix(text)
  const quoted = text.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d+$/.test(token) && isRounded(Number(token)) ? `"${prefix}${token}"` : token,
  )
  return JSON.parse(quoted, (_, value: unknown) =>
    typeof value === "string" && value.startsWith(prefix) ? new ExactInteger(value.slice(prefix.length)) : value,
  )
}

/** How `JSON.stringify` writes a number past 2^53. Text in a string can match too, which only costs time. */
const LARGE_NUMBER = /[:,[]-?(?:\d{16}|[\d.]+e\+)/

/** `JSON.stringify`, with all the digits of each `ExactInteger`. */
export const stringifyExact = (value: unknown): string => {
  const text = JSON.stringify(value)
  if (!LARGE_NUMBER.test(text)) return text
  const prefix = unusedPrefix(text)
  const quoted = JSON.stringify(value, function (this: Readonly<Record<string, unknown>>, key, item: unknown) {
    const beforeToJson = this[key]
    return beforeToJson instanceof ExactInteger ? prefix + beforeToJson.digits : item
  })
  return quoted.replace(new RegExp(`"${prefix}(-?\\d+)"`, "g"), "$1")
}

export type Path = ReadonlyArray<string | number>

/** Every value that passes the test, with its path. A cycle is left for `JSON.stringify` to refuse. */
export const findAll = <A>(
  root: unknown,
  test: (value: unknown) => value is A,
): Array<{ readonly path: Path; readonly value: A }> => {
  type Place = { readonly value: object; readonly key: string | number; readonly parent: Place | undefined }
  const pathOf = (place: Place, last: string | number): Path => {
    const path = [last]
    for (let at = place; at.parent !== undefined; at = at.parent) path.push(at.key)
    return path.reverse()
  }
  const found: Array<{ readonly path: Path; readonly value: A }> = []
  const pending: Array<Place> =
    typeof root === "object" && root !== null ? [{ value: root, key: "", parent: undefined }] : []
  const seen = new Set<object>()
  const isAncestor = (value: object, place: Place | undefined): boolean => {
    for (let at = place; at !== undefined; at = at.parent) if (at.value === value) return true
    return false
  }
  for (let place = pending.pop(); place !== undefined; place = pending.pop()) {
    const inList = Array.isArray(place.value)
    seen.add(place.value)
    for (const [name, value] of Object.entries(place.value)) {
      const key = inList ? Number(name) : name
      if (test(value)) found.push({ path: pathOf(place, key), value })
      else if (typeof value === "object" && value !== null && !(seen.has(value) && isAncestor(value, place))) {
        pending.push({ value, key, parent: place })
      }
    }
  }
  return found
}
