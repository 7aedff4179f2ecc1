import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { clusterOf } from "../client/cluster.js"
import type { ClientService } from "../client/service.js"
import { EventRecorder } from "../events/EventRecorder.js"
import type { Change } from "../model/change.js"
import { isObject, type KubeObject, keyOf, type Live, splitKey } from "../model/object.js"
import { withoutSecretValues } from "../model/secretCause.js"
import { fromServerJson, type Source, type Undecodable } from "../model/source.js"
import { compare } from "../model/Version.js"
import { readIfAllowed } from "../writes/read.js"
import { type Departure, Departures } from "./departures.js"
import { type Finalizer, makeFinalizer } from "./finalizers.js"
import type { AnyHandlers, ResolvedOptions } from "./options.js"
import type { OwnWriter } from "./own/writer.js"
import { isRequeue, requeueAfter } from "./requeue.js"
import { finalizerWarning } from "./strays.js"

type Work<R> = Effect.Effect<unknown, unknown, R>

/** Chooses the handler that an object needs, by where it is in its life. */
export class Lifecycle<A extends KubeObject, R> {
  readonly departures: Departures<A>
  readonly #handlers: AnyHandlers<A, R>
  readonly #settings: ResolvedOptions
  readonly #client: ClientService
  readonly #source: Source<A>
  /** Calls a handler, whose writes then go to that very object. */
  readonly #call: (object: Live, handler: () => Work<R>) => Work<R>
  /** Absent without a `cleanup`. */
  readonly #finalizer: Finalizer | undefined
  /** The keys of cached objects that are not managed, and have been named in a warning for their finalizer. */
  readonly #warned = new Set<string>()

  constructor(
    handlers: AnyHandlers<A, R>,
    settings: ResolvedOptions,
    client: ClientService,
    source: Source<A>,
    writer: OwnWriter,
  ) {
    this.#call = (object, handler) => Effect.suspend(() => writer.callFor(source, object, handler()))
    this.#handlers = handlers
    this.#settings = settings
    this.#client = client
    this.#source = source
    this.departures = new Departures(source)
    this.#finalizer = handlers.cleanup && makeFinalizer(client, source.resource, settings.finalizer)
  }

  get hasCleanup(): boolean {
    return this.#finalizer !== undefined
  }

  /** Whether a change has to pass whatever the filter says, or an object could miss its cleanup or its first reconcile. */
  mustSee(change: Change<A>): boolean {
    const { manages } = this.#handlers
    if (change._tag === "Deleted") return this.#hasFinalizer(change.object) && this.departures.mayExist(change.key)
    if (change._tag !== "Updated") return false
    if (
      this.#finalizer !== undefined &&
      change.old.metadata.deletionTimestamp !== change.object.metadata.deletionTimestamp
    )
      return true
    return manages !== undefined && manages(change.old) !== manages(change.object)
  }

  /** Whether `manages` accepts an object. One on which it throws is not known to be managed. */
  isManaged(object: Live): boolean {
    try {
      return isObject<A>(object) && (this.#handlers.manages?.(object) ?? true)
    } catch {
      return false
    }
  }

  /** Whether a managed object has left the cache, and its key has yet to deal with that. */
  hasDeparted(key: string): boolean {
    const departure = this.departures.get(key)
    return departure !== undefined && (departure.last === undefined || this.isManaged(departure.last))
  }

  /** Drops what is remembered of a key that will not run here, because it is another replica's. */
  forget(key: string): void {
    this.departures.delete(key)
    this.#warned.delete(key)
  }

  /** What to run for a key, given what the cache holds, or `undefined` if there is nothing to do. */
  workFor(key: string, cached: Live<A> | undefined): Work<R> | undefined {
    const undecodable = this.#source.undecodable.get(key)
    // An own write that mended the object shows in the overlay before its event has come.
    // The store's own copy proves nothing, since after a rollback its version may be one that was undone.
    const mended =
      cached &&
      undecodable &&
      cached.metadata.resourceVersion !== this.#source.versionOf(key) &&
      compare(cached.metadata.resourceVersion, undecodable.json.metadata.resourceVersion) === "newer"
    if (cached === undefined && undecodable === undefined) return this.#whenAbsent(key)
    this.departures.delete(key)
    if (undecodable !== undefined && !mended) return this.#whenUndecodable(undecodable, cached)
    return (
      cached &&
      this.#ifManaged(
        cached,
        () => this.#whenManaged(key, cached),
        () => this.#whenUnmanaged(key, cached),
      )
    )
  }

