import { deepStrictEqual } from "node:assert"
import { Effect } from "effect"
import { Client, EndpointReconciler, Kinds } from "effect-kube"

/** Processes that list themselves as the endpoints of one Service. */

const same = (actual, wanted) => Effect.sync(() => deepStrictEqual(actual, wanted))

export const addressesOf = ({ members }) => Array.from({ length: members }, (_, at) => `192.0.2.${at + 1}`)

export const member = (ip, { members, memberForm, sliceOnly }) =>
  Effect.flatMap(EndpointReconciler, (endpoints) => {
    const form = memberForm === "count" ? { count: members } : { lease: { duration: "30 seconds" } }
    return endpoints.run({ name: "api", ip, ports: [{ port: 443 }], sliceOnly, ...form }, { interval: "20 seconds" })
  })

export const membersAreListed = (options) =>
  Effect.flatMap(Client, (client) =>
    Effect.gen(function* () {
      if (options.members === 0) return
      const slice = yield* client.get(Kinds.EndpointSlice, { name: "api" })
      yield* same(slice.endpoints?.flatMap(({ addresses }) => addresses).sort(), addressesOf(options))
      if (options.sliceOnly) return
      const { subsets } = yield* client.get(Kinds.Endpoints, { name: "api" })
      yield* same(subsets?.[0]?.addresses?.map(({ ip }) => ip).sort(), addressesOf(options))
    }),
  )
