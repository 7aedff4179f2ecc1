import { parsableTime } from "../../../crd/serverChecks.js"
import { own } from "../../../internal/json.js"
import { LABEL } from "../builtIn/fields.js"
import { parseCidr, parseIp, parseUri } from "./addresses.js"
import { parseDuration } from "./durations.js"

export type Format = (text: string) => boolean

const matching =
  (pattern: RegExp): Format =>
  (text) =>
    pattern.test(text)

const uuid = (version: string, variant: string): Format =>
  matching(new RegExp(`^X{8}-?X{4}-?${version}X{3}-?${variant}X{3}-?X{12}$`.replaceAll("X", "[\\da-f]"), "i"))

/** The formats `ipv4` and `cidr` allow an octet such as `010`. */
const withoutLeadingZeros = (text: string): string => text.replace(/(^|[./])0+(?=\d+(?:[./]|$))/g, "$1")

/** Whether the text has the shape, and the weighted sum of its digits is a multiple of `modulus`. */
const checksummed =
  (shape: RegExp, modulus: number, weigh: (digit: number, fromEnd: number) => number): Format =>
  (text) => {
    const digits = text.replace(/[\s-]/g, "")
    const weights = [...digits].reverse().map((digit, index) => weigh(digit === "X" ? 10 : Number(digit), index))
    return shape.test(digits) && weights.reduce((sum, weight) => sum + weight, 0) % modulus === 0
  }

const isIsbn10 = checksummed(/^\d{9}[\dX]$/, 11, (digit, fromEnd) => digit * (fromEnd + 1))
const isIsbn13 = checksummed(/^\d{13}$/, 10, (digit, fromEnd) => digit * (fromEnd % 2 === 0 ? 1 : 3))
const isCardNumber = checksummed(
  /^(?:4\d{12}(?:\d{3})?|(?:5[1-5]\d\d|6011|65\d\d|35\d\d)\d{12}|(?:3[47]\d\d|2131|1800)\d{11}|3(?:0[0-5]|[68]\d)\d{11})$/,
  10,
  (digit, fromEnd) => (fromEnd % 2 === 0 ? digit : 2 * digit - (digit > 4 ? 9 : 0)),
)

/** A name of one label may have a hyphen only in second place, and the last of several labels has only letters. */
const isHostname: Format = (text) => {
  const labels = text.split(".")
  const last = labels.pop() ?? ""
  if (text.length > 255 || [...labels, last].some((label) => label.length > 63)) return false
  if (labels.length === 0) return /^[\d\p{S}\p{L}]-?[\d\p{S}\p{L}]*$/u.test(last)
  return /^\p{L}{2,}$/u.test(last) && labels.every((label) => /^(?!-)[-\d\p{S}\p{L}]+(?<!-)$/u.test(label))
}

const ATOM = String.raw`[^\s()<>[\]:;@\\,."]+`
const MAILBOX = `(?:${ATOM}(?:\\.${ATOM})*|"[^"]+")@(?:${ATOM}(?:\\.${ATOM})*|\\[[\\d.]+\\])`
const BYTE = String.raw`\s*(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)\s*`

export const [, isDnsLabel] = LABEL

const FORMATS: Readonly<Record<string, Format>> = {
  bsonobjectid: matching(/^[\da-f]{24}$/i),
  byte: (text) => text.length % 4 === 0 && /^[A-Za-z\d+/]+={0,2}$/.test(text),
  cidr: (text) => parseCidr(withoutLeadingZeros(text)) !== undefined,
  creditcard: (text) => isCardNumber(text.replace(/\D/g, "")),
  date: (text) => text.length === 10 && parsableTime(`${text}T00:00:00Z`) !== undefined,
  datetime: (text) => parsableTime(text) !== undefined,
  duration: (text) => parseDuration(text) !== undefined,
  email: matching(new RegExp(`^\\s*(?:${MAILBOX}|[^<>@]*<${MAILBOX}>)\\s*$`)),
  hexcolor: matching(/^#?(?:[\da-f]{3}){1,2}$/i),
  hostname: isHostname,
  ipv4: (text) => text.includes(".") && parseIp(withoutLeadingZeros(text)) !== undefined,
  ipv6: (text) => parseIp(text)?.width === 128,
  isbn: (text) => isIsbn10(text) || isIsbn13(text),
  isbn10: isIsbn10,
  isbn13: isIsbn13,
  mac: (text) =>
    /^(?:[\da-f]{2}([:-])(?:[\da-f]{2}\1)+[\da-f]{2}|(?:[\da-f]{4}\.)+[\da-f]{4})$/i.test(text) &&
    [12, 16, 40].includes(text.replace(/[:.-]/g, "").length),
  password: () => true,
  rgbcolor: matching(new RegExp(`^rgb\\(${BYTE},${BYTE},${BYTE}\\)$`)),
  ssn: matching(/^\d{3}[- ]\d\d[- ]\d{4}$/),
  uri: (text) => parseUri(text) !== undefined,
  uuid: uuid("X", "X"),
  uuid3: uuid("3", "X"),
  uuid4: uuid("4", "[89ab]"),
  uuid5: uuid("5", "[89ab]"),
}

/** The check of a string's format. The API server ignores a format that it does not know. */
export const formatNamed = (name: string): Format | undefined =>
  name === "" ? undefined : own(FORMATS, name.replaceAll("-", ""))
