import type { EndpointAddress, EndpointSubset } from "../kinds/types/CoreV1.js"
import type { EndpointPort } from "../kinds/types/DiscoveryV1.js"
import { canonical } from "./ip.js"
import type { Member } from "./member.js"

/** Every plan gives back the very list that it was given when there is nothing to change. */
export type Subsets = ReadonlyArray<EndpointSubset>

type Addresses = ReadonlyArray<EndpointAddress> | undefined

/** Whether two lists hold the same keys, in any order. */
export const sameKeys = (left: ReadonlyArray<string>, right: ReadonlyArray<string>): boolean =>
  left.toSorted().join("\n") === right.toSorted().join("\n")

export const portKey = ({ name, port, protocol, appProtocol }: EndpointPort): string =>
  JSON.stringify([name ?? "", port, protocol || "TCP", appProtocol ?? ""])

export const ipsOf = (addresses: Addresses): Array<string> => (addresses ?? []).map(({ ip }) => canonical(ip))

/** Text order, `.10` before `.2`, is what the API server's own reconciler writes. */
const sortedSet = (ips: ReadonlyArray<string>): Array<string> => [...new Set(ips)].sort()

/** Drops the addresses that follow our own, wrapping round. Unlike upstream, it never drops our own. */
export const trim = (ips: ReadonlyArray<string>, own: string, count: number): Array<string> => {
  const all = sortedSet([...ips, own])
  const position = all.indexOf(own)
  return all.filter((_, index) => {
    const stepsAfterOwn = (index - position + all.length) % all.length
    return stepsAfterOwn === 0 || stepsAfterOwn > all.length - count
  })
}

/** Makes these the ready addresses. One that stays keeps its `targetRef` and `nodeName`. */
const withAddresses = (subset: EndpointSubset, ips: ReadonlyArray<string>): EndpointSubset => {
  const { addresses = [], notReadyAddresses = [], ...rest } = subset
  const known = new Map([...notReadyAddresses, ...addresses].map((address) => [canonical(address.ip), address]))
  const notReady = notReadyAddresses.filter(({ ip }) => !ips.includes(canonical(ip)))
  return {
    ...rest,
    addresses: ips.map((ip) => ({ ...known.get(ip), ip })),
    ...(notReady.length > 0 && { notReadyAddresses: notReady }),
  }
}

/** The server refuses a subset that has no address. */
const isInhabited = (subset: EndpointSubset): boolean =>
  Boolean(subset.addresses?.length || subset.notReadyAddresses?.length)

/** What both forms share. `choose` gives the addresses to hold, or `undefined` to leave those found as they are. */
const plan = (
  subsets: Subsets,
  member: Pick<Member, "ports" | "enforcePorts">,
  choose: (found: ReadonlyArray<string>) => ReadonlyArray<string> | undefined,
): Subsets => {
  const ports = member.ports.map((port) => ({ ...port, protocol: port.protocol || "TCP" }))
  const found = subsets.length === 1 ? subsets[0] : undefined
  const ips = choose(ipsOf(found?.addresses))
  const wrongPorts = member.enforcePorts && !sameKeys((found?.ports ?? []).map(portKey), ports.map(portKey))
  if (found === undefined ? subsets.length === 0 && !ips : !ips && !wrongPorts) return subsets
  const subset = found === undefined || wrongPorts ? { ...found, ports } : found
  return [ips ? withAddresses(subset, ips) : subset].filter(isInhabited)
}

/** The count form. Fewer addresses than the count is no reason to write: the missing members add themselves. */
export const planCount = (subsets: Subsets, member: Member, count: number): Subsets =>
  plan(subsets, member, (found) =>
    found.includes(member.ip) && found.length <= count ? undefined : trim(found, member.ip, count),
  )

/** The lease form: the addresses are exactly the live ones. */
export const planLeased = (subsets: Subsets, member: Member, live: ReadonlyArray<string>): Subsets => {
  const wanted = sortedSet(live)
  return plan(subsets, member, (found) => (sameKeys(found, wanted) ? undefined : wanted))
}

/** Takes one address out, wherever it is. */
export const planRemoval = (subsets: Subsets, own: string): Subsets =>
  subsets.some((subset) => ipsOf(subset.addresses).includes(own))
    ? subsets
        .map((subset) => ({ ...subset, addresses: subset.addresses?.filter(({ ip }) => canonical(ip) !== own) ?? [] }))
        .filter(isInhabited)
    : subsets
