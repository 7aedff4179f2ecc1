import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Redacted from "effect/Redacted"
import { fetchJson } from "../client/read.js"
import { stringAt } from "../internal/json.js"
import * as Kinds from "../kinds/Kinds.js"
import { checkDuration } from "../model/duration.js"
import { type ClientError, DecodeError } from "../model/KubeError.js"
import type { Live, ObjectRef } from "../model/object.js"
import { Client } from "../writes/Client.js"
import { targetOf, uidFor } from "./requests.js"

/** Options for {@link token}. */
export interface TokenOptions {
  /** Who is to accept the token. Defaults to the API server. */
  readonly audiences?: ReadonlyArray<string> | undefined
  /** How long it is to last: at least 10 minutes, and by default an hour. The server may choose another time. */
  readonly duration?: Duration.DurationInput | undefined
  /** A Pod, Secret or Node. The token stops working when that object is deleted. */
  readonly boundTo?: Live | undefined
}

/** A ServiceAccount's bearer token. */
export interface Token {
  readonly token: Redacted.Redacted
  readonly expiresAt: Date
}

const DURATIONS = { min: 600_000, max: 2 ** 32 * 1000 }

/** Requests a short-lived token for a ServiceAccount. */
export const token = (account: ObjectRef, options: TokenOptions = {}): Effect.Effect<Token, ClientError, Client> =>
  Effect.gen(function* () {
    const { audiences = [], duration, boundTo } = options
    const millis = duration === undefined ? undefined : yield* checkDuration("duration", duration, DURATIONS)
    const boundObjectRef = boundTo && {
      apiVersion: boundTo.apiVersion,
      kind: boundTo.kind,
      name: boundTo.metadata.name,
      uid: boundTo.metadata.uid,
    }
    const spec = { audiences, expirationSeconds: millis && Math.ceil(millis / 1000), boundObjectRef }
    const client = yield* Client
    const target = targetOf(client, Kinds.ServiceAccount, account)
    const metadata = { uid: yield* uidFor(client, target, account) }
    const json = yield* fetchJson(client, {
      ...target,
      verb: "create",
      subresource: "token",
      body: { apiVersion: "authentication.k8s.io/v1", kind: "TokenRequest", metadata, spec },
    })
    const text = stringAt(json, "status", "token")
    const expiresAt = new Date(stringAt(json, "status", "expirationTimestamp") ?? Number.NaN)
    if (text && !Number.isNaN(expiresAt.getTime())) return { token: Redacted.make(text), expiresAt }
    return yield* new DecodeError({
      resource: "serviceaccounts/token",
      detail: "the response has no token or no expiry",
    })
  })
