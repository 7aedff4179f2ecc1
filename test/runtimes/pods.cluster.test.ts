import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { adopt, bun, deno, execute, node } from "./app.js"
import { expected, startShell } from "./shell.js"
import { ask, startWorker } from "./workerd.js"

const programs = adopt("test/runtimes/programs")
const cluster = await startShell()
const NODE_EXTRA_CA_CERTS = join(programs, "ca.pem")
writeFileSync(NODE_EXTRA_CA_CERTS, cluster.ca)
const runtimes = { Node: node, Bun: bun, Deno: deno("--allow-env", "--allow-read", "--allow-net=127.0.0.1") }
const report = async (runtime, args, env) =>
  JSON.parse(
    await execute(runtime, [join(programs, "podsHost.js"), ...args], { CLUSTER: JSON.stringify(cluster), ...env }),
  )

it.each(Object.keys(runtimes))("exec, attach and port-forward work on %s, from a kubeconfig", async (name) => {
  expect(await report(runtimes[name], [])).toEqual({ ...expected, local: "GET /local HTTP/1.1" })
})

it.each(["Bun", "Deno"])("they work on the WebSocket of %s, with the TLS options of fetch", async (name) => {
  expect(await report(runtimes[name], ["fetch"])).toEqual(expected)
})

it("they work on Node's WebSocket, and where it has none the error says what to use", async () => {
  const outcome = report(node, ["fetch"], { NODE_EXTRA_CA_CERTS })
  if ("WebSocket" in globalThis) expect(await outcome).toEqual(expected)
  else await expect(outcome).rejects.toThrow("this runtime has no WebSocket; use Kubeconfig.layer")
})

it("they work on workerd", async () => {
  const { ca, kubeconfigs: _, ...bindings } = cluster
  const { url } = await startWorker(join(programs, "podsWorker.js"), { bindings, trustedCertificates: [ca] })
  expect(await ask(url)).toEqual(expected)
})

it("1 GiB of output streams through a heap of 64 MiB", async () => {
  const output = await execute([...node, "--max-old-space-size=64"], [join(programs, "gigabyte.js")], {
    KUBECONFIG: cluster.kubeconfigs[0],
  })
  const { bytes, peak } = JSON.parse(output)
  console.info(`At most ${Math.round(peak / 2 ** 20)} MiB of buffers`)
  expect(bytes).toBe(2 ** 30)
  expect(peak).toBeLessThan(2 ** 28)
})
