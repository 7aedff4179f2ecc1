import { at, listAt, stringAt } from "../internal/json.js"
import * as KubeError from "../model/KubeError.js"

const MAX_DETAIL = 4096

const secondsIn = (value: unknown): number | undefined =>
  (typeof value === "number" || typeof value === "string") && /^\d{1,9}$/.test(String(value))
    ? Number(value)
    : undefined

const classify = (refusal: KubeError.Refusal): KubeError.StatusError => {
  switch (refusal.code) {
    case 400:
    case 422:
      return new KubeError.Invalid(refusal)
    case 401:
      return new KubeError.Unauthorized(refusal)
    case 403:
      return new KubeError.Forbidden(refusal)
    case 404:
      return new KubeError.NotFound(refusal)
    case 409:
      return refusal.reason === "AlreadyExists" ? new KubeError.AlreadyExists(refusal) : new KubeError.Conflict(refusal)
    case 410:
      return new KubeError.Expired(refusal)
    case 429:
      return new KubeError.Throttled(refusal)
    default:
      if (refusal.reason === "Expired" || refusal.reason === "Gone") return new KubeError.Expired(refusal)
      return refusal.code >= 500 ? new KubeError.ServerError(refusal) : new KubeError.Rejected(refusal)
  }
}

/** Maps a `Status`, or whatever a proxy sent in its place, to the error that says what a caller would do. */
export const statusError = (
  operation: KubeError.Operation,
  code: number,
  status: unknown,
  retryAfterHeader?: string,
  redact: (text: string) => string = (text) => text,
): KubeError.StatusError => {
  const waits = [secondsIn(retryAfterHeader), secondsIn(at(status, "details", "retryAfterSeconds"))].filter(
    (wait) => wait !== undefined,
  )
  const said = typeof status === "string" ? status : stringAt(status, "message")
  return classify({
    operation,
    code,
    reason: stringAt(status, "reason")?.slice(0, 128) ?? "",
    detail:
      redact(said ?? "")
        .trim()
        .slice(0, MAX_DETAIL) || "the server gave no reason",
    causes: listAt(status, "details", "causes").map((cause) => {
      const field = stringAt(cause, "field") ?? ""
      // What is hidden depends on the field, which the whole message puts before each cause in this way.
      const message = redact(`${field}: ${stringAt(cause, "message") ?? ""}`)
      return { field, reason: stringAt(cause, "reason") ?? "", message: message.slice(`${field}: `.length) }
    }),
    retryAfterSeconds: waits.length > 0 ? Math.max(...waits) : undefined,
  })
}
