import { stringAt } from "../../internal/json.js"

// Inside the server an integer that a double cannot hold is a bigint. This does not use the client's own parser, so
// that a test of the client is not judged by the code that it tests.

/** Such an integer passes through `JSON` as an object with this one key. */
const MARK = "\0integer"
const MARKED = /\{"\\u0000integer":"(-?\d+)"\}/g
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g

const marked = (digits: string): unknown => ({ [MARK]: digits })

/** As `JSON.parse`, but every integer keeps all its digits. */
export const parseExactly = (text: string): unknown => {
  if (!/\d{16}/.test(text)) return JSON.parse(text)
  const safe = text.replace(STRING_OR_NUMBER, (token) =>
    /^-?[1-9]\d*$/.test(token) && !Number.isSafeInteger(Number(token)) ? JSON.stringify(marked(token)) : token,
  )
  return JSON.parse(safe, (_, value: unknown) => {
    const digits = stringAt(value, MARK)
    return digits === undefined ? value : BigInt(digits)
  })
}

/** As `JSON.stringify`, but a bigint is written as a number. */
export const stringifyExactly = (json: unknown): string =>
  JSON.stringify(json, (_, value: unknown) => (typeof value === "bigint" ? marked(String(value)) : value)).replace(
    MARKED,
    "$1",
  )
