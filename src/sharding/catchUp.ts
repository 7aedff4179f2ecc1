import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { clusterOf } from "../client/cluster.js"
import { listingOf, parsePage, readPages } from "../client/pager.js"
import type { ClientService } from "../client/service.js"
import { becomesTrue } from "../controller/becomesTrue.js"
import { addScopedListener } from "../informer/listener.js"
import { concurrently } from "../internal/concurrently.js"
import { stringAt } from "../internal/json.js"
import { sleep } from "../internal/time.js"
import type { ClientError } from "../model/KubeError.js"
import { keyOf, splitKey } from "../model/object.js"
import type { Source } from "../model/source.js"
import { CacheLag } from "./cacheLag.js"

// A quiet watch may not reach the server's current version for a minute, so waiting for that version is no way to
// tell that a cache is current. The objects' own versions are listed instead, and compared with the cache.

/** How long to wait for a cache before listing again, at first. A list can name states that a relist then skips. */
const PATIENCE = 5000
const FIRST_RETRY = 200
const LONGEST_RETRY = 10_000
const CONCURRENT_LISTS = 8

/** One watch of an informer, with the keys that it had cached when the catch-up began. */
interface Watch {
  readonly source: Source
  readonly namespace: string | undefined
  readonly keys: Array<string>
}

/** The informers that have not caught up yet, each with the latest failure of its list. */
export type Behind = Map<Source, ClientError | undefined>

/** The keys of a namespace that has not synced wait for that anyway, so its watch is left out. */
const watchesOf = (source: Source): ReadonlyArray<Watch> => {
  const { namespaces } = source.health()
  if (namespaces === undefined) return [{ source, namespace: source.watch.namespace, keys: source.keys() }]
  const watches = new Map<string | undefined, Watch>()
  for (const { name, synced } of namespaces) if (synced) watches.set(name, { source, namespace: name, keys: [] })
  for (const key of source.keys()) watches.get(splitKey(key).namespace)?.keys.push(key)
  return [...watches.values()]
}

const keyAndVersion = (item: unknown): [string, string] => {
  const field = (name: string): string | undefined => stringAt(item, "metadata", name)
  return [keyOf({ name: field("name") ?? "", namespace: field("namespace") }), field("resourceVersion") ?? ""]
}

/** Gives `lag` a consistent list of metadata, page by page. */
const list = (client: ClientService, { source, namespace }: Watch, lag: CacheLag): Effect.Effect<void, ClientError> =>
  Effect.flatMap(listingOf({ ...source.resource, metadataOnly: true }, { ...source.watch, namespace }), (listing) =>
    readPages(client, listing, {
      parse: parsePage,
      isDone: () => lag.isCaughtUp(),
      onPage: (page, isLast) => Effect.sync(() => lag.onPage(page.items.map(keyAndVersion), page.version, isLast)),
    }),
  )

/** Lists once, and says whether the cache has caught up with that list in time. */
const attempt = (client: ClientService, watch: Watch, patience: number): Effect.Effect<boolean, ClientError> =>
  Effect.gen(function* () {
    const lag = new CacheLag(watch.source, watch.namespace)
    yield* addScopedListener(watch.source, { onChange: (change) => lag.onChange(change) })
    lag.begin(watch.keys)
    yield* list(client, watch, lag)
    return yield* becomesTrue(watch.source, () => lag.isCaughtUp(), patience)
  }).pipe(Effect.scoped)

const catchUpWatch = (client: ClientService, watch: Watch, behind: Behind): Effect.Effect<void> =>
  Effect.gen(function* () {
    const { source } = watch
    let [patience, retry] = [PATIENCE, FIRST_RETRY]
    while (true) {
      const outcome = yield* Effect.either(attempt(client, watch, patience))
      if (Either.isRight(outcome)) {
        if (outcome.right) return
        patience *= 2
        continue
      }
      const error = outcome.left
      // The informer may run under other credentials, or have lost its right to one of its namespaces.
      if (error._tag === "Forbidden")
        return yield* Effect.logWarning(
          `${error.message}. A new shard's keys may see a stale ${source.resourceName} cache.`,
        )
      const log = behind.get(source) === undefined ? Effect.logWarning : Effect.logDebug
      behind.set(source, error)
      yield* log(`${error.message}. A new shard's keys wait until that clears.`)
      yield* sleep(retry)
      retry = Math.min(2 * retry, LONGEST_RETRY)
    }
  })

/**
 * Waits until the informers show everything that the server held when this began. Those of another server than the
 * client's cannot be asked about, and are left out.
 */
export const catchUp = (client: ClientService, sources: ReadonlyArray<Source>, behind: Behind): Effect.Effect<void> =>
  Effect.suspend(() => {
    const cluster = clusterOf(client.connection)
    const reachable = [...new Set(sources)].filter((source) => source.cluster?.isSameServer(cluster))
    for (const source of reachable) behind.set(source, undefined)
    const catchUpSource = (source: Source): Effect.Effect<unknown> =>
      concurrently(watchesOf(source), (watch) => catchUpWatch(client, watch, behind), CONCURRENT_LISTS).pipe(
        Effect.map(() => behind.delete(source)),
      )
    return Effect.asVoid(concurrently(reachable, catchUpSource))
  })
