import { Effect, Exit, Scope } from "effect"
import { Kinds } from "effect-kube"
import { afterAll, expect, it, onTestFinished } from "vitest"
import { mockKubelet } from "../support/kubelet.js"
import { openPage } from "./chromium.js"
import { servePage } from "./page.js"
import { startPlane } from "./plane.js"

const { kubeconfig, run, client, addPod, setStatus, stopApiServer, startApiServer } = await startPlane()
const scope = await run(Scope.make())
afterAll(() => Effect.runPromise(Scope.close(scope, Exit.void)))
const kubelet = await run(Scope.extend(mockKubelet, scope))

const EXAMPLE = "docs/examples/browser"
const address = await servePage(EXAMPLE, kubeconfig, afterAll, ["--reject-paths=^/api/.*/pods/.*/attach"])

const poll = (probe) => expect.poll(probe, { timeout: 90_000 })
const urlOf = (namespace, host = address) => `http://${host}/cluster/?${new URLSearchParams({ namespace })}`
const drive = (page) => ({
  page,
  text: (selector) => poll(() => page.textContent(selector)),
  counts: () => poll(async () => (await page.locator("nav span").allTextContents()).join()),
  // Without the age, which moves.
  rows: () =>
    poll(() =>
      page.$$eval("tbody tr", (rows) => rows.map((row) => [...row.cells].slice(0, -1).map((cell) => cell.textContent))),
    ),
  run: async (command) => {
    await page.fill("#command", command)
    await page.press("#command", "Enter")
  },
})
const open = async (namespace, options, host) => drive(await openPage(urlOf(namespace, host), options))

const create = (resource, manifest) => run(client.create(resource, manifest))
const addNamespace = (name) => create(Kinds.Namespace, { metadata: { name } })
const containers = [{ name: "main", image: "nginx" }]
const addScheduled = (metadata) => create(Kinds.Pod, { metadata, spec: { nodeName: kubelet.nodeName, containers } })
const status = (phase, container) => ({
  phase,
  containerStatuses: [{ name: "main", image: "nginx", imageID: "", ready: false, restartCount: 0, ...container }],
})
const running = status("Running", { ready: true })

/** One object of each namespaced kind but Pods. */
const addOneOfEach = (namespace, name) => {
  const labels = { app: name }
  const metadata = { namespace, name, labels }
  const workload = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } }
  const regarding = { kind: "Pod", namespace, name }
  const reporter = {
    reportingController: "example.com/test",
    reportingInstance: "test",
    eventTime: "2026-01-01T00:00:00.000000Z",
  }
  return Promise.all([
    ...[Kinds.Deployment, Kinds.StatefulSet, Kinds.DaemonSet].map((kind) => create(kind, { metadata, spec: workload })),
    create(Kinds.Job, { metadata, spec: { template: { spec: { containers, restartPolicy: "Never" } } } }),
    create(Kinds.Service, { metadata, spec: { clusterIP: "None", ports: [{ port: 80 }] } }),
    create(Kinds.Ingress, { metadata, spec: { rules: [{ host: "shop.example" }] } }),
    create(Kinds.ConfigMap, { metadata }),
    create(Kinds.Event, { metadata, regarding, ...reporter, type: "Normal", action: "Pull", reason: "Pulled" }),
  ])
}

