import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as FiberRef from "effect/FiberRef"
import type { Answer, Send } from "../../client/verbs.js"
import { cloneJson } from "../../internal/json.js"
import type { Change } from "../../model/change.js"
import type { Cluster } from "../../model/cluster.js"
import type { ClientError } from "../../model/KubeError.js"
import { keyOf, type Live } from "../../model/object.js"
import type { Id } from "../../model/Resource.js"
import { resourceName } from "../../model/resources.js"
import type { OwnWriteSource } from "../../model/source.js"
import { type CachedCopy, currentWriter, type Write, type Writer } from "../../writes/writer.js"
import { type ChangeHandler, findCached, OwnWriteListener } from "./listener.js"
import { matchesApplied, rewritesIn } from "./matcher.js"
import {
  type Attempt,
  type Mode,
  outcomeOf,
  outcomeOfFailure,
  preconditionOf,
  type RunningReconcile,
  type WriteLog,
} from "./outcome.js"
import { applyWithLiveStamp, STAMP, stampFor, stampOf, withPrecondition, withStamp } from "./stamp.js"

export interface WriterSettings {
  readonly name: string
  readonly mode: Mode
  /** This running writer, in stamps. */
  readonly id: string
  readonly unstamped: ReadonlyArray<Id>
}

/** Sends one controller's writes, and keeps its ledgers up to date about them. */
export class OwnWriter {
  readonly #settings: WriterSettings
  readonly #listeners = new Set<OwnWriteListener>()
  #closed = false

  constructor(settings: WriterSettings) {
    this.#settings = settings
  }

