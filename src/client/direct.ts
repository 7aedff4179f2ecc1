import type { HttpClient } from "@effect/platform/HttpClient"
import type { HttpClientError } from "@effect/platform/HttpClientError"
import type { HttpClientRequest } from "@effect/platform/HttpClientRequest"
import type { HttpClientResponse } from "@effect/platform/HttpClientResponse"
import type * as Effect from "effect/Effect"

/**
 * Sends a request as a client's `execute` does, but makes no span, scope or `AbortSignal`, and follows no redirect.
 * The request has its whole URL in `url`. `onSent` gets the function that aborts it.
 */
export type DirectSend = (
  request: HttpClientRequest,
  onSent: (abort: () => void) => void,
) => Effect.Effect<HttpClientResponse, HttpClientError>

const DirectKey: unique symbol = Symbol.for("effect-kube/HttpClient/direct")

/** It hangs on this very client. An operator, a copy or an heir has none, so code that wraps a client is never bypassed. */
export const withDirectSend = (http: HttpClient, send: DirectSend): HttpClient =>
  Object.defineProperty(http, DirectKey, { value: { http, execute: http.execute, send } })

interface Direct {
  readonly http: HttpClient
  readonly execute: unknown
  readonly send: DirectSend
}

export const directSendOf = (http: HttpClient & { readonly [DirectKey]?: Direct }): DirectSend | undefined => {
  const direct = http[DirectKey]
  return direct?.http === http && direct.execute === http.execute ? direct.send : undefined
}
