import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type * as Exit from "effect/Exit"
import { globalValue } from "effect/GlobalValue"
import type * as Scope from "effect/Scope"
import type { ConnectionService } from "../client/Connection.js"
import type { Writer } from "../client/writes.js"
import type { Change } from "../model/change.js"
import type { PluginError } from "../model/KubeError.js"
import type { KubeObject, Live } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { resourceName } from "../model/resources.js"
import { compare } from "../model/Version.js"
import type { Composed } from "../plugin/hooks.js"
import type { DropReason, ListCause } from "../plugin/Plugin.js"
import type { Report } from "../plugin/reporter.js"
import { mendsBroken } from "../store/changes.js"
import type { Store } from "../store/InformerStore.js"
import type { WatchEvent, WatchOptions } from "../watch/events.js"
import type { InformerStopped } from "./errors.js"
import type { ResyncSchedulerService } from "./ResyncScheduler.js"
import { Vitals } from "./watchHealth.js"

/** Hears of everything, synchronously and in order, just after the store has changed. It must not throw. */
export interface Tap<A> {
  /** `admitted` is the verdict of the plugins' filters. The change's objects may still be text. */
  change(change: Change<A>, admitted: boolean): void
  /** A snapshot has landed, and its changes have been told. */
  snapshot?(rollback: boolean): void
  /** A batch of events has ended. */
  flush?(): void
  stop?(exit: Exit.Exit<never, InformerStopped>): void
}

export interface CoreOptions<A> {
  readonly name: string
  readonly resource: Id
  readonly watch: WatchOptions
  readonly store: Store<A>
  /** A stored object as the server's JSON, unless part of that may have been changed or left out. */
  toJson(object: Live<A>): KubeObject | undefined
  readonly connection: ConnectionService | undefined
  readonly scheduler: ResyncSchedulerService
  readonly filter: Composed["filter"]
  readonly report: Report
  readonly epochMillis: () => number
}

/** The running part of an informer: it feeds the store and tells the taps. Only this class writes to the store. */
export class Core<A extends KubeObject> {
  readonly options: CoreOptions<A>
  readonly store: Store<A>
  readonly resourceName: string
  readonly vitals: Vitals
  /** What each controller has written that the store has not reached yet. */
  readonly overlays = new Map<Writer, ReadonlyMap<string, Live<A>>>()
  /** Keys whose stored object is out of date with no event to come, because a later one could not be decoded. */
  readonly undecodable = new Set<string>()
  /** The version that the store has reached, once it is synced. */
  version: string | undefined = undefined
  /** The most objects that the store has held. */
  peak = 0
  exit: Exit.Exit<never, InformerStopped> | undefined = undefined

  private taps: ReadonlyArray<Tap<A>> = []
  private readonly settled = Effect.unsafeMakeLatch()
  private readonly ended = Effect.unsafeMakeLatch()
  private readonly dropped: Record<DropReason, number> = { old: 0, repeated: 0, filtered: 0, "own-write": 0 }
  private cause: ListCause = "start"
  private told = 0
  private sawRollback = false

  constructor(options: CoreOptions<A>) {
    this.options = options
    this.store = options.store
    this.resourceName = resourceName(options.resource)
    this.vitals = new Vitals(options.name, this.resourceName, options.report, options.epochMillis)
  }

  /** Succeeds once the first snapshot is stored, and for as long as the informer runs. */
  readonly ready: Effect.Effect<void, InformerStopped> = Effect.suspend(
    () => this.exit ?? (this.version === undefined ? this.settled.whenOpen(this.ready) : Effect.void),
  )

  /** Fails when the informer stops. */
  readonly stopped: Effect.Effect<never, InformerStopped> = this.ended.whenOpen(
    Effect.suspend(() => this.exit ?? Effect.never),
  )

  /** Adds a tap, and gives the way to remove it. */
  tap(tap: Tap<A>): () => void {
    this.taps = [...this.taps, tap]
    return () => {
      this.taps = this.taps.filter((other) => other !== tap)
    }
  }

  /** Asks the plugins' filters. */
  admits(change: Change<A>): boolean {
    const { filter, resource, report } = this.options
    if (filter === undefined) return true
    const { key } = change
    const failed = (error: PluginError): void =>
      report({ _tag: "FilterFailed", resource: this.resourceName, key, error })
    if (filter(change, resource, failed) || mendsBroken(change)) return true
    this.drop("filtered")
    return false
  }

