import { readFileSync } from "node:fs"
import { request } from "node:https"
import { expect, layer } from "@effect/vitest"
import { Effect, Redacted } from "effect"
import { Client, Kinds, Kube, Pods } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { vi } from "vitest"
import { Program } from "../../../src/host/control-plane/program.js"
import { onRealServer, realServer } from "../../support/realServer.js"
import { until } from "../../support/until.js"

layer(realServer({ apiServerFlags: ["--shutdown-send-retry-after=true"] }), onRealServer)("a real server", (it) => {
  it.scoped("that is stopping blocks no eviction, which is sent again when it asks", () =>
    Effect.gen(function* () {
      const [plane, client] = yield* Effect.all([ControlPlane, Client])
      const spy = vi.spyOn(Program.prototype, "running", "get")
      yield* plane.startApiServer
      const apiServer = spy.mock.contexts.find(({ name }) => name === "kube-apiserver")
      spy.mockRestore()
      const spec = { containers: [{ name: "web", image: "web" }] }
      const pod = yield* client.create(Kinds.Pod, { metadata: { name: "web" }, spec })

      // The server goes on answering for as long as this request's body is unfinished.
      const headers = { authorization: `Bearer ${Redacted.value(plane.token)}`, expect: "100-continue" }
      const options = { method: "POST", ca: readFileSync(plane.caFile), headers }
      const unfinished = request(`${plane.server}/api/v1/namespaces/default/configmaps`, options).on("error", () => {})
      yield* Effect.addFinalizer(() => Effect.sync(() => unfinished.destroy()))
      yield* Effect.promise(() => new Promise((resolve) => unfinished.on("continue", resolve)))
      apiServer.signal("SIGTERM")
      const list = client.request({ verb: "list", resource: Kinds.Pod }, { retry: false })
      yield* until("it is stopping", Effect.flip(Effect.scoped(list)))

      const refusals = []
      const aroundRequest = (request, next) =>
        Effect.tapError(next(request), (error) =>
          Effect.gen(function* () {
            refusals.push(`${error._tag}: ${error.detail}`)
            yield* Effect.orDie(Effect.zipRight(plane.stopApiServer, plane.startApiServer))
          }),
        )
      yield* Effect.provide(Pods.evict(pod), Kube.layer({ plugins: [{ name: "restart", aroundRequest }] }))
      expect(refusals).toEqual([expect.stringMatching(/^Throttled: The apiserver is shutting down/)])
      expect((yield* Effect.flip(client.get(Kinds.Pod, pod)))._tag).toBe("NotFound")
    }),
  )
})
