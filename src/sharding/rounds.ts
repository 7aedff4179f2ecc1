import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import { concurrently } from "../internal/concurrently.js"
import { firstToEnd } from "../internal/race.js"
import { runShutdownStep } from "../internal/stopping.js"
import { sleep } from "../internal/time.js"
import type { Lease } from "../kinds/types/CoordinationV1.js"
import { holderOf, LeaseMachine } from "../leader/machine.js"
import { isLostRace, type LeaseRequests, leaseRequests, TroubleLog } from "../leader/requests.js"
import type { ClientError } from "../model/KubeError.js"
import { keyOf } from "../model/object.js"
import { balance } from "./balance.js"
import { otherDivisionOf } from "./format.js"
import { Membership } from "./membership.js"
import type { Replica } from "./replica.js"
import type { Shard } from "./shard.js"

/**
 * A replica adds up to this many retry periods to each wait. A dead replica's last renewal has to be seen in one round
 * and its expiry in another, and the two must fit in three periods.
 */
const JITTER = 0.2
/** A replica that joins needs three rounds in a row: to write its Lease, to claim shards, and to confirm them. */
const ROUNDS_IN_A_ROW = 5
const CONCURRENT_REQUESTS = 16

/** What one list has led to. */
interface Decision {
  readonly take: ReadonlyArray<Shard>
  readonly obsolete: ReadonlyArray<Lease>
  /** A Lease that is held under another count. */
  readonly conflicting: Lease | undefined
}

/** Once a retry period: lists the Leases, renews this member's, and takes or gives back shards. */
export class Rounds {
  readonly #replica: Replica
  readonly #requests: LeaseRequests
  readonly #membership: Membership
  readonly #trouble: TroubleLog
  readonly #wake = Effect.unsafeMakeLatch()
  /** Leases that could not be created because they exist. They may lack the label, and are read by name until listed. */
  readonly #unlisted = new Set<string>()
  /** When this member's Lease was last written, or `undefined` while it has not joined. */
  #renewedAt: number | undefined
  /** When a round last found a controller running. */
  #workedAt = 0
  #warnedOfDivision: string | undefined

