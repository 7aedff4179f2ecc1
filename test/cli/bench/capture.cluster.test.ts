import { spawn } from "node:child_process"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { Kinds } from "effect-kube"
import { expect, it, onTestFinished } from "vitest"
import { startPlane } from "../../runtimes/plane.js"
import { command, makeFolder, passesIn } from "./folder.js"

const { kubeconfig, run, client, addPod, setStatus } = await startPlane()
const { folder, save } = makeFolder()

const pathIn = (text) => /kubectl get --raw '(.+?)'/.exec(text)[1]

it("measures a filter on what the documented kubectl command captured from a real server", async () => {
  const path = pathIn((await command("--help")).result)
  expect(pathIn(readFileSync(new URL("../../../docs/performance.md", import.meta.url), "utf8"))).toBe(path)

  // Listed by name, so the opening events go back in version.
  const [b, a] = [await addPod({ name: "b" }), await addPod({ name: "a" })]
  // As in any live cluster, the latest write is to another kind, so the cache of Pods is behind etcd.
  await run(client.create(Kinds.ConfigMap, { metadata: { name: "later" } }))
  const args = ["--kubeconfig", kubeconfig, "get", "--raw", path]
  const kubectl = spawn(join(process.env.KUBEBUILDER_ASSETS, "kubectl"), args, { env: { HOME: folder } })
  onTestFinished(() => kubectl.kill())
  let capture = ""
  kubectl.stdout.on("data", (text) => (capture += text))
  const lines = () => expect.poll(() => capture.split("\n").slice(0, -1), { timeout: 60_000 })
  await lines().toEqual(Array(2).fill(expect.stringContaining('"type":"ADDED"')))

  await setStatus(a, { phase: "Running" })
  await setStatus(b, { message: "waiting" })
  await run(client.patch(Kinds.Pod, a, { type: "merge", body: { metadata: { labels: { tier: "web" } } } }))
  await lines().toHaveLength(5)

  const filter = save("filter.mjs", 'export const running = ({ object }) => object.status.phase === "Running"')
  const { result } = await command(filter, "--capture", save("events.jsonl", capture), "--rounds", "1", "--json")
  expect(passesIn(result)).toMatchObject({
    running: 2,
    "(no filter)": 3,
    "Filter.generationChanged": 0,
    "Filter.labelsChanged": 1,
  })
})
