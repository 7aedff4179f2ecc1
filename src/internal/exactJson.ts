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
export const LARGE_NUMBER = /[:,[]-?(?:\d{16}|[\d.]+e\+)/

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

/** Every value that passes the test, with its path. `value` must be something that `JSON.stringify` can write. */
export const findAll = <A>(
  value: unknown,
  test: (value: unknown) => value is A,
  path: Path = [],
): Array<{ readonly path: Path; readonly value: A }> =>
  test(value)
    ? [{ path, value }]
    : Object.entries((typeof value === "object" && value) || {}).flatMap(([key, child]) =>
        findAll(child, test, [...path, Array.isArray(value) ? Number(key) : key]),
      )
