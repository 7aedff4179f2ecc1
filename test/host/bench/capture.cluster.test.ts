import { spawn } from "node:child_process"
import { join } from "node:path"
import { Kinds } from "effect-kube"
import { expect, it, onTestFinished } from "vitest"
import { startPlane } from "../../runtimes/plane.js"
import { command, makeFolder, passesIn } from "./folder.js"

const { kubeconfig, run, client, addPod, setStatus } = await startPlane()
const { folder, save } = makeFolder()

it("measures a filter on what kubectl captured from a real server", async () => {
  // Listed by name, so the opening events go back in version.
  const [b, a] = [await addPod({ name: "b" }), await addPod({ name: "a" })]
  const args = ["--kubeconfig", kubeconfig, "get", "--raw", "/api/v1/pods?watch=1"]
  const kubectl = spawn(join(process.env.KUBEBUILDER_ASSETS, "kubectl"), args, { env: { HOME: folder } })
  onTestFinished(() => kubectl.kill())
  let capture = ""
  kubectl.stdout.on("data", (text) => (capture += text))
  const lines = () => expect.poll(() => capture.split("\n").length - 1, { timeout: 60_000 })
  await lines().toBe(2)

  await setStatus(a, { phase: "Running" })
  await setStatus(b, { message: "waiting" })
  await run(client.patch(Kinds.Pod, a, { type: "merge", body: { metadata: { labels: { tier: "web" } } } }))
  await lines().toBe(5)

  const filter = save("filter.mjs", 'export const running = ({ object }) => object.status.phase === "Running"')
  const { result } = await command(filter, "--capture", save("events.jsonl", capture), "--rounds", "1", "--json")
  expect(passesIn(result)).toMatchObject({
    running: 2,
    "(no filter)": 3,
    "Filter.generationChanged": 0,
    "Filter.labelsChanged": 1,
  })
})
