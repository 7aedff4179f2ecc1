import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as FiberRef from "effect/FiberRef"
import type { ConnectionService } from "../../client/Connection.js"
import { type Answer, currentWriter, type Send, type Write, type Writer } from "../../client/writes.js"
import { type Core, informersOn } from "../../informer/core.js"
import { at, cloneJson, stringAt } from "../../model/json.js"
import type { ClientError } from "../../model/KubeError.js"
import { isObject, type KubeObject, keyOf, type Live } from "../../model/object.js"
import type { Id } from "../../model/Resource.js"
import { resourceName } from "../../model/resources.js"
import type { Claim, Outcome } from "./ledger.js"
import { asStored, Link, selects, type Watcher } from "./link.js"
import { matchesApplied } from "./matcher.js"
import { mayStamp, STAMP, stampOf, withMetadata, withStamp } from "./stamp.js"

export interface WriterSettings {
  readonly name: string
  readonly mode: "versions" | "annotation" | "off"
  /** This running writer, in stamps. */
  readonly id: string
  readonly unstamped: ReadonlyArray<Id>
  /** The cluster of informers that were built without a `Client` in sight. */
  readonly connection: ConnectionService
}

/** A write as it is sent, with what is known of it beforehand. */
interface Attempt {
  readonly write: Write
  readonly key: string | undefined
  /** The version that it is based on: its precondition, or else the cached one. */
  readonly base: string | undefined
  readonly stamp: string | undefined
  readonly author: string | undefined
}

/** The version without which the server would refuse the write. */
const preconditionOf = ({ kind, request: { body } }: Write): string | undefined => {
  if (kind !== "json") return stringAt(body, "metadata", "resourceVersion") || undefined
  const steps: ReadonlyArray<unknown> = Array.isArray(body) ? body : []
  const step = steps.find((step) => at(step, "path") === "/metadata/resourceVersion")
  return stringAt(step, "value") || undefined
}

const withBody = (write: Write, body: unknown): Write => ({ ...write, request: { ...write.request, body } })

/** Sends one controller's writes, and keeps its ledgers up to date about them. */
export class OwnWriter implements Writer {
  readonly name: string
  readonly #settings: WriterSettings
  readonly #links = new Map<Core<KubeObject>, Link<KubeObject>>()
  readonly #author = FiberRef.unsafeMake<string | undefined>(undefined)
  #closed = false

  constructor(settings: WriterSettings) {
    this.name = settings.name
    this.#settings = settings
  }

