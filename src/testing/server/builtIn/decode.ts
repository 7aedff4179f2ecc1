// Reads a body as Go does: into the kind's struct, before anything is validated.
import * as Either from "effect/Either"
import { isRecord, type JsonRecord, own } from "../../../internal/json.js"
import * as Quantity from "../../../model/Quantity.js"
import type { Call } from "../call.js"
import type { Served } from "../catalog.js"
import { stringifyExactly } from "../integers.js"
import { cause, invalid, Refusal } from "../refusals.js"
import { STRUCTS } from "./generated.js"
import { rootOf } from "./shape.js"
import type { Field, Scalar } from "./structs.js"

const isText = (value: unknown, form: RegExp): boolean => typeof value === "string" && form.test(value)
const isInt32 = (value: unknown): boolean => typeof value === "number" && (value | 0) === value

const isBase64 = (value: unknown): boolean => {
  if (typeof value !== "string") return false
  const text = value.replace(/[\r\n]/g, "")
  return text.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(text)
}

/** What each scalar must be, and the test of that. */
const SCALARS: Readonly<Record<Scalar, readonly [string, (value: unknown) => boolean]>> = {
  any: ["anything", () => true],
  boolean: ["true or false", (value) => typeof value === "boolean"],
  bytes: ["base64", isBase64],
  int32: ["a 32-bit integer", isInt32],
  int64: ["an integer", (value) => typeof value === "bigint" || Number.isInteger(value)],
  intOrString: ["an integer or a string", (value) => typeof value === "string" || isInt32(value)],
  microTime: [
    "a time with exactly six fractional digits",
    (value) => isText(value, /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}(Z|[+-]\d\d:\d\d)$/),
  ],
  number: ["a number", (value) => typeof value === "number" || typeof value === "bigint"],
  quantity: ["a quantity", (value) => typeof value !== "object" && Either.isRight(Quantity.parse(String(value)))],
  string: ["a string", (value) => typeof value === "string"],
  time: ["an RFC 3339 time", (value) => isText(value, /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/)],
}

/** One walk over a body. Its messages name fields, and never quote a value. */
class Decoder {
  readonly unknown: Array<string> = []
  mistake: string | undefined
  readonly #path: Array<string | number> = []

  /** Gives the value without its unknown fields. It copies only what loses one. */
  read(value: unknown, type: Field): unknown {
    if (value === null || value === undefined) return value
    if (typeof type === "string") {
      const [wanted, fits] = SCALARS[type]
      return fits(value) ? value : this.#expected(type === "bytes" ? "base64 (illegal base64 data)" : wanted)
    }
    if ("items" in type) {
      if (!Array.isArray(value)) return this.#expected("a list")
      const before = this.unknown.length
      const items = value.map((item, index) => this.#member(index, item, type.items))
      return this.unknown.length === before ? value : items
    }
    if (!isRecord(value)) return this.#expected("an object")
    const fields = "struct" in type ? STRUCTS[type.struct]?.fields : undefined
    let kept: JsonRecord = value
    for (const key of Object.keys(value)) {
      const member = this.#member(key, value[key], "values" in type ? type.values : own(fields, key))
      if (member !== value[key]) kept = { ...kept, [key]: member }
    }
    return kept
  }

  #member(step: string | number, value: unknown, type: Field | undefined): unknown {
    this.#path.push(step)
    if (type === undefined && value !== undefined) this.unknown.push(this.#where())
    const member = type === undefined ? undefined : this.read(value, type)
    this.#path.pop()
    return member
  }

  #expected(wanted: string): undefined {
    this.mistake ??= `${this.#where()} must be ${wanted}`
    return undefined
  }

  #where(): string {
    return this.#path
      .map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`))
      .join("")
      .slice(1)
  }
}

/** The same mistake is a 500 in an apply, a 422 in another patch, and otherwise a 400. */
const refusalOf = ({ kind }: Served, { verb, contentType, body }: Call, json: unknown, mistake: string): Refusal => {
  if (contentType === "application/apply-patch+yaml")
    return new Refusal(500, `failed to create typed patch object: ${mistake}`, { reason: "" })
  if (verb !== "patch") return new Refusal(400, `the body cannot be handled as a ${kind}: ${mistake}`)
  // A real server quotes the whole patched object, or else the strategic patch, Secrets included.
  const quoted = stringifyExactly(contentType === "application/strategic-merge-patch+json" ? body : json)
  return invalid("", "", [cause("patch", "Invalid", `Invalid value: ${JSON.stringify(quoted)}: ${mistake}`)])
}

/** Refuses a value of the wrong type. An unknown field is dropped, and refused only in an apply or a strict request. */
export const decode = (served: Served, call: Call, json: unknown): unknown => {
  if (served.custom || !isRecord(json)) return json
  const decoder = new Decoder()
  const kept = decoder.read(json, rootOf(served))
  const isStrict = call.contentType === "application/apply-patch+yaml" || call.query.fieldValidation === "Strict"
  const [unknown] = isStrict ? decoder.unknown : []
  const mistake = decoder.mistake ?? (unknown && `.${unknown}: field not declared in schema`)
  if (mistake) throw refusalOf(served, call, json, mistake)
  return kept
}
