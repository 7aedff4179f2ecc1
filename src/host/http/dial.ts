import { once } from "node:events"
import * as net from "node:net"
import { clearTimeout, setTimeout } from "node:timers"
import * as tls from "node:tls"
import { stringAt } from "../../internal/json.js"
import { describeThrown } from "../../internal/thrown.js"
import type { ClientCertificate } from "../kubeconfig/pem.js"
import { type Address, openTunnel } from "./tunnel.js"

/** The way to a cluster, and whom to trust there. */
export interface Way {
  readonly ca: string | undefined
  readonly insecure: boolean
  readonly serverName: string | undefined
  readonly proxy: string | undefined
}

const TIMEOUT_SECONDS = 30
const KEEP_ALIVE_MILLIS = 30_000

const addressOf = ({ hostname, port, protocol }: URL): Address => ({
  host: hostname.replace(/^\[|\]$/g, ""),
  port: Number(port || (protocol === "https:" ? 443 : protocol === "http:" ? 80 : 1080)),
})

/** TLS to a peer that must prove it is `name`. */
const expecting = ({ ca, insecure }: Way, name: string): tls.ConnectionOptions => ({
  rejectUnauthorized: !insecure,
  // Go trusts whatever is in the CA file, whether or not it is a root.
  ...(ca !== undefined && { ca, allowPartialTrustChain: true }),
  ...(net.isIP(name) === 0 && { servername: name }),
  checkServerIdentity: (_, peer) => tls.checkServerIdentity(name, peer),
  ALPNProtocols: ["http/1.1"],
})

/** Names the kubeconfig's field that decided against a server's certificate. */
const withAdvice = (thrown: unknown): unknown => {
  // Bun gives a wrong name no code of its own.
  const code = stringAt(thrown, "code") ?? describeThrown(thrown)
  const field = /ALTNAME/i.test(code)
    ? "server and tls-server-name"
    : /SELF_SIGNED|UNABLE_TO|CERT_SIGNATURE/.test(code)
      ? "certificate-authority"
      : undefined
  return field ? new Error(`${describeThrown(thrown)} (check the kubeconfig's ${field})`, { cause: thrown }) : thrown
}

/** Opens one connection, through the proxy if there is one. `open` holds a way to cancel it until it is made. */
export const dial = async (
  server: URL,
  way: Way,
  certificate: ClientCertificate | undefined,
  open: Set<() => void>,
): Promise<net.Socket> => {
  const layers: Array<net.Socket> = []
  const add = async (socket: net.Socket, ready: string): Promise<net.Socket> => {
    layers.push(socket)
    // Errors reach whoever is using the top layer, and one from a layer beneath must not end the process.
    socket.on("error", () => {})
    await once(socket, ready)
    return socket.setNoDelay(true).setKeepAlive(true, KEEP_ALIVE_MILLIS)
  }
  const reach = (url: URL, secure: tls.ConnectionOptions, socket?: net.Socket): Promise<net.Socket> | net.Socket =>
    url.protocol === "https:"
      ? add(tls.connect({ ...addressOf(url), ...secure, ...(socket && { socket }) }), "secureConnect")
      : (socket ?? add(net.connect(addressOf(url)), "connect"))

  const target = addressOf(server)
  const through = async (proxy: URL): Promise<net.Socket> => {
    try {
      const socket = await reach(proxy, expecting(way, addressOf(proxy).host))
      await openTunnel(socket, proxy, target)
      return socket
    } catch (thrown) {
      throw new Error(`cannot go through the proxy at ${proxy.host}: ${describeThrown(thrown)}`)
    }
  }

  const abandon = (why: string): void => void layers.at(-1)?.destroy(new Error(why))
  const cancel = (): void => abandon("the connection was cancelled")
  const timer = setTimeout(() => abandon(`no connection after ${TIMEOUT_SECONDS} seconds`), TIMEOUT_SECONDS * 1000)
  open.add(cancel)
  try {
    const tunnel = way.proxy === undefined ? undefined : await through(new URL(way.proxy))
    return await reach(server, { ...expecting(way, way.serverName ?? target.host), ...certificate }, tunnel)
  } catch (thrown) {
    for (const socket of layers) socket.destroy()
    throw withAdvice(thrown)
  } finally {
    clearTimeout(timer)
    open.delete(cancel)
  }
}
