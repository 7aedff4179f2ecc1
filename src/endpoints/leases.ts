import { microTime } from "../internal/time.js"
import type { Lease } from "../kinds/types/CoordinationV1.js"
import { isIpv6, isRoutable, parseIp } from "./ip.js"
import type { Member } from "./member.js"

// The label, the name and the spec below are stored in clusters, and members of different releases must agree on them.

export const MEMBER_OF = "effect-kube/member-of"

/** How long after it lapsed a crashed member's Lease is deleted. */
const ABANDONED_AFTER = 3_600_000

/** A name cannot hold a colon or end in a dash, so the groups that `::` hides are written out. */
const spelledOut = (ip: string): string => {
  if (!isIpv6(ip)) return ip.replaceAll(".", "-")
  const [head = [], tail = []] = ip.split("::").map((half) => half.split(":").filter(Boolean))
  return [...head, ...Array<string>(8 - head.length - tail.length).fill("0"), ...tail].join("-")
}

export const leaseName = ({ name, ip }: Member): string => `${name}.member.${spelledOut(ip)}`

export const leaseOf = (member: Member, leaseDurationSeconds: number, now: number): Lease => ({
  metadata: { namespace: member.namespace, name: leaseName(member), labels: { [MEMBER_OF]: member.name } },
  spec: { holderIdentity: member.ip, leaseDurationSeconds, renewTime: microTime(now) },
})

/** `NaN` for a Lease that does not say, which is then neither live nor abandoned. */
const expiryOf = ({ spec }: Lease): number =>
  Date.parse(spec?.renewTime ?? "") + (spec?.leaseDurationSeconds ?? Number.NaN) * 1000

/** An address that the server would refuse is left out, or one bad Lease would fail every member's write. */
export const liveAddresses = (leases: ReadonlyArray<Lease>, now: number): Array<string> =>
  leases.flatMap((lease) => {
    const ip = parseIp(lease.spec?.holderIdentity ?? "")
    return ip !== undefined && isRoutable(ip) && now < expiryOf(lease) ? [ip] : []
  })

export const isAbandoned = (lease: Lease, now: number): boolean => now >= expiryOf(lease) + ABANDONED_AFTER
