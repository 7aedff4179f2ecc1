import { X509Certificate } from "node:crypto"
import { readFile } from "node:fs/promises"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type * as Scope from "effect/Scope"
import { shareRenewal } from "../../client/renewal.js"
import type { CredentialsError } from "../../model/KubeError.js"
import { checkIdentity, type Identity, NOT_A_CERTIFICATE } from "../pem.js"
import { codeOf, errorAt, isContent, type KubeconfigError } from "./error.js"
import { type Credential, clusterInfo, runPlugin } from "./exec.js"
import type { Env } from "./proxy.js"
import type { Settings, Source, UserSettings } from "./settings.js"

/** The credentials of the moment. */
export interface Credentials {
  readonly token: Effect.Effect<string | undefined, CredentialsError>
  readonly certificate: Effect.Effect<Identity | undefined, CredentialsError>
  /** Absent where asking again cannot give anything new. */
  readonly discard?: Effect.Effect<void> | undefined
  /** Has certificate files read again before the next request. */
  readonly recheck?: Effect.Effect<void> | undefined
}

/** The kubelet replaces a token minutes before it expires, so a minute is soon enough. */
const REREAD_MILLIS = 60_000

const read = (source: Source): Effect.Effect<string, KubeconfigError> =>
  "text" in source
    ? Effect.succeed(source.text)
    : Effect.tryPromise({
        try: () => readFile(source.path, "utf8"),
        catch: (thrown) => {
          const path = isContent(source.path) ? "it: expected a path, not the content" : source.path
          return errorAt(source, `cannot read ${path} (${codeOf(thrown)})`)
        },
      })

const HIDDEN_BY_KUBECTL = " (`kubectl config view` hides the real one unless it is given --raw)"

const badPem = (source: Source, detail: string): KubeconfigError =>
  errorAt(source, detail.includes("PEM") ? detail + HIDDEN_BY_KUBECTL : detail)

/** Runtimes accept a CA that is not one, and then blame the server's certificate. */
const readAuthority = (source: Source): Effect.Effect<string, KubeconfigError> =>
  Effect.filterOrFail(
    read(source),
    (pem) => Either.isRight(Either.try(() => new X509Certificate(pem))),
    () => badPem(source, NOT_A_CERTIFICATE),
  )

/**
 * Reads the CA now, so that a mistake shows at once, and gives an Effect that reads its file afresh. A file may be
 * caught in the middle of its rotation, so the last good content stands in for one that is missing or broken.
 */
export const makeAuthority = (
  source: Source | undefined,
): Effect.Effect<Effect.Effect<string | undefined>, KubeconfigError> =>
  Effect.gen(function* () {
    if (source === undefined) return Effect.succeed(undefined)
    let last = yield* readAuthority(source)
    if ("text" in source) return Effect.succeed(last)
    let broken = false
    return Effect.gen(function* () {
      const fresh = yield* Effect.either(readAuthority(source))
      const wasBroken = broken
      broken = Either.isLeft(fresh)
      if (Either.isRight(fresh)) last = fresh.right
      else if (!wasBroken) yield* Effect.logWarning(`${fresh.left.message}. Keeping the last certificate authority`)
      return last
    })
  })

const readToken = (source: Source): Effect.Effect<string, KubeconfigError> =>
  Effect.flatMap(read(source), (text) => (text.trim() ? Effect.succeed(text.trim()) : errorAt(source, "is empty")))

const readPair = (sources: Record<"cert" | "key", Source>): Effect.Effect<Identity, KubeconfigError> =>
  Effect.flatMap(Effect.all({ cert: read(sources.cert), key: read(sources.key) }), (pair) =>
    Either.mapLeft(checkIdentity(pair), ({ half, detail }) => badPem(sources[half], detail)),
  )

/** As in kubectl, a token file that can be read outranks an inline token. */
const readFiles = ({ token, tokenFile, certificate }: UserSettings): Effect.Effect<Credential, KubeconfigError> =>
  Effect.all({
    token: tokenFile
      ? Effect.catchAll(readToken(tokenFile), (error) =>
          token ? Effect.as(Effect.logWarning(`${error.message}. Using the inline token`), token) : error,
        )
      : Effect.succeed(token),
    certificate: certificate ? readPair(certificate) : Effect.succeed(undefined),
    expires: Effect.map(Clock.currentTimeMillis, (now) => now + REREAD_MILLIS),
  })

/** Keeps a credential until it expires or is discarded. Concurrent callers share one renewal. */
const renewing = (
  first: Credential | undefined,
  renew: Effect.Effect<Credential, CredentialsError>,
): Effect.Effect<Credentials, never, Scope.Scope> =>
  Effect.gen(function* () {
    let held = first
    const renewal = yield* shareRenewal(
      Effect.map(renew, (credential) => {
        held = credential
        return credential
      }),
    )
    const current = Effect.flatMap(Clock.currentTimeMillis, (now) =>
      held !== undefined && now < held.expires ? Effect.succeed(held) : renewal,
    )
    return {
      token: Effect.map(current, (credential) => credential.token),
      // A plugin whose tokens are born expired is run once for a request, not once more for a certificate.
      certificate: Effect.suspend(() =>
        held !== undefined && held.certificate === undefined
          ? Effect.succeed(undefined)
          : Effect.map(current, (credential) => credential.certificate),
      ),
      discard: Effect.sync(() => {
        held &&= { ...held, expires: Number.NEGATIVE_INFINITY }
      }),
    }
  })

/** Files are read now, so that a mistake shows at once. A plugin first runs when a request needs it. */
export const makeCredentials = (
  { cluster, user }: Settings,
  ca: Effect.Effect<string | undefined>,
  env: Env,
): Effect.Effect<Credentials, KubeconfigError, Scope.Scope> =>
  Effect.gen(function* () {
    const { exec } = user
    if (exec)
      return yield* renewing(
        undefined,
        Effect.flatMap(ca, (pem) => runPlugin(exec, clusterInfo(cluster, pem), env)),
      )
    let last = yield* readFiles(user)
    if (![user.tokenFile, user.certificate?.cert].some((source) => source && "path" in source)) {
      return { token: Effect.sync(() => last.token), certificate: Effect.sync(() => last.certificate) }
    }
    // A file may be caught in the middle of its rotation, and what it last held is probably still good.
    const reread = Effect.gen(function* () {
      const fresh = yield* Effect.either(readFiles({ ...user, token: undefined }))
      if (Either.isLeft(fresh)) yield* Effect.logWarning(`${fresh.left.message}. Keeping the last credentials`)
      const expires = (yield* Clock.currentTimeMillis) + REREAD_MILLIS
      last = Either.getOrElse(fresh, () => ({ ...last, expires }))
      return last
    })
    const credentials = yield* renewing(last, reread)
    return { ...credentials, recheck: user.certificate && credentials.discard }
  })
