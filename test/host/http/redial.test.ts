import { createServer } from "node:net"
import * as tls from "node:tls"
import { describe, expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { LOOPBACK } from "../../../src/host/control-plane/certificates.js"
import { authority, secure, VERSIONS } from "../kubeconfig/servers.js"
import { eventually, serve, transportTo } from "./transport.js"

const mute = (socket) => socket.resume()
const passTo = (server) => (socket) => server.emit("connection", socket)

/** A load balancer, which gives its nth connection to whatever `choose` picks. */
const balance = (choose) =>
  Effect.gen(function* () {
    let dialled = 0
    const front = yield* serve(createServer((socket) => choose(dialled++)(socket)))
    return { ...front, http: yield* transportTo(front, { timeouts: { redial: 20 } }) }
  })
const soon = Effect.timeout("10 seconds")

describe.each(VERSIONS)("over %s", (version) => {
  const healthy = () =>
    passTo(secure(({ url }, response) => (url === "/watch" ? response.write(".") : response.end("ok")), version))

  it.scopedLive("unanswered handshakes hold up no request, and are dropped once another connects", () =>
    Effect.gen(function* () {
      const [stalled, server] = [[], healthy()]
      const stall = (socket) => stalled.push(mute(socket))
      const { http } = yield* balance((n) => (n < 3 ? stall : server))
      const all = Effect.all([http.get(), http.post("a"), http.get()], { concurrency: "unbounded" })
      expect(yield* soon(all)).toEqual(["ok", "ok", "ok"])
      yield* eventually(() => stalled.every((socket) => socket.destroyed))
    }),
  )

  it.scopedLive("a slow handshake is not given up for later ones", () =>
    Effect.gen(function* () {
      const server = healthy()
      const held = []
      const { http } = yield* balance((n) => (socket) => {
        if (n === 0) held.push(socket)
        else mute(socket)
        if (n === 2) server(held[0])
      })
      expect(yield* soon(http.get())).toBe("ok")
    }),
  )
})

it.scopedLive("on HTTP/1.1, a later connection's unanswered handshake does not hold up its request", () =>
  Effect.gen(function* () {
    const server = passTo(secure((_, response) => response.write("."), "HTTP/1.1"))
    let stallNext = false
    const { http } = yield* balance(() => (socket) => {
      if (stallNext) mute(socket)
      else server(socket)
      stallNext = false
    })
    yield* http.open()
    stallNext = true
    expect((yield* soon(http.open())).status).toBe(200)
  }),
)

it.scopedLive("a server that shakes hands and then sends no HTTP/2 settings holds up no request", () =>
  Effect.gen(function* () {
    const frozen = passTo(tls.createServer({ ...authority.server(LOOPBACK), ALPNProtocols: ["h2"] }, mute))
    const server = passTo(secure((_, response) => response.end("ok")))
    const { http, sockets } = yield* balance((n) => (n === 0 ? frozen : server))
    expect(yield* soon(http.get())).toBe("ok")
    yield* eventually(() => sockets.size === 1)
  }),
)

it.scopedLive("every attempt ends with the layer", () =>
  Effect.gen(function* () {
    const front = yield* serve(createServer(mute))
    yield* Effect.scoped(
      Effect.gen(function* () {
        yield* Effect.forkScoped((yield* transportTo(front, { timeouts: { redial: 5 } })).get())
        yield* eventually(() => front.sockets.size >= 3)
      }),
    )
    yield* eventually(() => front.sockets.size === 0)
  }),
)
