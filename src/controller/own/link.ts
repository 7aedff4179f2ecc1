import * as Either from "effect/Either"
import type { Writer } from "../../client/writes.js"
import type { Core, Tap } from "../../informer/reflector.js"
import { cloneJson } from "../../internal/json.js"
import type { Change } from "../../model/change.js"
import type { ClientError } from "../../model/KubeError.js"
import type { KubeObject, Live } from "../../model/object.js"
import { matchesFields, matchesLabels, parseFields, parseLabels } from "../../model/selectors.js"
import { Ledger, type Listener } from "./ledger.js"

/** Whether an informer's namespace and selectors take in an object. */
export const selects = ({ options: { watch, resource } }: Core<KubeObject>, json: Live): boolean =>
  (!resource.namespaced || watch.namespace === undefined || watch.namespace === json.metadata.namespace) &&
  Either.getOrElse(
    Either.zipWith(
      parseLabels(watch.labels),
      parseFields(watch.fields),
      (labels, fields) => matchesLabels(labels, json.metadata.labels) && matchesFields(fields, json),
    ),
    () => false,
  )

/** A response as an informer would store it, unless it is of another API version, or partial, or undecodable. */
export const asStored = <A extends KubeObject>({ options, store }: Core<A>, json: Live): Live<A> | undefined => {
  const { resource, watch } = options
  if (!resource.metadataOnly && (json.apiVersion !== resource.apiVersion || json.kind !== resource.kind))
    return undefined
  // The writer gets the response too, and may change it.
  const { metadata, ...content } = cloneJson(json)
  if (watch.managedFields === "drop") delete metadata.managedFields
  const partial = { apiVersion: "meta.k8s.io/v1", kind: "PartialObjectMetadata" }
  return Either.getOrUndefined(store.prepare({ ...(resource.metadataOnly ? partial : content), metadata }))
}

/** What a controller does about one informer's changes. */
export interface Watcher<A> {
  change(...args: Parameters<Listener<A>>): void
  rolledBack(): void
}

/** Ties one controller's ledger to one informer. */
export class Link<A extends KubeObject> implements Tap<A> {
  readonly core: Core<A>
  readonly ledger: Ledger<A>
  /** Empty if the controller only reads this informer. */
  readonly watchers: Array<Watcher<A>> = []
  readonly close: () => void
  #lastFailure: ClientError | undefined

  constructor(core: Core<A>, writer: Writer, mode: "versions" | "annotation" | "off", onClose: () => void) {
    this.core = core
    this.#lastFailure = core.vitals.error
    this.ledger = new Ledger(core, mode === "versions" ? "ordered" : "opaque", (change, author) => {
      for (const watcher of this.watchers) watcher.change(change, author)
    })
    const untap = core.tap(this)
    if (mode !== "off") core.overlays.set(writer, this.ledger.overlay)
    this.close = () => {
      untap()
      core.overlays.delete(writer)
      onClose()
    }
  }

  change(change: Change<A>, admitted: boolean): void {
    this.ledger.change(change, admitted)
  }

  snapshot(rollback: boolean): void {
    this.ledger.snapshot(rollback)
    if (rollback) for (const watcher of this.watchers) watcher.rolledBack()
  }

  flush(): void {
    const { error } = this.core.vitals
    if (error !== undefined && error !== this.#lastFailure) this.ledger.doubt()
    this.#lastFailure = error
    this.ledger.advanced()
  }

  stop(): void {
    this.close()
  }
}

/** What a controller's informers hold under one key. */
export interface Found {
  readonly cached?: Live | undefined
  /** The same as the server's JSON, if that can be had. */
  readonly live?: KubeObject | undefined
  /** Whether `live` may answer for the server: if it is stale, an event is sure to come and wake the controller. */
  readonly current: boolean
}

export const lookUp = (links: ReadonlyArray<Link<KubeObject>>, key: string | undefined): Found => {
  if (key === undefined) return { current: false }
  for (const { core, ledger, watchers } of links) {
    const cached = ledger.cached(key)
    if (cached === undefined) continue
    const current = watchers.length > 0 && ledger.isSure(key) && !core.undecodable.has(key)
    return { cached, live: core.options.toJson(cached), current }
  }
  return { current: false }
}
