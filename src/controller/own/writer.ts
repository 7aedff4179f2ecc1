import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as FiberRef from "effect/FiberRef"
import { type Answer, type CachedCopy, currentWriter, type Send, type Write, type Writer } from "../../client/writes.js"
import { at, cloneJson, stringAt } from "../../internal/json.js"
import type { Change } from "../../model/change.js"
import type { Cluster } from "../../model/cluster.js"
import type { ClientError } from "../../model/KubeError.js"
import { isObject, type KubeObject, keyOf, type Live } from "../../model/object.js"
import type { Id } from "../../model/Resource.js"
import { resourceName } from "../../model/resources.js"
import type { Source } from "../../model/source.js"
import { isOnlyWhatWasSent } from "./echo.js"
import type { Claim, Outcome } from "./ledger.js"
import { Link, lookUp, type Watcher } from "./link.js"
import { matchesApplied } from "./matcher.js"
import { STAMP, stampFor, stampOf, withMetadata, withStamp } from "./stamp.js"

export interface WriterSettings {
  readonly name: string
  readonly mode: "versions" | "annotation" | "off"
  /** This running writer, in stamps. */
  readonly id: string
  readonly unstamped: ReadonlyArray<Id>
}

/** A version that no object has. An apply that carries it creates a missing object, and conflicts with any other. */
const ONLY_IF_ABSENT = "1"

interface Run {
  author: string | undefined
}

/** A write as it is sent, with what is known of it beforehand. */
interface Attempt {
  readonly write: Write
  readonly key: string | undefined
  /** The version that it is based on: its precondition, or else the cached one. */
  readonly base: string | undefined
  readonly stamp: string | undefined
  readonly run: Run
}

/** The version without which the server would refuse the write. */
const preconditionOf = ({ kind, request: { body } }: Write): string | undefined => {
  if (kind !== "json") return stringAt(body, "metadata", "resourceVersion") || undefined
  const steps: ReadonlyArray<unknown> = Array.isArray(body) ? body : []
  const step = steps.find((step) => at(step, "path") === "/metadata/resourceVersion")
  return stringAt(step, "value") || undefined
}

const withBody = (write: Write, body: unknown): Write => ({ ...write, request: { ...write.request, body } })

const lossOf = (cause: Cause.Cause<ClientError>): "refused" | "unknown" =>
  Cause.isFailType(cause) && "code" in cause.error && cause.error.code < 500 ? "refused" : "unknown"

/**
 * Sends an apply with the stamp that the server has now. Putting back the one from a stale cache would be a change, by
 * which two controllers could wake each other for ever. That is still done if the object cannot be read or held still.
 */
const keepingLiveStamp = (
  write: Write,
  send: Send,
  attempt: (write: Write) => Effect.Effect<Answer, ClientError>,
  tries = 3,
): Effect.Effect<Answer, ClientError> => {
  const { resource, namespace, name, body } = write.request
  return Effect.flatMap(Effect.option(send({ verb: "get", resource, namespace, name })), (answer) => {
    const live = answer._tag === "Some" ? answer.value.json : undefined
    const [stamp, resourceVersion] = [stampOf(live), stringAt(live, "metadata", "resourceVersion")]
    if (stamp === undefined || resourceVersion === undefined) return attempt(write)
    const current = withBody(write, withStamp(body, stamp))
    const conditional = withBody(current, withMetadata(current.request.body, { resourceVersion }))
    return Effect.catchTag(attempt(conditional), "Conflict", () =>
      tries > 1 ? keepingLiveStamp(write, send, attempt, tries - 1) : attempt(current),
    )
  })
}

