import { once } from "node:events"
import { createServer } from "node:net"
import { inspect } from "node:util"
import { HttpClient } from "@effect/platform"
import { afterAll, describe, expect, it } from "@effect/vitest"
import { Effect, Fiber, Stream } from "effect"
import { Client, Kinds } from "effect-kube"
import { vi } from "vitest"
import { config, makeHomes, trusted } from "../kubeconfig/files.js"
import { clientAt, seen } from "../kubeconfig/machine.js"
import { SECRET } from "../kubeconfig/refusals.js"
import { mirror, secure, VERSIONS } from "../kubeconfig/servers.js"
import { serve } from "./transport.js"

const homes = makeHomes()
afterAll(homes.remove)

const clientOf = ({ port }, fields = {}) => {
  const cluster = { server: `https://127.0.0.1:${port}`, ...trusted, ...fields }
  return clientAt(homes.make({ ".kube/config": config(cluster, { token: SECRET }) }))
}
const watch = Effect.flatMap(Client, (client) => client.request({ verb: "watch", resource: Kinds.ConfigMap }))
const flushHeaders = (response) => response.writeHead(200).flushHeaders()
const expectSockets = ({ sockets }, count) =>
  Effect.promise(() => vi.waitFor(() => expect(sockets.size).toBe(count), { timeout: 20_000, interval: 10 }))

describe.each(VERSIONS)("over %s", (version) => {
  const serveTls = (handler) => serve(secure(handler, version))

  it.scopedLive("reuses a connection, also after a watch was cut short, and closes it with the layer", () =>
    Effect.gen(function* () {
      const answer = mirror((socket) => String(socket.remotePort))
      const server = yield* serveTls((request, response) =>
        request.url.endsWith("/x") ? answer(request, response) : flushHeaders(response),
      )
      const story = Effect.zipRight(Effect.scoped(watch), Effect.replicateEffect(seen, 20))
      const requests = yield* Effect.provide(story, clientOf(server))
      // A connection is checked for a moment before it serves again, so a second may open meanwhile.
      expect(new Set(requests.map(({ via }) => via)).size).toBeLessThanOrEqual(2)
      yield* expectSockets(server, 0)
    }),
  )

  it.scopedLive("opens no connection once the layer has closed", () =>
    Effect.gen(function* () {
      const client = yield* Effect.provide(Client, clientOf(yield* serveTls(mirror())))
      expect((yield* Effect.flip(Effect.provideService(seen, Client, client))).detail).toBe("the layer has been closed")
    }),
  )

  it.scopedLive("ends a watch when its scope closes", () =>
    Effect.gen(function* () {
      let closed = Promise.resolve([])
      const server = yield* serveTls((_, response) => {
        closed = once(response, "close").then(() => ["closed"])
        flushHeaders(response)
      })
      const ending = Effect.promise(() => closed)
      expect(yield* Effect.provide(Effect.zipRight(Effect.scoped(watch), ending), clientOf(server))).toEqual(["closed"])
    }),
  )

  it.scopedLive("hands over what arrived before a cut, and then fails", () =>
    Effect.gen(function* () {
      const server = yield* serveTls((_, response) =>
        response.write("before", () =>
          setTimeout(() => {
            for (const socket of server.sockets) socket.end()
          }, 20),
        ),
      )
      let text = ""
      const read = Effect.flatMap(watch, ({ body }) =>
        Stream.runForEach(Stream.decodeText(body), (part) => Effect.sync(() => (text += part))),
      )
      const error = yield* Effect.flip(Effect.provide(read, clientOf(server)))
      expect([text, error._tag]).toEqual(["before", "TransportError"])
      expect(inspect(error, { depth: 10 })).not.toContain(SECRET)
    }),
  )

  it.scopedLive("delivers a body many times the size of its buffer intact", () =>
    Effect.gen(function* () {
      const sent = Buffer.alloc(20 * 2 ** 20, "0123456789abcdefg")
      const server = yield* serveTls((_, response) => response.end(sent))
      const read = Effect.flatMap(watch, ({ body }) =>
        Stream.runCollect(Stream.mapChunksEffect(body, (chunk) => Effect.delay(Effect.succeed(chunk), "10 millis"))),
      )
      expect(Buffer.concat([...(yield* Effect.provide(read, clientOf(server)))]).equals(sent)).toBe(true)
    }),
  )

  it.scopedLive("follows no redirect, and talks to no other host", () =>
    Effect.gen(function* () {
      let requests = 0
      const server = yield* serveTls((_, response) => response.writeHead(307, { location: `/${++requests}` }).end())
      const errors = Effect.all([Effect.flip(seen), Effect.flip(HttpClient.get(`https://localhost:${server.port}`))])
      const [redirected, elsewhere] = yield* Effect.provide(errors, clientOf(server))
      expect(redirected.message).toContain("redirects are not followed")
      expect(elsewhere.message).toContain("talks only to 127.0.0.1")
      expect(requests).toBe(1)
    }),
  )
})

it.scopedLive("drops a connection that is still being made when the layer closes", () =>
  Effect.gen(function* () {
    const mute = yield* serve(createServer((socket) => socket.resume()))
    const caller = yield* Effect.fork(Effect.provide(seen, clientOf(mute)))
    yield* expectSockets(mute, 1)
    yield* Fiber.interrupt(caller)
    yield* expectSockets(mute, 0)
  }),
)

it.scopedLive.each([
  ["http", ["HTTP/1.1 407 Proxy Authentication Required\r\n\r\n"], "it answered CONNECT with 407"],
  ["http", ["SSH-2.0\r\n\r\n"], "it answered CONNECT with something other than HTTP"],
  ["socks5", ["HTTP/1.1 400\r\n\r\n"], "it does not speak SOCKS5"],
  ["socks5", ["\x05\xff"], "it wants another kind of login"],
  ["socks5", ["\x05\x02", "\x01\x01"], "it refused the user and password"],
  ["socks5", ["\x05\x00", "\x05\x05"], "it could not connect (SOCKS5 reply 5)"],
])("explains a refusal by a proxy, without its password: %s %j", ([scheme, answers, reason]) =>
  Effect.gen(function* () {
    const left = [...answers]
    const proxy = yield* serve(createServer((socket) => socket.on("data", () => socket.write(left.shift(), "latin1"))))
    const layer = clientOf(proxy, { "proxy-url": `${scheme}://al:${SECRET}@127.0.0.1:${proxy.port}` })
    const error = yield* Effect.flip(Effect.provide(seen, layer))
    expect(error.detail).toBe(`cannot go through the proxy at 127.0.0.1:${proxy.port}: ${reason}`)
    expect(inspect(error, { depth: 10 })).not.toContain(SECRET)
    yield* expectSockets(proxy, 0)
  }),
)
