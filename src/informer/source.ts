import * as Cause from "effect/Cause"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import type { ConnectionService } from "../client/Connection.js"
import { clusterOf } from "../client/cluster.js"
import { cloneJson } from "../internal/json.js"
import type { Cluster } from "../model/cluster.js"
import type { Health } from "../model/health.js"
import type { InformerStopped } from "../model/informerErrors.js"
import { type KubeObject, keyOf, type Live, nameOf, type ObjectRef, splitKey } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { resourceName } from "../model/resources.js"
import { matchesFields, matchesLabels, parseFields, parseLabels } from "../model/selectors.js"
import type { Listener, Source, Undecodable } from "../model/source.js"
import type { Store } from "../store/InformerStore.js"
import type { WatchOptions } from "../watch/events.js"
import type { ResyncSchedulerService } from "./ResyncScheduler.js"
import type { Reflector } from "./reflector.js"
import type { WatchHealth } from "./watchHealth.js"

/** The parts of one running informer. */
export interface SourceParts<A extends KubeObject> {
  readonly name: string
  readonly resource: Id
  readonly watch: WatchOptions
  readonly store: Store<A>
  readonly reflector: Reflector<A>
  readonly health: WatchHealth
  readonly scheduler: ResyncSchedulerService
  readonly hasPluginFilter: boolean
  toServerJson(object: Live<A>): Live | undefined
}

const selectorOf = (resource: Id, { namespace, labels, fields }: WatchOptions): ((json: Live) => boolean) => {
  const selectors = Either.getOrUndefined(Either.all([parseLabels(labels), parseFields(fields)]))
  return (json) =>
    selectors !== undefined &&
    (!resource.namespaced || namespace === undefined || namespace === json.metadata.namespace) &&
    matchesLabels(selectors[0], json.metadata.labels) &&
    matchesFields(selectors[1], json)
}

/** A running informer behind the narrow `Source` interface, whose members it documents. */
export class InformerSource<A extends KubeObject> implements Source<A> {
  readonly resource: Id
  readonly resourceName: string
  readonly hasPluginFilter: boolean
  readonly hasSelectors: boolean
  readonly selects: (json: Live) => boolean
  readonly ready: Effect.Effect<void, InformerStopped>
  cluster: Cluster | undefined = undefined
  readonly #parts: SourceParts<A>
  /** The connection in whose health reports the informer shows, and whose namespace is its default. */
  #connection: ConnectionService | undefined

  constructor(parts: SourceParts<A>) {
    this.#parts = parts
    this.resource = parts.resource
    this.resourceName = resourceName(parts.resource)
    this.hasPluginFilter = parts.hasPluginFilter
    this.hasSelectors = [parts.watch.labels, parts.watch.fields].some(
      (selector) => Object.keys(selector ?? {}).length > 0,
    )
    this.selects = selectorOf(parts.resource, parts.watch)
    this.ready = parts.reflector.ready
  }

  /** Moves the informer to the health reports of a connection, or of none. */
  reportTo(connection: ConnectionService | undefined): void {
    if (this.#connection) clusterOf(this.#connection).informers.delete(this)
    this.#connection = connection
    if (connection) clusterOf(connection).informers.add(this)
  }

  /** The watch has named the connection that it reads a resource from. */
  onWatch(resource: Id, connection: ConnectionService): void {
    if (this.cluster !== undefined || this.exit !== undefined || resourceName(resource) !== this.resourceName) return
    this.cluster = clusterOf(connection)
    this.reportTo(connection)
  }

  addListener(listener: Listener<A>): () => void {
    return this.#parts.reflector.addListener(listener)
  }

  replay(listener: Listener<A>): void {
    this.#parts.reflector.replay(listener, "initial")
  }

  resync(listener: Listener<A>, periodMillis: number): Effect.Effect<void, never, Scope.Scope> {
    if (periodMillis === 0) return Effect.void
    const { reflector, scheduler } = this.#parts
    const replay = Effect.ignore(Effect.map(this.ready, () => reflector.replay(listener, "resync")))
    return Effect.asVoid(Effect.forkScoped(Effect.interruptible(scheduler.run(Duration.millis(periodMillis), replay))))
  }

  countDrop(reason: "filtered" | "own-write"): void {
    this.#parts.reflector.countDrop(reason)
  }

  get size(): number {
    return this.#parts.store.size
  }

  keys(): Array<string> {
    return this.#parts.store.replay().map(({ key }) => key)
  }

  keyFor(ref: string | ObjectRef): string {
    const { name, namespace } = typeof ref === "string" ? splitKey(ref) : nameOf(ref)
    if (!this.resource.namespaced) return name
    return keyOf({
      name,
      namespace: namespace ?? this.#parts.watch.namespace ?? this.#connection?.namespace ?? "default",
    })
  }

  get(key: string): Live<A> | undefined {
    return this.#parts.store.get(key)
  }

  versionOf(key: string): string | undefined {
    return this.#parts.store.versionOf(key)
  }

  get undecodable(): ReadonlyMap<string, Undecodable> {
    return this.#parts.reflector.undecodable.current
  }

  toServerJson(object: Live<A>): Live | undefined {
    return this.#parts.toServerJson(object)
  }

  fromServerJson(json: Live): Live<A> | undefined {
    const { resource, watch, store } = this.#parts
    if (!resource.metadataOnly && (json.apiVersion !== resource.apiVersion || json.kind !== resource.kind))
      return undefined
    // The caller of the write gets the response too, and may change it.
    const { metadata, ...content } = cloneJson(json)
    if (watch.managedFields === "drop") delete metadata.managedFields
    const partial = { apiVersion: "meta.k8s.io/v1", kind: "PartialObjectMetadata" }
    return Either.getOrUndefined(store.prepare({ ...(resource.metadataOnly ? partial : content), metadata }))
  }

  get version(): string | undefined {
    return this.#parts.reflector.version
  }

  get exit(): Exit.Exit<never, InformerStopped> | undefined {
    return this.#parts.reflector.exit
  }

  health(): Health {
    const { name, health } = this.#parts
    const { exit, version } = this
    const stopped = exit && Exit.isFailure(exit) ? Option.getOrUndefined(Cause.failureOption(exit.cause)) : undefined
    return {
      name,
      resource: this.resourceName,
      state: exit ? "stopped" : health.error ? "failing" : version === undefined ? "starting" : "watching",
      synced: version !== undefined,
      error: exit ? stopped?.cause : health.error,
      silentFor: health.silentFor,
      version,
      objects: this.size,
    }
  }
}
