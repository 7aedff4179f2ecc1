import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { ClientService } from "../../client/service.js"
import { sameJson } from "../../internal/json.js"
import * as Kinds from "../../kinds/Kinds.js"
import { certificatesIn } from "../pem.js"
import { WebhookServerError } from "./error.js"
import { getOrCreateEmpty, retryRaces } from "./objects.js"
import { firstCertificates, type Issued, renew, withoutCaKeys } from "./rotation.js"
import { decode, encode } from "./secretFormat.js"
import type { SecretSettings } from "./settings.js"

/** A refusal may quote the request, as an admission policy's can. A line of PEM has 64 characters. */
const withoutKeys = (text: string): string =>
  text.replace(/[A-Za-z0-9+/]{48,}(?:(?:\\*n|\s)*[A-Za-z0-9+/=]+)*/g, "<redacted>")

/**
 * Reads the Secret, and stores whatever is due on condition that no other replica has.
 * `bundles` are the registered ones, as PEM, if they could be read. `known` is what this replica last saw.
 */
export const syncSecret = (
  client: ClientService,
  settings: SecretSettings,
  bundles: ReadonlyArray<string> | undefined,
  known?: Issued,
): Effect.Effect<Issued, WebhookServerError> => {
  const ref = { name: settings.name, namespace: settings.namespace }
  const fail = (detail: string): WebhookServerError => new WebhookServerError({ reason: "Secret", detail })
  const isRegistered = (cert: string): boolean => bundles?.every((bundle) => bundle.includes(cert)) ?? false

  return Effect.gen(function* () {
    const secret = yield* getOrCreateEmpty(client, Kinds.Secret, ref)
    const now = yield* Clock.currentTimeMillis
    const stored = yield* Either.mapLeft(decode(secret.data), (why) =>
      fail(`the Secret ${ref.namespace}/${ref.name} ${why}`),
    )
    const current =
      stored ??
      (known
        ? withoutCaKeys(known, settings, now)
        : firstCertificates(settings, now, [...new Set(bundles?.flatMap(certificatesIn))]))
    const renewed = renew(current, settings, now, isRegistered)
    const data = encode(renewed)
    if (sameJson({ ...secret.data, ...data }, secret.data)) return renewed
    const body = { metadata: { resourceVersion: secret.metadata.resourceVersion }, data }
    yield* client.patch(Kinds.Secret, ref, { type: "merge", body })
    return renewed
  }).pipe(
    retryRaces,
    Effect.mapError((error) => (error._tag === "WebhookServerError" ? error : fail(withoutKeys(error.message)))),
    // A request's span would keep the error as it came.
    Effect.withTracerEnabled(false),
  )
}