  /** A `manages` that throws is a defect of that one reconcile. */
  #ifManaged(
    object: Live<A>,
    managed: () => Work<R> | undefined,
    unmanaged: () => Work<R> | undefined,
  ): Work<R> | undefined {
    try {
      return (this.#handlers.manages?.(object) ?? true) ? managed() : unmanaged()
    } catch (defect) {
      return Effect.failCause(withoutSecretValues(this.#source.resourceName, [object], Cause.die(defect)))
    }
  }

  #cleanUp(finalizer: Finalizer, object: Live<A>): Work<R> {
    return finalizer.removeAfter(
      object,
      this.#call(object, () => this.#handlers.cleanup?.(object) ?? Effect.void),
    )
  }

  #whenManaged(key: string, object: Live<A>): Work<R> | undefined {
    const finalizer = this.#finalizer
    this.#warned.delete(key)
    const run = (object: Live<A>): Work<R> =>
      finalizer !== undefined && object.metadata.deletionTimestamp
        ? this.#cleanUp(finalizer, object)
        : this.#call(object, () => this.#handlers.reconcile(object))
    if (finalizer === undefined || finalizer.isOn(object)) return run(object)
    if (object.metadata.deletionTimestamp) return undefined
    // The echo of this write is hidden, so the work goes on in the same run, with the object as it is by now.
    return Effect.flatMap(finalizer.add(object), (json) => {
      const stored = json && fromServerJson(this.#source, json)
      // Its namespace has left during the write, so the cache will never show the finalizer.
      if (stored && !this.#source.watches(stored.metadata.namespace)) {
        this.departures.add(key, stored)
        return Effect.succeed(requeueAfter(0))
      }
      return (
        (stored &&
          this.#ifManaged(
            stored,
            () => run(stored),
            () => this.#whenUnmanaged(key, stored),
          )) ??
        Effect.void
      )
    })
  }

  #whenUnmanaged(key: string, object: Live<A>): Work<R> | undefined {
    const finalizer = this.#finalizer
    if (!finalizer?.isOn(object)) return undefined
    if (this.#settings.unselected === "cleanup") return this.#cleanUp(finalizer, object)
    if (this.#warned.has(key)) return undefined
    this.#warned.add(key)
    return this.#warnOfFinalizer(key, "is no longer managed by this controller")
  }

  #warnOfFinalizer(key: string, state: string): Effect.Effect<void> {
    return Effect.logWarning(finalizerWarning(this.#source.resourceName, key, state, this.#settings.finalizer))
  }

  #hasFinalizer(object: Live): boolean {
    return this.#finalizer?.isOn(object) ?? false
  }

  #whenAbsent(key: string): Work<R> | undefined {
    const { onGone, manages } = this.#handlers
    const departure = this.departures.get(key)
    this.#warned.delete(key)
    const runOnGone = (): Work<R> | undefined => onGone && Effect.suspend(() => onGone(splitKey(key)))
    if (departure === undefined) {
      // Nothing shows that the object was one that `manages` accepts, or that it is not too new for the cache.
      const gone = manages === undefined ? runOnGone() : undefined
      return gone && Effect.flatMap(this.#read(key), (live) => (live === undefined ? gone : Effect.void))
    }
    const { last } = departure
    const gone = last ? this.#ifManaged(last, runOnGone, () => undefined) : runOnGone()
    const work = this.departures.mayExist(key) ? this.#checkDeparture(key, departure, gone) : gone
    const forget = (): void => {
      if (this.departures.get(key) === departure) this.departures.delete(key)
    }
    if (work === undefined) forget()
    // A key that fails or is requeued needs its last state again.
    return work && Effect.tap(work, (result) => (isRequeue(result) ? Effect.void : Effect.sync(forget)))
  }

  /** The server's JSON for a key, `undefined` if the object is gone, or `"unknown"` if the `Client` cannot tell. */
  #read(key: string): Effect.Effect<Live | undefined | "unknown", unknown> {
    const { resource, cluster } = this.#source
    const { name, namespace } = splitKey(key)
    const isOtherServer = cluster?.isSameServer(clusterOf(this.#client.connection)) === false
    return Effect.map(
      readIfAllowed(this.#client, { resource: { ...resource, metadataOnly: false }, name, namespace }),
      (live) => (live === "forbidden" || (live === undefined && isOtherServer) ? "unknown" : live),
    )
  }

  /** A watch shows an object that has left the selectors or the namespaces as deleted, so only the server can tell the two apart. */
  #checkDeparture(key: string, { last, sawDeletion }: Departure<A>, gone: Work<R> | undefined): Work<R> | undefined {
    const source = this.#source
    const finalizer = !sawDeletion && (last === undefined || this.#hasFinalizer(last)) ? this.#finalizer : undefined
    if (finalizer === undefined && gone === undefined) return undefined
    const whenGone = Effect.suspend(() => {
      if (last !== undefined) this.departures.noteDeleted(last)
      return gone ?? Effect.void
    })
    return Effect.flatMap(this.#read(key), (live): Work<R> => {
      if (live === undefined || (live === "unknown" && sawDeletion)) return whenGone
      if (finalizer === undefined) return Effect.void
      const left = source.watches(splitKey(key).namespace) ? "selectors" : "namespaces"
      const warn = this.#warnOfFinalizer(key, `has left the informer's ${left}`)
      if (live === "unknown") return last?.metadata.deletionTimestamp ? Effect.void : warn
      if (last && live.metadata.uid !== last.metadata.uid) return Effect.void
      // One that is selected again comes back by an event.
      if (!finalizer.isOn(live) || source.selects(live)) return Effect.void
      if (this.#settings.unselected === "keep") return warn
      const object = fromServerJson(source, live) ?? (last && { ...last, metadata: live.metadata })
      const cleanup = object ? this.#cleanUp(finalizer, object) : this.#cleanUpUndecodable(finalizer, live)
      if (cleanup === undefined || gone === undefined || !live.metadata.deletionTimestamp) return cleanup ?? warn
      // Ours may have been its last finalizer, and no event will show that it went.
      return Effect.flatMap(cleanup, (result) =>
        isRequeue(result)
          ? Effect.succeed(result)
          : Effect.flatMap(this.#read(key), (after) => (after === undefined ? whenGone : Effect.void)),
      )
    })
  }

  #cleanUpUndecodable(finalizer: Finalizer, json: Live): Work<R> | undefined {
    const { cleanupUndecodable } = this.#handlers
    return (
      cleanupUndecodable &&
      finalizer.removeAfter(
        json,
        this.#call(json, () => cleanupUndecodable(json)),
      )
    )
  }

  /** Reconciling the last good copy would undo what the object's author meant, so only its deletion is carried out. */
  #whenUndecodable({ json, error }: Undecodable, lastGood: Live<A> | undefined): Work<R> | undefined {
    const finalizer = this.#finalizer
    const { manages } = this.#handlers
    const report = (note: string): Effect.Effect<void> =>
      Effect.flatMap(Effect.serviceOption(EventRecorder), (recorder) =>
        Option.isSome(recorder)
          ? recorder.value.record(json, { type: "Warning", reason: "Undecodable", action: "Reconcile", note })
          : Effect.void,
      )
    const ours = (): Work<R> => {
      if (!json.metadata.deletionTimestamp || !finalizer?.isOn(json))
        return report(`It is not reconciled. ${error.message}`)
      if (lastGood !== undefined) return this.#cleanUp(finalizer, { ...lastGood, metadata: json.metadata })
      const cleanup = this.#cleanUpUndecodable(finalizer, json)
      if (cleanup) return cleanup
      const note = `Its deletion waits until it is mended, or the controller has a cleanupUndecodable handler. ${error.message}`
      return Effect.zipRight(Effect.logWarning(`${this.#source.resourceName} ${keyOf(json)}: ${note}`), report(note))
    }
    // Only our finalizer can show an object that `manages` has never seen to be ours.
    if (lastGood === undefined) {
      if (manages !== undefined && !finalizer?.isOn(json)) return undefined
      // The store lacks it, so no `Deleted` will bring its last state when it goes.
      this.departures.addUnseen(keyOf(json))
      return ours()
    }
    const current = { ...lastGood, metadata: json.metadata }
    return this.#ifManaged(current, ours, () => this.#whenUnmanaged(keyOf(json), current))
  }
}
