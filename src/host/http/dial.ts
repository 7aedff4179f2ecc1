import { once } from "node:events"
import * as net from "node:net"
import { clearTimeout, setTimeout } from "node:timers"
import * as tls from "node:tls"
import { stringAt } from "../../internal/json.js"
import { describeThrown } from "../../internal/thrown.js"
import type { Identity } from "../pem.js"
import { passPausesDown } from "./backPressure.js"
import type { ReadGate } from "./readGate.js"
import { type Address, openTunnel } from "./tunnel.js"

/** Proxy and TLS settings for one server. */
export interface DialOptions {
  readonly ca: string | undefined
  readonly insecure: boolean
  readonly serverName: string | undefined
  readonly proxy: string | undefined
}

/** What differs from one connection to the next. */
export interface SocketOptions {
  readonly certificate: Identity | undefined
  /** The protocols to offer in the TLS handshake, best first. */
  readonly protocols: ReadonlyArray<string>
  /** Goes beneath TLS. It is not used with a proxy, or without TLS. */
  readonly gate: ReadGate | undefined
  /** Gives up a connection that is still being made. */
  readonly signal: AbortSignal
}

const TIMEOUT_SECONDS = 30
const KEEP_ALIVE_MILLIS = 30_000

export const addressOf = ({ hostname, port, protocol }: URL): Address => ({
  host: hostname.replace(/^\[|\]$/g, ""),
  port: Number(port || (protocol === "https:" ? 443 : protocol === "http:" ? 80 : 1080)),
})

/** TLS to a peer that must prove it is `name`. */
const expecting = ({ ca, insecure }: DialOptions, name: string): tls.ConnectionOptions => ({
  rejectUnauthorized: !insecure,
  // Go trusts whatever is in the CA file, whether or not it is a root.
  ...(ca !== undefined && { ca, allowPartialTrustChain: true }),
  ...(net.isIP(name) === 0 && { servername: name }),
  checkServerIdentity: (_, peer) => tls.checkServerIdentity(name, peer),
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

/** Opens one connection, through the proxy if there is one. */
export const dial = async (
  server: URL,
  options: DialOptions,
  { certificate, protocols, gate, signal }: SocketOptions,
): Promise<net.Socket> => {
  signal.throwIfAborted()
  const layers: Array<net.Socket> = []
  const add = async (socket: net.Socket, ready: string): Promise<net.Socket> => {
    layers.push(socket)
    // Errors reach whoever is using the top layer, and one from a layer beneath must not end the process.
    socket.on("error", () => {})
    await once(socket, ready)
    return socket.setNoDelay(true).setKeepAlive(true, KEEP_ALIVE_MILLIS)
  }
  const connectTcp = (url: URL): Promise<net.Socket> => add(net.connect(addressOf(url)), "connect")
  const connectTls = (url: URL, settings: tls.ConnectionOptions, socket?: net.Socket): Promise<net.Socket> =>
    add(tls.connect({ ...addressOf(url), ...settings, ...(socket && { socket }) }), "secureConnect")

  const target = addressOf(server)
  const connectThrough = async (proxy: URL): Promise<net.Socket> => {
    try {
      const trust = { ...expecting(options, addressOf(proxy).host), ALPNProtocols: ["http/1.1"] }
      const socket = await (proxy.protocol === "https:" ? connectTls(proxy, trust) : connectTcp(proxy))
      await openTunnel(socket, proxy, target)
      return socket
    } catch (thrown) {
      throw new Error(`cannot go through the proxy at ${proxy.host}: ${describeThrown(thrown)}`)
    }
  }

  const secure = async (tunnel: net.Socket | undefined): Promise<net.Socket> => {
    const trust = expecting(options, options.serverName ?? target.host)
    const beneath = tunnel ?? (gate && (await add(gate.connect(target), "connect")))
    return connectTls(server, { ...trust, ...certificate, ALPNProtocols: [...protocols] }, beneath)
  }

  const abandon = (why: string): void => void layers.at(-1)?.destroy(new Error(why))
  const cancel = (): void => abandon("the connection was cancelled")
  const timer = setTimeout(() => abandon(`no connection after ${TIMEOUT_SECONDS} seconds`), TIMEOUT_SECONDS * 1000)
  signal.addEventListener("abort", cancel)
  try {
    const tunnel = options.proxy === undefined ? undefined : await connectThrough(new URL(options.proxy))
    const socket = await (server.protocol === "https:" ? secure(tunnel) : (tunnel ?? connectTcp(server)))
    passPausesDown(socket, layers)
    return socket
  } catch (thrown) {
    for (const socket of layers) socket.destroy()
    throw withAdvice(thrown)
  } finally {
    clearTimeout(timer)
    signal.removeEventListener("abort", cancel)
  }
}
