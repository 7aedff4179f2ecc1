import * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import { clusterOf } from "../client/cluster.js"
import type { Reader, Target } from "../client/read.js"
import type { Cluster } from "../model/cluster.js"
import type { OwnerReference } from "../model/MetaV1.js"
import { isObject, type KubeObject, keyOf, type Live } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { groupOf } from "../model/references.js"
import { resourceName } from "../model/resources.js"
import type { CacheSource } from "../model/source.js"
import type { View } from "../model/views.js"
import { type CachedCopy, currentWriter, type Writer } from "./writer.js"

type Kind = Pick<OwnerReference, "apiVersion" | "kind">

/** What the informers of one cluster hold, as the running controller sees it if there is one. It may be stale. */
export class Caches {
  readonly #cluster: Cluster
  readonly #writer: Writer | undefined
  readonly #sources: ReadonlyArray<CacheSource>

  constructor(cluster: Cluster, writer: Writer | undefined) {
    this.#cluster = cluster
    this.#writer = writer
    this.#sources = [...new Set([...(writer?.sources() ?? []), ...cluster.informers])].filter(
      (source) => source.synced && source.exit === undefined && source.cluster?.isSameServer(cluster) === true,
    )
  }

  #get(source: CacheSource, key: string): Live | undefined {
    return this.#writer?.overlayOf(source)?.get(key) ?? source.get(key)
  }

  #ofResource(resource: Id): Array<CacheSource> {
    return this.#sources.filter((source) => source.resourceName === resourceName(resource))
  }

  #ofKind({ apiVersion, kind }: Kind): Array<CacheSource> {
    return this.#sources.filter(({ resource }) => resource.kind === kind && resource.group === groupOf(apiVersion))
  }

  /** Whether an informer has listed the place of an object, which shows that this program may. */
  hasListed({ resource, namespace }: Target): boolean {
    return this.#ofResource(resource).some(
      (source) => source.watches(namespace) && source.versionIn(namespace) !== undefined,
    )
  }

  /**
   * The object that a write is for, `"absent"`, or `undefined` if no cache can say. A transform may have cut anything
   * but its name, uid and version. It is absent only from an informer that would select `manifest`.
   */
  find({ resource, namespace, name = "" }: Target, manifest: unknown): Live | "absent" | undefined {
    // A cache that lacks this program's own recent writes is stale too often to be worth a try.
    if (!this.#writer?.overlaysWrites) return undefined
    const key = keyOf({ namespace, name })
    for (const source of this.#ofResource(resource)) {
      if (source.undecodable.has(key)) continue
      const cached = this.#get(source, key)
      if (cached !== undefined) return cached
      if (source.versionIn(namespace) !== undefined && isObject<KubeObject>(manifest) && source.selects(manifest))
        return "absent"
    }
    return undefined
  }

  /** The resource of an owner's kind, which a reference does not name. */
  resourceOf(kind: Kind): Id | undefined {
    return this.#ofKind(kind)[0]?.resource
  }

  /** Each informer's copy of the object of this kind, key and uid. */
  copiesOf(kind: Kind, key: string, uid: string): Array<Live> {
    return this.#ofKind(kind)
      .flatMap((source) => this.#get(source, key) ?? [])
      .filter(({ metadata }) => metadata.uid === uid)
  }

  /** A controller's informers may be on another connection to the same server. */
  viewsOf(resource: Id): Array<View> {
    const clusters = new Set([this.#cluster, ...this.#sources.flatMap(({ cluster }) => cluster ?? [])])
    return [...clusters].flatMap(({ writes }) => writes.views.of(resource))
  }
}

export const cachesOf = (client: Reader): Effect.Effect<Caches> =>
  Effect.map(FiberRef.get(currentWriter), (writer) => new Caches(clusterOf(client.connection), writer))

/** An informer's copy of an object. Inside a reconcile it includes that controller's own writes. */
export const cachedCopy = (client: Reader, resource: Id, key: string): Effect.Effect<CachedCopy | undefined> =>
  Effect.map(FiberRef.get(currentWriter), (writer) => {
    const cluster = clusterOf(client.connection)
    if (writer !== undefined) return writer.cachedCopy(cluster, resource, key)
    for (const source of cluster.informers) {
      if (source.cluster === undefined || source.exit !== undefined || source.resourceName !== resourceName(resource))
        continue
      const cached = source.get(key)
      const json = cached && source.toServerJson(cached)
      if (json !== undefined) return { json, requeuesIfStale: false }
    }
    return undefined
  })
