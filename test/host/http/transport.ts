import { HttpBody } from "@effect/platform"
import { Effect, Stream } from "effect"
import { makeHttpClient } from "../../../src/host/http/client.js"
import { authority, listen } from "../kubeconfig/servers.js"

export const serve = (server) =>
  Effect.acquireRelease(
    Effect.promise(() => listen(server)),
    ({ close }) => Effect.promise(close),
  )

/** Waits, in real time, until a condition holds. */
export const eventually = (holds) =>
  Effect.repeat(Effect.delay(Effect.sync(holds), 2), { until: Boolean }).pipe(
    Effect.timeoutFail({ duration: "20 seconds", onTimeout: () => new Error(`Gave up waiting until ${holds}`) }),
  )

export const trust = {
  hostname: "127.0.0.1",
  ca: Effect.succeed(authority.cert),
  insecure: false,
  impersonation: {},
  certificate: Effect.succeed(undefined),
}

/** The transport alone, with no client above it that might retry. */
export const transportTo = ({ port }, { timeouts = {} } = {}) =>
  // A busy machine must not add connections that a test counts.
  Effect.map(makeHttpClient({ ...trust, timeouts: { redial: 60_000, ...timeouts } }), (http) => {
    const origin = `https://127.0.0.1:${port}`
    const open = (path = "/watch", headers = {}) => http.get(origin + path, { headers })
    const text = Effect.flatMap((response) => response.text)
    return {
      open,
      get: (path = "/", headers = {}) => text(open(path, headers)),
      post: (body) => text(http.post(origin, { body: HttpBody.text(body) })),
    }
  })

/** Reads a body in the background. `outcome` becomes "ended", or the message of the cause. */
export const follow = (response) =>
  Effect.gen(function* () {
    const read = { text: "", outcome: undefined }
    yield* Stream.runForEach(Stream.decodeText(response.stream), (part) => Effect.sync(() => (read.text += part))).pipe(
      Effect.match({ onSuccess: () => "ended", onFailure: ({ cause }) => cause.message }),
      Effect.map((outcome) => Object.assign(read, { outcome })),
      Effect.forkScoped,
    )
    return read
  })
