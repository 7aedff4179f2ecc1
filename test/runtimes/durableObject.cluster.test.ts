import { cpSync } from "node:fs"
import { join } from "node:path"
import { Effect } from "effect"
import { Crd, Kinds, Kube } from "effect-kube"
import { expect, it, vi } from "vitest"
import { Greeting } from "../../docs/examples/durable-object/operator.js"
import { adopt } from "./app.js"
import { startPlane } from "./plane.js"
import { ask, startWorker } from "./workerd.js"

const { server, token, ca, run, client } = await startPlane()
await run(Effect.provide(Crd.install(Greeting), Kube.layer()))

const eventually = (probe) => vi.waitFor(probe, { interval: 100, timeout: 60_000 })

const inNamespace = async (namespace, pollSeconds) => {
  await run(client.create(Kinds.Namespace, { metadata: { name: namespace } }))
  const folder = adopt("docs/examples/durable-object")
  cpSync(new URL("programs/durable.js", import.meta.url), join(folder, "durable.js"))
  const start = async () => {
    const worker = await startWorker(join(folder, "durable.js"), {
      bindings: { KUBE_SERVER: server, KUBE_TOKEN: token, KUBE_NAMESPACE: namespace, POLL_SECONDS: pollSeconds },
      trustedCertificates: [ca],
      durableObjects: { OPERATOR: "Operator" },
      durableObjectsPersist: join(folder, "storage"),
    })
    expect((await worker.scheduled()).outcome).toBe("ok")
    return { ...worker, call: (path) => ask(new URL(path, worker.url)) }
  }
  const greet = (name, spec) =>
    run(client.apply(Greeting, { metadata: { namespace, name }, spec }, { fieldManager: "test" }))
  const published = async () => {
    const { items } = await run(client.list(Kinds.ConfigMap, { namespace }))
    const greetings = (await run(client.list(Greeting, { namespace }))).items
    const current = greetings.filter(
      ({ metadata, status }) => status?.conditions?.[0]?.observedGeneration === metadata.generation,
    )
    const textOf = (name) => items.find(({ metadata }) => metadata.name === name)?.data.text
    return Object.fromEntries(current.map(({ metadata: { name } }) => [name, textOf(name)]))
  }
  return { start, greet, published }
}

it("the operator on a Durable Object survives eviction between passes and in the middle of one", async () => {
  const { start, greet, published } = await inNamespace("evicted", "0.3")
  for (const name of ["a", "b", "c"]) await greet(name, { text: "one" })
  let worker = await start()
  let read = 0
  /** Waits for this state and then for two passes that run nothing, and gives the passes since the last call. */
  const passesUntil = async (state) => {
    await eventually(async () => expect(await published()).toEqual(state))
    const from = (await worker.call("log")).log.length
    const log = await eventually(async () => {
      const { log } = await worker.call("log")
      expect(
        log
          .slice(from)
          .slice(-2)
          .map(({ reconciled }) => reconciled),
      ).toEqual([[], []])
      return log
    })
    const passes = log.slice(read)
    read = log.length
    return passes
  }
  const namesIn = (passes) =>
    [...new Set(passes.flatMap(({ reconciled = [] }) => reconciled))].map((key) => key.split("/")[1])
  const first = await passesUntil({ a: "one", b: "one", c: "one" })
  expect(namesIn(first)).toEqual(["a", "b", "c"])

  // The alarm and the checkpoint outlive the instance.
  expect(await worker.call("evict")).toContain("evicted")
  await greet("b", { text: "two" })
  const second = await passesUntil({ a: "one", b: "two", c: "one" })
  expect(namesIn(second)).toEqual(["b"])
  expect(second.at(-1).instance).not.toBe(first.at(-1).instance)

  // The child is written, and the status is not.
  await worker.call("evict-after?/configmaps/c")
  await greet("c", { text: "three" })
  const third = await passesUntil({ a: "one", b: "two", c: "three" })
  expect(third.filter(({ evicted }) => evicted)).toHaveLength(1)
  // The pass that was cut off had started a handler, so the next one trusts nothing to be done.
  expect(namesIn(third)).toEqual(["a", "b", "c"])

  // The checkpoint also outlives the process.
  await worker.stop()
  await run(client.delete(Kinds.ConfigMap, { namespace: "evicted", name: "a" }))
  worker = await start()
  expect(namesIn(await passesUntil({ a: "one", b: "two", c: "three" }))).toEqual(["a"])
})

it("its next alarm is at once when the budget has left keys, then when a key is due, and else a period away", async () => {
  const { start, greet, published } = await inNamespace("timed", "3600")
  const expires = new Date(Date.now() + 600_000)
  for (let index = 0; index < 17; index++) await greet(`g${index}`, { text: "hello" })
  await greet("expiring", { text: "hello", expires })
  const worker = await start()
  const { log } = await eventually(async () => {
    const state = await worker.call("log")
    expect(Math.abs(state.alarm - expires.getTime())).toBeLessThan(60_000)
    return state
  })
  expect(log.map(({ reconciled, left }) => [reconciled.length, left.length])).toEqual([
    [15, 3],
    [3, 0],
  ])
  expect(Object.keys(await published())).toHaveLength(18)

  const idle = await (await inNamespace("idle", "3600")).start()
  await eventually(async () => expect((await idle.call("log")).alarm).toBeGreaterThan(Date.now() + 3_000_000))
})
