import * as Cause from "effect/Cause"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import { type ClusterConnection, clusterOf } from "../client/cluster.js"
import type { Change } from "../model/change.js"
import type { Cluster } from "../model/cluster.js"
import type { Health } from "../model/health.js"
import type { InformerStopped } from "../model/informerErrors.js"
import type { DecodeError, InvalidInput, PluginError } from "../model/KubeError.js"
import { type KubeObject, keyOf, type Live, nameOf, type ObjectRef, splitKey } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { resourceName } from "../model/resources.js"
import { matchesFields, matchesLabels, parseFields, parseLabels } from "../model/selectors.js"
import type { Listener, Namespaces, Source } from "../model/source.js"
import { compare } from "../model/Version.js"
import type { Composed } from "../plugin/hooks.js"
import type { Report } from "../plugin/reporter.js"
import type { Decoder } from "../store/decoder.js"
import { PrivateItem } from "../store/intake.js"
import type { Indexer } from "../store/store.js"
import type { WatchOptions } from "../watch/events.js"
import type { DropCounter } from "./drops.js"
import type { ResyncSchedulerService } from "./ResyncScheduler.js"
import { Reflector, type ReflectorOwner, type ReflectorParts } from "./reflector.js"

/** The parts of one running informer, which all of its watches share. */
export interface SourceParts<A> {
  readonly name: string
  readonly resource: Id
  readonly watch: WatchOptions
  readonly namespaces: Namespaces | undefined
  readonly decoder: Decoder<A>
  readonly scheduler: ResyncSchedulerService
  readonly pluginFilter: Composed["filter"]
  readonly report: Report
  readonly drops: DropCounter
}

/** A running informer, which joins its reflectors into one cache. Its two interfaces document most members. */
export class InformerSource<A extends KubeObject> implements Source<A>, ReflectorOwner<A> {
  readonly resource: Id
  readonly resourceName: string
  readonly namespaces: Namespaces | undefined
  readonly watch: WatchOptions
  readonly hasPluginFilter: boolean
  readonly selects: (json: Live) => boolean
  readonly drops: DropCounter
  /** The only reflector, unless there are `namespaces`. Then its store stays empty, and its health is that of the watch of Namespaces. */
  readonly main: Reflector<A>
  /** The reflector of each of the `namespaces`. */
  readonly members = new Map<string | undefined, Reflector<A>>()
  /** The indexes that were added after the start, which the store of a joining namespace needs too. */
  readonly addedIndexes = new Map<string, Indexer<A>>()
  listeners: ReadonlyArray<Listener<A>> = []
  cluster: Cluster | undefined = undefined
  exit: Exit.Exit<never, InformerStopped> | undefined = undefined
  stopIfFrozen: Effect.Effect<void> | undefined = undefined
  highestLeft: string | undefined = undefined
  synced = false
  size = 0
  applying = false
  readonly #parts: SourceParts<A>
  /** The connection in whose health reports the informer shows, and whose namespace is its default. */
  #connection: ClusterConnection | undefined
  #progress = Effect.unsafeMakeLatch()

  constructor(parts: SourceParts<A>, main: ReflectorParts<A>) {
    this.watch = parts.watch
    const { labels, fields } = this.watch
    const selectors = Either.getOrUndefined(Either.all([parseLabels(labels), parseFields(fields)]))
    this.#parts = parts
    this.resource = parts.resource
    this.resourceName = resourceName(parts.resource)
    this.namespaces = parts.namespaces
    this.drops = parts.drops
    this.hasPluginFilter = parts.pluginFilter !== undefined
    this.selects = (json) =>
      selectors !== undefined &&
      this.watches(json.metadata.namespace) &&
      matchesLabels(selectors[0], json.metadata.labels) &&
      matchesFields(selectors[1], json)
    this.main = new Reflector(this, main)
  }

  watches(namespace: string | undefined): boolean {
    if (this.namespaces) return this.members.has(namespace)
    return !this.resource.namespaced || (this.watch.namespace ?? namespace) === namespace
  }

