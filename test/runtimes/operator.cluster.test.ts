import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { Effect } from "effect"
import { Crd, Kinds } from "effect-kube"
import { describe, expect, it } from "vitest"
import { Website } from "../../docs/examples/website/Website.js"
import { STOPPED } from "../edition/effect3/expected.js"
import { DEMO } from "../examples/processes.js"
import { until } from "../support/until.js"
import { app, bun, bundle, deno, execute, start } from "./app.js"
import { startPlane } from "./plane.js"

const { kubeconfig, run, client } = await startPlane()
await run(Crd.install(Website))

/** An example as one file, since Deno does not follow its `.js` imports to `.ts` files. */
const program = async (example) => {
  const file = join(app, `${example}-main.mjs`)
  const banner = { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' }
  writeFileSync(file, await bundle(`docs/examples/${example}/main.ts`, { platform: "node", banner }))
  return file
}
const [demo, operator] = await Promise.all(["demo", "website"].map(program))

const runtimes = [
  ["bun", bun],
  ["deno", deno("--allow-env", "--allow-read", "--allow-net", "--allow-sys")],
]

describe.each(runtimes)("on %s", (name, runtime) => {
  it("the demo runs against a real server", async () => {
    const printed = await execute(runtime, [demo, "--kubeconfig", kubeconfig])
    for (const line of DEMO) expect(printed).toContain(line)
  })

  it("the Website operator follows a Website from its creation to its deletion, and stops on SIGTERM", async () => {
    const { child, closed } = start(runtime, [operator], { KUBECONFIG: kubeconfig })
    child.stdout.resume()
    const ref = { name }
    const untilReplicas = (count) =>
      until(
        `the Deployment wants ${count}`,
        Effect.match(client.get(Kinds.Deployment, ref), {
          onFailure: () => false,
          onSuccess: ({ spec }) => spec.replicas === count,
        }),
      )

    const site = { metadata: ref, spec: { image: "nginx", replicas: 2 } }
    const greeting = Effect.map(client.create(Website, site, { dryRun: true }), ({ spec }) => spec.greeting)
    expect(await run(until("the hooks are called", greeting))).toBe(`Welcome to ${name}`)
    await run(until("it is admitted", client.create(Website, site)))
    await run(untilReplicas(2))
    await run(client.patch(Website, ref, { type: "merge", body: { spec: { replicas: 3 } } }))
    await run(untilReplicas(3))
    await run(client.delete(Website, ref))
    await run(until("the Website is gone", Effect.isFailure(client.get(Website, ref))))
    child.kill("SIGTERM")
    expect(await closed).toEqual([STOPPED, null])
    expect((await run(client.get(Kinds.Lease, { name: "website" }))).spec.holderIdentity).toBe("")
    for (const kind of [Kinds.MutatingWebhookConfiguration, Kinds.ValidatingWebhookConfiguration]) {
      await run(client.delete(kind, { name: "website" }))
    }
  })
})
