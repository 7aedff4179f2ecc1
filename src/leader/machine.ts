import { sameJson } from "../internal/json.js"
import { microTime } from "../internal/time.js"
import type { Lease, LeaseSpec } from "../kinds/types/CoordinationV1.js"
import type { Settings } from "./settings.js"

/** A write that takes or keeps the Lease. An update carries the version that it was made from. */
export interface Claim {
  readonly _tag: "Create" | "Update"
  readonly lease: Lease
}

/** What to do about a fresh read. */
export type Move =
  | Claim
  /** `newHolder` is set the first time that a holder is seen. */
  | { readonly _tag: "Wait"; readonly newHolder?: string | undefined }
  | { readonly _tag: "StepDown"; readonly holder: string }

/** Empty for a Lease that is free or does not exist. */
export const holderOf = (lease: Lease | undefined): string => lease?.spec?.holderIdentity ?? ""

/**
 * Decides who leads, for one candidate and at most one term.
 * `now` and `sentAt` are monotonic and decide everything. `wall` is only ever written into the Lease.
 */
export class LeaseMachine {
  readonly #settings: Settings
  /** The last copy read or written. It outlives the Lease's deletion, since the holder's claim does. */
  #last: Lease | undefined
  #missing = false
  /** When we first saw the record as it is now. */
  #since = 0
  #renewedAt: number | undefined

  constructor(settings: Settings) {
    this.#settings = settings
  }

  /** When the last good claim was sent, or `undefined` before the term begins. */
  get renewedAt(): number | undefined {
    return this.#renewedAt
  }

  /** The last copy read or written, even if the Lease has been deleted since. */
  get last(): Lease | undefined {
    return this.#last
  }

  /** How much longer we may lead without another renewal. */
  remaining(now: number): number {
    return this.#renewedAt === undefined ? 0 : Math.max(0, this.#renewedAt + this.#settings.renewDeadline - now)
  }

  /** Takes in a read that was answered at `now`, with `undefined` for a Lease that does not exist. */
  read(lease: Lease | undefined, now: number, wall: number): Move {
    const before = this.#last
    const changed =
      lease === undefined
        ? !this.#missing
        : this.#missing || lease.metadata?.uid !== before?.metadata?.uid || !sameJson(lease.spec, before?.spec)
    if (changed) this.#since = now
    this.#missing = lease === undefined
    this.#last = lease ?? before

    // client-go creates a deleted Lease at once. Its holder may still be working, so we wait as for an expiry.
    const holder = holderOf(this.#last)
    if (holder === "" || holder === this.#settings.identity) return this.claim(wall)
    if (this.#renewedAt !== undefined) return { _tag: "StepDown", holder }
    const seconds = this.#last?.spec?.leaseDurationSeconds || this.#settings.leaseSeconds
    if (now - this.#since >= seconds * 1000) return this.claim(wall)
    return { _tag: "Wait", newHolder: holder === holderOf(before) ? undefined : holder }
  }

  /** The write that makes the last copy ours, or keeps it so. Fields that we do not know stay as they are. */
  claim(wall: number): Claim {
    const { name, namespace, identity, leaseSeconds, marks } = this.#settings
    const last = this.#last
    // A renewal that changed nothing would not restart the rivals' wait.
    const time = microTime(microTime(wall) === last?.spec?.renewTime ? wall + 1 : wall)
    const spec: LeaseSpec = {
      ...last?.spec,
      ...(holderOf(last) !== identity && {
        holderIdentity: identity,
        acquireTime: time,
        leaseTransitions: last === undefined ? 0 : (last.spec?.leaseTransitions ?? 0) + 1,
      }),
      leaseDurationSeconds: leaseSeconds,
      renewTime: time,
    }
    if (this.#missing) return { _tag: "Create", lease: { metadata: { name, namespace, ...marks }, spec } }
    const metadata = marks && {
      ...last?.metadata,
      labels: { ...last?.metadata?.labels, ...marks.labels },
      annotations: { ...last?.metadata?.annotations, ...marks.annotations },
    }
    return { _tag: "Update", lease: { ...last, ...(metadata && { metadata }), spec } }
  }

  /** Takes in the answer to a claim. One that comes after the deadline neither begins a term nor prolongs one. */
  claimed(lease: Lease, sentAt: number, now: number): void {
    this.#last = lease
    this.#missing = false
    this.#since = now
    if (now < (this.#renewedAt ?? sentAt) + this.#settings.renewDeadline) this.#renewedAt = sentAt
  }

  /** The write that frees a freshly read Lease, unless it is no longer ours. */
  release(lease: Lease | undefined, wall: number): Lease | undefined {
    if (holderOf(lease) !== this.#settings.identity) return undefined
    const spec = { ...lease?.spec, holderIdentity: "", leaseDurationSeconds: 1, renewTime: microTime(wall) }
    return { ...lease, spec }
  }
}
