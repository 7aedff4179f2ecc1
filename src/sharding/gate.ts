import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { SyncTimeout } from "../controller/errors.js"
import { because } from "../controller/explain/wake.js"
import type { Gate, Gated } from "../controller/gate.js"
import { LOW_PRIORITY } from "../controller/queue.js"
import { firstToEnd } from "../internal/race.js"
import { sleep } from "../internal/time.js"
import { holderOf } from "../leader/machine.js"
import type { KeyShard } from "../model/explanation.js"
import type { ShardingHealth } from "../model/health.js"
import { keyOf } from "../model/object.js"
import { type Behind, catchUp } from "./catchUp.js"
import { shardLeaseName, shardOf } from "./format.js"
import type { Replica } from "./replica.js"

/** Bounds the memory of absent keys where a controller's time limits are infinite, in milliseconds. */
const LONGEST_HANDOVER = 3_600_000

/**
 * Admits to a controller's queue only the keys of shards that this replica holds.
 *
 * A shard opens once the caches show what its last holder wrote. All its keys then run, which brings back whatever
 * that holder still had to do: retries, timed requeues and cleanups.
 */
export class ShardGate implements Gate {
  /** Its informers have not synced yet, so it could do nothing with a shard. */
  isStarting = true
  readonly #replica: Replica
  readonly #controller: Gated
  readonly #onStarted: () => void
  readonly #open = new Set<number>()
  /** Shards that are held, and wait for the next catch-up or for the one under way. */
  readonly #gained = new Set<number>()
  readonly #catchingUp = new Set<number>()
  /**
   * Refused keys that the cache lacks, oldest first, with when they came. A new holder cannot find these in its cache,
   * and their `onGone`, or the cleanup of an object that left the selectors, may not have run anywhere.
   */
  readonly #absent = new Map<string, number>()
  readonly #wake = Effect.unsafeMakeLatch()
  #forget: ((key: string) => void) | undefined

  constructor(replica: Replica, controller: Gated, onStarted: () => void) {
    this.#replica = replica
    this.#controller = controller
    this.#onStarted = onStarted
    for (const shard of replica.held) this.onGained(shard)
  }

  health(): ShardingHealth {
    const { settings, members, held } = this.#replica
    const catchingUp = held.filter((shard) => !this.#open.has(shard))
    return { name: settings.name, shards: settings.count, members, held, catchingUp }
  }

  shardOf(key: string): KeyShard {
    const { settings, shards } = this.#replica
    const index = this.#shardOf(key)
    const holder = holderOf(shards[index]?.lease)
    const lease = keyOf({ name: shardLeaseName(settings.name, index), namespace: settings.namespace })
    return { index, lease, ...(holder && { holder }), isHere: shards[index]?.mayRun === true }
  }

  admits(key: string): boolean {
    const shard = this.#shardOf(key)
    return this.#open.has(shard) && this.#replica.shards[shard]?.mayRun === true
  }

  onRefused(key: string): void {
    const { sources, dispatcher } = this.#controller
    if (sources[0]?.versionOf(key) === undefined) {
      this.#absent.delete(key)
      this.#absent.set(key, dispatcher.now())
    }
    this.#expireAbsent()
  }

  onGained(shard: number): void {
    this.#gained.add(shard)
    this.#wake.unsafeOpen()
  }

  /**
   * Starts no more keys of a shard, and ends once none is running. Those that are get the controller's grace period,
   * or until `forcedStop` completes.
   */
  drain(shard: number, forcedStop: Effect.Effect<void>): Effect.Effect<void> {
    return Effect.suspend(() => {
      for (const shards of [this.#open, this.#gained, this.#catchingUp]) shards.delete(shard)
      return this.#controller.dispatcher.drain((key) => this.#shardOf(key) === shard, forcedStop)
    })
  }

  start(forget: (key: string) => void, onOpened: () => void): Effect.Effect<unknown, never, Scope.Scope> {
    const openGained = Effect.suspend(() => {
      this.#wake.unsafeClose()
      for (const shard of this.#gained) this.#catchingUp.add(shard)
      this.#gained.clear()
      if (this.#catchingUp.size === 0) return Effect.void
      return Effect.map(this.#catchUp(), () => {
        this.#openCaughtUp()
        onOpened()
      })
    })
    return Effect.suspend(() => {
      this.#forget = forget
      this.isStarting = false
      this.#onStarted()
      return Effect.forever(this.#wake.whenOpen(openGained)).pipe(
        Effect.catchAllCause((cause) => Effect.sync(() => this.#controller.dispatcher.fail(cause))),
        Effect.interruptible,
        Effect.forkScoped,
      )
    })
  }

  #shardOf(key: string): number {
    return shardOf(key, this.#replica.settings.count)
  }

  /** A replica whose caches are stuck fails, and so leaves its shards to the others. */
  #catchUp(): Effect.Effect<void, SyncTimeout> {
    const { settings, client, sources } = this.#controller
    const behind: Behind = new Map()
    const deadline = Effect.flatMap(sleep(settings.syncTimeout), () => {
      // The shards were lost meanwhile, as in an outage, which a replica outlives.
      if (this.#catchingUp.size === 0) return Effect.void
      const [late] = behind
      return new SyncTimeout({
        controller: settings.name,
        resource: late?.[0].resourceName,
        after: Duration.millis(settings.syncTimeout),
        cause: late?.[1] ?? late?.[0].health().error,
      })
    })
    return firstToEnd(catchUp(client, sources, behind), deadline)
  }

  #openCaughtUp(): void {
    const { sources, dispatcher } = this.#controller
    const [primary] = sources
    this.#expireAbsent()
    for (const shard of this.#catchingUp) this.#open.add(shard)
    for (const key of [...this.#absent.keys(), ...(primary?.keys() ?? []), ...(primary?.undecodable.keys() ?? [])]) {
      if (!this.#catchingUp.has(this.#shardOf(key))) continue
      this.#absent.delete(key)
      dispatcher.add(key, LOW_PRIORITY, because("shard"))
    }
    this.#catchingUp.clear()
  }

  /** An absent key is kept for as long as a shard can take to move: to be drained, to expire, and to be caught up with. */
  #expireAbsent(): void {
    const { settings, dispatcher } = this.#controller
    const handover = settings.gracePeriod + this.#replica.settings.leaseSeconds * 1000 + settings.syncTimeout
    const oldest = dispatcher.now() - Math.min(handover, LONGEST_HANDOVER)
    for (const [key, since] of this.#absent) {
      if (since >= oldest || this.#forget === undefined) return
      this.#absent.delete(key)
      this.#forget(key)
    }
  }
}
