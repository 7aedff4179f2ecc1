import { createServer } from "node:https"
import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { onTestFinished } from "vitest"
import { LOOPBACK } from "../../../src/host/control-plane/certificates.js"
import { allReplicasServe, mayLackHooks } from "../../../src/host/webhook-server/replicas.js"
import { authority, listen } from "../kubeconfig/servers.js"

// No API server stores an EndpointSlice with a loopback address, so the list is a stand-in.
it.live("behind a Service every Pod is asked, even one that is stopping", () =>
  Effect.gen(function* () {
    const sliceOf = (hooks, conditions) =>
      Effect.promise(async () => {
        const answer = ({ url }, response) => response.writeHead(hooks.includes(url.slice(1)) ? 405 : 404).end()
        const { port, close } = await listen(createServer(authority.server(LOOPBACK), answer))
        onTestFinished(close)
        return { ports: [{ port }], endpoints: [{ addresses: ["127.0.0.1"], conditions }] }
      })
    const items = [yield* sliceOf(["old", "new"], { ready: true }), yield* sliceOf(["old"], { terminating: true })]
    const client = {
      list: (_, options) => {
        expect(options).toEqual({ namespace: "ops", labels: { "kubernetes.io/service-name": "hooks" } })
        return Effect.succeed({ items })
      },
    }
    const allServe = (hook) => allReplicasServe(client, { service: { name: "hooks", namespace: "ops" } }, 9443, hook)
    expect(yield* Effect.forEach(["old", "new"], allServe)).toEqual([true, false])
    items.pop()
    expect(yield* allServe("new")).toBe(true)
  }),
)

it.each([
  ["of our own ReplicaSet", "shop-7d9c5b6f4d-bbbbb", true, false],
  ["of another ReplicaSet", "shop-5f6b7c8d9b-bbbbb", true, true],
  ["of a StatefulSet", "shop-0", true, true],
  ["that takes no calls", "shop-5f6b7c8d9b-bbbbb", false, false],
])("whether a silent Pod %s holds a hook back", (_, name, serving, holds) => {
  expect(mayLackHooks({ conditions: { serving }, targetRef: { name } }, "shop-7d9c5b6f4d-aaaaa")).toBe(holds)
})