/** Sends one controller's writes, and keeps its ledgers up to date about them. */
export class OwnWriter implements Writer {
  readonly name: string
  readonly overlaysWrites: boolean
  readonly #settings: WriterSettings
  readonly #links = new Set<Link>()
  readonly #run = FiberRef.unsafeMake<Run>({ author: undefined })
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
   * Runs an effect as this controller. Its writes are not echoed to `author`, the key being reconciled.
   * Those of a fiber that outlives it are, since no run is left to act on them.
   */
  as<A, E, R>(author: string | undefined, effect: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> {
    return Effect.suspend(() => {
      const run: Run = { author }
      const end = Effect.sync(() => {
        run.author = undefined
      })
      return effect.pipe(Effect.locally(currentWriter, this), Effect.locally(this.#run, run), Effect.ensuring(end))
    })
  }

  /** Passes an informer's changes to the watcher from now on. */
  watch(source: Source, watcher: Watcher): void {
    this.#addWatcher(this.#linkTo(source), watcher)
  }

  /** The same for an informer whose Stream somebody has wrapped. Gives the function to call with that Stream's changes. */
  watchThroughStream(source: Source, watcher: Watcher): (change: Change) => void {
    const link = this.#open(source, true)
    this.#addWatcher(link, watcher)
    return (change) => link.deliver(change)
  }

  sources(): ReadonlyArray<Source> {
    return Array.from(this.#links, (link) => link.source)
  }

  overlayOf(source: Source): ReadonlyMap<string, Live> | undefined {
    if (this.#settings.mode === "off" || this.#closed || source.exit !== undefined) return undefined
    return (this.#linksOf(source)[0] ?? this.#linkTo(source)).ledger.overlay
  }

  cachedCopy(cluster: Cluster, resource: Id, key: string): Effect.Effect<CachedCopy | undefined> {
    return Effect.map(FiberRef.get(this.#run), ({ author }) => {
      // With no overlay, the cache is likely to lack this controller's own last write.
      if (this.#settings.mode === "off") return undefined
      const { json, watchers } = lookUp(this.#linksFor(cluster, resource), key)
      const wakes = (watcher: Watcher): boolean =>
        json !== undefined && author !== undefined && watcher.alwaysWakes(json, author)
      return json && { json, wakesIfStale: watchers.some(wakes) }
    })
  }

  close(): void {
    this.#closed = true
    for (const link of this.#links) link.close()
  }

  #addWatcher(link: Link, watcher: Watcher): void {
    const onRollback = (): void => {
      // The restore may have undone writes to other resources too, whose own informers can be too far behind to tell.
      for (const other of this.#links) if (other.source !== link.source) other.ledger.snapshot(true)
      watcher.onRollback()
    }
    link.watchers.push({ ...watcher, onRollback })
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
      .sort((a, b) => b.watchers.length - a.watchers.length)
  }

  around(write: Write, send: Send): Effect.Effect<Answer, ClientError> {
    return Effect.gen(this, function* () {
      const links = this.#linksFor(write.cluster, write.request.resource)
      if (links.length === 0) return yield* send(write.request)
      const { name, namespace, body, subresource, query } = write.request
      const key = name === undefined ? undefined : keyOf({ name, namespace })
      if (this.#settings.mode === "off") {
        // Only a new object is followed, since one that is deleted before the watch has shown it would wake nobody.
        const lacking = links.filter(({ ledger }) => key === undefined || ledger.cached(key) === undefined)
        return yield* this.#send(
          { write, key, base: undefined, stamp: undefined, run: { author: undefined } },
          lacking,
          send,
        )
      }
      const { cached, json: live, watchers } = lookUp(links, key)
      const applying = write.kind === "apply"
      if (
        applying &&
        watchers.length > 0 &&
        matchesApplied(body, live, { manager: query?.fieldManager, subresource, ignore: STAMP })
      ) {
        return { json: cloneJson(live), created: false }
      }

      const precondition = preconditionOf(write)
      const base = write.kind === "create" ? undefined : (precondition ?? cached?.metadata.resourceVersion)
      const run = yield* FiberRef.get(this.#run)
      const attempt = (write: Write, stamp: string | undefined): Effect.Effect<Answer, ClientError> => {
        const sent = stamp === undefined ? write : withBody(write, withStamp(write.request.body, stamp))
        return this.#send({ write: sent, key, base, stamp, run }, links, send)
      }
      const stamps = this.#stamps(write, links)
      // A replacement or an apply that left out the live stamp would remove it, and that is a change too.
      const kept = stamps && (write.kind === "update" || applying) ? stampOf(cached) : undefined
      const plain = kept === undefined ? write : withBody(write, withStamp(body, kept))
      const stamp = stamps ? yield* stampFor(this.#settings.id, plain, base, live, send) : undefined

      const resourceVersion = base ?? (write.recheck && ONLY_IF_ABSENT)
      if (!applying || precondition !== undefined || resourceVersion === undefined) return yield* attempt(plain, stamp)
      const conditional = withBody(plain, withMetadata(plain.request.body, { resourceVersion }))
      const unstamped = (write: Write): Effect.Effect<Answer, ClientError> => attempt(write, undefined)
      const again = kept === undefined ? unstamped(plain) : keepingLiveStamp(plain, send, unstamped)
      return yield* Effect.catchTag(attempt(conditional, stamp), "Conflict", () =>
        Effect.zipRight(write.recheck ?? Effect.void, again),
      )
    })
  }

  #stamps({ request }: Write, links: ReadonlyArray<Link>): boolean {
    const { mode, unstamped } = this.#settings
    return (
      mode === "annotation" &&
      request.subresource === undefined &&
      links.some((link) => link.watchers.length > 0) &&
      !unstamped.some((exempt) => resourceName(exempt) === resourceName(request.resource))
    )
  }

  #send(attempt: Attempt, links: ReadonlyArray<Link>, send: Send): Effect.Effect<Answer, ClientError> {
    return Effect.acquireUseRelease(
      Effect.sync(() => links.map((link) => ({ link, pending: link.ledger.begin(attempt.key, attempt.base) }))),
      () => send(attempt.write.request),
      (open, exit) =>
        Effect.sync(() => {
          for (const { link, pending } of open) {
            link.ledger.end(
              pending,
              Exit.isSuccess(exit) ? this.#outcome(attempt, exit.value, link.source) : lossOf(exit.cause),
            )
          }
        }),
    )
  }

  #outcome(attempt: Attempt, answer: Answer, source: Source): Outcome<KubeObject> | "unknown" {
    const { json } = answer
    if (attempt.write.kind === "delete") return "unknown"
    if (!isObject<KubeObject>(json) || typeof json.metadata.resourceVersion !== "string") return "unknown"
    const { deletionTimestamp, finalizers, resourceVersion } = json.metadata
    // Removing the last finalizer deletes the object, and is answered with the version before.
    if (deletionTimestamp && (!finalizers?.length || resourceVersion === preconditionOf(attempt.write))) {
      return "unknown"
    }
    const key = keyOf(json)
    // Where an informer's cluster is unknown, only the uid can prove that the write went there.
    if (source.cluster === undefined && source.get(key)?.metadata.uid !== json.metadata.uid) return "unknown"
    // An echo that has beaten the response is decoded already.
    const echoed = source.versionOf(key) === resourceVersion ? source.get(key) : undefined
    const object = source.selects(json) ? (echoed ?? source.fromServerJson(json)) : undefined
    if (object === undefined) return "unknown"
    const claim = this.#claim(attempt, json, answer.created)
    const isAllOurs = (old: Live, now: Live): boolean => {
      const [before, after] = [source.toServerJson(old), source.toServerJson(now)]
      return before && after
        ? isOnlyWhatWasSent(attempt.write, before, after, true)
        : isOnlyWhatWasSent(attempt.write, old, now, false)
    }
    return { object, claim: claim && { ...claim, isAllOurs } }
  }

  /** A write that changes nothing is answered with the current version, which may be somebody else's. */
  #claim({ write, base, stamp, run: { author } }: Attempt, json: Live, created: boolean): Claim | undefined {
    if (author === undefined) return undefined
    const proven =
      this.#settings.mode === "annotation"
        ? stamp !== undefined && stampOf(json) === stamp && created === (base === undefined)
        : created || preconditionOf(write) !== undefined
    if (proven && (created || base === undefined)) return { author, follows: "nothing" }
    if (proven && base !== undefined) {
      return json.metadata.resourceVersion === base ? undefined : { author, follows: { version: base } }
    }
    return write.claim ? { author, follows: "anything" } : undefined
  }
}
