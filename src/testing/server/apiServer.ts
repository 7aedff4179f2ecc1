import { sameJson } from "../../internal/json.js"
import { describeThrown } from "../../internal/thrown.js"
import { keyOf } from "../../model/object.js"
import type { Id } from "../../model/Resource.js"
import { resourceName } from "../../model/resources.js"
import { Access, type Account } from "./access.js"
import { answerAccessReview } from "./accessReviews.js"
import type { Admission } from "./admission.js"
import type { Call } from "./call.js"
import { Catalog, DEFINITIONS, type Served } from "./catalog.js"
import { admitConnection, CONNECTIONS } from "./connections.js"
import type { Converters } from "./conversion.js"
import { asRead, establishedStatus } from "./defaults.js"
import { collect, remove, type ScopeOf } from "./deletion.js"
import { discover, serviceUnavailable, subresourcesOf, unavailableVersions } from "./discovery.js"
import { timestamp } from "./document.js"
import { evict } from "./eviction.js"
import { listPage, selectionOf } from "./lists.js"
import { ContainerLogs, type LogReader } from "./logs.js"
import { noSuchResource, notFound, Refusal } from "./refusals.js"
import type { Subject } from "./reviews.js"
import { asReplicasPatch, readScale, scaleOf } from "./scale.js"
import { type Commit, Storage, type Stored } from "./storage.js"
import { issueToken } from "./tokens.js"
import { type StreamingLists, Watcher } from "./watcher.js"
import { present, presentList, type View } from "./wire.js"
import { type ReadyWorkloads, reportReady } from "./workloads.js"
import { Write } from "./writes.js"

export interface Settings {
  readonly resources?: ReadonlyArray<Id> | undefined
  readonly streamingLists?: StreamingLists | undefined
  readonly opaqueVersions?: boolean | undefined
  readonly aggregatedDiscovery?: boolean | undefined
  readonly readyWorkloads?: ReadyWorkloads | undefined
  readonly account?: Account | undefined
}

export type Answer = { readonly status: number; readonly json: unknown } | Refusal | Watcher | LogReader

const SUCCESS = { kind: "Status", apiVersion: "v1", metadata: {}, status: "Success" }

const reviewDeletion = (served: Served, all: ReadonlyArray<Stored>, { reviews }: Call): void => {
  if (reviews === undefined) return
  const subjects = all.map(({ object }): Subject => ({ operation: "DELETE", object: undefined, oldObject: object }))
  for (const subject of subjects) reviews.mutate(served, subject)
  reviews.validate(served, subjects)
}

/** The Kubernetes API as a synchronous function of requests and time. It knows nothing of connections or faults. */
export class ApiServer {
  readonly storage: Storage
  readonly logs: ContainerLogs
  readonly admission: Admission = {}
  readonly access: Access
  private readonly catalog: Catalog
  private scopes: { readonly generation: number; readonly namespaced: ReadonlyMap<string, boolean> } | undefined
  /** Commits that the server's own controllers have yet to see. */
  private readonly unsettled: Array<Commit> = []

  constructor(
    private readonly settings: Settings,
    onCommit: (commit: Commit) => void,
  ) {
    this.catalog = new Catalog(settings.resources ?? [])
    this.storage = new Storage(settings.opaqueVersions ?? false, (commit) => {
      this.unsettled.push(commit)
      onCommit(commit)
    })
    this.access = new Access(this.storage, settings.account)
    this.logs = new ContainerLogs(this.storage)
  }

  /** `stale` is a version that a list is answered from. */
  handle(call: Call, now: number, stale?: string): Answer {
    try {
      const answer = this.answer(call, now, stale)
      if (this.unsettled.length > 0) this.settle(timestamp(now))
      return answer
    } catch (thrown) {
      return thrown instanceof Refusal ? thrown : new Refusal(500, describeThrown(thrown))
    }
  }

  /** Rises whenever `serves` may give another answer. */
  get catalogGeneration(): number {
    return this.catalog.generation
  }

  serves({ apiVersion, plural }: Id): boolean {
    return this.catalog.find(apiVersion, plural) !== undefined
  }

  /** Converts between the versions of a resource that a definition serves, from now on. */
  convertWith(converters: Converters): void {
    this.catalog.converters.set(resourceName(converters), converters)
    this.define()
  }

  /** Gives a function that puts everything back as it is now. */
  backup(): () => void {
    const restore = this.storage.backup()
    return () => {
      restore()
      this.define()
    }
  }

