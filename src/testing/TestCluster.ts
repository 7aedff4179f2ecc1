import { HttpClient } from "@effect/platform/HttpClient"
import * as Context from "effect/Context"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import { globalValue } from "effect/GlobalValue"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import { Connection, type ConnectionOptions, makeConnection } from "../client/Connection.js"
import { clusterOf } from "../client/cluster.js"
import type { ClientService } from "../client/service.js"
import * as Kube from "../Kube.js"
import { checkDuration } from "../model/duration.js"
import type { Id } from "../model/Resource.js"
import { Client } from "../writes/Client.js"
import { accountOf, type TestPermissions } from "./account.js"
import type { Fault } from "./Fault.js"
import { makeHttpClient } from "./http.js"
import { checkInjection, type FaultTarget } from "./injections.js"
import { ADMINISTRATOR, Network } from "./network.js"
import { type LoggedRequest, matches, type RequestMatch } from "./requests.js"
import type { ReadyWorkloads } from "./server/workloads.js"
import type { NotSettled } from "./settling/NotSettled.js"
import { Settling } from "./settling/settle.js"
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
   * The operator's `Deploy.Options`, or just their `permissions`. Every connection then has the roles that
   * `Deploy.manifests` gives, and gets a 403 for anything else. The test itself acts through `admin` and `asAdmin`.
   */
  readonly permissions?: TestPermissions | undefined
  /**
   * Reports workloads, Pods, Jobs, claims, disruption budgets and load balancers as ready, when they are created and
   * after each change of their spec. A function chooses which. No Pods are made, and a status that the test writes
   * stays until the next change of the spec.
   */
  readonly readyWorkloads?: ReadyWorkloads | undefined
  /** How long `settle` waits, in real time, while something is unfinished and nothing happens. Defaults to 2 seconds. */
  readonly patience?: Duration.DurationInput | undefined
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
  /** A client that may do anything, whatever the `permissions`. Its requests are logged as those of `"admin"`. */
  readonly admin: ClientService
  /** Runs an Effect, such as `Wait.ready` or `Crd.install`, with the services of `admin`. */
  readonly asAdmin: <A, E, R>(effect: Effect.Effect<A, E, R>) => Effect.Effect<A, E, Exclude<R, Kube.Services>>
  /** Forks an operator for as long as the scope lasts. If it fails, even while it builds its layers, so does `settle`. */
  readonly start: <A, E, R>(
    operator: Effect.Effect<A, E, R>,
  ) => Effect.Effect<Fiber.RuntimeFiber<A, E>, never, R | Scope.Scope>
  /**
   * Waits until every informer has seen every write, and every controller has started and has nothing to do.
   *
   * It never moves the clock. A key that waits for `requeueAfter` or a resync is idle, and one that waits for a debounce
   * or a retry runs at once. It fails with the reason if a handler throws, fails terminally or fails five times in a
   * row, if a controller or an informer has failed, if the operator lacks a permission, or if it never comes to rest.
   */
  readonly settle: Effect.Effect<void, NotSettled>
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
  /** Another connection to this cluster, under a name that requests can be matched by. Only `"admin"` may do anything. */
  readonly connect: (client: string) => Layer.Layer<Connection | HttpClient>
}

const SERVER = "https://test-cluster.invalid"

/** All test clusters have one URL, so each is told from the others by a number. */
const created = globalValue("effect-kube/TestCluster/created", () => ({ count: 0 }))

type Connect = TestClusterService["connect"]

const connector = (network: Network, settling: Settling, options: TestClusterOptions["connection"]): Connect => {
  const route = ["TestCluster", ++created.count]
  const connection = Effect.map(Effect.orDie(makeConnection({ ...options, server: SERVER }, route)), (made) => {
    settling.observe(clusterOf(made))
    return made
  })
  return (client) =>
    Layer.merge(
      Layer.effect(Connection, connection),
      Layer.succeed(HttpClient, withSockets(makeHttpClient(network, client), network.scripts)),
    )
}

const make = (
  network: Network,
  settling: Settling,
  connect: Connect,
  admin: Context.Context<Kube.Services>,
): TestClusterService => {
  const { storage } = network.server
  const logged = (match: RequestMatch): ReadonlyArray<LoggedRequest> =>
    network.requests.filter((request) => matches(match, request)).map((request) => ({ ...request }))

  const awaitRequests = (match: RequestMatch, count = 1): Effect.Effect<ReadonlyArray<LoggedRequest>> =>
    Effect.suspend(() => {
      const found = logged(match)
      if (found.length >= count) return Effect.succeed(found)
      return Effect.zipRight(network.activity.await, awaitRequests(match, count))
    })

  return {
    admin: Context.get(admin, Client),
    asAdmin: (effect) => Effect.provide(effect, admin),
    start: (operator) => settling.start(operator),
    settle: settling.settle,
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
    connect,
  }
}

/** An API server in memory. It is an `HttpClient`, so the real client and decoder run on it, on any runtime. */
export class TestCluster extends Context.Tag("effect-kube/TestCluster")<TestCluster, TestClusterService>() {
  /** A new, empty cluster and a connection to it. It keeps the time of the clock that the layer is built with. */
  static layer(
    options: TestClusterOptions = {},
  ): Layer.Layer<TestCluster | TestContainers | TestLogs | TestWebhooks | Connection | HttpClient> {
    return Layer.unwrapScoped(
      Effect.gen(function* () {
        const account = yield* Effect.orDie(accountOf(options))
        const patience = yield* Effect.orDie(
          checkDuration("patience", options.patience ?? "2 seconds", { positive: true }),
        )
        const namespace = account?.namespace ?? options.connection?.namespace ?? "default"
        const network = new Network({ ...options, account }, yield* Effect.clock)
        const settling = new Settling(network, patience)
        const connect = connector(network, settling, { ...options.connection, namespace })
        const admin = yield* Layer.build(Layer.provide(Kube.layer(), connect(ADMINISTRATOR)))
        const cluster = make(network, settling, connect, admin)
        const logs = makeTestLogs(network, namespace)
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
