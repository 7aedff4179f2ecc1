import { existsSync, writeFileSync } from "node:fs"
import { createServer } from "node:http"
import { connect } from "node:net"
import { join } from "node:path"
import { Readable } from "node:stream"
import { text } from "node:stream/consumers"
import { setTimeout } from "node:timers/promises"
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest"
import { makeHomes } from "../kubeconfig/files.js"
import { buildProbe, run, runtimes } from "../kubeconfig/runtimes.js"
import { authority, listen, secure } from "../kubeconfig/servers.js"

const homes = makeHomes()
afterAll(homes.remove)
const script = await buildProbe("stories", new URL("stories.ts", import.meta.url))

const startServer = async (folder) => {
  const counts = { drop: 0, unwanted: 0 }
  /** How many MiB each flood has sent. */
  const floods = new Map()
  const routes = {
    echo: async ({ request, socket, answer }) => answer({ port: socket.remotePort, body: await text(request) }),
    framing: ({ request: { headers }, answer }) =>
      answer([headers.connection, headers["transfer-encoding"], headers["content-length"]]),
    count: ({ answer, argument }) => answer(counts[argument]),
    isOpen: ({ answer, argument }) => answer([...server.sockets].some((each) => each.remotePort === Number(argument))),
    unwanted: ({ answer }) => answer(++counts.unwanted),
    endless: ({ response, socket }) => response.setHeader("port", socket.remotePort).write("."),
    cut: ({ response, socket }) => response.write("before", () => socket.end()),
    garbage: ({ socket }) => socket.end("hunter2\r\n\r\n"),
    interim: ({ response, answer }) => response.writeEarlyHints({ link: "</a>; rel=preload" }, () => answer("final")),
    drop: ({ socket }) => {
      counts.drop++
      socket.destroy()
    },
    quiet: async ({ response }) => {
      await setTimeout(150)
      response.write('"still ')
      await setTimeout(150)
      response.end('here"')
    },
    idle: async ({ socket, answer, argument }) => {
      answer({})
      await vi.waitUntil(() => existsSync(join(folder, `${argument}-busy`)), { timeout: 30_000, interval: 5 })
      const done = () => writeFileSync(join(folder, `${argument}-done`), "")
      if (argument === "end") socket.end(done)
      else socket.write("HTTP/1.1 408 Request Timeout\r\nContent-Length: 0\r\n\r\n", done)
    },
    flooded: ({ answer, argument }) => answer(floods.get(argument)),
    flood: ({ response, argument }) => {
      const megabyte = Buffer.alloc(2 ** 20)
      const parts = function* () {
        for (let sent = 1; sent <= 256; sent++) {
          floods.set(argument, sent)
          yield megabyte
        }
      }
      Readable.from(parts(), { objectMode: false }).pipe(response)
    },
  }
  const handler = (request, response) => {
    const [, route, argument] = request.url.split("/")
    const answer = (json) => response.end(JSON.stringify(json))
    routes[route]({ request, response, socket: request.socket, answer, argument })
  }
  // Only the client closes an idle connection.
  const server = await listen(Object.assign(secure(handler, "HTTP/1.1"), { keepAliveTimeout: 0 }))
  return server
}

/** A proxy that leads to this port, whatever it is asked for. */
const startProxy = (server, port) =>
  listen(
    server.on("connect", (_, client) => {
      const upstream = connect(port, "127.0.0.1").on("error", () => client.destroy())
      client
        .on("error", () => {})
        .on("close", () => upstream.destroy())
        .write("HTTP/1.1 200 OK\r\n\r\n")
      client.pipe(upstream).pipe(client)
    }),
  )

const HELD_BACK = { held: true, resumed: true }

describe.each(Object.entries(runtimes))("on %s, HTTP/1.1", (_, [command, ...flags]) => {
  let endings = {}
  beforeAll(async () => {
    const folder = homes.make()
    const server = await startServer(folder)
    const { port } = server
    const [plain, tls] = [await startProxy(createServer(), port), await startProxy(secure(undefined, "HTTP/1.1"), port)]
    const close = () => Promise.all([server.close(), plain.close(), tls.close()])
    const proxies = { http: `http://127.0.0.1:${plain.port}`, https: `https://127.0.0.1:${tls.port}` }
    const job = JSON.stringify({ origin: `https://127.0.0.1:${port}`, ca: authority.cert, folder, proxies })
    const env = { HOME: folder, DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1" }
    const permission = flags.includes("run") ? [`--allow-write=${folder}`] : []
    const { stdout } = await run(command, [...flags, ...permission, script, job], { env, timeout: 100_000 }).finally(
      close,
    )
    endings = JSON.parse(stdout)
  })

  it.each([
    [
      "reuses its connections, for reads, writes and a delete's body",
      "reuse",
      { reused: true, bodies: ["", "é", "é"] },
    ],
    ["lets no request's header decide about the connection", "hopByHop", ["keep-alive", null, null]],
    ["skips an interim response", "interim", "final"],
    ["waits for a response that is quiet for longer than an idle connection lasts", "quiet", "still here"],
    ["closes an idle connection", "idle", false],
    ["closes the connection of a body that is given up", "cancel", false],
    ["never sends a write that was given up before it had a connection", "cancelEarly", 0],
    ["hands over what came before a cut, and calls that a reset", "cut", { text: "before", reset: true }],
    ["does not send a write again when a reused connection breaks", "dropped", { reset: true, sent: 1 }],
    ["puts no write on a connection that was closed while the process was busy", "closedMeanwhile", "é"],
    ["puts no write on a connection that got a 408 while the process was busy", "timedOutMeanwhile", "é"],
    ["fails on an answer that is not HTTP, and does not quote it", "garbage", { isError: true, quotes: false }],
    ["holds the server back while a body is unread", "flood", HELD_BACK],
    ["does so through a proxy", "floodByProxy", HELD_BACK],
    ["does so through an HTTPS proxy", "floodByTlsProxy", HELD_BACK],
  ])("%s", (_, story, ending) => expect(endings[story]).toEqual(ending))
})
