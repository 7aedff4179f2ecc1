import type * as Duration from "effect/Duration"
import * as Either from "effect/Either"
import type { EndpointPort } from "../kinds/types/CoreV1.js"
import { checkDuration } from "../model/duration.js"
import { refuse } from "../model/input.js"
import type { InvalidInput } from "../model/KubeError.js"
import { isSubdomain } from "../model/selectors.js"
import { isRoutable, parseIp } from "./ip.js"

/** One of the processes that publish themselves under a Service without a selector. */
export type EndpointMember = {
  /** Defaults to the connection's. */
  readonly namespace?: string | undefined
  /** The name of the Service, and so of its Endpoints and EndpointSlice. */
  readonly name: string
  /** This member's own address, IPv4 or IPv6. */
  readonly ip: string
  /** The same for all members. The protocol defaults to TCP. */
  readonly ports: ReadonlyArray<EndpointPort>
  /** Whether to replace ports that differ. By default `reconcile` does, and `run` does on its first pass only. */
  readonly enforcePorts?: boolean | undefined
  /** Keeps the EndpointSlice alone, and never touches the deprecated Endpoints. Defaults to false. */
  readonly sliceOnly?: boolean | undefined
} & (
  | {
      /** The count form: how many members there should be. Addresses beyond that are trimmed. */
      readonly count: number
      readonly lease?: undefined
    }
  | {
      /** The lease form: the addresses are those of the members whose Lease is live. It lasts 15 s by default. */
      readonly lease: true | { readonly duration: Duration.DurationInput }
      readonly count?: undefined
    }
)

/** How often `run` passes, and how long it waits. */
export interface EndpointRunOptions {
  /** From the start of one pass to the start of the next. Defaults to 10 s. */
  readonly interval?: Duration.DurationInput | undefined
  /** The limit on each pass, and on leaving. Defaults to 10 s. */
  readonly timeout?: Duration.DurationInput | undefined
}

/** A member whose options have been checked, with a canonical address. */
export interface Member {
  readonly namespace: string
  readonly name: string
  readonly ip: string
  readonly ports: ReadonlyArray<EndpointPort>
  readonly enforcePorts: boolean
  readonly sliceOnly: boolean
  readonly form: { readonly count: number } | { readonly leaseSeconds: number }
}

const DAY = 86_400_000

const millisOf = (field: string, input: Duration.DurationInput): Either.Either<number, InvalidInput> =>
  checkDuration(field, input, { positive: true, max: DAY })

const formOf = ({ count, lease }: EndpointMember): Either.Either<Member["form"], InvalidInput> => {
  if (!lease) {
    return count !== undefined && Number.isInteger(count) && count >= 1
      ? Either.right({ count })
      : refuse("count", "it must be a whole number, at least 1, unless `lease` is given")
  }
  if (count !== undefined) return refuse("count", "give either `count` or `lease`, not both")
  const duration = millisOf("lease.duration", lease === true ? 15_000 : lease.duration)
  return Either.map(duration, (millis) => ({ leaseSeconds: Math.ceil(millis / 1000) }))
}

export const checkServiceName = (name: string): Either.Either<string, InvalidInput> =>
  typeof name === "string" && name.length <= 63 && isSubdomain(name)
    ? Either.right(name)
    : refuse("name", `${JSON.stringify(name)} is not a DNS name of at most 63 characters`)

export const memberOf = (options: EndpointMember, defaultNamespace: string): Either.Either<Member, InvalidInput> => {
  const { namespace = defaultNamespace, name, ports, enforcePorts = true, sliceOnly = false } = options
  const named = checkServiceName(name)
  if (Either.isLeft(named)) return Either.left(named.left)
  const ip = parseIp(options.ip)
  if (ip === undefined) return refuse("ip", `${JSON.stringify(options.ip)} is not an IPv4 or IPv6 address`)
  if (!isRoutable(ip)) return refuse("ip", `${ip} is loopback, link-local or unspecified, so it cannot be an endpoint`)
  if (!Array.isArray(ports) || !ports.every(({ port }) => Number.isInteger(port) && port >= 1 && port <= 65_535)) {
    return refuse("ports", "it must be a list in which each has a `port` from 1 to 65535")
  }
  return Either.map(formOf(options), (form) => ({ namespace, name, ip, ports, enforcePorts, sliceOnly, form }))
}

export const timingOf = (
  { form }: Member,
  options: EndpointRunOptions | undefined,
): Either.Either<{ readonly interval: number; readonly timeout: number }, InvalidInput> =>
  Either.flatMap(
    Either.all({
      interval: millisOf("interval", options?.interval ?? 10_000),
      timeout: millisOf("timeout", options?.timeout ?? 10_000),
    }),
    (timing) =>
      "leaseSeconds" in form && timing.interval >= form.leaseSeconds * 1000
        ? refuse(
            "interval",
            `it must be shorter than the lease of ${form.leaseSeconds} s, which would lapse in between`,
          )
        : Either.right(timing),
  )