  constructor(replica: Replica) {
    const { client, settings } = replica
    this.#replica = replica
    this.#requests = leaseRequests(client, settings)
    this.#membership = new Membership(settings)
    this.#trouble = new TroubleLog(
      `The Leases of sharding ${keyOf(settings)}`,
      `This replica may be left out of sharding ${keyOf(settings)}`,
      "get, list, create, update and delete",
    )
  }

  /** Has the next round begin now, if this replica has yet to join. */
  joinSoon(): void {
    if (this.#renewedAt === undefined) this.#wake.unsafeOpen()
  }

  run(): Effect.Effect<never> {
    const { settings, now } = this.#replica
    return Effect.forever(
      Effect.gen(this, function* () {
        const next = now() + settings.retryPeriod * (1 + JITTER * (yield* Random.next))
        this.#wake.unsafeClose()
        for (let round = 0; round < ROUNDS_IN_A_ROW; round++) if (!(yield* this.#round())) break
        yield* firstToEnd(sleep(Math.max(0, next - now())), this.#wake.await)
      }),
    )
  }

  /** Call this once `run` has ended. Each shard is released as soon as its own keys have ended. */
  readonly stop: Effect.Effect<void> = Effect.suspend(() =>
    concurrently([this.#leave(), ...this.#replica.shards.map((shard) => shard.stop())], (step) => step),
  ).pipe(Effect.map(() => this.#replica.onMembers(0)))

  /** Deletes this member's Lease, so that the others need not wait for it to expire. No round may be writing it. */
  #leave(): Effect.Effect<unknown> {
    const { memberName, namespace, requestTimeout } = this.#replica.settings
    if (this.#renewedAt === undefined) return Effect.void
    const lease = keyOf({ name: memberName, namespace })
    const deletion = Effect.catchAll(this.#requests.delete(memberName), ({ message }) =>
      Effect.logWarning(`Lease ${lease} could not be deleted, and is left to expire. ${message}`),
    )
    return runShutdownStep(deletion, 2 * requestTimeout)
  }

  /** Work that outlives its controllers, as by retrying them, must not keep shards from replicas that could run them. */
  #leaveIfNotWorking(): Effect.Effect<void> {
    const { settings, shards, now, isWorking } = this.#replica
    if (this.#renewedAt === undefined || isWorking) this.#workedAt = now()
    if (now() - this.#workedAt < settings.leaseSeconds * 1000) return Effect.void
    for (const shard of shards) if (shard.state === "held" || shard.state === "claimed") shard.giveBack()
    const line = `No controller is running, so this replica leaves sharding ${keyOf(settings)} until they can work`
    return Effect.map(Effect.zipRight(Effect.logWarning(line), this.#leave()), () => {
      this.#renewedAt = undefined
    })
  }

  /** Says whether another round should follow at once, to see what has become of this one's writes. */
  #round(): Effect.Effect<boolean> {
    const { shards, settings } = this.#replica
    return Effect.gen(this, function* () {
      yield* this.#leaveIfNotWorking()
      // What a list says of a shard whose term ends meanwhile is out of date.
      const idle = new Set(shards.filter(({ state }) => state === "idle"))
      const leases = yield* this.#read()
      const wall = yield* Clock.currentTimeMillis
      const { take, obsolete, conflicting } = this.#decide(leases, idle, wall)
      yield* this.#warnOfDivision(conflicting)
      const own = leases.get(settings.memberName)
      const renewal = this.#renewal(own, wall)
      const writes = [
        ...(renewal ? [renewal] : []),
        ...take.map((shard) => this.#noteIfUnlisted(shard.leaseName, shard.claim(wall))),
        ...obsolete.map(({ metadata }) => this.#requests.delete(metadata?.name ?? "", metadata?.resourceVersion)),
      ]
      const errorsOf = (write: Effect.Effect<unknown, ClientError>): Effect.Effect<Array<ClientError>> =>
        Effect.match(write, { onFailure: (error) => [error], onSuccess: () => [] })
      const errors = (yield* concurrently(writes, errorsOf, CONCURRENT_REQUESTS)).flat()
      const failure = errors.find((error) => !isLostRace(error))
      yield* failure ? this.#trouble.failed(failure) : this.#trouble.succeeded()
      const hasJoined = renewal !== undefined && own === undefined
      return shards.some(({ state }) => state === "claimed") || (!failure && (hasJoined || take.length > 0))
    }).pipe(
      Effect.catchAll((error) => {
        // A claim that cannot be confirmed would only keep the shard from the others.
        for (const shard of shards) if (shard.state === "claimed") shard.giveBack()
        return Effect.as(this.#trouble.failed(error), false)
      }),
    )
  }

  #read(): Effect.Effect<Map<string, Lease>, ClientError> {
    return Effect.gen(this, function* () {
      const listed = yield* this.#requests.list(this.#replica.settings.marks.labels)
      const leases = new Map(listed.map((lease) => [lease.metadata?.name ?? "", lease]))
      for (const name of this.#unlisted) {
        const lease = leases.has(name) ? undefined : yield* this.#requests.get(name)
        if (lease === undefined) this.#unlisted.delete(name)
        else leases.set(name, lease)
      }
      return leases
    })
  }

  #noteIfUnlisted(name: string, write: Effect.Effect<unknown, ClientError>): Effect.Effect<unknown, ClientError> {
    return Effect.tapError(write, ({ _tag }) => Effect.sync(() => _tag === "AlreadyExists" && this.#unlisted.add(name)))
  }

  /** The write of this member's Lease, if one is due. It follows a list, so a replica that cannot list drops out. */
  #renewal(own: Lease | undefined, wall: number): Effect.Effect<unknown, ClientError> | undefined {
    const { settings, now, mayJoin } = this.#replica
    if (this.#renewedAt === undefined ? !mayJoin : own && now() - this.#renewedAt < settings.retryPeriod / 2)
      return undefined
    this.#renewedAt = now()
    const machine = new LeaseMachine({ ...settings, name: settings.memberName })
    machine.read(own, now(), wall)
    return this.#noteIfUnlisted(settings.memberName, this.#requests.write(machine.claim(wall)))
  }

  /** Confirms and gives back shards, and says which requests are to follow. */
  #decide(leases: ReadonlyMap<string, Lease>, idle: ReadonlySet<Shard>, wall: number): Decision {
    const { settings, shards, now } = this.#replica
    const { identity, count } = settings
    const inState = (state: Shard["state"]): Array<Shard> => shards.filter((shard) => shard.state === state)
    const others = new Map(leases)
    for (const { leaseName } of shards) others.delete(leaseName)
    const { members, deadMembers, surplus } = this.#membership.read(others, now())
    this.#replica.onMembers(members.length)
    const holders = shards.map((shard) =>
      idle.has(shard) ? shard.observe(leases.get(shard.leaseName), wall) : identity,
    )

    // Two counts put one key into different shards, so their Leases do not exclude each other. Each replica claims
    // first and lists afterwards, so of two that begin together at least one sees the other, and gives way.
    const rivals = [...idle].filter(({ index }) => holders[index] !== undefined).map(({ lease }) => lease)
    const conflicting = [...rivals, ...surplus.held].find((lease) => otherDivisionOf(lease, count) !== undefined)
    if (conflicting !== undefined) for (const shard of inState("claimed")) shard.giveBack()
    // The member's Lease of a replica that has left stays until it expires, if it could not be deleted.
    if (conflicting !== undefined || this.#renewedAt === undefined)
      return { take: [], obsolete: deadMembers, conflicting }

    // A Lease may still name us after a lost answer or a missed deadline. Nobody else could take it before it expires.
    const stillOurs = [...idle].filter(({ lease }) => holderOf(lease) === identity)
    const held = [...inState("held"), ...inState("claimed"), ...stillOurs].map(({ index }) => index)
    for (const { index } of stillOurs) holders[index] = identity
    const { take, giveBack } = balance({ identity, members, holders, held })
    for (const index of giveBack) shards[index]?.giveBack()
    for (const shard of inState("claimed")) shard.confirm()
    return {
      take: [...stillOurs, ...shards.filter(({ index }) => take.includes(index))],
      // While we hold nothing, a larger count may be in use, with its shards between two holders.
      obsolete: [...deadMembers, ...(inState("held").length > 0 ? surplus.free : [])],
      conflicting,
    }
  }

  #warnOfDivision(conflicting: Lease | undefined): Effect.Effect<void> {
    const { settings } = this.#replica
    const division = otherDivisionOf(conflicting, settings.count)
    const isNews = division !== undefined && division !== this.#warnedOfDivision
    this.#warnedOfDivision = division
    if (!isNews) return Effect.void
    return Effect.logWarning(
      `Sharding ${keyOf(settings)} is in use with ${division} by ${JSON.stringify(holderOf(conflicting))}. ` +
        `This replica has ${settings.count} shards, and takes none until all of those are released or have expired`,
    )
  }
}
