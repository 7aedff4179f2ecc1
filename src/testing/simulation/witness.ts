import * as Effect from "effect/Effect"
import type { Take } from "../../edition/effect3/streams.js"
import { Subscriber } from "../../informer/subscriber.js"
import { sameJson } from "../../internal/json.js"
import type { Change } from "../../model/change.js"
import type { InformerStopped, SubscriberOverflow } from "../../model/informerErrors.js"
import { isObject, type KubeObject, type Live } from "../../model/object.js"
import { fromServerJson, type Listener, type Source } from "../../model/source.js"
import type { ApiServer } from "../server/apiServer.js"
import type { Storage } from "../server/storage.js"
import { present, toText } from "../server/wire.js"
import type { Journal } from "./journal.js"

/** So small that a slow subscriber's backlog is merged. */
const BUFFER = 2

const versionOf = (object: Live | undefined): string => (object ? `@${object.metadata.resourceVersion}` : "nothing")

/** A subscriber to one informer, which judges what it is told and keeps a copy of the cache from that alone. */
export class Witness {
  readonly source: Source
  /** How many snapshots have landed. */
  snapshots = 0
  /** The subscriber takes changes only while this is open. */
  readonly attentive = Effect.unsafeMakeLatch(true)
  readonly #actor: string
  readonly #server: ApiServer
  readonly #storage: Storage
  readonly #journal: Journal
  readonly #copy = new Map<string, Live>()
  /** Each key's latest version, which outlasts its deletion. */
  readonly #marks = new Map<string, number>()
  /** The informer has reported a rollback since the subscriber last took changes. */
  #rolledBack = false
  /** Keys that did not decode at a rollback. Their last good state may have been undone, which shows only later. */
  readonly #outlasted = new Set<string>()
  /** How many changes there have been since it last took any. */
  #emitted = 0
  #dismissed = false
  #removeListener = (): void => {}

  constructor(source: Source, actor: string, server: ApiServer, journal: Journal) {
    this.source = source
    this.#actor = actor
    this.#server = server
    this.#storage = server.storage
    this.#journal = journal
  }

  /** The server's version that the informer has reached, or 0. */
  get cursor(): number {
    return this.#storage.parse(this.source.versionIn(undefined))
  }

  /** Subscribes now, and gives the Effect that listens until the informer stops. */
  subscribe(): Effect.Effect<void> {
    const subscriber = new Subscriber(this.source, BUFFER)
    const listener: Listener<KubeObject> = {
      // It takes even what plugins filter out, or its copy would have gaps.
      onChange: (change) => {
        this.#emitted++
        subscriber.onChange(change)
      },
      onBatchEnd: () => subscriber.onBatchEnd(),
      onStop: (exit) => subscriber.onStop(exit),
      onSnapshot: (rollback) => {
        this.snapshots++
        this.#rolledBack ||= rollback
        if (rollback) for (const key of this.source.undecodable.keys()) this.#outlasted.add(key)
      },
    }
    this.#removeListener()
    this.#copy.clear()
    this.source.replay(listener)
    this.#removeListener = this.source.addListener(listener)
    const consume: Take<never, InformerStopped | SubscriberOverflow> = Effect.flatMap(
      this.attentive.whenOpen(subscriber.take),
      (batch) => {
        if (batch === undefined) return Effect.succeed(undefined)
        this.#hear(batch)
        return consume
      },
    )
    return Effect.catchAll(Effect.asVoid(consume), (error) =>
      error._tag === "SubscriberOverflow" && !this.source.exit ? this.subscribe() : Effect.void,
    )
  }

  /** Stops judging. */
  dismiss(): void {
    this.#dismissed = true
    this.attentive.unsafeOpen()
  }

