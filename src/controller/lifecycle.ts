import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type { ClientService } from "../client/Client.js"
import { readIfAllowed } from "../client/read.js"
import type { Change } from "../model/change.js"
import { isObject, type KubeObject, keyOf, type Live, splitKey } from "../model/object.js"
import { fromServerJson, type Source, type Undecodable } from "../model/source.js"
import { compare } from "../model/Version.js"
import { keepsField } from "../store/changes.js"
import { EventRecorder } from "./events/EventRecorder.js"
import { type Finalizer, makeFinalizer } from "./finalizers.js"
import type { Handlers, ResolvedOptions } from "./options.js"
import { isRequeue, requeueAfter } from "./requeue.js"

export type AnyHandlers<A, R> = Handlers<A, unknown, R, unknown, R, unknown, R, unknown, R>

type Work<R> = Effect.Effect<unknown, unknown, R>

/** Chooses the handler that an object needs, by where it is in its life. */
export class Lifecycle<A extends KubeObject, R> {
  readonly #handlers: AnyHandlers<A, R>
  readonly #settings: ResolvedOptions
  readonly #client: ClientService
  readonly #source: Source<A>
  /** Absent without a `cleanup`. */
  readonly #finalizer: Finalizer | undefined
  /** The last state of each object that has left the cache, until its key has run. */
  readonly #departed = new Map<string, Live<A>>()
  /** The same for managed objects that left while the controller was down, of which a checkpoint has only the key. */
  readonly #departedUnseen = new Set<string>()
  /** The keys of cached objects that are not managed, and have been named in a warning for their finalizer. */
  readonly #warned = new Set<string>()

  constructor(handlers: AnyHandlers<A, R>, settings: ResolvedOptions, client: ClientService, source: Source<A>) {
    this.#handlers = handlers
    this.#settings = settings
    this.#client = client
    this.#source = source
    this.#finalizer = handlers.cleanup && makeFinalizer(client, source.resource, settings.finalizer)
  }

  /** Whether a change has to pass whatever the filter says, or an object could miss its cleanup or its first reconcile. */
  mustSee(change: Change<A>): boolean {
    const { manages } = this.#handlers
    if (change._tag === "Deleted") return this.#mayHaveLeftSelectors(change.object)
    if (change._tag !== "Updated") return false
    if (this.#finalizer !== undefined && !keepsField(change, "deletionTimestamp")) return true
    return manages !== undefined && manages(change.old) !== manages(change.object)
  }

  /** Call this before the key of a deleted object is enqueued. */
  onDeleted(key: string, object: Live): void {
    if (isObject<A>(object)) this.#departed.set(key, object)
  }

  /** Call this before the key of a managed object is enqueued that left while the controller was down. */
  onDeletedUnseen(key: string): void {
    this.#departedUnseen.add(key)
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
    const last = this.#departed.get(key)
    return last === undefined ? this.#departedUnseen.has(key) : this.isManaged(last)
  }

  /** Drops what is remembered of a key that will not run here, because it is another replica's. */
  forget(key: string): void {
    this.#departed.delete(key)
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
    this.#departed.delete(key)
    this.#departedUnseen.delete(key)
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
      return Effect.die(defect)
    }
  }

  #cleanUp(finalizer: Finalizer, object: Live<A>): Work<R> {
    return finalizer.removeAfter(
      object,
      Effect.suspend(() => this.#handlers.cleanup?.(object) ?? Effect.void),
    )
  }

