import { FetchHttpClient, HttpClient } from "@effect/platform"
import { expect, it } from "@effect/vitest"
import { Effect, Layer, Stream } from "effect"
import { makeHttpClient } from "../../src/host/http/client.js"
import { wrapBodies } from "../support/paths.js"
import { ConfigMap } from "../support/watching.js"
import { connect, OBJECT, serve } from "./loopback.js"

const own = makeHttpClient({
  hostname: "127.0.0.1",
  ca: Effect.succeed(undefined),
  certificate: Effect.succeed(undefined),
  impersonation: {},
})
const get = (http, handle) =>
  Effect.gen(function* () {
    const { url } = yield* serve(handle)
    const client = yield* connect({ server: url }, Layer.succeed(HttpClient.HttpClient, http))
    return yield* client.get(ConfigMap, { name: "a" })
  })

const spying = (http, calls) => (request) => calls.push(request.method) && http.execute(request)

it.scopedLive.each([
  ["an operator", (http, calls) => HttpClient.tapRequest(http, ({ method }) => Effect.sync(() => calls.push(method)))],
  ["a copy", (http, calls) => ({ ...http, execute: spying(http, calls) })],
  ["an heir", (http, calls) => Object.create(http, { execute: { value: spying(http, calls) } })],
])("%s of the kubeconfig's client sees each request", ([, wrap]) =>
  Effect.gen(function* () {
    const calls = []
    yield* get(wrap(yield* own, calls))
    expect(calls).toEqual(["GET"])
  }),
)

it.scopedLive("a wrapper of fetch's responses sees each byte", () =>
  Effect.gen(function* () {
    let text = ""
    const spy = Stream.tap((bytes) => Effect.sync(() => (text += new TextDecoder().decode(bytes))))
    yield* get(wrapBodies(yield* Effect.provide(HttpClient.HttpClient, FetchHttpClient.layer), spy))
    expect(text).toBe(OBJECT)
  }),
)

it.scopedLive.each([
  ["the kubeconfig's client", own],
  ["fetch", Effect.provide(HttpClient.HttpClient, FetchHttpClient.layer)],
])("on %s, a body that is cut short fails, and a redirect is not followed", ([, make]) =>
  Effect.gen(function* () {
    const cut = (response) => response.write("{", () => response.destroy())
    expect((yield* Effect.flip(get(yield* make, cut)))._tag).toBe("TransportError")
    const redirect = (response) => response.writeHead(302, { location: "/elsewhere" }).end()
    expect((yield* Effect.flip(get(yield* make, redirect))).message).toContain("redirects are not followed")
  }),
)
