import { own, sameJson } from "../internal/json.js"
import type { EndpointAddress } from "../kinds/types/CoreV1.js"
import type { Endpoint, EndpointPort, EndpointSlice } from "../kinds/types/DiscoveryV1.js"
import { canonical, isIpv6 } from "./ip.js"
import { portKey, type Subsets, sameKeys } from "./plan.js"

/** The only label that we add. The API server's reconciler removes any other, so a second would start a fight. */
export const SERVICE_NAME = "kubernetes.io/service-name"

export interface SliceContent {
  readonly addressType: string
  readonly endpoints: Array<Endpoint>
  readonly ports: ReadonlyArray<EndpointPort>
}

const placeOf = ({ targetRef, nodeName }: Endpoint | EndpointAddress): Omit<EndpointAddress, "ip"> => ({
  ...(targetRef && { targetRef }),
  ...(nodeName && { nodeName }),
})

/** The slice that mirrors the first subset, in its order. A slice has one address family, and IPv4 wins. */
export const sliceOf = ([subset]: Subsets): SliceContent => {
  const endpointsOf = (addresses: ReadonlyArray<EndpointAddress> | undefined, ready: boolean): Array<Endpoint> =>
    (addresses ?? []).map((from) => ({ addresses: [canonical(from.ip)], conditions: { ready }, ...placeOf(from) }))
  const all = [...endpointsOf(subset?.addresses, true), ...endpointsOf(subset?.notReadyAddresses, false)]
  const ipv4 = all.filter(({ addresses }) => !addresses.some(isIpv6))
  const ports = subset?.ports ?? []
  return all.length > 0 && ipv4.length === 0
    ? { addressType: "IPv6", endpoints: all, ports }
    : { addressType: "IPv4", endpoints: ipv4, ports }
}

/** Reads a slice as subsets, so that the same plans work where there is no Endpoints. */
export const subsetsOf = (slice: EndpointSlice | undefined): Subsets => {
  if (!slice?.endpoints?.length) return []
  const { endpoints } = slice
  const addressesOf = (ready: boolean): Array<EndpointAddress> =>
    endpoints
      .filter(({ conditions }) => (conditions?.ready ?? true) === ready)
      .flatMap((endpoint) => endpoint.addresses.map((ip) => ({ ip, ...placeOf(endpoint) })))
  const ports = (slice.ports ?? []).flatMap(({ port, ...rest }) => (port ? [{ ...rest, port }] : []))
  return [{ addresses: addressesOf(true), notReadyAddresses: addressesOf(false), ports }]
}

const comparable = (endpoints: EndpointSlice["endpoints"]): unknown =>
  (endpoints ?? [])
    .map((endpoint) => ({
      ips: endpoint.addresses.map(canonical).join(),
      ready: endpoint.conditions?.ready ?? true,
      ...placeOf(endpoint),
    }))
    .sort((a, b) => (a.ips < b.ips ? -1 : a.ips > b.ips ? 1 : 0))

export const isCurrent = (slice: EndpointSlice, name: string, wanted: SliceContent): boolean =>
  slice.addressType === wanted.addressType &&
  own(slice.metadata?.labels, SERVICE_NAME) === name &&
  sameKeys((slice.ports ?? []).map(portKey), wanted.ports.map(portKey)) &&
  sameJson(comparable(slice.endpoints), comparable(wanted.endpoints))
