// A rolling update from one edition to the other and back, between processes on a real API server.
import { once } from "node:events"
import { mkdtempSync } from "node:fs"
import { join } from "node:path"
import { createInterface } from "node:readline"
import { setTimeout as sleep } from "node:timers/promises"
import { Kinds, Resource } from "effect-kube"
import { build } from "esbuild"
import { expect, it } from "vitest"
import { root } from "../../../docs/pages.js"
import { app, node, start } from "../../../runtimes/app.js"
import { startPlane } from "../../../runtimes/plane.js"

const { kubeconfig, run, client } = await startPlane()
const Website = Resource.make({ group: "example.com", version: "v1", kind: "Website", plural: "websites" })

const bundleFrom = async (project, name, store) => {
  const outfile = join(app, `${name}.mjs`)
  const { metafile } = await build({
    stdin: {
      contents: `import { main } from "./operator.js"; ${store}; main(store)`,
      resolveDir: join(project, "test/edition/effect4/handover"),
    },
    tsconfig: join(project, "tsconfig.json"),
    banner: { js: 'const require = (await import("node:module")).createRequire(import.meta.url)' },
    bundle: true,
    platform: "node",
    format: "esm",
    metafile: true,
    outfile,
  })
  const editions = Object.keys(metafile.inputs).flatMap((file) => /src\/edition\/(\w+)\//.exec(file)?.[1] ?? [])
  expect(new Set(editions)).toEqual(new Set([name]))
  return outfile
}
const effect3 = await bundleFrom(
  join(root, "../../.."),
  "effect3",
  `import { NodeKeyValueStore } from "@effect/platform-node"
  const store = NodeKeyValueStore.layerFileSystem(process.env.STATE)`,
)
const effect4 = await bundleFrom(
  root,
  "effect4",
  `import { NodeServices } from "@effect/platform-node"
  import { Layer } from "effect"
  import { KeyValueStore } from "effect/persistence"
  const store = Layer.provide(KeyValueStore.layerFileSystem(process.env.STATE), NodeServices.layer)`,
)

const eventually = (probe) => expect.poll(probe, { timeout: 40_000, interval: 50 })

const startReplica = async (program, env) => {
  const { child } = start(node, [program], { KUBECONFIG: kubeconfig, ...env })
  const seen = { state: [], write: [], reconcile: [], cleanup: [], log: [] }
  createInterface(child.stdout).on("line", (line) => {
    const { type, text } = line.startsWith('{"type"') ? JSON.parse(line) : { type: "log", text: line }
    seen[type].push(text)
  })
  await eventually(() => seen.state).toContain("waiting")
  return {
    seen,
    /** What it has done since the last call, once it has had the time to do too much. */
    did: async (reconciles) => {
      await eventually(() => seen.reconcile.length).toBeGreaterThanOrEqual(reconciles)
      await sleep(1500)
      const writes = seen.write.splice(0).filter((write) => !/ (leases|customresourcedefinitions)/.test(write))
      return { reconciles: seen.reconcile.splice(0).sort(), writes: writes.sort() }
    },
    stop: () => {
      child.kill("SIGTERM")
      return once(child, "close")
    },
  }
}

const managersOf = ({ metadata }) =>
  metadata.managedFields.map(({ manager, operation, subresource }) => [manager, operation, subresource].join()).sort()

it("Effect 3 hands over to Effect 4 and back", async () => {
  const namespace = "sites"
  const env = { NAMESPACE: namespace, REVISION: "1", STATE: mkdtempSync(join(app, "state-")) }
  const get = (resource, name) => run(client.get(resource, { namespace, name }))
  const create = (name) =>
    run(
      client.create(Website, { metadata: { namespace, name }, spec: { image: "nginx", replicas: 2, greeting: "hi" } }),
    )
  const everything = () =>
    Promise.all([
      run(client.get(Kinds.CustomResourceDefinition, { name: "websites.example.com" })),
      ...[Website, Kinds.Deployment, Kinds.ConfigMap].map(
        async (resource) => (await run(client.list(resource, { namespace }))).items,
      ),
    ])
  await run(client.create(Kinds.Namespace, { metadata: { name: namespace } }))

  let leader = await startReplica(effect3, env)
  for (const name of ["kept-0", "gone-0"]) await create(name)
  expect((await leader.did(2)).reconciles).toEqual(["gone-0", "kept-0"])

  const handOverTo = async (program, revision, reconciles) => {
    const [before, lease] = [await everything(), await get(Kinds.Lease, "website")]
    const next = await startReplica(program, { ...env, REVISION: revision })
    await sleep(1000)
    expect(next.seen.state).toEqual(["waiting"])
    await leader.stop()
    leader = next
    await expect.poll(() => next.seen.state, { timeout: 5000 }).toContain("leading")

    expect(await next.did(reconciles.length)).toEqual({ reconciles, writes: [] })
    expect(await everything()).toEqual(before)
    const taken = await get(Kinds.Lease, "website")
    expect(taken.spec.leaseTransitions).toBe(lease.spec.leaseTransitions + 1)
    expect(managersOf(taken)).toEqual(managersOf(lease))
  }

  /** The leader removes a field and a finalizer that the one before it wrote, and leaves its own for the next. */
  const carryOn = async (turn) => {
    const [kept, gone] = [`kept-${turn}`, `gone-${turn}`]
    const before = await get(Kinds.ConfigMap, kept)
    await run(client.patch(Website, { namespace, name: kept }, { type: "merge", body: { spec: { greeting: null } } }))
    expect(await leader.did(1)).toEqual({
      reconciles: [kept],
      writes: [`patch configmaps ${kept}`, `patch websites ${kept} status`],
    })
    const after = await get(Kinds.ConfigMap, kept)
    expect([after.data, managersOf(after)]).toEqual([{ image: "nginx" }, managersOf(before)])

    await run(client.delete(Website, { namespace, name: gone }))
    await eventually(() => get(Website, gone).catch(String)).toMatch(/not found/)
    expect(leader.seen.cleanup).toEqual([gone])
    for (const name of [`kept-${turn + 1}`, `gone-${turn + 1}`]) await create(name)
    await leader.did(2)
  }

  await handOverTo(effect4, "1", [])
  await carryOn(0)
  await handOverTo(effect3, "1", [])
  await carryOn(1)

  // With a new revision the checkpoint is set aside, so each edition meets all that the other wrote.
  const all = ["gone-2", "kept-0", "kept-1", "kept-2"]
  await handOverTo(effect4, "2", all)
  await handOverTo(effect3, "3", all)
})