  #partsFor(key: string): ReflectorParts<A> {
    return ((this.namespaces && this.members.get(splitKey(key).namespace)) ?? this.main).parts
  }

  /** Joins what each reflector has. */
  collect<B>(read: (parts: ReflectorParts<A>) => Array<B>): Array<B> {
    return this.namespaces
      ? [this.main, ...this.members.values()].flatMap(({ parts }) => read(parts))
      : read(this.main.parts)
  }

  /** Waits until a condition on the sync or the namespaces holds. Fails once the informer has stopped. */
  until(holds: () => boolean): Effect.Effect<void, InformerStopped> {
    return Effect.suspend(() => this.exit ?? (holds() ? Effect.void : this.#progress.whenOpen(this.until(holds))))
  }

  readonly ready: Effect.Effect<void, InformerStopped> = this.until(() => this.synced)

  checkSynced(): void {
    this.synced ||= this.main.settled && [...this.members.values()].every(({ settled }) => settled)
  }

  wake(): void {
    const progress = this.#progress
    this.#progress = Effect.unsafeMakeLatch()
    progress.unsafeOpen()
  }

  /** Drops one of the `namespaces`, and announces its objects as deleted. */
  leave(namespace: string): void {
    const reflector = this.members.get(namespace)
    const version = reflector?.version
    if (version && compare(version, this.highestLeft ?? version) !== "older") this.highestLeft = version
    this.members.delete(namespace)
    reflector?.clear()
    for (const listener of this.listeners) listener.onNamespaceLeft?.(namespace)
  }

  endBatch(): void {
    for (const listener of this.listeners) listener.onBatchEnd?.()
    this.applying = false
    this.drops.publish()
  }

  stop(exit: Exit.Exit<never, InformerStopped>): void {
    this.exit = exit
    for (const listener of this.listeners) listener.onStop?.(exit)
    this.wake()
  }

  /** Moves the informer to the health reports of a connection, or of none. */
  reportTo(connection: ClusterConnection | undefined): void {
    if (this.#connection) clusterOf(this.#connection).informers.delete(this)
    this.#connection = connection
    if (connection) clusterOf(connection).informers.add(this)
  }

  /** The watch has named the connection that it reads a resource from. */
  onWatch(resource: Id, connection: ClusterConnection): void {
    if (this.cluster !== undefined || this.exit !== undefined || resourceName(resource) !== this.resourceName) return
    this.cluster = clusterOf(connection)
    this.reportTo(connection)
  }

  addListener(listener: Listener<A>): () => void {
    this.listeners = [...this.listeners, listener]
    return () => {
      this.listeners = this.listeners.filter((other) => other !== listener)
    }
  }

  replay(listener: Listener<A>, asResync?: boolean): void {
    for (const added of this.collect(({ store }) => store.replay())) {
      const change = asResync ? this.#resyncOf(added.key) : added
      if (change !== undefined) listener.onChange(change, this.passesPluginFilters(change))
    }
    listener.onBatchEnd?.()
    this.drops.publish()
  }

  #resyncOf(key: string): Change<A> | undefined {
    const object = this.get(key)
    return object && { _tag: "Resync", key, object, old: object, fromSnapshot: false }
  }

  resync(listener: Listener<A>, periodMillis: number): Effect.Effect<void, never, Scope.Scope> {
    if (periodMillis === 0) return Effect.void
    const replay = Effect.ignore(Effect.map(this.ready, () => this.replay(listener, true)))
    const run = this.#parts.scheduler.run(Duration.millis(periodMillis), replay)
    return Effect.asVoid(Effect.forkScoped(Effect.interruptible(run)))
  }

  passesPluginFilters(change: Change<A>): boolean {
    const { pluginFilter, report } = this.#parts
    if (pluginFilter === undefined) return true
    const { key } = change
    const onFailure = (error: PluginError): void =>
      report({ _tag: "FilterFailed", resource: this.resourceName, key, error })
    if (pluginFilter(change, this.resource, onFailure)) return true
    this.drops.add("filtered")
    return false
  }

  countDrop(reason: "filtered" | "own-write"): void {
    this.drops.add(reason)
    if (!this.applying) this.drops.publish()
  }

  addIndex(name: string, indexer: Indexer<A>): Either.Either<void, InvalidInput> {
    return Either.map(Either.all(this.collect(({ store }) => [store.addIndex(name, indexer)])), () => {
      this.addedIndexes.set(name, indexer)
    })
  }

  keys(): Array<string> {
    return this.collect(({ store }) => store.replay()).map(({ key }) => key)
  }

  keyFor(ref: string | ObjectRef): string {
    const { name, namespace } = typeof ref === "string" ? splitKey(ref) : nameOf(ref)
    if (!this.resource.namespaced) return name
    return keyOf({
      name,
      namespace: namespace ?? this.watch.namespace ?? this.#connection?.namespace ?? "default",
    })
  }

  get(key: string): Live<A> | undefined {
    return this.#partsFor(key).store.get(key)
  }

  versionOf(key: string): string | undefined {
    return this.#partsFor(key).store.versionOf(key)
  }

  readonly undecodable: Source["undecodable"] = {
    get: (key) => this.#partsFor(key).undecodable.current.get(key),
    has: (key) => this.#partsFor(key).undecodable.current.has(key),
    keys: () => this.collect(({ undecodable }) => [...undecodable.current.keys()]),
    entries: () => this.collect(({ undecodable }) => [...undecodable.current]),
  }

  toServerJson(object: Live<A>): Live | undefined {
    return this.resource.metadataOnly ? undefined : this.#parts.decoder.originalOf(object)
  }

  prepare(json: Live): Either.Either<Live<A>, DecodeError> {
    if (this.watch.managedFields === "drop") delete json.metadata.managedFields
    return this.#parts.decoder.decodeFrozen(new PrivateItem(json), this.get(keyOf(json)))
  }

  versionIn(namespace: string | undefined): string | undefined {
    return (this.members.get(namespace) ?? this.main).version
  }

  health(): Health {
    const { exit, main } = this
    const stopped = exit && Exit.isFailure(exit) ? Option.getOrUndefined(Cause.failureOption(exit.cause)) : undefined
    const healthOf = (
      { parts, version }: Reflector<A>,
      all: Array<Reflector<A>>,
      synced: boolean,
      objects: number,
    ): Health => {
      const watches = all.map(({ parts }) => parts.health)
      const error = watches.find(({ error }) => error)?.error
      const silentMillis = Math.min(...watches.map(({ silentMillis }) => silentMillis))
      return {
        name: parts.namespace ?? this.#parts.name,
        resource: this.resourceName,
        state: exit ? "stopped" : error ? "failing" : synced ? "watching" : "starting",
        synced,
        error: exit ? stopped?.cause : error,
        silentFor: Number.isFinite(silentMillis) ? Duration.millis(silentMillis) : undefined,
        version,
        objects,
      }
    }
    const members = [...this.members.values()]
    return {
      ...healthOf(main, [main, ...members], this.synced, this.size),
      ...(this.namespaces && {
        namespaces: members.map((member) => healthOf(member, [member], member.version !== undefined, member.size)),
      }),
    }
  }
}
