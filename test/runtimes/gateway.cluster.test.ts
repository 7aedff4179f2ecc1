import { join } from "node:path"
import { createInterface } from "node:readline"
import { text } from "node:stream/consumers"
import { Kinds } from "effect-kube"
import { expect, it } from "vitest"
import { DRAINING, putSlice } from "../endpoints/fixtures.js"
import { adopt, bun, deno, start } from "./app.js"
import { serve } from "./loopback.js"
import { startPlane } from "./plane.js"
import { startWorker } from "./workerd.js"

const { server, token, ca, kubeconfig, run, client } = await startPlane()

// An endpoint cannot be a loopback address. So each member has a port of its own, and its address is never dialled.
const BACKEND = "http://127.0.0.1:{port}"

const onProcess = (runtime) => async (SERVICE) => {
  const script = join(adopt("docs/examples/gateway"), "main.ts")
  const { child } = start(runtime, [script], { KUBECONFIG: kubeconfig, SERVICE, BACKEND, PORT: "0" })
  for await (const line of createInterface(child.stdout)) if (line.startsWith("Routing")) return line.split(" ")[1]
  throw new Error("The gateway has exited")
}

const onDurableObject = async (SERVICE) => {
  const { url } = await startWorker(join(adopt("docs/examples/gateway"), "worker.ts"), {
    bindings: { KUBE_SERVER: server, KUBE_TOKEN: token, KUBE_NAMESPACE: "default", SERVICE, BACKEND },
    trustedCertificates: [ca],
    durableObjects: { GATEWAY: "Gateway" },
  })
  return url.origin
}

it.each([
  ["bun", onProcess(bun)],
  ["deno", onProcess(deno("--allow-env", "--allow-read", "--allow-net=127.0.0.1", "--sloppy-imports"))],
  ["durable-object", onDurableObject],
])("the gateway on %s spreads requests over the members, and drops one as it leaves", async (service, startGateway) => {
  const member = async (name, host) => {
    const port = await serve(async (request, response) => {
      const body = await text(request)
      // In two parts, so that the body is still on its way when the gateway answers.
      response.setHeader("member", name).write(`${request.method} ${request.url} `)
      setTimeout(() => response.end(body), 10)
    })
    const slice = `${service}-${name}`
    const publish = (conditions) =>
      run(putSlice(slice, [[host, conditions]], { service, ports: [{ name: "http", port }] }))
    await publish({ ready: true })
    return { publish, leave: () => run(client.delete(Kinds.EndpointSlice, { name: slice })) }
  }
  const [a, b] = [await member("a", 1), await member("b", 2)]
  const origin = await startGateway(service)

  /** Who answers four requests in a row. */
  const answers = async () => {
    const members = []
    while (members.length < 4) {
      const response = await fetch(origin)
      await response.text()
      members.push(response.headers.get("member") ?? response.status)
    }
    return members.sort().join(" ")
  }
  const eventually = () => expect.poll(answers, { interval: 50, timeout: 60_000 })

  await eventually().toBe("a a b b")
  const posted = await fetch(`${origin}/some/path?q=1`, { method: "POST", body: "hello" })
  expect(await posted.text()).toBe("POST /some/path?q=1 hello")

  await a.publish(DRAINING)
  await eventually().toBe("b b b b")
  await b.leave()
  await eventually().toBe("a a a a")
  await a.leave()
  await eventually().toBe("503 503 503 503")
  await member("c", 3)
  await eventually().toBe("c c c c")
})