  /** How much its ledgers remember. */
  get size(): number {
    return [...this.#links.values()].reduce((sum, link) => sum + link.ledger.size, 0)
  }

  /** Runs an effect as this controller. Its writes are not echoed to `author`, the key being reconciled. */
  as<A, E, R>(author: string | undefined, effect: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> {
    return effect.pipe(Effect.locally(currentWriter, this), Effect.locally(this.#author, author))
  }

  /** Tells the watcher of an informer's changes from now on. */
  watch(core: Core<KubeObject>, watcher: Watcher<KubeObject>): void {
    this.#link(core).watchers.push(watcher)
  }

  close(): void {
    this.#closed = true
    for (const link of this.#links.values()) link.close()
  }

  #link(core: Core<KubeObject>): Link<KubeObject> {
    const versions = this.#settings.mode === "annotation" ? "opaque" : "ordered"
    const link = this.#links.get(core) ?? new Link(core, this, versions, () => this.#links.delete(core))
    this.#links.set(core, link)
    return link
  }

  /** The informers that could hear of a write, those that wake the controller first. */
  #linksFor({ connection, request }: Write): Array<Link<KubeObject>> {
    const name = resourceName(request.resource)
    return [...new Set([...this.#links.keys(), ...informersOn(connection)])]
      .filter((core) => core.resourceName === name && core.exit === undefined)
      .filter((core) => (core.options.connection ?? this.#settings.connection) === connection)
      .map((core) => this.#link(core))
      .sort((a, b) => b.watchers.length - a.watchers.length)
  }

  around(write: Write, send: Send): Effect.Effect<Answer, ClientError> {
    return Effect.flatMap(FiberRef.get(this.#author), (author) => {
      const links = this.#closed || this.#settings.mode === "off" ? [] : this.#linksFor(write)
      if (links.length === 0) return send(write.request)
      const { name, namespace, body, subresource, query } = write.request
      const key = name === undefined ? undefined : keyOf({ name, namespace })
      const holder = key === undefined ? undefined : links.find((link) => link.ledger.cached(key) !== undefined)
      const cached = key === undefined ? undefined : holder?.ledger.cached(key)
      const precondition = preconditionOf(write)
      const base = write.kind === "create" ? undefined : (precondition ?? cached?.metadata.resourceVersion)
      // Only an informer that wakes the controller may answer for the server: if it is stale, its next event says so.
      const trusted = holder !== undefined && holder.watchers.length > 0
      const live = cached && trusted ? holder.core.options.toJson(cached) : undefined

      const attempt = (write: Write, stamped: boolean): Effect.Effect<Answer, ClientError> => {
        const stamp = stamped ? [this.#settings.id, ...(base === undefined ? [] : [base])].join() : undefined
        const sent = stamp === undefined ? write : withBody(write, withStamp(write.request.body, stamp))
        return this.#send({ write: sent, key, base, stamp, author }, links, send)
      }
      const stamps = this.#stamps(write, links)
      const stamped = stamps && mayStamp(write, base, live)
      // A replacement or an apply that left out the live stamp would remove it, and that is a change too.
      const kept =
        stamps && !stamped && (write.kind === "update" || write.kind === "apply") ? stampOf(cached) : undefined
      const plain = kept === undefined ? write : withBody(write, withStamp(body, kept))

      if (write.kind !== "apply" || !trusted) return attempt(plain, stamped)
      if (live && matchesApplied(body, live, { manager: query?.fieldManager, subresource, ignore: STAMP })) {
        return Effect.succeed({ json: cloneJson(live), created: false })
      }
      if (precondition !== undefined) return attempt(plain, stamped)
      const conditional = withBody(plain, withMetadata(plain.request.body, { resourceVersion: base }))
      return Effect.catchTag(attempt(conditional, stamped), "Conflict", () => attempt(plain, false))
    })
  }

  #stamps({ request }: Write, links: ReadonlyArray<Link<KubeObject>>): boolean {
    const { mode, unstamped } = this.#settings
    return (
      mode === "annotation" &&
      request.subresource === undefined &&
      links.some((link) => link.watchers.length > 0) &&
      !unstamped.some((exempt) => resourceName(exempt) === resourceName(request.resource))
    )
  }

  #send(attempt: Attempt, links: ReadonlyArray<Link<KubeObject>>, send: Send): Effect.Effect<Answer, ClientError> {
    return Effect.acquireUseRelease(
      Effect.sync(() => links.map((link) => ({ link, ticket: link.ledger.begin(attempt.key, attempt.base) }))),
      () => send(attempt.write.request),
      (open, exit) =>
        Effect.sync(() => {
          for (const { link, ticket } of open) {
            link.ledger.end(ticket, Exit.isSuccess(exit) ? this.#outcome(attempt, exit.value, link.core) : undefined)
            link.core.reportDrops()
          }
        }),
    )
  }

  #outcome(attempt: Attempt, answer: Answer, core: Core<KubeObject>): Outcome<KubeObject> | "deleted" | undefined {
    const { json } = answer
    if (attempt.write.kind === "delete") return "deleted"
    if (!isObject<KubeObject>(json) || typeof json.metadata.resourceVersion !== "string") return undefined
    const { deletionTimestamp, finalizers, resourceVersion } = json.metadata
    // Removing the last finalizer deletes the object, and is answered with the version before.
    if (deletionTimestamp && (!finalizers?.length || resourceVersion === preconditionOf(attempt.write)))
      return undefined
    const object = selects(core, json) ? asStored(core, json) : undefined
    return object && { object, claim: this.#claim(attempt, json, answer.created) }
  }

  /** A write that changes nothing is answered with the current version, which may be somebody else's. */
  #claim({ write, base, stamp, author }: Attempt, json: Live, created: boolean): Claim | undefined {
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
