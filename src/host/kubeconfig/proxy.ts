import { BlockList, isIP } from "node:net"
import { errorAt, type Place } from "./error.js"

export type Env = Readonly<Record<string, string | undefined>>

/** The URL is not quoted, since it may hold a password. */
export const parseProxy = (text: string, place: Place): string => {
  if (!URL.canParse(text) || !/^(?:https?|socks5):\/\/[^/]/i.test(text)) {
    throw errorAt(place, "expected an http://, https:// or socks5:// URL")
  }
  return text
}

const inSubnet = (host: string, cidr: string): boolean => {
  const [, network = "", bits] = /^([^/]+)(?:\/(\d+))?$/.exec(cidr) ?? []
  const version = isIP(network)
  const width = version === 4 ? 32 : 128
  const prefix = Number(bits ?? width)
  if (version === 0 || version !== isIP(host) || prefix > width) return false
  const family = version === 4 ? "ipv4" : "ipv6"
  const subnet = new BlockList()
  subnet.addSubnet(network, prefix, family)
  return subnet.check(host, family)
}

/** One entry of `NO_PROXY`: `*`, a range, or an address or domain with an optional port. */
const exempts = (entry: string, host: string, port: string): boolean => {
  if (entry === "*" || inSubnet(host, entry)) return true
  const [, name = "", onlyPort = port] = /^\[?(.+?)\]?(?::(\d+))?$/.exec(entry) ?? []
  if (name === "" || onlyPort !== port) return false
  if (isIP(host) !== 0) return inSubnet(host, name)
  const domain = name.replace(/^\*\./, ".")
  return domain.startsWith(".") ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`)
}

/** The proxy that Go would choose. `NO_PROXY` may hold ranges, which is how clusters exempt their services. */
export const proxyFromEnv = (server: URL, env: Env): string | undefined => {
  const variable = (name: string): string => env[name] || env[name.toLowerCase()] || ""
  const secure = server.protocol === "https:"
  const field = secure ? "HTTPS_PROXY" : "HTTP_PROXY"
  const proxy = variable(field)
  const host = server.hostname.replace(/^\[|\]$/g, "")
  const port = server.port || (secure ? "443" : "80")
  const entries = ["127.0.0.0/8", "::1", ...variable("NO_PROXY").toLowerCase().split(",")]
  if (proxy === "" || host === "localhost" || entries.some((entry) => exempts(entry.trim(), host, port)))
    return undefined
  const url = proxy.includes("://") ? proxy.replace(/^socks5h:/i, "socks5:") : `http://${proxy}`
  return parseProxy(url, { file: "the environment", field })
}
