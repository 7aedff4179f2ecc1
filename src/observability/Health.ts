import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import type { ConnectionService } from "../client/Connection.js"
import { clusterOf } from "../client/cluster.js"
import { informerOverview } from "../controller/explain/report.js"
import { concurrently } from "../internal/concurrently.js"
import type {
  ControllerHealth,
  Health as InformerHealth,
  WebhookServerHealth as ServerHealth,
} from "../model/health.js"
import { Client } from "../writes/Client.js"

export type { ControllerHealth, ShardingHealth } from "../model/health.js"

/** How a webhook server and its registration are doing. */
export interface WebhookServerHealth extends ServerHealth {
  /** Hooks that have vanished from their configuration. Writes go unchecked until the server has put them back. */
  readonly lostHooks?: ReadonlyArray<string>
  /** Hooks that are not registered yet, because a replica of another release lacks them. */
  readonly waitingHooks?: ReadonlyArray<string>
}

/** How all that runs on one cluster connection is doing. */
export interface Report {
  /** No informer has stopped for good. A restart is the only cure if one has. */
  readonly live: boolean
  /** Every informer has synced and its watch works, every controller has started, and every webhook server is listening and has lost no hook. Some of an informer's `namespaces` may be refused, but not all. */
  readonly ready: boolean
  readonly informers: ReadonlyArray<InformerHealth>
  readonly controllers: ReadonlyArray<ControllerHealth>
  readonly webhookServers: ReadonlyArray<WebhookServerHealth>
}

// An expired version is routine, and the relist that follows mends it.
const watchWorks = ({ state, synced, error }: InformerHealth): boolean =>
  synced && (state === "watching" || (state === "failing" && error?._tag === "Expired"))

/** A namespace that is joining or lacks its Role must not take the whole process out of service. */
const works = (informer: InformerHealth): boolean => {
  const { namespaces = [], synced, state, error } = informer
  if (state !== "failing" || !namespaces.some((namespace) => namespace.error === error)) return watchWorks(informer)
  const isExcused = ({ state, error }: InformerHealth): boolean => state === "starting" || error?._tag === "Forbidden"
  return synced && namespaces.some(watchWorks) && namespaces.every((one) => watchWorks(one) || isExcused(one))
}

const isListening = ({ state }: WebhookServerHealth): boolean => state === "listening"

const reportOn = (connection: ConnectionService): Report => {
  const cluster = clusterOf(connection)
  const running = [...cluster.controllers]
  // A controller depends on its informers, whichever connection they use.
  const sources = new Set([...cluster.informers, ...running.flatMap(({ sources }) => sources)])
  const informers = Array.from(sources, (source) => source.health())
  const controllers = running.map((controller) => controller.health())
  const webhookServers = Array.from(cluster.webhookServers, (health): WebhookServerHealth => health())
  return {
    live: informers.every(({ state }) => state !== "stopped"),
    ready:
      informers.every(works) &&
      controllers.every(({ state }) => state === "running") &&
      webhookServers.every((server) => isListening(server) && !server.lostHooks?.length),
    informers,
    controllers,
    webhookServers,
  }
}

/** The health of every informer and controller on this client's connection, and of those controllers' informers. It makes no request. */
export const report: Effect.Effect<Report, never, Client> = Effect.flatMap(Client, ({ connection }) => {
  const checks = [...clusterOf(connection).informers].flatMap(({ stopIfFrozen }) =>
    stopIfFrozen ? [stopIfFrozen] : [],
  )
  return Effect.map(
    concurrently(checks, (check) => check),
    () => reportOn(connection),
  )
})

/** Whether the probe at a path passes, if there is one. */
const verdict = (path: string, { live, ready, webhookServers }: Report): boolean | undefined => {
  const [probe, parent] = path
    .split("/")
    .filter((part) => part !== "")
    .reverse()
  if (probe === "webhook" && parent === "readyz") return webhookServers.length > 0 && webhookServers.every(isListening)
  return probe === "readyz" ? ready : probe === "livez" || probe === "healthz" ? live : undefined
}

const respond = (request: Request, report: Report): Response => {
  const { live, ready, informers, controllers, webhookServers } = report
  const passes = verdict(new URL(request.url).pathname, report)
  if (passes === undefined) return new Response("Not found. Try /livez or /readyz.\n", { status: 404 })
  const body = {
    live,
    ready,
    informers: informers.map(informerOverview),
    controllers: controllers.map(({ longestRunning, ...rest }) => ({
      ...rest,
      longestRunningSeconds: Duration.toSeconds(longestRunning),
    })),
    webhookServers,
  }
  return Response.json(body, { status: passes ? 200 : 503, headers: { "cache-control": "no-store" } })
}

/**
 * A web handler for probes. A path that ends in `/livez`, `/healthz` or `/readyz` gets 200 or 503, with the report as
 * JSON. So does `/readyz/webhook`, which asks only whether the webhook server is listening. Any other gets 404.
 */
export const handler: Effect.Effect<(request: Request) => Response, never, Client> = Effect.map(
  Client,
  (client) => (request: Request) => respond(request, reportOn(client.connection)),
)
