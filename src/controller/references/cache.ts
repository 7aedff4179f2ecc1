import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import { orAbsent } from "../../client/absent.js"
import type { ClientService } from "../../client/service.js"
import * as Informer from "../../informer/Informer.js"
import { addScopedListener } from "../../informer/listener.js"
import { makeKeyedLock } from "../../internal/keyedLock.js"
import type { InformerStopped } from "../../model/informerErrors.js"
import { type ClientError, InvalidInput } from "../../model/KubeError.js"
import { type KubeObject, type Live, splitKey } from "../../model/object.js"
import { type Id, metadataOnly } from "../../model/Resource.js"
import { asJson, resourceName } from "../../model/resources.js"
import type { Source } from "../../model/source.js"
import { compare } from "../../model/Version.js"
import { orDieIfStopped } from "../children/cache.js"
import { type Primary, placeBeside } from "../places.js"
import { type ControllerSubscription, subscribeTo } from "../subscribe.js"
import { Dependencies } from "./dependencies.js"

/**
 * An entry of `reads`: a resource, which is watched wherever the controller's own objects are, or one with the
 * namespaces to watch it in.
 */
export type Readable = Id | { readonly resource: Id; readonly namespaces: ReadonlyArray<string> }

export const resourceOf = (entry: Readable): Id => ("resource" in entry ? entry.resource : entry)

/** One kind that handlers read. A watch follows the versions of all its objects, and only those that are read are held. */
export class ReferenceCache {
  readonly resource: Id
  readonly informer: Informer.Informer
  readonly subscription: ControllerSubscription
  readonly source: Source
  readonly dependencies: Dependencies = new Dependencies((key) => this.#fetched.delete(key))
  /** Hears of each fetch, with the state that was held before. */
  onFetched: ((key: string, before: Live | undefined, after: Live | undefined) => void) | undefined
  readonly #fetched = new Map<string, Live>()
  readonly #withLock = makeKeyedLock()

  constructor(resource: Id, informer: Informer.Informer, subscription: ControllerSubscription) {
    this.resource = resource
    this.informer = informer
    this.subscription = subscription
    this.source = subscription.source
    this.source.addListener({
      onChange: ({ _tag, key }) => _tag === "Deleted" && !this.#isAhead(key) && this.#fetched.delete(key),
      // A restored server gives the same versions to other states.
      onSnapshot: (rollback) => rollback && this.#fetched.clear(),
    })
  }

  /** Whether the fetched state of an object is one that the watch has yet to show. */
  #isAhead(key: string): boolean {
    const reached = this.source.versionIn(splitKey(key).namespace) ?? ""
    return compare(this.#fetched.get(key)?.metadata.resourceVersion ?? "", reached) === "newer"
  }

  /** The server's JSON. The reader is noted first, so that it is woken by any change that this misses. */
  read(client: ClientService, reader: string, key: string): Effect.Effect<Live | undefined, ClientError> {
    const latest = Effect.flatMap(orDieIfStopped(this.informer.get(splitKey(key))), (watched) => {
      const version = Option.getOrUndefined(watched)?.metadata.resourceVersion
      const fetched = this.#fetched.get(key)
      const order = compare(fetched?.metadata.resourceVersion ?? "", version ?? "")
      if (fetched && (order === "same" || (order !== "older" && this.#isAhead(key)))) return Effect.succeed(fetched)
      if (version === undefined) return Effect.succeed(undefined)
      return Effect.map(orAbsent(client.get(asJson<KubeObject>(this.resource), splitKey(key))), (json) => {
        this.onFetched?.(key, fetched, json)
        if (json && this.dependencies.readersOf(key).size > 0) this.#fetched.set(key, json)
        else this.#fetched.delete(key)
        return json
      })
    })
    return Effect.suspend(() => {
      this.dependencies.add(reader, key)
      return this.#withLock(key, latest)
    })
  }
}

/** An annotation can hold a whole object, as the one of `kubectl apply` holds a Secret's values. */
const identityOnly = ({ apiVersion, kind, metadata: { name, namespace, uid, resourceVersion } }: Live): Live => ({
  apiVersion,
  kind,
  metadata: { name, ...(namespace !== undefined && { namespace }), uid, resourceVersion },
})

export const startReferenceCaches = (
  controller: string,
  primary: Primary,
  entries: ReadonlyArray<Readable>,
): Effect.Effect<Array<ReferenceCache>, ClientError | InformerStopped, Informer.Requirements | Scope.Scope> =>
  Effect.forEach(entries, (entry) =>
    Effect.gen(function* () {
      const resource = typeof entry === "object" && entry !== null ? resourceOf(entry) : undefined
      if (typeof resource?.plural !== "string")
        return yield* new InvalidInput({ field: "reads", detail: "expected resources, such as Kinds.Secret" })
      const namespaces = "resource" in entry ? entry.namespaces : undefined
      const informer = yield* Informer.make(metadataOnly(resource), {
        ...(namespaces ? { namespaces } : placeBeside(primary, resource)),
        name: [controller, "reads", resourceName(resource), ...(namespaces?.slice(0, 1) ?? [])].join("/"),
        managedFields: "drop",
        transform: identityOnly,
        wait: false,
      })
      // The readers' own resync is enough.
      const cache = new ReferenceCache(resource, informer, yield* subscribeTo(informer, "reads", 0))
      // A filter or another replica's shard may keep a deleted reader's key from running here.
      yield* addScopedListener(primary.source, {
        onChange: ({ _tag, key }) => _tag === "Deleted" && cache.dependencies.narrow(key),
      })
      return cache
    }),
  )
