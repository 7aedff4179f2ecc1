import * as Effect from "effect/Effect"
import type * as Either from "effect/Either"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { streamOfBatches, type Take } from "../edition/effect3/streams.js"
import * as Informer from "../informer/Informer.js"
import { openSnapshots } from "../informer/snapshots.js"
import { sameJson } from "../internal/json.js"
import { EndpointSlice } from "../kinds/Kinds.js"
import type { InformerStopped } from "../model/informerErrors.js"
import { refuse } from "../model/input.js"
import { type ClientError, InvalidInput } from "../model/KubeError.js"
import { Client } from "../writes/Client.js"
import { checkServiceName } from "./member.js"
import { SERVICE_NAME } from "./slice.js"
import { type Endpoint, type Family, portNamesOf, usableEndpoints } from "./usable.js"

export type { Endpoint, Family } from "./usable.js"

/** Which port of which Service. */
export interface Options {
  readonly name: string
  /** Defaults to the connection's. */
  readonly namespace?: string | undefined
  /** The port's `name` in the Service. Leave it out if the Service's only port has none. */
  readonly port?: string | undefined
  /** Leaves out the addresses of the other family. By default both are given. */
  readonly family?: Family | undefined
}

type Failure = ClientError | InformerStopped

const check = ({ name, port, family }: Options): Either.Either<unknown, InvalidInput> => {
  if (port !== undefined && typeof port !== "string")
    return refuse("port", "it must be the port's name, since EndpointSlices do not hold a Service's port numbers")
  if (family !== undefined && family !== "IPv4" && family !== "IPv6")
    return refuse("family", 'it must be "IPv4" or "IPv6"')
  return checkServiceName(name)
}

const open = (
  options: Options,
): Effect.Effect<Take<ReadonlyArray<Endpoint>, Failure>, Failure, Client | Informer.Requirements | Scope.Scope> =>
  Effect.gen(function* () {
    yield* check(options)
    const { name, port = "", family } = options
    const namespace = options.namespace ?? (yield* Client).connection.namespace
    const service = `${namespace}/${name}`
    const slices = yield* Informer.make(EndpointSlice, {
      name: `endpoints of ${service}`,
      namespace,
      labels: { [SERVICE_NAME]: name },
      managedFields: "drop",
    })
    // No wait for a burst to end: until an endpoint is dropped, requests go to it.
    const take = yield* openSnapshots(slices, 0)
    let last: ReadonlyArray<Endpoint> | undefined
    let lackedPort = false

    return Effect.gen(function* () {
      while (true) {
        // Only a wrapped informer can overflow.
        const batch = yield* Effect.catchTag(take, "SubscriberOverflow", Effect.die)
        const items = batch?.[0]?.items
        if (items === undefined) return undefined

        const names = portNamesOf(items)
        const lacksPort = names.length > 0 && !names.includes(port)
        if (lacksPort && !lackedPort) {
          const found = names.map((name) => JSON.stringify(name)).join(", ")
          const detail = `the endpoints of ${service} have no ${port ? `port "${port}"` : "unnamed port"}, only ${found}`
          // A named port may be missing for a while, until the Pods that have it are rolled out.
          if (port === "" && last === undefined) return yield* new InvalidInput({ field: "port", detail })
          yield* Effect.logWarning(`Nothing to route to: ${detail}`)
        }
        lackedPort = lacksPort

        const endpoints = usableEndpoints(items, port, family)
        if (last !== undefined && sameJson(last, endpoints)) continue
        last = endpoints
        return [endpoints]
      }
    })
  })

/**
 * The endpoints that a port of a Service should be routed to, merged over its EndpointSlices: the ready ones, or while
 * none is ready, those that are terminating and still serving. A Service that does not exist has none.
 *
 * The first list comes once the slices have been read, even if it is empty, and another whenever it has changed. A slow
 * consumer gets the latest. Through an outage the last list stands. Each run of the Stream has an informer of its own,
 * which needs the right to list and watch `endpointslices`.
 *
 * ```ts
 * ServiceEndpoints.watch({ name: "web", port: "http" }).pipe(Stream.runForEach((endpoints) => Ref.set(backends, endpoints)))
 * ```
 */
export const watch = (
  options: Options,
): Stream.Stream<ReadonlyArray<Endpoint>, ClientError | InformerStopped, Client | Informer.Requirements> =>
  Stream.unwrapScoped(Effect.map(open(options), streamOfBatches))
