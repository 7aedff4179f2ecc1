import { Kinds } from "effect-kube"
import { expect, it } from "vitest"
import { openPage } from "./chromium.js"
import { servePage } from "./page.js"
import { startPlane } from "./plane.js"

const { kubeconfig, run, client, addPod, setStatus, stopApiServer, startApiServer } = await startPlane()

const address = await servePage("docs/examples/browser", kubeconfig)

const open = async (namespace, options) => {
  const page = await openPage(`http://${address}/pods/?${new URLSearchParams({ namespace })}`, options)
  const poll = (probe) => expect.poll(probe, { timeout: 90_000 })
  return {
    page,
    text: (selector) => poll(() => page.textContent(selector)),
    // Without the age, which moves.
    rows: () =>
      poll(() =>
        page.$$eval("tbody tr", (rows) =>
          rows.map((row) => [...row.cells].slice(0, 5).map((cell) => cell.textContent)),
        ),
      ),
  }
}

const create = (name) => run(client.create(Kinds.Namespace, { metadata: { name } }))
const status = (phase, container) => ({
  phase,
  containerStatuses: [{ name: "main", image: "nginx", imageID: "", ready: false, restartCount: 0, ...container }],
})
const running = status("Running", { ready: true })

it("the page follows Pods as they come, change and go", async () => {
  const namespace = "shop"
  await create(namespace)
  const web = await addPod({ namespace, name: "web-7d9f8-x2k4q" })
  const { page, rows, text } = await open(namespace, { viewport: { width: 860, height: 400 } })
  await rows().toEqual([["web-7d9f8-x2k4q", "shop", "Pending", "0/1", "0"]])
  await text("#health").toBe("Live")

  await setStatus(web, running)
  const crashing = { restartCount: 7, state: { waiting: { reason: "CrashLoopBackOff" } } }
  await addPod({ namespace, name: "payments-5c6b7-m8wzt" }, status("Running", crashing))
  await addPod({ namespace, name: "migrate-schema-h4n2p" }, status("Succeeded"))
  await addPod({ namespace, name: "cart-66b5d-9rjvl" }, running)
  await addPod({ namespace, name: "search-0" })
  const all = [
    ["cart-66b5d-9rjvl", "shop", "Running", "1/1", "0"],
    ["migrate-schema-h4n2p", "shop", "Succeeded", "0/1", "0"],
    ["payments-5c6b7-m8wzt", "shop", "CrashLoopBackOff", "0/1", "7"],
    ["search-0", "shop", "Pending", "0/1", "0"],
    ["web-7d9f8-x2k4q", "shop", "Running", "1/1", "0"],
  ]
  await rows().toEqual(all)
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT })

  await run(client.delete(Kinds.Pod, web))
  await rows().toEqual(all.slice(0, -1))
  await text("#count").toBe("4 Pods")
})

const markup = "<b>bold</b> &amp; <img alt=x>"

it("markup from the cluster stays text", async () => {
  await create("markup")
  await addPod({ namespace: "markup", name: "odd" }, { phase: "Failed", reason: markup })
  const { page, rows } = await open("markup")
  await rows().toEqual([["odd", "markup", markup, "0/1", "0"]])
  expect(await page.locator("b, img").count()).toBe(0)
})

it("a namespace that cannot exist stops the watch, and is shown as text", async () => {
  const { page, text } = await open(markup)
  await text("#health").toBe("Stopped")
  await text("#scope").toBe(markup)
  await text("#problem").toContain(markup)
  expect(await page.locator("b, img").count()).toBe(0)
})

it("the page keeps its table through an outage, says so, and recovers", async () => {
  await addPod({ name: "before" })
  const { rows, text } = await open("default")
  const before = ["before", "default", "Pending", "0/1", "0"]
  await rows().toEqual([before])

  await run(stopApiServer)
  await text("#health").toBe("Reconnecting")
  await text("#problem").toContain("pods")
  await rows().toEqual([before])

  await run(startApiServer)
  await addPod({ name: "later" })
  await rows().toEqual([before, ["later", "default", "Pending", "0/1", "0"]])
  await text("#health").toBe("Live")
  await text("#problem").toBe("")
})
