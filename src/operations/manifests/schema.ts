// The scalars of kubectl's YAML parser. It keeps YAML 1.1's booleans and octal numbers, but not its dates or base-60
// numbers, so none of the `yaml` library's own schemas fits.
import type { ScalarTag } from "yaml"
import { ExactInteger } from "../../internal/exactJson.js"

const NULL = /^(?:~|null|Null|NULL|)$/
const TRUE = /^(?:y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/
const FALSE = /^(?:n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/
const NOT_FINITE = /^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/
const INTEGER = /^([-+]?)(0x[\da-f]+|0o?[0-7]+|0b[01]+|[1-9]\d*|0)$/i
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i

/** An integer that fits in 64 bits. A longer one is a float if it is decimal, and otherwise text. */
const integerOf = (text: string): number | ExactInteger | undefined => {
  const [, sign, digits] = INTEGER.exec(text) ?? []
  if (digits === undefined || digits.length > 100) return undefined
  const magnitude = BigInt(digits.replace(/^0(?=\d)/, "0o"))
  const value = sign === "-" ? -magnitude : magnitude
  if (value < -(2n ** 63n) || value >= 2n ** (sign === "" ? 64n : 63n)) return undefined
  return Number.isSafeInteger(Number(value)) ? Number(value) : new ExactInteger(String(value))
}

const numberOf = (text: string): number | ExactInteger | undefined => {
  if (NOT_FINITE.test(text)) return Number(text.replace(/\.inf/i, "Infinity"))
  // Underscores are ignored anywhere, except that after a leading point they must stand between digits.
  if (!/^[-+.\d]/.test(text) || (text.startsWith(".") && /\D_|_\D|_$/.test(text))) return undefined
  const bare = text.replaceAll("_", "")
  return integerOf(bare) ?? (FLOAT.test(bare) && Number.isFinite(Number(bare)) ? Number(bare) : undefined)
}

const booleanOf = (text: string): boolean | undefined => (TRUE.test(text) ? true : FALSE.test(text) ? false : undefined)

const binaryOf = (base64: string): string =>
  new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)))

/** A tag that is written out, as in `!!int "3"`. */
const explicit = (name: string, read: (text: string) => unknown): ScalarTag => ({
  tag: `tag:yaml.org,2002:${name}`,
  resolve: (text, onError) => {
    const value = read(text)
    if (value === undefined) onError(`not a valid ${name}`)
    return value
  },
})

/** What the key `<<` resolves to. */
export const MERGE: unique symbol = Symbol("<<")

/** To be added to the library's failsafe schema, which has only mappings, sequences and strings. */
export const kubectlTags: ReadonlyArray<ScalarTag> = [
  { tag: "tag:yaml.org,2002:merge", default: "key", test: /^<<$/, resolve: () => MERGE },
  {
    // YAML's name for the tag of a scalar that has neither quotes nor a tag.
    tag: "?",
    default: true,
    test: /^/,
    resolve: (text) => (NULL.test(text) ? null : (booleanOf(text) ?? numberOf(text) ?? text)),
  },
  explicit("null", (text) => (NULL.test(text) ? null : undefined)),
  explicit("bool", booleanOf),
  explicit("int", (text) => integerOf(text.replaceAll("_", ""))),
  explicit("float", numberOf),
  explicit("binary", binaryOf),
]
