import { join } from "node:path"
import { expect, it } from "vitest"
import { adopt, bun, deno, execute, node } from "./app.js"
import { expected } from "./expected.js"
import { startPlane } from "./plane.js"
import { ask, startWorker } from "./workerd.js"

const programs = adopt("test/runtimes/programs")
const { server, token, ca, kubeconfig } = await startPlane()

it.each([
  ["Node", node],
  ["Bun", bun],
  ["Deno", deno("--allow-env", "--allow-read", "--allow-net=127.0.0.1")],
])("the built package runs the scenario over TLS on %s, from a kubeconfig", async (name, runtime) => {
  const output = await execute(runtime, [join(programs, "kubeconfig.js"), name.toLowerCase()], {
    KUBECONFIG: kubeconfig,
  })
  expect(JSON.parse(output)).toEqual(expected)
})

it("the built package runs the scenario over TLS on workerd, with a token", async () => {
  const bindings = { server, token, namespace: "workerd" }
  const { url } = await startWorker(join(programs, "worker.js"), { bindings, trustedCertificates: [ca] })
  expect(await ask(url)).toEqual(expected)
})

it("workerd refuses a server whose CA it was not given", async () => {
  const { url } = await startWorker(join(programs, "worker.js"), { bindings: { server, token, namespace: "refused" } })
  expect(await ask(url)).toMatch(/^Cannot create namespaces/)
})