  private answer(call: Call, now: number, stale: string | undefined): Answer {
    const { storage } = this
    if (this.admission.authenticate?.(call) === false) throw new Refusal(401, "Unauthorized")
    if (call.discovery) {
      const aggregated = call.discovery.aggregated && this.settings.aggregatedDiscovery !== false
      return { status: 200, json: discover(this.catalog.all(), storage, call.discovery.path, aggregated) }
    }
    this.access.authorize(call)
    const served = this.route(call)
    const review = call.verb === "create" && answerAccessReview(this.access, served, call)
    if (review) return { status: 201, json: review }
    const view = { served, metadataOnly: call.metadataOnly }
    if (call.subresource !== undefined && call.subresource !== "status") return this.subresource(served, call, now)
    switch (call.verb) {
      case "get":
        return { status: 200, json: present(view, this.find(served, call).object) }
      case "list":
        return { status: 200, json: listPage(storage, view, call, stale) }
      case "watch":
        return new Watcher(storage, view, call, this.settings.streamingLists ?? "serve")
      case "delete": {
        if (call.name === undefined) return this.deleteCollection(view, call, timestamp(now))
        const stored = this.find(served, call)
        reviewDeletion(served, [stored], call)
        const remains = remove(storage, stored, call, timestamp(now))
        const details = { name: stored.name, group: served.group || undefined, kind: served.plural, uid: stored.uid }
        return { status: 200, json: remains ? present(view, remains) : { ...SUCCESS, details } }
      }
      default: {
        const write = new Write(storage, served, call, timestamp(now), this.admission.mutate, this.access)
        const { created, object } = write[call.verb]()
        return { status: created ? 201 : 200, json: present(view, object) }
      }
    }
  }

  /** Answers with the objects as they were before. */
  private deleteCollection(view: View, call: Call, time: string): Answer {
    const { storage } = this
    const { range, selects } = selectionOf(view.served, call)
    const metadata = { resourceVersion: storage.format(storage.version) }
    const selected = storage.table(view.served.name).read(range, selects)
    reviewDeletion(view.served, selected, call)
    for (const stored of selected) remove(storage, stored, call, time)
    const objects = selected.map(({ object }) => object)
    return { status: 200, json: presentList(view, objects, metadata) }
  }

  /** Any subresource but `status`, which is read and written like the object itself. */
  private subresource(served: Served, call: Call, now: number): Answer {
    const { storage } = this
    const stored = this.find(served, call)
    if (call.subresource === "log") return this.logs.open(stored, call, now)
    if (CONNECTIONS.includes(call.subresource)) return { status: 101, json: admitConnection(stored, call) }
    if (call.subresource === "token") return { status: 201, json: issueToken(storage, stored, call, now) }
    if (call.subresource === "eviction") {
      evict(storage, stored, call, timestamp(now))
      return { status: 201, json: { ...SUCCESS, code: 201 } }
    }
    const { scale } = served
    if (scale === undefined) throw noSuchResource()
    const current = asRead(served, stored.object)
    if (call.verb === "get") return { status: 200, json: readScale(served, scale, current) }
    const patch = asReplicasPatch(served, scale, current, call)
    const { object } = new Write(storage, served, patch, timestamp(now), undefined, this.access).patch()
    return { status: 200, json: scaleOf(served, scale, asRead(served, object)) }
  }

  /** An object's resource as it is defined now, which may differ from when the object was stored. */
  servedNow({ served }: Stored): Served {
    return this.catalog.find(served.apiVersion, served.plural) ?? served
  }

  private route({ verb, apiVersion, plural, namespace, name, subresource }: Call): Served {
    if (unavailableVersions(this.storage).some((it) => it.apiVersion === apiVersion)) throw serviceUnavailable()
    const served = this.catalog.find(apiVersion, plural)
    const collection = verb === "list" || verb === "watch"
    if (served === undefined) throw noSuchResource()
    if (namespace === undefined ? served.namespaced && !collection : !served.namespaced) throw noSuchResource()
    const target = subresource === undefined ? served : subresourcesOf(served).find((it) => it.name === subresource)
    if (target === undefined) throw noSuchResource()
    const asked = verb === "delete" && name === undefined ? "deletecollection" : verb
    if (!target.verbs.includes(asked) || (name === undefined && (verb === "update" || verb === "patch"))) {
      throw new Refusal(405, `the server does not allow ${asked} here`)
    }
    return served
  }

  private find(served: Served, { name = "", namespace }: Call): Stored {
    const stored = this.storage.get(served.name, keyOf({ name, namespace }))
    if (stored === undefined) throw notFound(served, name)
    return stored
  }

  private readonly scopeOf: ScopeOf = (apiVersion, kind) => {
    if (this.scopes?.generation !== this.catalog.generation) {
      const entries = this.catalog.all().map((it) => [`${it.apiVersion} ${it.kind}`, it.namespaced] as const)
      this.scopes = { generation: this.catalog.generation, namespaced: new Map(entries) }
    }
    return this.scopes.namespaced.get(`${apiVersion} ${kind}`)
  }

  private settle(time: string): void {
    // The list grows while it is walked.
    for (const commit of this.unsettled) {
      collect(this.storage, this.scopeOf, commit, time)
      if (this.settings.readyWorkloads) reportReady(this.storage, commit, time, this.settings.readyWorkloads)
      if (commit.resource === DEFINITIONS) this.establish(commit.key)
    }
    this.unsettled.length = 0
  }

  private establish(name: string): void {
    this.define()
    const definition = this.storage.get(DEFINITIONS, name)
    if (definition === undefined) return
    const status = establishedStatus(definition.object)
    if (!sameJson(status, definition.object.status))
      this.storage.put(definition.served, { ...definition.object, status })
  }

  private define(): void {
    this.catalog.define(this.storage.list(DEFINITIONS).map(({ object }) => object))
  }
}
