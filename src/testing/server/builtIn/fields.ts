// The checks that the rules of all kinds are made of.
import * as Either from "effect/Either"
import { at, sameJson } from "../../../internal/json.js"
import type { FieldCause } from "../../../model/KubeError.js"
import * as Quantity from "../../../model/Quantity.js"
import { isLabelValue, isQualifiedName, isSubdomain } from "../../../model/selectors.js"
import { parseCidr } from "../custom/addresses.js"
import { isEmpty, listOf, recordOf } from "../document.js"
import type { Reason } from "../refusals.js"

/** The form that some text must have: its description, and the test of it. */
export type Form = readonly [string, (text: string) => boolean]

export const SUBDOMAIN: Form = ["a lower-case DNS name of at most 253 characters", isSubdomain]
export const LABEL: Form = [
  "at most 63 lower-case letters, digits and inner hyphens",
  (text) => /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/.test(text),
]
export const QUALIFIED_NAME: Form = [
  "a name of at most 63 characters, with an optional DNS prefix and /",
  isQualifiedName,
]
export const LABEL_VALUE: Form = ["at most 63 letters, digits, and inner -, _ and .", isLabelValue]
export const DATA_KEY: Form = [
  "at most 253 letters, digits, -, _ and ., and not . or start with ..",
  (text) => /^[\w.-]{1,253}$/.test(text) && !/^\.($|\.)/.test(text),
]
export const isIPv4 = (text: string): boolean => {
  const octets = text.split(".")
  return octets.length === 4 && octets.every((octet) => /^\d{1,3}$/.test(octet) && Number(octet) < 256)
}
export const IP: Form = ["an IP address", (text) => isIPv4(text) || URL.canParse(`http://[${text}]`)]
export const CIDR: Form = ["an IP address and a mask, such as 10.0.0.1/32", (text) => parseCidr(text) !== undefined]
const PORT_NAME: Form = [
  "at most 15 lower-case letters, digits and single inner hyphens, with at least one letter",
  (text) => /^(?=.{1,15}$)(?=.*[a-z])[a-z0-9]+(-[a-z0-9]+)*$/.test(text),
]

export const bytesIn = (text: string): number => new TextEncoder().encode(text).length

export const quantityOf = (value: unknown): Quantity.Quantity | undefined =>
  value === undefined ? undefined : Either.getOrUndefined(Quantity.parse(String(value)))

/** A part of an object that is being validated, beside the same part of the stored one. Its checks add to `causes`. */
export class Part {
  constructor(
    readonly value: unknown,
    readonly old: unknown,
    readonly path: string,
    readonly causes: Array<FieldCause>,
    readonly isUpdate: boolean,
  ) {}

  /** A field, or one further down such as `spec.template`. */
  at(path: string): Part {
    const steps = path.split(".")
    const below = this.path === "" ? path : `${this.path}.${path}`
    return new Part(at(this.value, ...steps), at(this.old, ...steps), below, this.causes, this.isUpdate)
  }

  /** The same value under another path, for where a real server reports it there. */
  as(path: string): Part {
    return new Part(this.value, this.old, path, this.causes, this.isUpdate)
  }

  get items(): ReadonlyArray<Part> {
    const old = listOf(this.old)
    return listOf(this.value).map((item, i) => new Part(item, old[i], `${this.path}[${i}]`, this.causes, this.isUpdate))
  }

  /** The members of a map, each with its key. */
  get entries(): ReadonlyArray<readonly [string, Part]> {
    return Object.entries(recordOf(this.value)).map(([key, value]) => [
      key,
      new Part(value, at(this.old, key), `${this.path}[${key}]`, this.causes, this.isUpdate),
    ])
  }

  get text(): string {
    return typeof this.value === "string" ? this.value : ""
  }

  get isSet(): boolean {
    return this.value !== undefined && this.value !== null
  }

  get isEmpty(): boolean {
    return isEmpty(this.value)
  }

  /** `fallback` is the default that a real server would have filled in. */
  hasChanged(fallback?: unknown): boolean {
    return this.isUpdate && !sameJson(this.value ?? fallback, this.old ?? fallback)
  }

  refuse(reason: Reason, message: string): void {
    this.causes.push({ reason: `FieldValue${reason}`, message, field: this.path })
  }

  /** Says whether it is there. */
  required(): boolean {
    if (this.isEmpty) this.refuse("Required", "Required value")
    return !this.isEmpty
  }

