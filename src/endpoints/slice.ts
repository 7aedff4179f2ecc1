import { own, sameJson } from "../internal/json.js"
import type { EndpointAddress } from "../kinds/types/CoreV1.js"
import type { Endpoint, EndpointPort, EndpointSlice } from "../kinds/types/DiscoveryV1.js"
import { canonical, isIpv6 } from "./ip.js"
import type { Member } from "./member.js"
import { portKey, type Subsets, sameKeys } from "./plan.js"

export const SERVICE_NAME = "kubernetes.io/service-name"
const MANAGED_BY = "endpointslice.kubernetes.io/managed-by"

type ServiceName = Pick<Member, "namespace" | "name">

/** The labels that a Service's slice must have. One that names another manager already keeps that name. */
export const sliceLabels = (
  { namespace, name }: ServiceName,
  found: EndpointSlice | undefined,
): Record<string, string> =>
  // The API server removes any other label from its own slice, so a second would start a fight.
  namespace === "default" && name === "kubernetes"
    ? { [SERVICE_NAME]: name }
    : { [SERVICE_NAME]: name, [MANAGED_BY]: own(found?.metadata?.labels, MANAGED_BY) || "effect-kube" }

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

export const isCurrent = (slice: EndpointSlice, service: ServiceName, wanted: SliceContent): boolean =>
  slice.addressType === wanted.addressType &&
  Object.entries(sliceLabels(service, slice)).every(([key, value]) => own(slice.metadata?.labels, key) === value) &&
  sameKeys((slice.ports ?? []).map(portKey), wanted.ports.map(portKey)) &&
  sameJson(comparable(slice.endpoints), comparable(wanted.endpoints))
