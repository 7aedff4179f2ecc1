import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { createServer } from "node:http"
import { connect } from "node:net"
import { tmpdir } from "node:os"
import { join } from "node:path"
import * as HttpClient from "@effect/platform/HttpClient"
import * as HttpClientRequest from "@effect/platform/HttpClientRequest"
import { expect, it } from "@effect/vitest"
import { Effect, Fiber, Layer, Stream, TestClock } from "effect"
import { Client, Connection, Pods } from "effect-kube"
import { Kubeconfig } from "effect-kube/kubeconfig"
import { WebSocketServer } from "ws"
import { authority, listen, secure, stranger } from "../kubeconfig/servers.js"

const pod = { name: "db" }
const started = (server) =>
  Effect.acquireRelease(
    Effect.promise(() => listen(server)),
    ({ close }) => Effect.promise(close),
  )
const message = (channel, text) => Buffer.concat([Buffer.of(channel), Buffer.from(text)])
const succeed = (socket) => socket.send(message(3, '{"status":"Success"}'))
const refuse = (socket, head) => socket.end(`HTTP/1.1 ${head}\r\ncontent-length: 0\r\n\r\n`)

/** A server that speaks only v4. `answer` may refuse a handshake; otherwise `play` gets the socket. */
const stage = ({ answer = (_request, _socket) => undefined, play = succeed, cluster = {}, user = {} } = {}) =>
  Effect.gen(function* () {
    const handshakes = []
    const sockets = new WebSocketServer({ noServer: true, handleProtocols: () => "v4.channel.k8s.io" })
    const server = secure(() => {}, "HTTP/1.1").on("upgrade", (request, socket, head) => {
      const { headers, headersDistinct } = request
      handshakes.push({
        ...headers,
        groups: headersDistinct["impersonate-group"],
        certificate: socket.getPeerCertificate().subject?.CN,
      })
      if (!answer(request, socket)) sockets.handleUpgrade(request, socket, head, play)
    })
    const { port } = yield* started(server)
    const folder = mkdtempSync(join(tmpdir(), "effect-kube-socket-"))
    yield* Effect.addFinalizer(() => Effect.sync(() => rmSync(folder, { recursive: true })))
    const path = join(folder, "config")
    const own = { server: `https://127.0.0.1:${port}`, "certificate-authority-data": btoa(authority.cert), ...cluster }
    const config = {
      clusters: [{ name: "a", cluster: own }],
      users: [{ name: "a", user }],
      contexts: [{ name: "a", context: { cluster: "a", user: "a" } }],
      "current-context": "a",
    }
    writeFileSync(path, JSON.stringify(config))
    /** `change` is a layer that replaces a part of the kubeconfig's. */
    const run = (call, change = Layer.empty) =>
      Effect.provide(call, Client.layer.pipe(Layer.provide(change), Layer.provide(Kubeconfig.layer({ path }))))
    return { handshakes, run, port }
  })

const wrapped = (wrap) => Layer.effect(HttpClient.HttpClient, Effect.map(HttpClient.HttpClient, wrap))
const ls = Pods.exec(pod, ["ls"])

it.scoped("a handshake has the kubeconfig's proxy, certificate, token and impersonation, and a wrapper's header", () =>
  Effect.gen(function* () {
    const tunnels = []
    const proxy = yield* started(
      createServer().on("connect", ({ url }, client) => {
        tunnels.push(url)
        const upstream = connect(port, "127.0.0.1", () => client.write("HTTP/1.1 200 OK\r\n\r\n")).on("error", () => {})
        client
          .on("close", () => upstream.destroy())
          .pipe(upstream)
          .pipe(client)
      }),
    )
    const { cert, key } = authority.client("jane", "team")
    const { handshakes, run, port } = yield* stage({
      cluster: { "proxy-url": `http://127.0.0.1:${proxy.port}` },
      user: {
        token: "abc",
        "client-certificate-data": btoa(cert),
        "client-key-data": btoa(key),
        as: "joe",
        "as-groups": ["a", "b"],
      },
    })
    yield* run(ls, wrapped(HttpClient.mapRequest(HttpClientRequest.setHeader("x-team", "db"))))
    expect(tunnels).toEqual([`127.0.0.1:${port}`])
    expect(handshakes).toMatchObject([
      {
        certificate: "jane",
        authorization: "Bearer abc",
        "impersonate-user": "joe",
        groups: ["a", "b"],
        "x-team": "db",
      },
    ])
  }),
)

it.scoped("a server with another CA's certificate is sent nothing", () =>
  Effect.gen(function* () {
    const { handshakes, run } = yield* stage({ cluster: { "certificate-authority-data": btoa(stranger.cert) } })
    expect((yield* Effect.flip(run(ls))).message).toContain("certificate-authority")
    expect(handshakes).toEqual([])
  }),
)

it.scoped("a refused token is renewed once", () =>
  Effect.gen(function* () {
    const answer = ({ headers }, socket) => headers.authorization === "Bearer old" && refuse(socket, "401 Unauthorized")
    const { handshakes, run, port } = yield* stage({ answer })
    const tokens = ["old", "new"]
    const options = { token: Effect.sync(() => tokens[0]), onUnauthorized: Effect.sync(() => tokens.shift()) }
    yield* run(ls, Connection.layer({ server: `https://127.0.0.1:${port}`, ...options }))
    expect(handshakes.map(({ authorization }) => authorization)).toEqual(["Bearer old", "Bearer new"])
  }),
)

it.scoped("a redirect is not followed, nor a broken handshake repeated, even by a wrapper that would", () =>
  Effect.gen(function* () {
    const eager = wrapped((http) => HttpClient.retry(HttpClient.followRedirects(http), { times: 2 }))
    for (const [answer, _tag] of [
      [(_, socket) => refuse(socket, "307 Temporary Redirect\r\nlocation: /elsewhere"), "Rejected"],
      [(_, socket) => socket.destroy(), "TransportError"],
    ]) {
      const { handshakes, run } = yield* stage({ answer })
      for (const change of [undefined, eager]) expect(yield* Effect.flip(run(ls, change))).toMatchObject({ _tag })
      expect(handshakes).toHaveLength(2)
    }
  }),
)

it.scoped.each([
  ["no Status", () => {}, "TransportError"],
  ["an empty Status", (socket) => socket.send(message(3, "{}")), "ServerError"],
  ["a failure with no exit code", (socket) => socket.send(message(3, '{"reason":"NonZeroExitCode"}')), "ServerError"],
  ["a Status that is not JSON", (socket) => socket.send(message(3, "done")), "DecodeError"],
])("a proper close after %s is an error", ([_, send, _tag]) =>
  Effect.gen(function* () {
    const play = (socket) => {
      send(socket)
      socket.close(1000)
    }
    const { run } = yield* stage({ play })
    expect(yield* Effect.flip(run(ls))).toMatchObject({ _tag })
  }),
)

it.scoped("where stdin cannot be closed, silence after it is an error by default", () =>
  Effect.gen(function* () {
    const { run } = yield* stage({
      play: (socket) => socket.on("message", (data) => socket.send(message(1, data.subarray(1)))),
    })
    const echoed = yield* Effect.makeLatch()
    const call = Stream.runForEach(Pods.execStream(pod, ["cat"], { stdin: "a" }), () => echoed.open)
    const fiber = yield* Effect.fork(Effect.flip(run(call)))
    yield* echoed.await
    yield* Effect.fork(Effect.forever(TestClock.adjust("10 seconds")))
    expect((yield* Fiber.join(fiber)).message).toContain("cannot close stdin, and the process has been silent for 10 s")
  }),
)