it("the page follows ten kinds and a log, and runs a command", async () => {
  const namespace = "shop"
  await addNamespace(namespace)
  const web = await addScheduled({ namespace, name: "web-7d9f8-x2k4q" })
  const tab = await open(namespace, { viewport: { width: 1080, height: 680 } })
  const { page, rows, text, counts } = tab
  await rows().toEqual([["web-7d9f8-x2k4q", "shop", "Pending", "0/1", "0"]])
  await text("#health").toBe("Live")
  await counts().toBe("1,0,0,0,0,0,0,0,1,0")

  await setStatus(web, running)
  await addOneOfEach(namespace, "web")
  const crashing = { restartCount: 7, state: { waiting: { reason: "CrashLoopBackOff" } } }
  await addPod({ namespace, name: "payments-5c6b7-m8wzt" }, status("Running", crashing))
  await addPod({ namespace, name: "migrate-schema-h4n2p" }, status("Succeeded"))
  await addPod({ namespace, name: "cart-66b5d-9rjvl" }, running)
  const search = await addPod({ namespace, name: "search-0" })
  const all = [
    ["cart-66b5d-9rjvl", "shop", "Running", "1/1", "0"],
    ["migrate-schema-h4n2p", "shop", "Succeeded", "0/1", "0"],
    ["payments-5c6b7-m8wzt", "shop", "CrashLoopBackOff", "0/1", "7"],
    ["search-0", "shop", "Pending", "0/1", "0"],
    ["web-7d9f8-x2k4q", "shop", "Running", "1/1", "0"],
  ]
  await rows().toEqual(all)
  await counts().toBe("5,1,1,1,1,1,1,1,1,1")

  const lines = ["listening on :8080", "GET /cart 200 4ms", "POST /checkout 502 31ms", "GET /healthz 200 0ms"]
  await run(kubelet.write(web, lines[0]))
  await page.click("td button:text('web')")
  await text("#log").toBe(`${lines[0]}\n`)
  await run(kubelet.write(web, lines.slice(1).join("\n")))
  await text("#log").toBe(`${lines.join("\n")}\n`)
  await tab.run('echo "hello from" the Pod')
  await text("#result").toBe("Exit code 0")
  await text("#output").toBe("hello from the Pod\n")
  expect(kubelet.streams.at(-1).command).toEqual(["echo", "hello from", "the", "Pod"])
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT })

  await page.click("#close")
  // The API server lets go of the kubelet only when it has a line for the closed socket.
  await poll(() => run(Effect.zipRight(kubelet.write(web, "more"), kubelet.followers(web)))).toBe(0)
  await run(client.delete(Kinds.Pod, search))
  await rows().toEqual(all.toSpliced(3, 1))
  await page.fill("#filter", "web")
  await text("#count").toBe("Pods: 1 of 4")
  await page.click("nav :text('ConfigMaps')")
  await rows().toEqual([["web", "shop", "app=web"]])
})

const markup = "<b>bold</b> &amp; <img alt=x>"

it("markup from the cluster stays text", async () => {
  await addNamespace("markup")
  const odd = await setStatus(await addScheduled({ namespace: "markup", name: "odd" }), { reason: markup })
  await run(Effect.zipRight(kubelet.write(odd, markup), kubelet.exit(odd)))
  const tab = await open("markup")
  await tab.rows().toEqual([["odd", "markup", markup, "0/1", "0"]])
  await tab.page.click("td button")
  await tab.text("#log-end").toBe("The container has ended.")
  await tab.text("#log").toBe(`${markup}\n`)
  await tab.run(`echo ${markup}`)
  await tab.text("#output").toBe(`${markup}\n`)
  expect(await tab.page.locator("b, img").count()).toBe(0)
})

it("a namespace that cannot exist stops the watches, and is shown as text", async () => {
  const { page, text } = await open(markup)
  await text("#health").toBe("Stopped")
  await text("#problem").toContain(markup)
  expect(await page.locator("b, img").count()).toBe(0)
})

it("behind a proxy that refuses commands, as it does by default, the page names the flag", async () => {
  await addNamespace("strict")
  await addScheduled({ namespace: "strict", name: "web" })
  const tab = await open("strict", {}, await servePage(EXAMPLE, kubeconfig, onTestFinished))
  await tab.page.click("td button")
  await tab.run("echo")
  await tab.text("#result").toContain("--reject-paths")
})

it("two tabs keep their tables and logs through an outage, say so, and recover", async () => {
  const namespace = "outage"
  await addNamespace(namespace)
  const web = await addScheduled({ namespace, name: "web" })
  await run(kubelet.write(web, "before"))
  const first = await open(namespace)
  const second = drive(await first.page.context().newPage())
  await second.page.goto(urlOf(namespace))
  const inBoth = (check) => Promise.all([first, second].map(check))
  await inBoth(({ page }) => page.click("td button"))
  await inBoth(({ text }) => text("#log").toBe("before\n"))
  await inBoth(({ text }) => text("#health").toBe("Live"))

  await run(stopApiServer)
  await inBoth(({ text }) => text("#health").toBe("Reconnecting"))
  await inBoth(({ text }) => text("#problem").toContain("pods"))
  await inBoth(({ rows }) => rows().toEqual([["web", namespace, "Pending", "0/1", "0"]]))
  await run(kubelet.write(web, "during"))
  await run(Effect.sleep(`${process.env.OUTAGE_SECONDS ?? 0} seconds`))

  await run(startApiServer)
  const backAt = Date.now()
  await addOneOfEach(namespace, "later")
  await run(kubelet.write(web, "after"))
  const seconds = await inBoth(async ({ counts, text }) => {
    await counts().toBe("1,1,1,1,1,1,1,1,1,1")
    await text("#health").toBe("Live")
    return (Date.now() - backAt) / 1000
  })
  console.info(`All ten tables were live ${seconds.join(" s and ")} s after the server was ready`)
  await inBoth(({ text }) => text("#problem").toBe(""))
  await inBoth(({ text }) => text("#log").toBe("before\nduring\nafter\n"))
})
