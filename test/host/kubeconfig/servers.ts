import { once } from "node:events"
import * as http from "node:http"
import * as http2 from "node:http2"
import * as https from "node:https"
import * as net from "node:net"
import { LOOPBACK, makeAuthority } from "../../../src/host/control-plane/certificates.js"

export const authority = makeAuthority(Date.now())
export const stranger = makeAuthority(Date.now())

/** Listens on a free loopback port. `close` also ends open connections. */
export const listen = async (server, host = "127.0.0.1") => {
  const sockets = new Set<net.Socket>()
  server.on("connection", (socket) => {
    sockets.add(socket)
    socket.on("error", () => {}).on("close", () => sockets.delete(socket))
  })
  await once(server.listen(0, host), "listening")
  const close = () => {
    for (const socket of sockets) socket.destroy()
    return new Promise((closed) => server.close(closed))
  }
  return { port: server.address().port, sockets, close }
}

export const VERSIONS = ["HTTP/1.1", "HTTP/2"]

/** An HTTP/2 server also speaks HTTP/1.1 to a client that offers nothing else, as the API server does. */
export const secure = (handler, version = "HTTP/2", names = LOOPBACK) => {
  const options = { ...authority.server(names), ca: authority.cert, requestCert: true, rejectUnauthorized: false }
  return version === "HTTP/2"
    ? http2.createSecureServer({ ...options, allowHTTP1: true, maxSessionMemory: 1000 }, handler)
    : https.createServer(options, handler)
}

/** Answers with a ConfigMap that says what the server saw. The token `stale` gets a 401. */
export const mirror =
  (via = (_socket) => undefined) =>
  (request, response) => {
    const { socket, rawHeaders } = request
    const as = {}
    for (let at = 0; at < rawHeaders.length; at += 2) {
      const name = /^impersonate-(.*)/.exec(rawHeaders[at].toLowerCase())?.[1]
      if (name) as[name] = [...(as[name] ?? []), Buffer.from(rawHeaders[at + 1], "latin1").toString()]
    }
    const seen = {
      path: new URL(request.url, "http://127.0.0.1").pathname,
      authorization: request.headers.authorization,
      user: socket.authorized ? socket.getPeerCertificate().subject.CN : undefined,
      serverName: socket.servername || undefined,
      as: Object.keys(as).length > 0 ? as : undefined,
      via: via(socket),
    }
    response.writeHead(seen.authorization === "Bearer stale" ? 401 : 200, { "content-type": "application/json" })
    response.end(JSON.stringify({ metadata: { name: "x", resourceVersion: "1" }, data: seen }))
  }

/** Mirrors of several kinds, and proxies that lead to those mirrors and nowhere else. */
export const startServers = async (version = "HTTP/2") => {
  const tunnels = new Map()
  /** The versions of the requests that came over TLS. */
  const spoken = new Set()
  const answer = mirror((socket) => tunnels.get(socket.remotePort))
  const handler = (request, response) => {
    if (request.socket.encrypted) spoken.add(`HTTP/${request.httpVersion.replace(".0", "")}`)
    answer(request, response)
  }
  const main = await listen(secure(handler, version))
  const named = await listen(secure(handler, version, ["cluster.test"]))
  const byIp = await listen(secure(handler, version, ["10.96.0.1"]))
  const v6 = await listen(secure(handler, version), "::1")
  const plain = await listen(http.createServer(handler))

  const tunnel = (client, port, label, greeting) => {
    if (![main.port, named.port, plain.port].includes(port)) return client.destroy()
    const upstream = net.connect(port, "127.0.0.1", () => {
      tunnels.set(upstream.localPort, label)
      const { localPort } = upstream
      upstream.on("close", () => tunnels.delete(localPort))
      client.write(greeting)
      client.pipe(upstream).pipe(client)
    })
    upstream.on("error", () => client.destroy())
    client.on("error", () => {}).on("close", () => upstream.destroy())
  }
  const connecting = (server, kind) =>
    server.on("connect", (request, client) => {
      const login = Buffer.from(request.headers["proxy-authorization"]?.slice(6) ?? "", "base64").toString()
      tunnel(client, Number(request.url.split(":").at(-1)), `${kind} ${login}`.trim(), "HTTP/1.1 200 OK\r\n\r\n")
    })
  const socksServer = net.createServer(async (client) => {
    const next = () => new Promise<Buffer>((resolve) => client.once("data", resolve))
    let login = ""
    if ((await next()).subarray(2).includes(2)) {
      client.write(Uint8Array.of(5, 2))
      const given = await next()
      login = `${given.subarray(2, 2 + given[1])}:${given.subarray(3 + given[1])}`
      client.write(Uint8Array.of(1, 0))
    } else client.write(Uint8Array.of(5, 0))
    const target = await next()
    const granted = Uint8Array.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0)
    tunnel(client, target.readUInt16BE(target.length - 2), `socks5 ${login}`.trim(), granted)
  })
  // kubectl asks a proxy for a plain HTTP URL, where we tunnel.
  const proxy = await listen(connecting(http.createServer(mirror(() => "http")), "http"))
  const tlsProxy = await listen(connecting(https.createServer(authority.server(LOOPBACK)), "https"))
  const socks = await listen(socksServer)

  const all = { main, named, byIp, v6, plain, proxy, tlsProxy, socks }
  return {
    spoken,
    ports: Object.fromEntries(Object.entries(all).map(([name, { port }]) => [name, port])),
    close: () => Promise.all(Object.values(all).map((server) => server.close())),
  }
}
