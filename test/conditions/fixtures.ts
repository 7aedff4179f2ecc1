import { Effect } from "effect"
import { Client, Resource } from "effect-kube"
import { onCluster } from "../support/watching.js"

/** The time at this second of 1970, where the test clock starts. */
export const at = (second) => `1970-01-01T00:00:${String(second).padStart(2, "0")}Z`

export const condition = (type, status = "True", rest = {}) => ({
  type,
  status,
  reason: "Seen",
  message: "",
  lastTransitionTime: at(1),
  ...rest,
})

export const types = (conditions) => conditions.map(({ type }) => type)

export const Site = Resource.make({ group: "example.com", version: "v1", kind: "Site", plural: "sites" })
export const ref = { name: "site" }

export const read = Effect.flatMap(Client, (client) => client.get(Site, ref))
export const edit = (body, options) =>
  Effect.flatMap(Client, (client) => client.patch(Site, ref, { type: "merge", body }, options))
export const editStatus = (status) => edit({ status }, { subresource: "status" })

/** Runs a test on a cluster that holds one Site, with nothing in the request log. */
export const withSite = (test) =>
  onCluster(
    function* ({ cluster }) {
      const client = yield* Client
      const site = yield* client.create(Site, { metadata: ref, spec: { size: 1 } })
      yield* cluster.clearRequests
      const writes = cluster.requests({ verb: "write" })
      yield* test({ cluster, client, site, writes })
    },
    { resources: [Site] },
  )
