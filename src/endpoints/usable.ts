import type { EndpointSlice } from "../kinds/types/DiscoveryV1.js"
import { isIpv6, parseIp } from "./ip.js"

/** An IP address family. */
export type Family = "IPv4" | "IPv6"

/** One place where a port of a Service is served. */
export interface Endpoint {
  /** In canonical form, and without brackets. */
  readonly ip: string
  /** The port to dial at `ip`, which is the Service's `targetPort` and may differ between endpoints. */
  readonly port: number
  /** Both, as in a URL: `10.0.0.1:8080` or `[fd00::1]:8080`. */
  readonly address: string
  /** A dual-stack Pod has an endpoint of each. */
  readonly family: Family
  readonly zone: string | undefined
  readonly nodeName: string | undefined
  /** It is shutting down, and still answers. */
  readonly terminating: boolean
}

const hasIps = ({ addressType }: EndpointSlice): boolean => addressType === "IPv4" || addressType === "IPv6"

/** The names of the slices' ports. That of an unnamed one is empty. */
export const portNamesOf = (slices: ReadonlyArray<EndpointSlice>): Array<string> =>
  [...new Set(slices.filter(hasIps).flatMap(({ ports }) => (ports ?? []).map(({ name }) => name ?? "")))].sort()

/**
 * The endpoints that kube-proxy would send a port's traffic to, topology aside, sorted by address: the ready ones, or if
 * there is none, those that are terminating and still serving. Of an address that is in several slices, the first
 * usable copy counts.
 */
export const usableEndpoints = (
  slices: ReadonlyArray<EndpointSlice>,
  portName: string,
  onlyFamily: Family | undefined,
): ReadonlyArray<Endpoint> => {
  const ready = new Map<string, Endpoint>()
  const draining = new Map<string, Endpoint>()
  for (const { addressType, ports, endpoints } of slices) {
    const port = ports?.find(({ name }) => (name ?? "") === portName)?.port
    if (!port || addressType !== (onlyFamily ?? addressType)) continue
    for (const { addresses, conditions, zone, nodeName } of endpoints ?? []) {
      // Further addresses are those of the same backend, and kube-proxy ignores them too.
      const ip = parseIp(addresses[0] ?? "")
      if (ip === undefined) continue
      const family = isIpv6(ip) ? "IPv6" : "IPv4"
      if (family !== addressType) continue
      const terminating = conditions?.terminating ?? false
      const isDraining = terminating && (conditions?.serving ?? true)
      const group = (conditions?.ready ?? true) ? ready : isDraining ? draining : undefined
      const address = family === "IPv6" ? `[${ip}]:${port}` : `${ip}:${port}`
      if (group?.has(address) === false)
        group.set(address, Object.freeze({ ip, port, address, family, zone, nodeName, terminating }))
    }
  }
  const usable = [...(ready.size > 0 ? ready : draining).values()]
  return Object.freeze(usable.sort((a, b) => (a.address < b.address ? -1 : 1)))
}