  /** How much its ledgers remember. */
  get size(): number {
    return [...this.#listeners].reduce((sum, listener) => sum + listener.ledger.size, 0)
  }

  /**
   * Runs an effect as this controller, by setting `currentWriter`, through which the `Client` finds `intercept`.
   * The echoes of its writes do not enqueue `key`, the one being reconciled. Those of a fiber that outlives the effect
   * do, since no reconcile is left to act on them.
   */
  runAs<A, E, R>(key: string | undefined, effect: Effect.Effect<A, E, R>, log?: WriteLog): Effect.Effect<A, E, R> {
    return Effect.suspend(() => {
      const reconcile: RunningReconcile = { key, log }
      const end = Effect.sync(() => {
        reconcile.key = undefined
      })
      const writer: Writer = {
        name: this.#settings.name,
        overlaysWrites: this.#settings.mode !== "off",
        subject: undefined,
        intercept: (write, send) => this.#intercept(write, send, reconcile),
        onSkipped: (kind, request) => log?.onSkipped(kind, request),
        sources: () => Array.from(this.#listeners, ({ source }) => source),
        overlayOf: (source: OwnWriteSource) => this.overlayOf(source),
        cachedCopy: (cluster, resource, key) => this.#cachedCopy(cluster, resource, key, reconcile.key),
      }
      return Effect.ensuring(Effect.locally(effect, currentWriter, writer), end)
    })
  }

  /** Inside `runAs`, runs a handler whose writes to the name of `object` go to that very object, and never to a successor. */
  callFor<A, E, R>(
    { cluster, resource }: OwnWriteSource,
    object: Live,
    handler: Effect.Effect<A, E, R>,
  ): Effect.Effect<A, E, R> {
    // The uids of an informer of an unknown cluster need not be any server's.
    const subject = cluster && {
      cluster,
      resource,
      object,
      deleted: false,
      recreatedAs: undefined,
      conditionTypes: new Set<string>(),
    }
    return Effect.flatMap(FiberRef.get(currentWriter), (writer) =>
      Effect.locally(handler, currentWriter, writer && { ...writer, subject }),
    )
  }

  /** Passes an informer's changes to the handler from now on. */
  watch(source: OwnWriteSource, handler: ChangeHandler): void {
    this.#addHandler(this.#listenerOn(source), handler)
  }

  /** The same for an informer whose Stream somebody has wrapped. Gives the function to call with that Stream's changes. */
  watchThroughStream(source: OwnWriteSource, handler: ChangeHandler): (change: Change) => void {
    const listener = this.#open(source, true)
    this.#addHandler(listener, handler)
    return (change) => listener.deliver(change)
  }

  /** The ledger through which `watch` passes an informer's changes. */
  ledgerOf(source: OwnWriteSource): OwnWriteListener["ledger"] {
    return this.#listenerOn(source).ledger
  }

  overlayOf(source: OwnWriteSource): ReadonlyMap<string, Live> | undefined {
    if (this.#settings.mode === "off" || this.#closed || source.exit !== undefined) return undefined
    return (this.#listenersOf(source)[0] ?? this.#listenerOn(source)).ledger.overlay
  }

  #cachedCopy(cluster: Cluster, resource: Id, key: string, reconciling: string | undefined): CachedCopy | undefined {
    // With no overlay, the cache is likely to lack this controller's own last write.
    if (this.#settings.mode === "off") return undefined
    const { json, isCurrent, handlers } = findCached(this.#listenersFor(cluster, resource), key)
    const requeues = (handler: ChangeHandler): boolean =>
      json !== undefined && reconciling !== undefined && handler.alwaysEnqueues(json, reconciling)
    return json && { json, requeuesIfStale: isCurrent && handlers.some(requeues) }
  }

  close(): void {
    this.#closed = true
    for (const listener of this.#listeners) listener.close()
  }

  #addHandler(listener: OwnWriteListener, handler: ChangeHandler): void {
    const onRollback = (): void => {
      // The restore may have undone writes to other resources too, whose own informers can be too far behind to tell.
      for (const other of this.#listeners) if (other.source !== listener.source) other.ledger.onSnapshot(true)
      handler.onRollback()
    }
    listener.handlers.push({ ...handler, onRollback })
  }

  #listenersOf(source: OwnWriteSource): Array<OwnWriteListener> {
    return [...this.#listeners].filter((listener) => listener.source === source)
  }

  #listenerOn(source: OwnWriteSource): OwnWriteListener {
    return this.#listenersOf(source).find((listener) => !listener.throughStream) ?? this.#open(source, false)
  }

  #open(source: OwnWriteSource, throughStream: boolean): OwnWriteListener {
    const versions = this.#settings.mode === "versions" ? "ordered" : "opaque"
    const listener: OwnWriteListener = new OwnWriteListener(source, {
      versions,
      throughStream,
      onClose: () => this.#listeners.delete(listener),
    })
    this.#listeners.add(listener)
    return listener
  }

  /** The listeners on the informers that could see a write, those that wake the controller first. */
  #listenersFor(cluster: Cluster, resource: Id): Array<OwnWriteListener> {
    if (this.#closed) return []
    const couldSee = (source: OwnWriteSource): boolean =>
      source.resource.plural === resource.plural &&
      source.resource.group === resource.group &&
      source.exit === undefined &&
      (source.cluster?.isSameServer(cluster) ?? true)
    // A reconcile may also read informers that do not wake it, on the writing connection or on those of its own.
    const clusters = new Set([cluster])
    for (const { source } of this.#listeners) if (source.cluster !== undefined) clusters.add(source.cluster)
    for (const { informers } of clusters) {
      for (const source of informers)
        if (couldSee(source) && this.#listenersOf(source).length === 0) this.#open(source, false)
    }
    return [...this.#listeners]
      .filter((listener) => couldSee(listener.source))
      .sort((a, b) => b.handlers.length - a.handlers.length)
  }

  /** The `Client` calls this for each write of the controller. It skips a needless apply, and records every other write. */
  #intercept(write: Write, send: Send, reconcile: RunningReconcile): Effect.Effect<Answer, ClientError> {
    return Effect.gen(this, function* () {
      const listeners = this.#listenersFor(write.cluster, write.request.resource)
      const { name, namespace, body, subresource, query } = write.request
      const { mode } = this.#settings
      const key = name === undefined ? undefined : keyOf({ name, namespace })
      if (mode === "off" || listeners.length === 0) {
        // Only a new object is followed, since one that is deleted before the watch has shown it would wake nobody.
        const lacking = listeners.filter(({ ledger }) => key === undefined || ledger.cached(key) === undefined)
        return yield* this.#send(
          { write, mode, key, base: undefined, stamp: undefined, reconcile: { ...reconcile, key: undefined } },
          lacking,
          send,
        )
      }
      const { json: live, isCurrent, handlers, ledger } = findCached(listeners, key)
      const applying = write.kind === "apply"
      const applier = { manager: query?.fieldManager, subresource, ignore: STAMP }
      // The cache can prove an apply needless only if the controller follows it, and so gets an event if it was stale.
      const maySkip = applying && key !== undefined && isCurrent && handlers.length > 0
      if (maySkip && matchesApplied(body, live, applier, ledger?.rewritesOf(key, applier))) {
        reconcile.log?.onSkipped(write.kind, write.request)
        return { json: cloneJson(live), created: false }
      }

      const answer = yield* this.#sendClaimed(write, key, listeners, send, reconcile)
      if (applying && key !== undefined) {
        const { json, ledger } = findCached(listeners, key)
        if (json !== undefined) ledger?.setRewrites(key, applier, rewritesIn(body, answer.json, applier))
      }
      return answer
    })
  }

  /** Sends a write in such a way that its echo can be recognized, where there is one. */
  #sendClaimed(
    write: Write,
    key: string | undefined,
    listeners: ReadonlyArray<OwnWriteListener>,
    send: Send,
    reconcile: RunningReconcile,
  ): Effect.Effect<Answer, ClientError> {
    return Effect.gen(this, function* () {
      const { mode, id } = this.#settings
      const { kind, guardedBy } = write
      const { cached, json } = findCached(listeners, key)
      const precondition = preconditionOf(write)
      const creates = kind === "create" || guardedBy === "absence"
      const base = creates ? undefined : (precondition ?? cached?.metadata.resourceVersion)
      const attempt = (write: Write, stamp?: string): Effect.Effect<Answer, ClientError> =>
        this.#send({ write: withStamp(write, stamp), mode, key, base, stamp, reconcile }, listeners, send)

      const needsStamp = this.#needsStamp(write, listeners)
      // A replacement or an apply that left out the object's stamp would remove it, and that is a change too.
      const keptStamp = needsStamp && (kind === "update" || kind === "apply") ? stampOf(guardedBy ?? cached) : undefined
      const unconditional = withStamp(write, keptStamp)
      // An apply that was decided on a later state than the cached one may differ from the cache and still change nothing.
      const live = guardedBy === undefined || json?.metadata.resourceVersion === base ? json : undefined
      const newStamp = needsStamp ? yield* stampFor(id, unconditional, base, live, send) : undefined
      // An apply with an owner has its precondition from writes/decide.ts, and `run` in writes/write.ts retries its conflicts.
      if (kind !== "apply" || precondition !== undefined || base === undefined)
        return yield* attempt(unconditional, newStamp)

      // The apply is sent with the cached version as a precondition. Success then proves that nobody wrote in between,
      // so its echo can be claimed. The caller asked for no precondition, so a conflict is not theirs to see: the apply
      // is sent again without ours, and the echo of that one is delivered.
      return yield* Effect.catchTag(attempt(withPrecondition(unconditional, base), newStamp), "Conflict", () =>
        keptStamp === undefined ? attempt(unconditional) : applyWithLiveStamp(unconditional, send, attempt),
      )
    })
  }

  #needsStamp({ request }: Write, listeners: ReadonlyArray<OwnWriteListener>): boolean {
    const { mode, unstamped } = this.#settings
    return (
      mode === "annotation" &&
      request.subresource === undefined &&
      listeners.some((listener) => listener.handlers.length > 0) &&
      !unstamped.some((exempt) => resourceName(exempt) === resourceName(request.resource))
    )
  }

  #send(attempt: Attempt, listeners: ReadonlyArray<OwnWriteListener>, send: Send): Effect.Effect<Answer, ClientError> {
    return Effect.acquireUseRelease(
      Effect.sync(() => ({
        onEnd: attempt.reconcile.log?.onSent(attempt.write),
        open: listeners.map((listener) => ({
          listener,
          pending: listener.ledger.begin(attempt.key, attempt.base, attempt.write.request.namespace),
        })),
      })),
      () => send(attempt.write.request),
      ({ onEnd, open }, exit) =>
        Effect.sync(() => {
          onEnd?.(exit)
          for (const { listener, pending } of open) {
            listener.ledger.end(
              pending,
              Exit.isSuccess(exit) ? outcomeOf(attempt, exit.value, listener.source) : outcomeOfFailure(exit.cause),
            )
          }
        }),
    )
  }
}
