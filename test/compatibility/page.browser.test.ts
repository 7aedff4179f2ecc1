import { expect, it, onTestFinished } from "vitest"
import { openPage } from "../runtimes/chromium.js"
import { servePage } from "../runtimes/page.js"
import { startPlane } from "../runtimes/plane.js"
import { fixtures } from "./release.js"

const { kubeconfig, addPod, setStatus } = await startPlane()

it("the release's page lists a Pod, and follows it", async () => {
  const address = await servePage(`${fixtures}/examples/browser`, kubeconfig, onTestFinished)
  const pod = await addPod({ name: "web" })
  const page = await openPage(`http://${address}/pods/`)
  const table = () => expect.poll(() => page.textContent("tbody"), { timeout: 40_000 })
  await table().toContain("webdefaultPending")
  await setStatus(pod, { phase: "Running" })
  await table().toContain("webdefaultRunning")
})