  /** Tells one tap of what is stored already: as initial additions, or as a resync. */
  replay(tap: Tap<A>, as: "initial" | "resync"): void {
    for (const added of this.store.replay()) {
      const change = as === "initial" ? added : this.resyncOf(added.key)
      if (change !== undefined) tap.change(change, this.admits(change))
    }
    tap.flush?.()
    this.reportDrops()
  }

  /** Resyncs one tap for as long as the scope lasts, and never before the first sync. */
  resync(tap: Tap<A>, period: Duration.DurationInput): Effect.Effect<void, never, Scope.Scope> {
    if (Duration.isZero(Duration.decode(period))) return Effect.void
    const replay = Effect.ignore(Effect.map(this.ready, () => this.replay(tap, "resync")))
    return Effect.asVoid(Effect.forkScoped(Effect.interruptible(this.options.scheduler.run(period, replay))))
  }

  private resyncOf(key: string): Change<A> | undefined {
    const object = this.store.get(key)
    return object && { _tag: "Resync", key, object, old: object, fromSnapshot: false }
  }

  drop(reason: DropReason): void {
    this.dropped[reason]++
  }

  reportDrops(): void {
    for (const reason of REASONS) {
      const count = this.dropped[reason]
      if (count === 0) continue
      this.dropped[reason] = 0
      this.options.report({ _tag: "Dropped", resource: this.resourceName, reason, count })
    }
  }

  private emit(change: Change<A>): void {
    this.told++
    if (this.undecodable.size > 0) this.undecodable.delete(change.key)
    if (change._tag === "Updated" && change.rollback) this.sawRollback = true
    const admitted = this.admits(change)
    for (const tap of this.taps) tap.change(change, admitted)
  }

  /** The hot path. */
  ingest(events: ReadonlyArray<WatchEvent>): void {
    const emit = (change: Change<A>): void => this.emit(change)
    let heard = false
    for (const event of events) {
      const told = this.told
      this.store.apply(event, emit)
      heard ||= event._tag !== "Failed"
      switch (event._tag) {
        case "Added":
        case "Modified":
        case "Deleted":
          if (event.inSnapshot) break
          this.version = event.item.version
          // An object that could not be stored tells nobody either, but is no repeat.
          if (told === this.told && this.hasPassed(event.item.key, event.item.version, event._tag === "Deleted"))
            this.dropped.repeated++
          break
        case "Dropped":
          this.dropped.old++
          if (this.hasPassed(event.item.key, event.item.version, event.deleted)) event.dismiss()
          break
        case "Bookmark":
          this.version = event.version
          break
        case "SnapshotStart":
          this.cause = event.cause
          break
        case "SnapshotEnd":
          this.landed(event.version, event.rollback || this.sawRollback)
          break
        case "Connected":
          this.vitals.connected()
          break
        case "Failed":
          this.vitals.failed(event.error)
      }
    }
    if (heard) this.vitals.heard()
    this.peak = Math.max(this.peak, this.store.size)
    for (const tap of this.taps) tap.flush?.()
    this.reportDrops()
  }

  private hasPassed(key: string, version: string, deleted: boolean): boolean {
    const stored = this.store.versionOf(key)
    if (stored === undefined) return deleted
    return stored === version ? !deleted : compare(stored, version) === "newer"
  }

  private landed(version: string, rollback: boolean): void {
    const { report } = this.options
    const resource = this.resourceName
    const from = this.version
    this.version = version
    this.sawRollback = false
    if (from === undefined) report({ _tag: "Synced", resource, version, objects: this.store.size })
    else {
      if (rollback) report({ _tag: "RolledBack", resource, from, to: version })
      report({ _tag: "Relisted", resource, version, cause: this.cause })
    }
    for (const tap of this.taps) tap.snapshot?.(rollback)
    this.settled.unsafeOpen()
  }

  stop(exit: Exit.Exit<never, InformerStopped>): void {
    if (this.exit !== undefined) return
    this.exit = exit
    for (const tap of this.taps) tap.stop?.(exit)
    this.settled.unsafeOpen()
    this.ended.unsafeOpen()
  }
}

const REASONS: ReadonlyArray<DropReason> = ["old", "repeated", "filtered", "own-write"]

const running = globalValue(
  "effect-kube/runningInformers",
  () => new WeakMap<ConnectionService, Set<Core<KubeObject>>>(),
)

/** The informers on a cluster whose scopes are open: for health reports, and for controllers to lay their writes over. */
export const informersOn = (connection: ConnectionService): Set<Core<KubeObject>> => {
  const cores = running.get(connection) ?? new Set()
  running.set(connection, cores)
  return cores
}

/** Where an informer keeps its core. */
export const CoreKey: unique symbol = Symbol.for("effect-kube/Informer/core")
