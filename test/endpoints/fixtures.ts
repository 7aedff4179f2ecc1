import { Effect } from "effect"
import { Client, EndpointReconciler, Kinds } from "effect-kube"

export const SKIP_MIRROR = "endpointslice.kubernetes.io/skip-mirror"
export const MANAGED_BY = "endpointslice.kubernetes.io/managed-by"
export const SERVICE_NAME = "kubernetes.io/service-name"

/** A number stands for that host of a network that is reserved for documentation. */
export const ip = (host) => (typeof host === "number" ? `192.0.2.${host}` : host)
export const addresses = (...hosts) => hosts.map((host) => ({ ip: ip(host) }))
export const ports = [{ name: "https", port: 443, protocol: "TCP" }]
export const subset = (...hosts) => ({ addresses: addresses(...hosts), ports })

export const counted = (host, rest) => ({ name: "api", ip: ip(host), ports, count: 3, ...rest })
export const leased = (host, rest) => counted(host, { count: undefined, lease: true, ...rest })

export const reconcile = (member) => Effect.flatMap(EndpointReconciler, (service) => service.reconcile(member))
export const leave = (member) => Effect.flatMap(EndpointReconciler, (service) => service.leave(member))
export const run = (...args) => Effect.flatMap(EndpointReconciler, (service) => service.run(...args))

export const readEndpoints = (name = "api") => Effect.flatMap(Client, (client) => client.get(Kinds.Endpoints, { name }))
export const readSlice = (name = "api") => Effect.flatMap(Client, (client) => client.get(Kinds.EndpointSlice, { name }))
export const sliceIps = (name) =>
  Effect.map(readSlice(name), ({ endpoints }) => (endpoints ?? []).flatMap((endpoint) => endpoint.addresses))

/** Stores an Endpoints as somebody else left it. */
export const seed = (subsets, metadata = { labels: { [SKIP_MIRROR]: "true" } }) =>
  Effect.flatMap(Client, (client) =>
    client.create(Kinds.Endpoints, { metadata: { name: "api", ...metadata }, subsets }),
  )

/** A slice of the Service `web`. An endpoint is a host, or `[host, conditions, other fields]`. */
export const slice = (name, endpoints, { service = "web", ...rest } = {}) => ({
  metadata: { name, labels: { [SERVICE_NAME]: service } },
  addressType: "IPv4",
  ports: [{ name: "http", port: 8080 }],
  endpoints: endpoints.map((endpoint) => {
    const [host, conditions, fields] = [endpoint].flat()
    return { addresses: [ip(host)], conditions, ...fields }
  }),
  ...rest,
})
export const putSlice = (...args) =>
  Effect.flatMap(Client, (client) => client.apply(Kinds.EndpointSlice, slice(...args), { fieldManager: "test" }))
export const DRAINING = { ready: false, serving: true, terminating: true }

/** The writes that an effect sends to the in-memory cluster, such as `update endpoints`. */
export const writesOf = (cluster, effect) =>
  Effect.all([cluster.clearRequests, effect, cluster.requests({ verb: "write" })]).pipe(
    Effect.map(([, , writes]) => writes.map(({ verb, resource }) => `${verb} ${resource.split(".")[0]}`)),
  )
