import { join } from "node:path"
import { Kinds } from "effect-kube"
import { expect, it } from "vitest"
import { adopt } from "./app.js"
import { serve } from "./loopback.js"
import { startPlane } from "./plane.js"
import { ask, startWorker } from "./workerd.js"

const { server, token, ca, run, client } = await startPlane()
const eventually = (probe) => expect.poll(probe, { interval: 50, timeout: 60_000 })
const FROZEN = /^The informer for configmaps has stopped: .* request that started it.* Durable Object$/

const startIn = async (namespace, bindings) => {
  await run(client.create(Kinds.Namespace, { metadata: { name: namespace } }))
  const create = (name) => run(client.create(Kinds.ConfigMap, { metadata: { namespace, name } }))
  await create("a")
  const { url } = await startWorker(join(adopt("test/runtimes/programs"), "kept.js"), {
    bindings: { KUBE_SERVER: server, KUBE_TOKEN: token, KUBE_NAMESPACE: namespace, ...bindings },
    trustedCertificates: [ca],
    durableObjects: { KEEPER: "Keeper" },
    // It holds workerd's warning about the request that has ended, and the informer's error.
    handleRuntimeStdio: (...streams) => streams.map((stream) => stream.resume()),
  })
  return { create, call: (path) => ask(new URL(path, url)) }
}

it("an informer in a Durable Object follows the cluster between requests", async () => {
  const told = []
  const port = await serve((request, response) => response.end(String(told.push(request.url))))
  const { create, call } = await startIn("object", { TELL: `http://127.0.0.1:${port}` })
  expect(await call("object?list")).toEqual(["a"])
  await create("b")
  await eventually(() => told).toEqual(["/a", "/b"])
  expect([await call("object?list"), await call("object?health")]).toEqual([["a", "b"], "watching"])
})

it("an informer in a worker's global has stopped for whatever a later request asks first", async () => {
  const { call } = await startIn("global")
  const first = async (read, options = "") => {
    expect(await call(`start${options}`)).toEqual(["a"])
    return call(`read?${read}`)
  }
  for (const read of ["list", "get", "byIndex", "synced", "subscribe", "listen", "snapshots"])
    expect(await first(read), read).toMatch(FROZEN)
  expect(await first("list", "?namespaces")).toMatch(FROZEN)
  expect(await first("health")).toBe("stopped")
  expect(await first("report")).toEqual({ live: false, ready: false })
  expect([await call("dispose"), await call("start")]).toEqual(["disposed", ["a"]])
})

it("it serves other requests for as long as the one that started it lasts", async () => {
  const { create, call } = await startIn("held")
  await call("hold")
  await create("b")
  await eventually(() => call("read?list")).toEqual(["a", "b"])
  const states = await Promise.all(Array.from({ length: 20 }, () => call("read?health")))
  expect(new Set(states)).toEqual(new Set(["watching"]))
  await call("release")
  await eventually(() => call("read?health")).toBe("stopped")
})
