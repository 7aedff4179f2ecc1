import * as Context from "effect/Context"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Redacted from "effect/Redacted"
import { describeThrown } from "../internal/thrown.js"
import { checkDuration } from "../model/duration.js"
import { checkBaseUrl, refuse } from "../model/input.js"
import { CredentialsError, type InvalidInput } from "../model/KubeError.js"
import { attachCluster } from "./cluster.js"

/** Where a cluster is, and how to prove who we are. TLS belongs to the `HttpClient`. */
export interface ConnectionOptions<R = never> {
  /** The API server's URL. It may have a path prefix. */
  readonly server: string
  /**
   * A bearer token, or an Effect that yields one. The Effect runs before every request, so that it can refresh the
   * token; cache it (`Effect.cachedInvalidateWithTTL`) if it is costly. Yielding `undefined` sends no token.
   */
  readonly token?:
    | string
    | Redacted.Redacted
    | Effect.Effect<string | Redacted.Redacted | undefined, unknown, R>
    | undefined
  /**
   * Runs after a 401, to discard cached credentials. The request is then sent once more. It runs once for all the
   * requests that were refused with one token, and not for a token that has been replaced since.
   */
  readonly onUnauthorized?: Effect.Effect<void, never, R> | undefined
  /** Used where a single object is named without a namespace. Defaults to `"default"`. */
  readonly namespace?: string | undefined
  /** Sent with every request. */
  readonly headers?: Readonly<Record<string, string>> | undefined
  /** Sends trace headers. Off by default, since they make browsers' cross-origin requests fail. */
  readonly propagateTrace?: boolean | undefined
  /** How long a request other than a watch may go without a byte. Defaults to 60 seconds. */
  readonly silenceTimeout?: Duration.DurationInput | undefined
  /** The largest body that is read whole: one object, or one page of a list. Defaults to 256 MiB. */
  readonly maxResponseBytes?: number | undefined
}

/** A checked connection, with its defaults filled in. */
export interface ConnectionService {
  /** Without a trailing slash. */
  readonly server: string
  readonly namespace: string
  readonly token: Effect.Effect<Redacted.Redacted | undefined, CredentialsError>
  readonly onUnauthorized: Effect.Effect<void> | undefined
  readonly headers: Redacted.Redacted<Readonly<Record<string, string>>>
  readonly propagateTrace: boolean
  readonly silenceTimeout: Duration.DurationInput
  readonly maxResponseBytes: number
}

// Checked here because fetch would quote a bad header value in its own error.
const checkToken = (
  token: string | Redacted.Redacted | undefined,
): Effect.Effect<Redacted.Redacted | undefined, CredentialsError> => {
  if (token === undefined) return Effect.succeed(undefined)
  const text = (Redacted.isRedacted(token) ? Redacted.value(token) : token).trim()
  return /^[ -~]+$/.test(text)
    ? Effect.succeed(Redacted.make(text))
    : Effect.fail(new CredentialsError({ detail: "the token is empty, or has characters that a header cannot carry" }))
}

/**
 * `route` is whatever besides the URL and the headers chooses the cluster, such as a proxy.
 * @internal
 */
export const makeConnection = <R>(
  options: ConnectionOptions<R>,
  route: ReadonlyArray<unknown> = [],
): Effect.Effect<ConnectionService, InvalidInput, R> =>
  Effect.gen(function* () {
    const context = yield* Effect.context<R>()
    const {
      token,
      onUnauthorized,
      headers = {},
      silenceTimeout = "60 seconds",
      maxResponseBytes = 256 * 2 ** 20,
    } = options
    for (const [name, value] of Object.entries(headers)) {
      if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || !/^[\t -~\x80-\xff]*$/.test(value)) {
        return yield* refuse("headers", `${JSON.stringify(name)} has characters that a header cannot carry`)
      }
    }
    if (!(maxResponseBytes > 0)) return yield* refuse("maxResponseBytes", "expected a positive number")
    yield* checkDuration("silenceTimeout", silenceTimeout, { positive: true })
    // Kept in a closure, since an Effect that is logged shows the values that it holds.
    const source = Effect.suspend(() =>
      Effect.isEffect(token) ? Effect.provide(token, context) : Effect.succeed(token),
    )
    const connection: ConnectionService = {
      server: yield* checkBaseUrl("server", options.server, "https://", "http://"),
      namespace: options.namespace ?? "default",
      token: source.pipe(
        Effect.mapError((cause) =>
          cause instanceof CredentialsError ? cause : new CredentialsError({ detail: describeThrown(cause), cause }),
        ),
        Effect.flatMap(checkToken),
      ),
      onUnauthorized: onUnauthorized && Effect.provide(onUnauthorized, context),
      headers: Redacted.make(headers),
      propagateTrace: options.propagateTrace ?? false,
      silenceTimeout,
      maxResponseBytes,
    }
    attachCluster(connection, route)
    return connection
  })

/** The cluster that a `Client` talks to. There is no default server. */
export class Connection extends Context.Tag("effect-kube/Connection")<Connection, ConnectionService>() {
  /** Connects from any runtime. Provide an `HttpClient` beside it. */
  static layer<R = never>(options: ConnectionOptions<R>): Layer.Layer<Connection, InvalidInput, NoInfer<R>> {
    return Layer.effect(Connection, makeConnection(options))
  }
}
