import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { ClientService } from "../../client/service.js"
import type { ClientError } from "../../model/KubeError.js"
import type { Identity } from "../pem.js"
import type { BundleHolder, Trust } from "./bundles.js"
import type { WebhookServerError } from "./error.js"
import { FILE_CHECK_INTERVAL, fileReader } from "./files.js"
import { retryRaces } from "./objects.js"
import type { CertificateFiles } from "./options.js"
import { bundleOf, checkInterval } from "./rotation.js"
import { syncSecret } from "./secret.js"
import type { SecretSettings } from "./settings.js"

type Failure = ClientError | WebhookServerError
type ReadHolders = Effect.Effect<ReadonlyArray<BundleHolder>, ClientError>

/** Where the server's certificate comes from. */
export interface CertificateSource {
  /** The certificate to serve, as of the last `refresh`, even one that failed. */
  readonly identity: () => Identity
  readonly trust: () => Trust
  /** Looks for a new certificate, and does whatever is due. */
  readonly refresh: (readHolders: ReadHolders) => Effect.Effect<void, Failure>
  /** Milliseconds between refreshes. */
  readonly interval: number
}

export const fromFiles = (files: CertificateFiles): Effect.Effect<CertificateSource, WebhookServerError> =>
  Effect.gen(function* () {
    const read = fileReader(files)
    let identity = yield* read
    return {
      identity: () => identity,
      trust: () => ({ annotations: files.annotations }),
      refresh: () =>
        Effect.map(read, (latest) => {
          identity = latest
        }),
      interval: FILE_CHECK_INTERVAL,
    }
  })

const bundlesOf = (holders: ReadonlyArray<BundleHolder>): Array<string> => holders.flatMap(({ bundles }) => bundles)

export const fromSecret = (
  client: ClientService,
  settings: SecretSettings,
  readHolders: ReadHolders,
): Effect.Effect<CertificateSource, Failure> =>
  Effect.gen(function* () {
    let known = yield* syncSecret(client, settings, bundlesOf(yield* readHolders))
    // The holders are read before the Secret, and written conditionally, so no replica puts back an older bundle.
    const refresh = (readHolders: ReadHolders): Effect.Effect<void, Failure> =>
      Effect.gen(function* () {
        // A certificate is renewed even while the holders cannot be read.
        const holders = yield* Effect.either(readHolders)
        known = yield* syncSecret(client, settings, Either.getOrUndefined(Either.map(holders, bundlesOf)), known)
        const bundle = bundleOf(known)
        for (const { bundles, set } of yield* holders) {
          if (bundles.some((registered) => registered !== bundle)) yield* set(bundle)
        }
      }).pipe(retryRaces)
    return {
      identity: () => known.serving,
      trust: () => ({ bundle: bundleOf(known) }),
      refresh,
      interval: checkInterval(settings),
    }
  })