  #whenManaged(key: string, object: Live<A>): Work<R> | undefined {
    const finalizer = this.#finalizer
    this.#warned.delete(key)
    const run = (object: Live<A>): Work<R> =>
      finalizer !== undefined && object.metadata.deletionTimestamp
        ? this.#cleanUp(finalizer, object)
        : Effect.suspend(() => this.#handlers.reconcile(object))
    if (finalizer === undefined || finalizer.isOn(object)) return run(object)
    if (object.metadata.deletionTimestamp) return undefined
    // The echo of this write is hidden, so the work goes on in the same run, with the object as it is by now.
    return Effect.flatMap(finalizer.add(object), (json) => {
      const stored = json && fromServerJson(this.#source, json)
      // Its namespace has left during the write, so the cache will never show the finalizer.
      if (stored && !this.#source.watches(stored.metadata.namespace)) {
        this.onDeleted(key, stored)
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
    return this.#warnOfFinalizer(object, "is no longer managed by this controller")
  }

  #warnOfFinalizer(object: Live, state: string): Effect.Effect<void> {
    return Effect.logWarning(
      `${this.#source.resourceName} ${keyOf(object)} ${state}, and still has the finalizer ${this.#settings.finalizer}, ` +
        'so its deletion would never finish. Remove the finalizer, or set unselected: "cleanup"',
    )
  }

  /** Whether an object can leave the cache without being deleted. */
  #canLeave(namespace: string | undefined): boolean {
    const { labels, fields } = this.#source.selection
    const hasSelectors = [labels, fields].some((selector) => Object.keys(selector ?? {}).length > 0)
    return hasSelectors || !this.#source.watches(namespace)
  }

  #mayHaveLeftSelectors(lastState: Live): boolean {
    return (this.#finalizer?.isOn(lastState) ?? false) && this.#canLeave(lastState.metadata.namespace)
  }

  #whenAbsent(key: string): Work<R> | undefined {
    const { onGone, manages } = this.#handlers
    const last = this.#departed.get(key)
    this.#warned.delete(key)
    const runOnGone = (): Work<R> | undefined => onGone && Effect.suspend(() => onGone(splitKey(key)))
    // Without a last state or a checkpoint, nothing shows that the object was one that `manages` accepts.
    if (last === undefined && !this.#departedUnseen.has(key)) return manages === undefined ? runOnGone() : undefined
    const gone = last ? this.#ifManaged(last, runOnGone, () => undefined) : runOnGone()
    const mayHaveLeft = last ? this.#mayHaveLeftSelectors(last) : this.#canLeave(splitKey(key).namespace)
    const check = this.#finalizer && mayHaveLeft ? this.#checkDeparture(this.#finalizer, key, last) : undefined
    const work = check
      ? Effect.flatMap(check, (result) => (isRequeue(result) ? Effect.succeed(result) : (gone ?? Effect.void)))
      : gone
    const forget = (): void => {
      this.#departedUnseen.delete(key)
      if (this.#departed.get(key) === last) this.#departed.delete(key)
    }
    if (work === undefined) forget()
    // A key that fails or is requeued needs its last state again.
    return work && Effect.tap(work, (result) => (isRequeue(result) ? Effect.void : Effect.sync(forget)))
  }

  /** A watch shows an object that has left the selectors or the namespaces as deleted, so only the server can tell the two apart. */
  #checkDeparture(finalizer: Finalizer, key: string, last: Live<A> | undefined): Work<R> {
    const source = this.#source
    const { name, namespace } = splitKey(key)
    const target = { resource: { ...source.resource, metadataOnly: false }, name, namespace }
    return Effect.flatMap(readIfAllowed(this.#client, target), (live): Work<R> => {
      const left = source.watches(namespace) ? "selectors" : "namespaces"
      const warn = (object: Live): Work<R> => this.#warnOfFinalizer(object, `has left the informer's ${left}`)
      if (live === "forbidden") return last === undefined || last.metadata.deletionTimestamp ? Effect.void : warn(last)
      if (live === undefined || (last && live.metadata.uid !== last.metadata.uid)) return Effect.void
      // One that is selected again comes back by an event.
      if (!finalizer.isOn(live) || source.selects(live)) return Effect.void
      if (this.#settings.unselected === "keep") return warn(live)
      const object = fromServerJson(source, live) ?? (last && { ...last, metadata: live.metadata })
      return object ? this.#cleanUp(finalizer, object) : (this.#cleanUpUndecodable(finalizer, live) ?? warn(live))
    })
  }

  #cleanUpUndecodable(finalizer: Finalizer, json: Live): Work<R> | undefined {
    const { cleanupUndecodable } = this.#handlers
    return (
      cleanupUndecodable &&
      finalizer.removeAfter(
        json,
        Effect.suspend(() => cleanupUndecodable(json)),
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
    if (lastGood === undefined) return manages === undefined || finalizer?.isOn(json) ? ours() : undefined
    const current = { ...lastGood, metadata: json.metadata }
    return this.#ifManaged(current, ours, () => this.#whenUnmanaged(keyOf(json), current))
  }
}