  #hear(batch: ReadonlyArray<Change>): void {
    if (this.#dismissed) return
    for (const change of batch) this.#judge(change)
    this.#emitted = 0
    if (!this.#rolledBack) return
    this.#rolledBack = false
    for (const key of this.#marks.keys()) if (!this.#copy.has(key)) this.#marks.delete(key)
  }

  #judge(change: Change): void {
    const { key, object } = change
    const known = this.#copy.get(key)
    const flagged = change._tag === "Updated" && change.rollback
    const told = `${change._tag} ${this.source.resourceName} ${key} ${versionOf(object)}`
    this.#journal.note(this.#actor, `sees ${told}${flagged ? " (rollback)" : change.fromSnapshot ? " (list)" : ""}`)

    const version = this.#storage.parse(object.metadata.resourceVersion)
    const mark = this.#marks.get(key) ?? 0
    const restored = this.#rolledBack || this.#outlasted.delete(key)
    if (version < mark && !(restored && (flagged || change._tag !== "Updated"))) {
      const detail = `${this.#actor} was told ${told} after @${this.#storage.format(mark)}, and of no rollback`
      this.#journal.violate("no-time-travel", detail)
    }
    const follows = change._tag === "Added" ? known === undefined : known?.metadata.uid === object.metadata.uid
    // A list may show new content at the same version, since the server fills in new defaults as it reads.
    const defaulted = change.fromSnapshot && !sameJson(known, object)
    const repeats = change._tag === "Updated" && !flagged && version === mark && !defaulted
    // A merged backlog keeps every deletion, even of an object whose addition it has absorbed.
    const absorbed = change._tag === "Deleted" && known === undefined && this.#emitted > BUFFER
    if ((!follows && !absorbed) || repeats) {
      this.#journal.violate("faithful-changes", `${this.#actor} was told ${told} while it had ${versionOf(known)}`)
    }
    this.#marks.set(key, version)
    // The deletion of such a state bears the undone version, which the next object of that name need not reach.
    if (change._tag === "Deleted" && restored && !this.#rolledBack) this.#marks.delete(key)
    if (change._tag === "Deleted") this.#copy.delete(key)
    else this.#copy.set(key, object)
  }

  /** Says how the cache, the subscriber's copy or a controller's view differs from the server, if one does. */
  difference(): string | undefined {
    const { source } = this
    const subject = `${source.resourceName} in ${this.#actor}`
    if (!source.synced) return `the cache of ${subject} has not synced`
    const wanted = new Map<string, Live>()
    /** The uids of the objects that do not decode, by key. */
    const unusable = new Map<string, string>()
    for (const entry of this.#storage.list(source.resourceName)) {
      const { key, object, uid } = entry
      const served = this.#server.servedNow(entry)
      const view = { served: { ...served, apiVersion: source.resource.apiVersion }, metadataOnly: false }
      const json: unknown = JSON.parse(toText(present(view, object)))
      if (!isObject<KubeObject>(json) || !source.selects(json)) continue
      const stored = fromServerJson(source, json)
      if (stored === undefined) unusable.set(key, uid)
      else wanted.set(key, stored)
    }
    const cache = new Map(source.keys().map((key) => [key, source.get(key)]))
    const views: ReadonlyArray<readonly [name: string, objects: ReadonlyMap<string, Live | undefined>]> = [
      ["the cache", cache],
      ["a subscriber's copy", this.#copy],
      ...[...(source.cluster?.controllers ?? [])].map(
        (controller) => ["a controller's view", new Map([...cache, ...(controller.overlayOf(source) ?? [])])] as const,
      ),
    ]
    for (const [name, objects] of views) {
      for (const key of new Set([...wanted.keys(), ...objects.keys()])) {
        const [held, real] = [objects.get(key), wanted.get(key)]
        // The last good state of an object stays while it does not decode, but not that of an earlier one of its name.
        if (sameJson(held, real) || (unusable.has(key) && held?.metadata.uid === unusable.get(key))) continue
        const instead = unusable.has(key) ? "another object, which does not decode" : versionOf(real)
        const other = versionOf(held) === instead ? "other content" : instead
        return `${name} of ${subject} has ${versionOf(held)} for ${key}, and the server has ${other}`
      }
    }
    return undefined
  }
}
