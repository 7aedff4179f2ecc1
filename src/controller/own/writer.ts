import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as FiberRef from "effect/FiberRef"
import type { ConnectionService } from "../../client/Connection.js"
import { type Answer, currentWriter, type Send, type Write, type Writer } from "../../client/writes.js"
import { type Core, informersOn } from "../../informer/reflector.js"
import { at, cloneJson, stringAt } from "../../internal/json.js"
import type { ClientError } from "../../model/KubeError.js"
import { isObject, type KubeObject, keyOf, type Live } from "../../model/object.js"
import type { Id } from "../../model/Resource.js"
import { resourceName } from "../../model/resources.js"
import type { Claim, Outcome } from "./ledger.js"
import { asStored, Link, lookUp, selects, type Watcher } from "./link.js"
import { matchesApplied } from "./matcher.js"
import { STAMP, stampFor, stampOf, withMetadata, withStamp } from "./stamp.js"

export interface WriterSettings {
  readonly name: string
  readonly mode: "versions" | "annotation" | "off"
  /** This running writer, in stamps. */
  readonly id: string
  readonly unstamped: ReadonlyArray<Id>
  /** The cluster of informers that were built without a `Client` in sight. */
  readonly connection: ConnectionService
}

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

/** Sends one controller's writes, and keeps its ledgers up to date about them. */
export class OwnWriter implements Writer {
  readonly name: string
  readonly #settings: WriterSettings
  readonly #links = new Map<Core<KubeObject>, Link<KubeObject>>()
  readonly #run = FiberRef.unsafeMake<Run>({ author: undefined })
  #closed = false

  constructor(settings: WriterSettings) {
    this.name = settings.name
    this.#settings = settings
  }

  /** How much its ledgers remember. */
  get size(): number {
    return [...this.#links.values()].reduce((sum, link) => sum + link.ledger.size, 0)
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

  /** Tells the watcher of an informer's changes from now on. */
  watch(core: Core<KubeObject>, watcher: Watcher<KubeObject>): void {
    const rolledBack = (): void => {
      // The restore may have undone writes to other resources too, whose own informers can be too far behind to tell.
      for (const link of this.#links.values()) if (link.core !== core) link.ledger.snapshot(true)
      watcher.rolledBack()
    }
    this.#link(core).watchers.push({ change: (change, author) => watcher.change(change, author), rolledBack })
  }

  close(): void {
    this.#closed = true
    for (const link of this.#links.values()) link.close()
  }

  #link(core: Core<KubeObject>): Link<KubeObject> {
    const link = this.#links.get(core) ?? new Link(core, this, this.#settings.mode, () => this.#links.delete(core))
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
    return Effect.gen(this, function* () {
      const links = this.#closed ? [] : this.#linksFor(write)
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
      const { cached, live, current } = lookUp(links, key)
      const applying = write.kind === "apply"
      if (
        applying &&
        current &&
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

      if (!applying || precondition !== undefined || base === undefined) return yield* attempt(plain, stamp)
      const conditional = withBody(plain, withMetadata(plain.request.body, { resourceVersion: base }))
      return yield* Effect.catchTag(attempt(conditional, stamp), "Conflict", () => attempt(plain, undefined))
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
            link.ledger.end(
              ticket,
              Exit.isSuccess(exit) ? this.#outcome(attempt, exit.value, link.core) : lossOf(exit.cause),
            )
            link.core.reportDrops()
          }
        }),
    )
  }

  #outcome(attempt: Attempt, answer: Answer, core: Core<KubeObject>): Outcome<KubeObject> | "unknown" {
    const { json } = answer
    if (attempt.write.kind === "delete") return "unknown"
    if (!isObject<KubeObject>(json) || typeof json.metadata.resourceVersion !== "string") return "unknown"
    const { deletionTimestamp, finalizers, resourceVersion } = json.metadata
    // Removing the last finalizer deletes the object, and is answered with the version before.
    if (deletionTimestamp && (!finalizers?.length || resourceVersion === preconditionOf(attempt.write))) {
      return "unknown"
    }
    const object = selects(core, json) ? asStored(core, json) : undefined
    return object ? { object, claim: this.#claim(attempt, json, answer.created) } : "unknown"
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
