import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import type * as Scope from "effect/Scope"
import type { ClientService } from "../client/service.js"
import { firstToEnd } from "../internal/race.js"
import { sleep } from "../internal/time.js"
import type { ShardingHealth } from "../model/health.js"
import type { Source } from "../model/source.js"
import { type Behind, catchUp } from "./catchUp.js"
import type { Dispatcher, Gate } from "./dispatcher.js"
import { SyncTimeout } from "./errors.js"
import type { ResolvedOptions } from "./options.js"
import { LOW_PRIORITY } from "./queue.js"
import { currentShards, type ShardedController, type Shards } from "./shards.js"

/** Bounds the memory of absent keys where a controller's time limits are infinite, in milliseconds. */
const LONGEST_HANDOVER = 3_600_000

/** The controller whose queue is gated. */
interface Gated {
  readonly settings: ResolvedOptions
  readonly client: ClientService
  readonly dispatcher: Dispatcher
  /** Its informers, the one that it is for first. They are added as they are acquired. */
  readonly sources: ReadonlyArray<Source>
}

/**
 * Admits to a controller's queue only the keys of shards that this replica holds.
 *
 * A shard opens once the caches show what its last holder wrote. All its keys then run, which brings back whatever
 * that holder still had to do: retries, timed requeues and cleanups.
 */
export class ShardGate implements Gate, ShardedController {
  isStarting = true
  readonly #shards: Shards
  readonly #controller: Gated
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

  constructor(shards: Shards, controller: Gated) {
    this.#shards = shards
    this.#controller = controller
  }

  health(): ShardingHealth {
    const health = this.#shards.health()
    return { ...health, catchingUp: health.held.filter((shard) => !this.#open.has(shard)) }
  }

  admits(key: string): boolean {
    const shard = this.#shards.shardOf(key)
    return this.#open.has(shard) && this.#shards.holds(shard)
  }

  onRefused(key: string): void {
    const { sources, dispatcher } = this.#controller
    if (sources[0]?.versionOf(key) === undefined) {
      this.#absent.delete(key)
      this.#absent.set(key, dispatcher.now())
    }
    this.#expireAbsent()
  }

  onGained(shards: ReadonlyArray<number>): void {
    for (const shard of shards) this.#gained.add(shard)
    this.#wake.unsafeOpen()
  }

  drain(shard: number, forcedStop: Effect.Effect<void>): Effect.Effect<void> {
    return Effect.suspend(() => {
      for (const shards of [this.#open, this.#gained, this.#catchingUp]) shards.delete(shard)
      return this.#controller.dispatcher.drain((key) => this.#shards.shardOf(key) === shard, forcedStop)
    })
  }

  /**
   * Call this once the informers have synced. It opens shards as they come, for as long as the scope lasts.
   * `forget` is called for an absent key that will not run here after all, and `onOpened` when shards have opened.
   */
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
      this.#shards.onControllerStarted()
      return Effect.forever(this.#wake.whenOpen(openGained)).pipe(
        Effect.catchAllCause((cause) => Effect.sync(() => this.#controller.dispatcher.fail(cause))),
        Effect.interruptible,
        Effect.forkScoped,
      )
    })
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
      if (!this.#catchingUp.has(this.#shards.shardOf(key))) continue
      this.#absent.delete(key)
      dispatcher.add(key, LOW_PRIORITY)
    }
    this.#catchingUp.clear()
  }

  /** An absent key is kept for as long as a shard can take to move: to be drained, to expire, and to be caught up with. */
  #expireAbsent(): void {
    const { settings, dispatcher } = this.#controller
    const handover = settings.gracePeriod + this.#shards.leaseDuration + settings.syncTimeout
    const oldest = dispatcher.now() - Math.min(handover, LONGEST_HANDOVER)
    for (const [key, since] of this.#absent) {
      if (since >= oldest || this.#forget === undefined) return
      this.#absent.delete(key)
      this.#forget(key)
    }
  }
}

/** Gates a controller's queue for as long as the scope lasts, if it runs under `Sharding.run`. */
export const gateByShard = (controller: Gated): Effect.Effect<ShardGate | undefined, never, Scope.Scope> =>
  Effect.gen(function* () {
    const shards = yield* FiberRef.get(currentShards)
    if (shards === undefined) return undefined
    const gate = new ShardGate(shards, controller)
    controller.dispatcher.gate = gate
    yield* Effect.acquireRelease(
      Effect.sync(() => shards.addController(gate)),
      (remove) => Effect.sync(remove),
    )
    return gate
  })
