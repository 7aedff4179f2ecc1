import type { Lease } from "../kinds/types/CoordinationV1.js"
import { holderOf, LeaseMachine } from "../leader/machine.js"
import { otherDivisionOf, roleOf } from "./format.js"
import type { ShardingSettings } from "./settings.js"

/** What a list says about the Leases that this replica never takes. */
export interface Peers {
  /** The identities of the live members that have our count, this replica included once its Lease is listed. */
  readonly members: ReadonlyArray<string>
  /** The Leases of members that have stopped renewing. */
  readonly deadMembers: ReadonlyArray<Lease>
  /** The Leases of shards past our count, which a larger count has left behind or still uses. */
  readonly surplus: Readonly<Record<"held" | "free", ReadonlyArray<Lease>>>
}

/** Tells live Leases from expired ones as a candidate does: by how long each has been seen unchanged. */
export class Membership {
  readonly #settings: ShardingSettings
  #machines = new Map<string, LeaseMachine>()

  constructor(settings: ShardingSettings) {
    this.#settings = settings
  }

  /** Takes in a list that was answered at `now`, by name and without the Leases of our own shards. */
  read(leases: ReadonlyMap<string, Lease>, now: number): Peers {
    const { name: sharding, identity, count } = this.#settings
    const known = this.#machines
    this.#machines = new Map()
    const members: Array<string> = []
    const deadMembers: Array<Lease> = []
    const surplus: Record<"held" | "free", Array<Lease>> = { held: [], free: [] }
    for (const [name, lease] of leases) {
      const role = roleOf(sharding, name)
      if (role === undefined) continue
      const machine = known.get(name) ?? new LeaseMachine({ ...this.#settings, name })
      this.#machines.set(name, machine)
      const isLive = holderOf(lease) === identity || machine.read(lease, now, 0)._tag === "Wait"
      if (role === "shard") surplus[isLive ? "held" : "free"].push(lease)
      else if (!isLive) deadMembers.push(lease)
      else if (otherDivisionOf(lease, count) === undefined) members.push(holderOf(lease))
    }
    return { members, deadMembers, surplus }
  }
}
