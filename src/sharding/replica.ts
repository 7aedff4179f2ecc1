import * as Effect from "effect/Effect"
import type { ClientService } from "../client/service.js"
import type { MakeGate } from "../controller/gate.js"
import { gauge, type InheritedLabels } from "../edition/effect3/metrics.js"
import type { SyncWaits } from "../informer/reader.js"
import { firstToEnd } from "../internal/race.js"
import { keyOf } from "../model/object.js"
import type { Report } from "../plugin/reporter.js"
import { shardOf } from "./format.js"
import { ShardGate } from "./gate.js"
import { MEMBERS, SHARD_HELD } from "./gauges.js"
import { Rounds } from "./rounds.js"
import type { ShardingSettings } from "./settings.js"
import { Shard } from "./shard.js"

/** One process's part in a sharding. It joins the shards' Leases to the controllers' gates and the metrics. */
export class Replica {
  readonly shards: ReadonlyArray<Shard>
  readonly rounds: Rounds
  /** How many live replicas the last list showed. */
  members = 0
  readonly #gates = new Set<ShardGate>()
  #syncWaits = 0

  /** `forcedStop` completes when the work has to end at once, as when an election around the sharding is lost. */
  constructor(
    readonly client: ClientService,
    readonly settings: ShardingSettings,
    readonly now: () => number,
    readonly report: Report,
    private readonly labels: InheritedLabels,
    private readonly forcedStop: Effect.Effect<void>,
  ) {
    this.shards = Array.from({ length: settings.count }, (_, index) => new Shard(index, this))
    for (const { index } of this.shards) this.onHeld(index, false)
    this.rounds = new Rounds(this)
  }

  readonly makeGate: MakeGate = (controller) =>
    Effect.acquireRelease(
      Effect.sync(() => {
        const gate = new ShardGate(this, controller)
        this.#gates.add(gate)
        gate.onGained(this.held)
        return gate
      }),
      (gate) => Effect.sync(() => this.#gates.delete(gate)),
    )

  /** The work's waits for informers, which keep it from joining. */
  readonly syncWaits: SyncWaits = {
    onBegin: () => void this.#syncWaits++,
    onEnd: () => {
      if (--this.#syncWaits === 0) this.rounds.joinSoon()
    },
  }

  get held(): Array<number> {
    return this.shards.filter((shard) => shard.mayRun).map(({ index }) => index)
  }

  /** Whether it could work on a shard by now. It joins no sooner. */
  get mayJoin(): boolean {
    return this.#syncWaits === 0 && this.#gates.size > 0 && [...this.#gates].every(({ isStarting }) => !isStarting)
  }

  /** Whether any of its controllers is running. It leaves if none has been for as long as a Lease lasts. */
  get isWorking(): boolean {
    return [...this.#gates].some(({ isStarting }) => !isStarting)
  }

  shardOf(key: string): number {
    return shardOf(key, this.settings.count)
  }

  onMembers(live: number): void {
    this.members = live
    gauge(MEMBERS, "Live replicas that share the shards", { sharding: keyOf(this.settings) }, this.labels)(live)
  }

  /** Call this when a shard begins to be held, and when its Lease is released or lost. */
  onHeld(shard: number, isHeld: boolean): void {
    const labels = { sharding: keyOf(this.settings), shard: String(shard) }
    gauge(SHARD_HELD, "1 while this replica holds the shard", labels, this.labels)(isHeld ? 1 : 0)
    if (isHeld) for (const gate of this.#gates) gate.onGained([shard])
  }

  /** Ends once none of a shard's keys is running. They are interrupted as soon as `lost` completes. */
  drain(shard: number, lost: Effect.Effect<void>): Effect.Effect<unknown> {
    const drains = Array.from(this.#gates, (gate) => gate.drain(shard, firstToEnd(lost, this.forcedStop)))
    return Effect.all(drains, { concurrency: "unbounded" })
  }

  /** Call this once the rounds have ended. Each shard is released as soon as its own keys have ended. */
  readonly stop: Effect.Effect<void> = Effect.suspend(() =>
    Effect.all([this.rounds.leave(), ...this.shards.map((shard) => shard.stop())], { concurrency: "unbounded" }),
  ).pipe(Effect.map(() => this.onMembers(0)))
}
