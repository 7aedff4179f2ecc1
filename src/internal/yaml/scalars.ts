// What a scalar's text means to Kubernetes. It keeps YAML 1.1's booleans and octal numbers, but not its dates or
// base-60 numbers.
import { ExactInteger } from "../exactJson.js"

/** A number that was not written as an integer. As a key, `1e6` is spelled differently from `1000000`. */
export class Float {
  readonly value: number

  constructor(value: number) {
    this.value = value
  }

  /** As a key: the fewest digits that identify it in 32 bits, in Go's `%g` form. */
  get key(): string {
    const single = Math.fround(this.value)
    if (Object.is(single, -0)) return "-0"
    if (!Number.isFinite(single)) return single > 0 ? ".inf" : single < 0 ? "-.inf" : ".nan"
    let digits = 1
    while (Math.fround(Number(single.toPrecision(digits))) !== single) digits++
    const short = Number(single.toPrecision(digits))
    const isPlain = short === 0 || (Math.abs(short) >= 1e-4 && Math.abs(short) < 1e6)
    return isPlain ? String(short) : short.toExponential().replace(/(?<=e[-+])\d$/, "0$&")
  }
}

/** What `<<` reads as. It is text anywhere but in a key. */
export const MERGE: unique symbol = Symbol("<<")

export type Scalar = string | boolean | null | number | ExactInteger | Float | typeof MERGE

const spellings = (words: string, value: Scalar): Array<[string, Scalar]> =>
  words.split(" ").map((word) => [word, value])

const WORDS: ReadonlyMap<string, Scalar> = new Map([
  ["", null],
  ["<<", MERGE],
  ...spellings("~ null Null NULL", null),
  ...spellings("y Y yes Yes YES true True TRUE on On ON", true),
  ...spellings("n N no No NO false False FALSE off Off OFF", false),
  ...spellings(".inf .Inf .INF +.inf +.Inf +.INF", new Float(Number.POSITIVE_INFINITY)),
  ...spellings("-.inf -.Inf -.INF", new Float(Number.NEGATIVE_INFINITY)),
  ...spellings(".nan .NaN .NAN", new Float(Number.NaN)),
])

const SMALL_INTEGER = /^(?:0|-?[1-9]\d{0,14})$/
const INTEGER = /^([-+]?)(0x[\da-f]+|0o?[0-7]+|0b[01]+|[1-9]\d*|0)$/i
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i

/** An integer that fits in 64 bits. A longer one is a float if it is decimal, and otherwise text. */
const integerOf = (text: string): number | ExactInteger | undefined => {
  // Go also takes the sign of a binary number after its prefix.
  const [, sign, written] = INTEGER.exec(text.replace(/^0b([-+])/, "$10b")) ?? []
  const digits = written?.replace(/^0(?=\d)/, "0o").replace(/^(0[box])0+(?=.)/i, "$1")
  if (digits === undefined || digits.length > 66) return undefined
  const magnitude = BigInt(digits)
  const value = sign === "-" ? -magnitude : magnitude
  if (value < -(2n ** 63n) || value >= 2n ** (sign === "" ? 64n : 63n)) return undefined
  return Number.isSafeInteger(Number(value)) ? Number(value) : new ExactInteger(String(value))
}

const numberOf = (text: string): number | ExactInteger | Float | undefined => {
  if (!/^[-+.\d][-+.\w]*$/.test(text)) return undefined
  if (SMALL_INTEGER.test(text)) return Number(text)
  // Underscores are ignored anywhere, except that after a leading point they must stand between digits.
  if (text.startsWith(".") && /\D_|_\D|_$/.test(text)) return undefined
  const bare = text.split("_").join("")
  return integerOf(bare) ?? (FLOAT.test(bare) && Number.isFinite(Number(bare)) ? new Float(Number(bare)) : undefined)
}

/** A scalar that has neither quotes nor a tag. */
export const plainValue = (text: string): Scalar => {
  const word = text.length <= 5 ? WORDS.get(text) : undefined
  return word !== undefined ? word : (numberOf(text) ?? text)
}

const binaryOf = (base64: string): string | undefined => {
  try {
    const binary = atob(base64)
    const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at))
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes)
  } catch {
    return undefined
  }
}

/** A scalar with a tag, as in `!!int "3"`, or undefined if it does not fit. An unknown tag makes it text. */
export const taggedValue = (tag: string, text: string): Scalar | undefined => {
  const value = plainValue(text)
  const isInteger = typeof value === "number" || value instanceof ExactInteger
  switch (tag.replace(/^!<tag:yaml\.org,2002:(.*)>$/, "!!$1")) {
    case "!!null":
      return value === null ? value : undefined
    case "!!bool":
      return typeof value === "boolean" ? value : undefined
    case "!!int":
      return isInteger ? value : undefined
    case "!!float":
      if (isInteger) return new Float(typeof value === "number" ? value : value.toJSON())
      return value instanceof Float ? value : undefined
    case "!!binary":
      return binaryOf(text)
    case "!":
    case "!!merge":
      return value === MERGE ? value : text
    default:
      return text
  }
}