  immutable(fallback?: unknown): void {
    if (this.hasChanged(fallback)) this.refuse("Invalid", "field is immutable")
  }

  /** Checks text that belongs to this part, such as a key of it. */
  check(text: string, [form, fits]: Form): void {
    if (!fits(text)) this.refuse("Invalid", `${JSON.stringify(text.slice(0, 300))} must be ${form}`)
  }

  optional(form: Form): void {
    if (!this.isEmpty) this.check(this.text, form)
  }

  matches(form: Form): void {
    if (this.required()) this.check(this.text, form)
  }

  oneOf(...allowed: ReadonlyArray<string>): void {
    if (!this.isEmpty) this.mustBe(...allowed)
  }

  /** As `oneOf`, for a field that has no default. */
  mustBe(...allowed: ReadonlyArray<string>): void {
    if (allowed.includes(this.text)) return
    this.refuse(
      "NotSupported",
      `Unsupported value: ${JSON.stringify(this.value ?? "")}: supported values: ${allowed.join(", ")}`,
    )
  }

  atLeast(least: number): void {
    if (this.isSet && Number(this.value) < least) this.refuse("Invalid", `must be greater than or equal to ${least}`)
  }

  between(least: number, most: number): void {
    const value = Number(this.value ?? 0)
    if (value < least || value > most) this.refuse("Invalid", `must be between ${least} and ${most}, inclusive`)
  }

  /** Refuses a value that `seen` holds, and adds it. */
  unique(seen: Set<unknown>, value: unknown = this.value): void {
    if (seen.has(value)) this.refuse("Duplicate", `Duplicate value: ${JSON.stringify(value)}`)
    seen.add(value)
  }
}

export type Rules = Readonly<Record<string, (object: Part) => void>>

export const checkPortName = (name: Part): void => name.optional(PORT_NAME)

/** A port's number or name. */
export const checkPort = (port: Part): void =>
  typeof port.value === "string" ? port.check(port.value, PORT_NAME) : port.between(1, 65535)

export const checkProtocol = (port: Part): void => port.at("protocol").oneOf("SCTP", "TCP", "UDP")

export const checkLabels = (labels: Part): void => {
  for (const [key, { text }] of labels.entries) {
    labels.check(key, QUALIFIED_NAME)
    labels.check(text, LABEL_VALUE)
  }
}

const ANNOTATION_BYTES = 256 * 1024

export const checkAnnotations = (annotations: Part): void => {
  let bytes = 0
  for (const [key, { text }] of annotations.entries) {
    annotations.check(key.toLowerCase(), QUALIFIED_NAME)
    bytes += key.length + bytesIn(text)
  }
  if (bytes > ANNOTATION_BYTES) annotations.refuse("TooLong", `may not be more than ${ANNOTATION_BYTES} bytes`)
}

export const checkSelector = (selector: Part): void => {
  checkLabels(selector.at("matchLabels"))
  for (const expression of selector.at("matchExpressions").items) {
    const [operator, values] = [expression.at("operator"), expression.at("values")]
    if (operator.text === "In" || operator.text === "NotIn") values.required()
    else if (operator.text !== "Exists" && operator.text !== "DoesNotExist")
      operator.refuse("Invalid", "not a valid selector operator")
    else if (!values.isEmpty) values.refuse("Forbidden", "may not be specified for this operator")
    expression.at("key").check(expression.at("key").text, QUALIFIED_NAME)
  }
}

/** A count, or a percentage such as `25%`. */
export const checkIntOrPercent = (part: Part): void => {
  if (typeof part.value !== "string") part.atLeast(0)
  else part.check(part.value, ["an integer or a percentage", (text) => /^\d+%$/.test(text)])
}

/** A count, or a percentage of at most 100. */
export const checkShare = (part: Part): void => {
  checkIntOrPercent(part)
  if (Number.parseInt(part.text, 10) > 100 && part.text.endsWith("%"))
    part.refuse("Invalid", "must not be greater than 100%")
}

export const checkAddress = (ip: Part): void => {
  if (!IP[1](ip.text)) ip.refuse("Invalid", "must be a valid IP address")
  else if (/^(127\.|169\.254\.|fe80:|(0\.0\.0\.0|::1?)$)/i.test(ip.text))
    ip.refuse("Invalid", "may not be a loopback, link-local or unspecified address")
}
