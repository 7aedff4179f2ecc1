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
import type { Source } from "../../model/source.js"
import type { Subject } from "../../writes/identity.js"
import { type CachedCopy, currentWriter, type Write, type Writer } from "../../writes/writer.js"
import { type ChangeHandler, Link, lookUp } from "./link.js"
import { matchesApplied, rewritesIn } from "./matcher.js"
import {
  type Attempt,
  type Mode,
  outcomeOf,
  outcomeOfFailure,
  preconditionOf,
  type RunningReconcile,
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
export class OwnWriter implements Writer {
  readonly name: string
  readonly overlaysWrites: boolean
  readonly #settings: WriterSettings
  readonly #links = new Set<Link>()
  readonly #currentReconcile = FiberRef.unsafeMake<RunningReconcile>({ key: undefined })
  readonly #currentSubject = FiberRef.unsafeMake<Subject | undefined>(undefined)
  readonly subject: Effect.Effect<Subject | undefined> = FiberRef.get(this.#currentSubject)
  #closed = false

  constructor(settings: WriterSettings) {
    this.name = settings.name
    this.overlaysWrites = settings.mode !== "off"
    this.#settings = settings
  }

  /** How much its ledgers remember. */
  get size(): number {
    return [...this.#links].reduce((sum, link) => sum + link.ledger.size, 0)
  }

  /**
   * Runs an effect as this controller, by setting `currentWriter`, through which the `Client` finds `intercept`.
   * The echoes of its writes do not enqueue `key`, the one being reconciled. Those of a fiber that outlives the effect
   * do, since no reconcile is left to act on them.
   */
  runAs<A, E, R>(key: string | undefined, effect: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> {
    return Effect.suspend(() => {
      const reconcile: RunningReconcile = { key }
      const end = Effect.sync(() => {
        reconcile.key = undefined
      })
      return effect.pipe(
        Effect.locally(currentWriter, this),
        Effect.locally(this.#currentReconcile, reconcile),
        Effect.ensuring(end),
      )
    })
  }

  /** Runs a handler whose writes to the name of `object` go to that very object, and never to a successor. */
  callFor<A, E, R>(
    { cluster, resource }: Source,
    object: Live,
    handler: Effect.Effect<A, E, R>,
  ): Effect.Effect<A, E, R> {
    // The uids of an informer of an unknown cluster need not be any server's.
    const subject = cluster && { cluster, resource, object, deleted: false, recreatedAs: undefined }
    return Effect.locally(handler, this.#currentSubject, subject)
  }

  /** Passes an informer's changes to the handler from now on. */
  watch(source: Source, handler: ChangeHandler): void {
    this.#addHandler(this.#linkTo(source), handler)
  }

  /** The same for an informer whose Stream somebody has wrapped. Gives the function to call with that Stream's changes. */
  watchThroughStream(source: Source, handler: ChangeHandler): (change: Change) => void {
    const link = this.#open(source, true)
    this.#addHandler(link, handler)
    return (change) => link.deliver(change)
  }

  /** The ledger through which `watch` passes an informer's changes. */
  ledgerOf(source: Source): Link["ledger"] {
    return this.#linkTo(source).ledger
  }

  sources(): ReadonlyArray<Source> {
    return Array.from(this.#links, (link) => link.source)
  }

  overlayOf(source: Source): ReadonlyMap<string, Live> | undefined {
    if (this.#settings.mode === "off" || this.#closed || source.exit !== undefined) return undefined
    return (this.#linksOf(source)[0] ?? this.#linkTo(source)).ledger.overlay
  }

  cachedCopy(cluster: Cluster, resource: Id, key: string): Effect.Effect<CachedCopy | undefined> {
    return Effect.map(FiberRef.get(this.#currentReconcile), ({ key: reconciling }) => {
      // With no overlay, the cache is likely to lack this controller's own last write.
      if (this.#settings.mode === "off") return undefined
      const { json, isCurrent, handlers } = lookUp(this.#linksFor(cluster, resource), key)
      const requeues = (handler: ChangeHandler): boolean =>
        json !== undefined && reconciling !== undefined && handler.alwaysEnqueues(json, reconciling)
      return json && { json, requeuesIfStale: isCurrent && handlers.some(requeues) }
    })
  }

  close(): void {
    this.#closed = true
    for (const link of this.#links) link.close()
  }

  #addHandler(link: Link, handler: ChangeHandler): void {
    const onRollback = (): void => {
      // The restore may have undone writes to other resources too, whose own informers can be too far behind to tell.
      for (const other of this.#links) if (other.source !== link.source) other.ledger.onSnapshot(true)
      handler.onRollback()
    }
    link.handlers.push({ ...handler, onRollback })
  }

  #linksOf(source: Source): Array<Link> {
    return [...this.#links].filter((link) => link.source === source)
  }

  #linkTo(source: Source): Link {
    return this.#linksOf(source).find((link) => !link.throughStream) ?? this.#open(source, false)
  }

  #open(source: Source, throughStream: boolean): Link {
    const versions = this.#settings.mode === "versions" ? "ordered" : "opaque"
    const link: Link = new Link(source, { versions, throughStream, onClose: () => this.#links.delete(link) })
    this.#links.add(link)
    return link
  }

  /** The links to the informers that could see a write, those that wake the controller first. */
  #linksFor(cluster: Cluster, resource: Id): Array<Link> {
    if (this.#closed) return []
    const couldSee = (source: Source): boolean =>
      source.resource.plural === resource.plural &&
      source.resource.group === resource.group &&
      source.exit === undefined &&
      (source.cluster?.isSameServer(cluster) ?? true)
    // A reconcile may also read informers that do not wake it, on the writing connection or on those of its own.
    const clusters = new Set([cluster])
    for (const { source } of this.#links) if (source.cluster !== undefined) clusters.add(source.cluster)
    for (const { informers } of clusters) {
      for (const source of informers)
        if (couldSee(source) && this.#linksOf(source).length === 0) this.#open(source, false)
    }
    return [...this.#links]
      .filter((link) => couldSee(link.source))
      .sort((a, b) => b.handlers.length - a.handlers.length)
  }

  /** The `Client` calls this for each write of the controller. It skips a needless apply, and records every other write. */
  intercept(write: Write, send: Send): Effect.Effect<Answer, ClientError> {
    return Effect.gen(this, function* () {
      const links = this.#linksFor(write.cluster, write.request.resource)
      if (links.length === 0) return yield* send(write.request)
      const { name, namespace, body, subresource, query } = write.request
      const { mode } = this.#settings
      const key = name === undefined ? undefined : keyOf({ name, namespace })
      if (mode === "off") {
        // Only a new object is followed, since one that is deleted before the watch has shown it would wake nobody.
        const lacking = links.filter(({ ledger }) => key === undefined || ledger.cached(key) === undefined)
        return yield* this.#send(
          { write, mode, key, base: undefined, stamp: undefined, reconcile: { key: undefined } },
          lacking,
          send,
        )
      }
      const { json: live, isCurrent, handlers, ledger } = lookUp(links, key)
      const applying = write.kind === "apply"
      const applier = { manager: query?.fieldManager, subresource, ignore: STAMP }
      // The cache can prove an apply needless only if the controller follows it, and so gets an event if it was stale.
      const maySkip = applying && key !== undefined && isCurrent && handlers.length > 0
      if (maySkip && matchesApplied(body, live, applier, ledger?.rewritesOf(key, applier)))
        return { json: cloneJson(live), created: false }

      const answer = yield* this.#sendClaimed(write, key, links, send)
      if (applying && key !== undefined) {
        const { json, ledger } = lookUp(links, key)
        if (json !== undefined) ledger?.setRewrites(key, applier, rewritesIn(body, answer.json, applier))
      }
      return answer
    })
  }

  /** Sends a write in such a way that its echo can be recognized, where there is one. */
  #sendClaimed(
    write: Write,
    key: string | undefined,
    links: ReadonlyArray<Link>,
    send: Send,
  ): Effect.Effect<Answer, ClientError> {
    return Effect.gen(this, function* () {
      const { mode, id } = this.#settings
      const { kind, guardedBy } = write
      const { cached, json } = lookUp(links, key)
      const precondition = preconditionOf(write)
      const creates = kind === "create" || guardedBy === "absence"
      const base = creates ? undefined : (precondition ?? cached?.metadata.resourceVersion)
      const reconcile = yield* FiberRef.get(this.#currentReconcile)
      const attempt = (write: Write, stamp?: string): Effect.Effect<Answer, ClientError> =>
        this.#send({ write: withStamp(write, stamp), mode, key, base, stamp, reconcile }, links, send)

      const needsStamp = this.#needsStamp(write, links)
      // A replacement or an apply that left out the object's stamp would remove it, and that is a change too.
      const keptStamp = needsStamp && (kind === "update" || kind === "apply") ? stampOf(guardedBy ?? cached) : undefined
      const unconditional = withStamp(write, keptStamp)
      // An apply that was decided on a later state than the cached one may differ from the cache and still change nothing.
      const live = guardedBy === undefined || json?.metadata.resourceVersion === base ? json : undefined
      const newStamp = needsStamp ? yield* stampFor(id, unconditional, base, live, send) : undefined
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

  #needsStamp({ request }: Write, links: ReadonlyArray<Link>): boolean {
    const { mode, unstamped } = this.#settings
    return (
      mode === "annotation" &&
      request.subresource === undefined &&
      links.some((link) => link.handlers.length > 0) &&
      !unstamped.some((exempt) => resourceName(exempt) === resourceName(request.resource))
    )
  }

  #send(attempt: Attempt, links: ReadonlyArray<Link>, send: Send): Effect.Effect<Answer, ClientError> {
    return Effect.acquireUseRelease(
      Effect.sync(() =>
        links.map((link) => ({
          link,
          pending: link.ledger.begin(attempt.key, attempt.base, attempt.write.request.namespace),
        })),
      ),
      () => send(attempt.write.request),
      (open, exit) =>
        Effect.sync(() => {
          for (const { link, pending } of open) {
            link.ledger.end(
              pending,
              Exit.isSuccess(exit) ? outcomeOf(attempt, exit.value, link.source) : outcomeOfFailure(exit.cause),
            )
          }
        }),
    )
  }
}
