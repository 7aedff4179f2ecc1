import { inspect } from "node:util"
import { expect, it } from "@effect/vitest"
import { Cause, Effect, Logger, LogLevel, Redacted, Tracer } from "effect"
import { Kinds } from "effect-kube"
import { connect, OBJECT, serve, talkTo } from "./loopback.js"

const TOKEN = "made-up-token-0123456789"
const get = (client) => client.get(Kinds.ConfigMap, { name: "a" })
const bearers = (requests) => requests.map(({ headers }) => headers.authorization)
const test = (name, body) => it.scopedLive(name, () => Effect.gen(body))

test("bad options are refused by name, and a URL's password is not repeated", function* () {
  const { url } = yield* serve()
  for (const options of [
    { server: "" },
    { server: url.replace("http", "ftp") },
    { server: url.replace("//", `//user:${TOKEN}@`) },
    { server: `${url}/?token=${TOKEN}` },
    { headers: { "x-key": `${TOKEN}\r\nother: 1` } },
    { headers: { "two words": "" } },
    { maxResponseBytes: 0 },
    { silenceTimeout: 0 },
    { silenceTimeout: "soon" },
  ]) {
    const error = yield* Effect.flip(connect({ server: url, ...options }))
    expect(error).toMatchObject({ _tag: "InvalidInput", field: Object.keys(options)[0] })
    expect(error.message).not.toContain(TOKEN)
  }
})

test("a token's Effect runs before every request", function* () {
  const tokens = ["one\n", Redacted.make("two"), undefined]
  const { client, requests } = yield* talkTo(undefined, { token: Effect.sync(() => tokens.shift()) })
  yield* Effect.replicateEffect(get(client), 3)
  expect(bearers(requests)).toEqual(["Bearer one", "Bearer two", undefined])
})

test("without a usable token nothing is sent", function* () {
  for (const token of [Effect.fail(new Error("the vault is sealed")), "", `${TOKEN}\nx`]) {
    const { client, requests } = yield* talkTo(undefined, { token })
    const error = yield* Effect.flip(get(client))
    expect([error._tag, requests]).toEqual(["CredentialsError", []])
    expect(error.message).not.toContain(TOKEN)
  }
})

test("a 401 discards the token and sends the request again, once", function* () {
  let issued = 0
  const [token, onUnauthorized] = yield* Effect.cachedInvalidateWithTTL(
    Effect.sync(() => `t${++issued}`),
    "1 hour",
  )
  const { client, requests } = yield* talkTo((response, _, n) => response.writeHead(n === 2 ? 200 : 401).end(OBJECT), {
    token,
    onUnauthorized,
  })
  yield* get(client)
  expect((yield* Effect.flip(get(client)))._tag).toBe("Unauthorized")
  expect(bearers(requests)).toEqual(["Bearer t1", "Bearer t2", "Bearer t2", "Bearer t3"])
})

test("trace headers are sent only when asked for", function* () {
  for (const propagateTrace of [undefined, true]) {
    const { client, requests } = yield* talkTo(undefined, { propagateTrace })
    const { traceId } = yield* Effect.withSpan(Effect.zipRight(get(client), Effect.currentSpan), "outer")
    const { traceparent, b3 } = requests[0].headers
    expect([traceparent?.split("-")[1], b3?.split("-")[0]]).toEqual(Array(2).fill(propagateTrace && traceId))
  }
})

for (const [name, handle] of Object.entries({
  succeeds: undefined,
  "is refused by a page that echoes its headers": (response, { headers }) =>
    response.writeHead(403).end(`denied: ${headers.authorization}`),
  "is refused by a Status that echoes them": (response, { headers }) =>
    response.writeHead(401).end(JSON.stringify({ message: headers.authorization })),
  "loses its connection": (response) => response.destroy(),
  "loses its connection in the body": (response) => response.write("{", () => response.destroy()),
})) {
  test(`no log, span or error holds the token when a request ${name}`, function* () {
    const [spans, logs] = [[], []]
    const base = yield* Effect.tracer
    const tracer = Tracer.make({
      context: (run) => run(),
      span: (...given) => spans[spans.push(base.span(...given)) - 1],
    })
    const { client, requests } = yield* talkTo(handle, { token: TOKEN, headers: { "x-key": TOKEN } })
    // A write, since a read would be sent again.
    const exit = yield* client.create(Kinds.ConfigMap, { metadata: { name: "a" } }).pipe(
      Effect.tapErrorCause(Effect.logError),
      Effect.exit,
      Effect.tap(Effect.log(client)),
      Effect.withTracer(tracer),
      Logger.withMinimumLogLevel(LogLevel.All),
      Effect.provide(
        Logger.replace(
          Logger.defaultLogger,
          Logger.map(Logger.jsonLogger, (line) => logs.push(line)),
        ),
      ),
    )
    expect(bearers(requests)).toEqual([`Bearer ${TOKEN}`])
    expect(spans.map(({ name }) => name)).toEqual(["kube create configmaps"])
    const pretty = exit.cause && Cause.pretty(exit.cause, { renderErrorCause: true })
    const everything = inspect([exit, pretty, spans, logs], { depth: 12, customInspect: false, maxStringLength: null })
    expect(everything).not.toContain(TOKEN)
  })
}
