import * as Clock from "effect/Clock"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Exit from "effect/Exit"
import * as FiberId from "effect/FiberId"
import { clusterOf } from "../../client/cluster.js"
import { operationOf } from "../../client/paths.js"
import { fetchJson, type Reader } from "../../client/read.js"
import { statusError } from "../../client/status.js"
import { concurrently } from "../../internal/concurrently.js"
import type { ApiRequest } from "../../model/api.js"
import type { ApiResource, DiscoverySnapshot, FailedGroup } from "../../model/discovery.js"
import { type ClientError, DecodeError, LimitExceeded } from "../../model/KubeError.js"
import { make } from "../../model/Resource.js"
import { apiVersionOf, type GroupVersion, markPreferred, parseGroups, parseResources } from "./documents.js"

const MAX_AGE_MILLIS = 10 * 60_000
const MAX_GROUP_VERSIONS = 10_000
const CONCURRENT_REQUESTS = 8

/**
 * Servers before Kubernetes 1.30 answer with the plain list of groups. Asking for their `v2beta1` too would make the
 * header longer than 128 bytes, which a browser sends across origins only with a permission that the server never gives.
 */
const AGGREGATED = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,application/json"

const requestFor = (path: ReadonlyArray<string>, accept = "application/json"): ApiRequest => ({
  verb: "get",
  resource: make({ group: "", version: "v1", kind: "APIResourceList", plural: "discovery", scope: "Cluster" }),
  path,
  headers: { accept },
})

const fetchDocument = <A>(
  client: Reader,
  request: ApiRequest,
  parse: (json: unknown) => A | undefined,
): Effect.Effect<A, ClientError> => {
  const { resource } = operationOf(request)
  const unexpected = () => new DecodeError({ resource, detail: "the response is not a discovery document" })
  return Effect.flatMap(fetchJson(client, request), (json) => Either.fromNullable(parse(json), unexpected))
}

/** What one group version serves. Unless `id` has that, it is read from the server, past the cache. */
export const resourcesOf = (
  client: Reader,
  id: GroupVersion,
): Effect.Effect<ReadonlyArray<ApiResource>, ClientError> => {
  const request = requestFor(id.group ? ["apis", id.group, id.version] : ["api", id.version])
  if (id.stale) {
    const message = `the server cannot reach this API. Check the APIService ${id.version}.${id.group}`
    return statusError(operationOf(request), 503, { reason: "ServiceUnavailable", message })
  }
  return id.resources ? Effect.succeed(id.resources) : fetchDocument(client, request, (it) => parseResources(id, it))
}

const fetchSnapshot = (client: Reader): Effect.Effect<DiscoverySnapshot, ClientError> =>
  Effect.gen(function* () {
    const groupsAt = (root: string) => fetchDocument(client, requestFor([root], AGGREGATED), parseGroups)
    // An extension API server that is reached directly has no core group.
    const core = Effect.catchTag(groupsAt("api"), "NotFound", () => Effect.succeed([]))
    const versions = (yield* concurrently([core, groupsAt("apis")], (read) => read)).flat()
    if (versions.length > MAX_GROUP_VERSIONS) {
      const detail = `the server lists more than ${MAX_GROUP_VERSIONS} group versions`
      return yield* new LimitExceeded({ operation: operationOf(requestFor(["apis"])), detail })
    }
    const failures = new Map<unknown, ClientError>()
    const resources = yield* concurrently(
      versions,
      (id) =>
        Effect.catchAll(resourcesOf(client, id), (error) =>
          Effect.as(
            Effect.sync(() => failures.set(id, error)),
            [],
          ),
        ),
      CONCURRENT_REQUESTS,
    )
    const failed = versions.flatMap((id): Array<FailedGroup> => {
      const error = failures.get(id)
      return error ? [{ apiVersion: apiVersionOf(id), error }] : []
    })
    const stale = versions.flatMap((id) => (id.stale && id.resources) || [])
    return { resources: markPreferred(resources.flat()), failed, stale }
  })

/** How many reads of this cluster's discovery have started. */
export const readsStarted = (client: Reader): number => clusterOf(client.connection).discovery.started

/**
 * Gives the result of a read that started after the first `after` reads, from the cache if that has one.
 * The first caller reads on its own fiber and the others wait for it. If it is interrupted, one of them takes over.
 */
export const readDiscovery = (client: Reader, after: number): Effect.Effect<DiscoverySnapshot, ClientError> =>
  Effect.uninterruptibleMask((restore) =>
    Effect.flatMap(Clock.currentTimeMillis, (time) => {
      const cache = clusterOf(client.connection).discovery
      const { latest, running } = cache
      if (latest && latest.number > Math.max(after, cache.outdated) && time - latest.time < MAX_AGE_MILLIS) {
        return Effect.succeed(latest.snapshot)
      }
      if (running) return restore(Effect.zipRight(Deferred.await(running), readDiscovery(client, after)))
      const number = ++cache.started
      const done = Deferred.unsafeMake<void, ClientError>(FiberId.none)
      cache.running = done
      return Effect.onExit(restore(fetchSnapshot(client)), (exit) => {
        cache.running = undefined
        if (Exit.isSuccess(exit)) cache.latest = { number, time, snapshot: exit.value }
        return Deferred.done(done, Exit.isInterrupted(exit) ? Exit.void : Exit.asVoid(exit))
      })
    }),
  )
