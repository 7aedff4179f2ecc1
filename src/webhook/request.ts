import { isRecord } from "../internal/json.js"
import { COMMA, nestsTooDeeply, OPEN_BRACE, OPEN_BRACKET, QUOTE, skipString, UNSURE } from "../internal/jsonText.js"
import type { Hook, Review } from "./hook.js"

/** An answer that is not a review. */
export interface Refusal {
  readonly status: number
  readonly message: string
}

export const ENVELOPES: Readonly<Record<Hook["type"], { readonly apiVersion: string; readonly kind: string }>> = {
  mutating: { apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview" },
  validating: { apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview" },
  conversion: { apiVersion: "apiextensions.k8s.io/v1", kind: "ConversionReview" },
}

const UNIT_MILLIS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 }

/** For a request without a `timeout` parameter. The API server never waits longer. */
const DEFAULT_TIMEOUT_MILLIS = 30_000

/** The milliseconds of a query's `timeout`, which is a duration as Go writes it, such as `10s` or `1m0s`. */
export const timeoutOf = (query: string): number => {
  const [, text = ""] = /[?&]timeout=((?:\d{1,9}(?:\.\d{1,9})?(?:ms|s|m|h)){1,4})(?:&|$)/.exec(query) ?? []
  let millis = 0
  for (const [, count, unit = ""] of text.matchAll(/([\d.]+)(ms|s|m|h)/g)) {
    millis += Number(count) * (UNIT_MILLIS[unit] ?? 0)
  }
  return millis > 0 ? millis : DEFAULT_TIMEOUT_MILLIS
}

/** Whether JSON holds more values than this. Parsed, `{},` takes twenty times the room of its text. */
const hasMoreValues = (text: string, limit: number): boolean => {
  if (text.length <= limit) return false
  let values = 0
  for (let i = 0; i !== UNSURE && i < text.length; ) {
    const code = text.charCodeAt(i)
    i = code === QUOTE ? skipString(text, i) : i + 1
    if ((code === COMMA || code === OPEN_BRACE || code === OPEN_BRACKET) && ++values > limit) return true
  }
  return false
}

/** The parser's own message is never passed on, because it quotes the text, which may be a Secret's. */
export const parseReview = (text: string, type: Hook["type"], maxValues: number): Review | Refusal => {
  if (hasMoreValues(text, maxValues)) return { status: 413, message: `The body holds more than ${maxValues} values` }
  if (nestsTooDeeply(text)) return { status: 400, message: "The body is nested too deeply" }
  let json: unknown
  try {
    json = JSON.parse(text)
  } catch {
    return { status: 400, message: "The body is not JSON" }
  }
  const { apiVersion, kind } = ENVELOPES[type]
  if (!isRecord(json) || json.apiVersion !== apiVersion || json.kind !== kind) {
    return { status: 400, message: `The body must have the kind ${kind} and the apiVersion ${apiVersion}` }
  }
  const { request } = json
  return isRecord(request) && typeof request.uid === "string" && request.uid !== ""
    ? { uid: request.uid, request, text }
    : { status: 400, message: "The review has no request.uid" }
}
