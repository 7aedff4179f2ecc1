// The server quotes values when it refuses a write, and for a patch that does not decode, the whole stored object.
// Errors end up in logs, spans and Events, which far more people may read than a Secret. So the path and what was
// expected are kept, and the values are taken out.
import * as Either from "effect/Either"
import * as Encoding from "effect/Encoding"
import type { Redact } from "../client/transport.js"
import { at, isRecord, stringAt } from "../internal/json.js"
import { skipString, UNSURE } from "../internal/jsonText.js"
import { isSecret } from "./secrets.js"

const HIDDEN = "<redacted>"

/** How the server begins a cause, such as `spec.size: Invalid value: "x": must be…`, up to the value. */
const BEFORE_VALUE = /([^\s[]\S{0,1024}): (?:(?:Invalid|Unsupported|Duplicate) value|Not found): /g

/** A rule's refusal gives the type of the value in place of the value. */
const TYPE_NAME = /^"(?:string|integer|number|boolean|object|array|null)"$/

/** Where the value that starts here ends: at the colon before the reason, or where the cause does. */
const endOfValue = (text: string, start: number): number => {
  let depth = 0
  for (let i = start; i < text.length; ) {
    const character = text.charAt(i)
    if (depth === 0 && (character === "]" || text.startsWith(": ", i) || text.startsWith(", ", i))) return i
    if ("{[(".includes(character)) depth++
    else if ("}])".includes(character)) depth--
    i = character === '"' ? skipString(text, i) : i + 1
    if (i === UNSURE) break
  }
  return text.length
}

const withoutCauseValues = (text: string, isPrivate: (field: string) => boolean): string => {
  let result = ""
  let rest = text
  for (;;) {
    const [match] = rest.matchAll(BEFORE_VALUE)
    if (match === undefined) return result + rest
    const start = match.index + match[0].length
    const end = endOfValue(rest, start)
    const value = rest.slice(start, end)
    const hides = isPrivate(match[1] ?? "") && !TYPE_NAME.test(value)
    result += rest.slice(0, start) + (hides ? HIDDEN : value)
    rest = rest.slice(end)
    // The reason may end by quoting the value again, as in `must be of type date-time: "x"`.
    if (hides && value.startsWith('"'))
      rest = rest.replace(/(must be of type [\w-]+: )"(?:[^"\\]|\\.){0,4096}"/, `$1${HIDDEN}`)
  }
}

/** How Go prints a value or a character in the refusal of an apply, a strategic patch or embedded JSON. */
const GO_VALUE =
  /(?:\bmap\[|&(?:[\w.]+)?\{|(?<=duplicate entries for key )\[).*|(?<=invalid character )'.{1,6}?'|(?<=cannot unmarshal number )[-\d][^ ]*/gs

/** Shorter ones would turn up inside ordinary words. */
const SHORTEST_VALUE = 4

const decoded = (base64: string): string => Either.getOrElse(Encoding.decodeBase64String(base64), () => "")

/** The values in a write of a Secret, both as they are sent and as they are meant. */
const secretValuesIn = (body: unknown): Array<string> => {
  const isOfData = (step: unknown): boolean => /^\/(?:data|stringData)/.test(stringAt(step, "path") ?? "")
  const parts = Array.isArray(body)
    ? body.filter(isOfData).map((step) => at(step, "value"))
    : [at(body, "data"), at(body, "stringData")]
  return parts
    .flatMap((part) => (isRecord(part) ? Object.values(part) : [part]))
    .flatMap((value) => (typeof value === "string" ? [value, decoded(value), Encoding.encodeBase64(value)] : []))
    .filter((value) => value.length >= SHORTEST_VALUE)
    .sort((a, b) => b.length - a.length)
}

/** An admission policy can quote any stored key, which it sees as base64. Ordinary words decode to no such text. */
const withoutBase64 = (text: string): string =>
  text.replace(/[A-Za-z0-9+/]{6,}={0,2}/g, (word) =>
    word.endsWith("=") && word.length % 4 === 0
      ? HIDDEN
      : /^[\t\n\r -~]{6,}$/.test(decoded(word)) || (word.length >= 32 && /\d/.test(word) && /[A-Z]/.test(word))
        ? HIDDEN
        : word,
  )

/** Any field of a custom resource may be a credential. Its metadata is not, and nor is a built-in kind but a Secret. */
export const redact: Redact = ({ resource, body }, text) => {
  if (isSecret(resource)) {
    const general = withoutCauseValues(text, () => true).replace(GO_VALUE, HIDDEN)
    return withoutBase64(secretValuesIn(body).reduce((said, value) => said.replaceAll(value, HIDDEN), general))
  }
  const isCustom = resource.group.includes(".") && !resource.group.endsWith(".k8s.io")
  const isPrivate = (field: string): boolean => field === "patch" || (isCustom && !field.startsWith("metadata."))
  const general = withoutCauseValues(text, isPrivate)
  return isCustom ? general.replace(GO_VALUE, HIDDEN) : general
}
