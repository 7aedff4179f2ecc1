import { HttpClient } from "@effect/platform/HttpClient"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import { globalValue } from "effect/GlobalValue"
import * as Layer from "effect/Layer"
import { Connection, type ConnectionOptions, makeConnection } from "../client/Connection.js"
import type { Id } from "../model/Resource.js"
import type { Fault } from "./Fault.js"
import { makeHttpClient } from "./http.js"
import { checkInjection, type FaultTarget } from "./injections.js"
import { Network } from "./network.js"
import { type LoggedRequest, matches, type RequestMatch } from "./requests.js"
import { makeTestContainers, withSockets } from "./sockets.js"
import { TestContainers } from "./TestContainers.js"
import { makeTestLogs, TestLogs } from "./TestLogs.js"
import { makeTestWebhooks } from "./webhooks/serve.js"
import { TestWebhooks } from "./webhooks/TestWebhooks.js"

/** Options for `TestCluster.layer`. */
export interface TestClusterOptions {
  /**
   * Custom resources to serve without a definition. Each has a status subresource and no schema. One from
   * `CustomResource.versions` is served in all its versions, through its converters.
   */
  readonly resources?: ReadonlyArray<Id> | undefined
  /**
   * What becomes of a streaming list. `"refuse"` answers 422, `"fail"` sends a 500 inside the stream, and `"silent"`
   * never marks the end of the initial events. Defaults to `"serve"`.
   */
  readonly streamingLists?: "serve" | "refuse" | "fail" | "silent" | undefined
  /** Gives out versions that cannot be ordered, as an aggregated API may. */
  readonly opaqueVersions?: boolean | undefined
  /** Set it to false for discovery as before Kubernetes 1.30: one request for each group version. */
  readonly aggregatedDiscovery?: boolean | undefined
  /** Options for the `Connection`, such as its namespace and limits. */
  readonly connection?: Omit<ConnectionOptions, "server"> | undefined
}

/** A fault that has been injected. */
export interface FaultHandle {
  /** Waits until the fault has first acted: for a hold, until something is being held. */
  readonly reached: Effect.Effect<void>
  /** Lets go of whatever the fault holds, and keeps it from meeting any more requests. */
  readonly release: Effect.Effect<void>
}

/** A backup of the cluster. */
export interface ClusterSnapshot {
  /** Restores the backup, as often as you like. Versions go backwards and are used again, and open watches break. */
  readonly rollBack: Effect.Effect<void>
}

/** Looks into the in-memory API server, and makes it misbehave. */
export interface TestClusterService {
  /** The matching requests among the latest 10,000, oldest first. */
  readonly requests: (match?: RequestMatch) => Effect.Effect<ReadonlyArray<LoggedRequest>>
  /** Waits until the log holds `count` (1) matching requests, and gives all that match. */
  readonly awaitRequests: (match: RequestMatch, count?: number) => Effect.Effect<ReadonlyArray<LoggedRequest>>
  /** Empties the log. */
  readonly clearRequests: Effect.Effect<void>
  /** How many matching requests, watches among them, are open. */
  readonly openRequests: (match?: RequestMatch) => Effect.Effect<number>
  /** The version of the latest write. */
  readonly version: Effect.Effect<string>
  /** Forgets the past: watches from an earlier version, and pages of earlier lists, get a 410. Open watches go on. */
  readonly compact: Effect.Effect<void>
  /** Sends a bookmark on every open watch that allows them. */
  readonly bookmark: Effect.Effect<void>
  /** Takes a backup. */
  readonly snapshot: Effect.Effect<ClusterSnapshot>
  /** Arms a fault. Faults that would answer or end the same request take turns, in the order of injection. */
  readonly inject: (fault: Fault, target?: FaultTarget) => Effect.Effect<FaultHandle>
  /** Releases every fault. */
  readonly heal: Effect.Effect<void>
  /** Another connection to this cluster, under a name that requests can be matched by. */
  readonly connect: (client: string) => Layer.Layer<Connection | HttpClient>
}

const SERVER = "https://test-cluster.invalid"

/** All test clusters have one URL, so each is told from the others by a number. */
const created = globalValue("effect-kube/TestCluster/created", () => ({ count: 0 }))

const make = (network: Network, options: TestClusterOptions): TestClusterService => {
  const { storage } = network.server
  const route = ["TestCluster", ++created.count]
  const logged = (match: RequestMatch): ReadonlyArray<LoggedRequest> =>
    network.requests.filter((request) => matches(match, request)).map((request) => ({ ...request }))

  const awaitRequests = (match: RequestMatch, count = 1): Effect.Effect<ReadonlyArray<LoggedRequest>> =>
    Effect.suspend(() => {
      const found = logged(match)
      if (found.length >= count) return Effect.succeed(found)
      return Effect.zipRight(network.activity.await, awaitRequests(match, count))
    })

  return {
    requests: (match = {}) => Effect.sync(() => logged(match)),
    awaitRequests,
    clearRequests: Effect.sync(() => network.clearRequests()),
    openRequests: (match = {}) =>
      Effect.sync(() => [...network.open].filter(({ request }) => matches(match, request)).length),
    version: Effect.sync(() => storage.format(storage.version)),
    compact: Effect.sync(() => {
      storage.compacted = storage.version
    }),
    bookmark: Effect.sync(() => network.bookmark()),
    snapshot: Effect.sync(() => {
      const restore = network.server.backup()
      return {
        rollBack: Effect.sync(() => {
          network.breakWatches()
          restore()
        }),
      }
    }),
    inject: (fault, target = {}) =>
      Effect.suspend(() => {
        const mistake = checkInjection(fault, target)
        if (mistake) return Effect.die(mistake)
        const injection = network.inject(fault, target)
        return Effect.succeed({
          reached: injection.reached.await,
          release: Effect.sync(() => network.release(injection)),
        })
      }),
    heal: Effect.sync(() => network.heal()),
    connect: (client) =>
      Layer.merge(
        Layer.effect(Connection, Effect.orDie(makeConnection({ ...options.connection, server: SERVER }, route))),
        Layer.succeed(HttpClient, withSockets(makeHttpClient(network, client), network.scripts)),
      ),
  }
}

/** An API server in memory. It is an `HttpClient`, so the real client and decoder run on it, on any runtime. */
export class TestCluster extends Context.Tag("effect-kube/TestCluster")<TestCluster, TestClusterService>() {
  /** A new, empty cluster and a connection to it. It keeps the time of the clock that the layer is built with. */
  static layer(
    options: TestClusterOptions = {},
  ): Layer.Layer<TestCluster | TestContainers | TestLogs | TestWebhooks | Connection | HttpClient> {
    return Layer.unwrapEffect(
      Effect.map(Effect.clock, (clock) => {
        const network = new Network(options, clock)
        const cluster = make(network, options)
        const logs = makeTestLogs(network, options.connection?.namespace ?? "default")
        return Layer.mergeAll(
          Layer.succeed(TestCluster, cluster),
          Layer.succeed(TestContainers, makeTestContainers(network.scripts)),
          Layer.succeed(TestLogs, logs),
          Layer.succeed(TestWebhooks, makeTestWebhooks(network)),
          cluster.connect("default"),
        )
      }),
    )
  }
}
