// Asks the live replicas whether they serve a hook. Every release answers a GET with 405 at a hook's path, and else with 404.
import { request } from "node:https"
import { isIPv6 } from "node:net"
import { hostname } from "node:os"
import process from "node:process"
import * as Effect from "effect/Effect"
import type { ClientService } from "../../client/service.js"
import * as Kinds from "../../kinds/Kinds.js"
import type { Endpoint } from "../../kinds/types/DiscoveryV1.js"
import type { ClientError } from "../../model/KubeError.js"
import type { Address } from "./settings.js"

const TIMEOUT_MILLIS = 2000

/** Behind one address, so many connections miss one replica of three in 1 of 400,000 looks. */
const CONNECTIONS = 32

/** `silent` is a replica that a NetworkPolicy hides, or that is still starting. */
type Answer = "serves" | "lacks" | "silent" | "unreachable"

const ask = (url: string): Effect.Effect<Answer> =>
  Effect.async((resume) => {
    const finish = (answer: Answer): void => {
      resume(Effect.succeed(answer))
      call.destroy()
    }
    // Nothing is sent but the path, and only the status is read. With certificate files we would have no CA to check by.
    const options = { agent: false, rejectUnauthorized: false, timeout: TIMEOUT_MILLIS }
    const call = request(url, options, ({ statusCode }) => finish(statusCode === 404 ? "lacks" : "serves"))
    call.on("timeout", () => finish("silent"))
    call.on("error", () => finish("unreachable"))
    call.end()
    return Effect.sync(() => void call.destroy())
  })

/** A load balancer picks a replica for each connection. */
const allServeBehind = (url: string): Effect.Effect<boolean> =>
  Effect.gen(function* () {
    for (let connection = 0; connection < CONNECTIONS; connection++) {
      const answer = yield* ask(url)
      if (answer === "lacks") return false
      if (answer === "silent") break
    }
    return true
  })

/** A ReplicaSet's name ends in the hash of its Pod template, and its Pods' names add five characters. */
const replicaSetOf = (pod: string | undefined): string | undefined =>
  /^(.+-[b-df-hj-np-tv-xz24-9]{6,10})-[a-z0-9]{5}$/.exec(pod ?? "")?.[1]

/** A Pod that does not answer holds a hook back if it takes calls, and may be of another release. */
export const mayLackHooks = ({ conditions, targetRef }: Endpoint, ownPod: string): boolean => {
  const own = replicaSetOf(ownPod)
  const takesCalls = conditions?.serving ?? conditions?.ready ?? true
  return takesCalls && (own === undefined || own !== replicaSetOf(targetRef?.name))
}

/** A Service's EndpointSlices also list the Pods that are not ready yet, and those that are stopping. */
const allEndpointsServe = (
  client: ClientService,
  service: { readonly name: string; readonly namespace: string },
  hook: string,
  ownPort: number,
): Effect.Effect<boolean, ClientError> =>
  Effect.gen(function* () {
    const labels = { "kubernetes.io/service-name": service.name }
    const { items } = yield* client.list(Kinds.EndpointSlice, { namespace: service.namespace, labels })
    for (const { endpoints, ports } of items) {
      // Of several ports, the webhooks' is the one that we listen on.
      const port = ports?.length === 1 ? ports[0]?.port : ports?.find((it) => it.port === ownPort)?.port
      for (const endpoint of port === undefined ? [] : (endpoints ?? [])) {
        const [ip = ""] = endpoint.addresses
        const answer = yield* ask(`https://${isIPv6(ip) ? `[${ip}]` : ip}:${port}/${hook}`)
        if (answer === "lacks") return false
        if (answer === "silent" && mayLackHooks(endpoint, process.env.POD_NAME ?? hostname())) return false
      }
    }
    return true
  })

/** Whether no replica that the API server may call lacks this hook. */
export const allReplicasServe = (
  client: ClientService,
  address: Address,
  ownPort: number,
  hook: string,
): Effect.Effect<boolean, ClientError> => {
  if ("url" in address) return allServeBehind(`${address.url}/${hook}`)
  const { name, namespace, port } = address.service
  return Effect.catchTag(allEndpointsServe(client, address.service, hook, ownPort), "Forbidden", () =>
    allServeBehind(`https://${name}.${namespace}.svc:${port}/${hook}`),
  )
}
