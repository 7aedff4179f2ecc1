import type * as Duration from "effect/Duration"
import * as Either from "effect/Either"
import { checkDuration } from "../model/duration.js"
import { InvalidInput } from "../model/KubeError.js"
import { isSubdomain } from "../model/selectors.js"

/** Options for `LeaderElection.run`. They must satisfy `leaseDuration > renewDeadline > 1.2 × retryPeriod`. */
export interface Options {
  /** The Lease's name. Processes that use the same Lease take turns. */
  readonly name: string
  /** The Lease's namespace. Defaults to the connection's. */
  readonly namespace?: string | undefined
  /** What to call this process in the Lease, such as its Pod's name. A UUID is always added. Defaults to `name`. */
  readonly identity?: string | undefined
  /** How long rivals wait for a silent leader, rounded up to whole seconds. Defaults to 15 seconds. */
  readonly leaseDuration?: Duration.DurationInput | undefined
  /** How long the leader works on after sending its last good renewal. Defaults to 10 seconds. */
  readonly renewDeadline?: Duration.DurationInput | undefined
  /** How often the leader renews. A candidate tries every 1 to 2.2 of these. Defaults to 2 seconds. */
  readonly retryPeriod?: Duration.DurationInput | undefined
}

/** Checked options, with defaults filled in and times in milliseconds. */
export interface Settings {
  readonly name: string
  readonly namespace: string
  readonly identity: string
  /** Rounded up, so that rivals never wait less than was asked for. */
  readonly leaseSeconds: number
  readonly renewDeadline: number
  readonly retryPeriod: number
  readonly requestTimeout: number
  /** Labels and annotations that every claim sets. */
  readonly marks?: Readonly<Record<"labels" | "annotations", Readonly<Record<string, string>>>> | undefined
}

/** A candidate adds up to this many retry periods to each wait, so that replicas do not move in step. */
export const JITTER = 1.2

const MAX_LEASE_SECONDS = 2 ** 31 - 1

const refuse = (field: string, detail: string): Either.Either<never, InvalidInput> =>
  Either.left(new InvalidInput({ field, detail }))

const millisOf = (field: string, input: Duration.DurationInput): Either.Either<number, InvalidInput> =>
  checkDuration(field, input, { positive: true, max: MAX_LEASE_SECONDS * 1000 })

/** A bad name is refused here, or a candidate would ask for its Lease for ever. */
export const settingsOf = (
  options: Options,
  defaultNamespace: string,
  uuid: string,
): Either.Either<Settings, InvalidInput> =>
  Either.gen(function* () {
    const { name, namespace = defaultNamespace, identity = name } = options
    if (typeof name !== "string" || !isSubdomain(name)) {
      return yield* refuse("name", `${JSON.stringify(name)} is not a lower-case DNS name of at most 253 characters`)
    }
    if (namespace.length > 63 || namespace.includes(".") || !isSubdomain(namespace)) {
      const detail = `${JSON.stringify(namespace)} is not a lower-case DNS label of at most 63 characters`
      return yield* refuse("namespace", detail)
    }
    // The server would store broken Unicode changed, and we would take our own Lease for a rival's.
    if (identity === "" || /\p{Surrogate}/u.test(identity)) {
      return yield* refuse("identity", "it is empty, or has broken Unicode")
    }
    const duration = yield* millisOf("leaseDuration", options.leaseDuration ?? "15 seconds")
    const renewDeadline = yield* millisOf("renewDeadline", options.renewDeadline ?? "10 seconds")
    const retryPeriod = yield* millisOf("retryPeriod", options.retryPeriod ?? "2 seconds")
    if (duration <= renewDeadline) {
      return yield* refuse("leaseDuration", `${duration} ms must be longer than renewDeadline (${renewDeadline} ms)`)
    }
    if (renewDeadline <= JITTER * retryPeriod) {
      const detail = `${renewDeadline} ms must be longer than ${JITTER} times retryPeriod (${retryPeriod} ms)`
      return yield* refuse("renewDeadline", detail)
    }
    return {
      name,
      namespace,
      identity: `${identity}_${uuid}`,
      leaseSeconds: Math.ceil(duration / 1000),
      renewDeadline,
      retryPeriod,
      requestTimeout: Math.max(renewDeadline / 2, 1000),
    }
  })
