import { join } from "node:path"
import { createInterface } from "node:readline"
import { HttpClient } from "@effect/platform"
import { Effect } from "effect"
import { Kinds } from "effect-kube"
import { expect, it } from "vitest"
import { adopt, bun, deno, execute, start } from "./app.js"
import { startPlane } from "./plane.js"
import { startWorker } from "./workerd.js"

const { server, token, ca, kubeconfig, run, client, addPod, setStatus } = await startPlane()
const annotate = (pod) =>
  run(client.patch(Kinds.Pod, pod, { type: "merge", body: { metadata: { annotations: { a: "b" } } } }))

it("the Deno script prints the Pods that are in trouble", async () => {
  await addPod({ name: "fine" }, { phase: "Running" })
  await addPod({ name: "evicted" }, { phase: "Failed", reason: "Evicted" })
  await addPod({ name: "waiting" })
  const script = join(adopt("docs/examples/deno"), "main.ts")
  const output = await execute(deno("--allow-env", "--allow-read", "--allow-net"), [script], { KUBECONFIG: kubeconfig })
  expect(output).toBe("default/evicted: Evicted\ndefault/waiting: Pending\n")
})

it.each([
  ["Succeeded", 0],
  ["Failed", 1],
])("the Bun script follows a Pod until it has %s, and exits with %i", async (phase, code) => {
  const name = phase.toLowerCase()
  const pod = await addPod({ name })
  const script = join(adopt("docs/examples/bun"), "main.ts")
  const { child, closed } = start(bun, [script, name], { KUBECONFIG: kubeconfig })
  const lines = []
  for await (const line of createInterface(child.stdout)) {
    if (lines.push(line) > 1) continue
    await annotate(pod)
    await setStatus(pod, { phase })
  }
  expect(lines).toEqual([`${name}: Pending`, `${name}: ${phase}`])
  expect(await closed).toEqual([code, null])
})

const startExample = async (namespace) => {
  await run(client.create(Kinds.Namespace, { metadata: { name: namespace } }))
  return startWorker(join(adopt("docs/examples/worker"), "worker.ts"), {
    bindings: { KUBE_SERVER: server, KUBE_TOKEN: token, KUBE_NAMESPACE: namespace },
    trustedCertificates: [ca],
  })
}

/** The server-sent events of a response, without the health reports. */
async function* eventsOf(response) {
  let pending = ""
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const blocks = (pending + text).split("\n\n")
    pending = blocks.pop()
    for (const block of blocks) {
      const [, event, data] = /^event: (\w+)\ndata: (.*)$/.exec(block)
      if (event !== "Health") yield { event, ...JSON.parse(data) }
    }
  }
}

/** How many watches of one namespace's Pods the API server is serving. */
const openWatches = async () => {
  const metrics = await run(Effect.flatMap(HttpClient.get(`${server}/metrics`), (response) => response.text))
  return Number(
    /^apiserver_longrunning_requests\{.*resource="pods",scope="namespace".*"WATCH".*\} (\d+)$/m.exec(metrics)[1],
  )
}

it("the worker streams the changes of phase of matching Pods, until its reader leaves", async () => {
  const namespace = "streamed"
  const { url } = await startExample(namespace)
  const pod = await addPod({ namespace, name: "web", labels: { app: "web" } })
  const response = await fetch(new URL("?labels=app=web", url))
  expect(response.headers.get("content-type")).toBe("text/event-stream")
  const events = eventsOf(response)
  const next = async () => (await events.next()).value
  expect(await next()).toEqual({ event: "Added", name: "web", phase: "Pending" })

  await addPod({ namespace, name: "other" })
  await annotate(pod)
  await setStatus(pod, { phase: "Running" })
  expect(await next()).toEqual({ event: "Updated", name: "web", phase: "Running" })

  expect(await openWatches()).toBe(1)
  await events.return()
  await expect.poll(openWatches, { interval: 1000, timeout: 60_000 }).toBe(0)
})

it("the worker ends its stream with the reason when the selector is bad", async () => {
  const { url } = await startExample("refused")
  const events = []
  for await (const event of eventsOf(await fetch(new URL("?labels=a%20b%20c", url)))) events.push(event)
  expect(events).toEqual([{ event: "Stopped", message: expect.stringMatching(/labels|selector|requirement/) }])
})

it("the worker's schedule keeps the summary true, and changes nothing when it is", async () => {
  const namespace = "scheduled"
  const { scheduled } = await startExample(namespace)
  const pass = async () => {
    expect((await scheduled()).outcome).toBe("ok")
    return run(client.get(Kinds.ConfigMap, { namespace, name: "pod-summary" }))
  }
  const pod = await addPod({ namespace, name: "web" })
  const first = await pass()
  expect(first.data).toEqual({ Pending: "1", Running: "0", Succeeded: "0", Failed: "0" })
  expect(await pass()).toEqual(first)
  await setStatus(pod, { phase: "Running" })
  expect((await pass()).data).toMatchObject({ Pending: "0", Running: "1" })
})
