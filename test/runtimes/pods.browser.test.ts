import { once } from "node:events"
import { createServer } from "node:http"
import { join } from "node:path"
import { afterAll, expect, it } from "vitest"
import { adopt, bundle } from "./app.js"
import { openPage, pinOf } from "./chromium.js"
import { expected, startShell } from "./shell.js"

const script = await bundle(join(adopt("test/runtimes/programs"), "pods.js"), { format: "iife", globalName: "sdk" })
const site = createServer((request, response) => {
  const isScript = request.url === "/sdk.js"
  response.setHeader("content-type", `text/${isScript ? "javascript" : "html"}; charset=utf-8`)
  response.end(isScript ? script : '<!doctype html><script src="/sdk.js"></script>')
}).listen(0, "127.0.0.1")
await once(site, "listening")
afterAll(() => site.close())

const origin = `http://127.0.0.1:${site.address().port}`
const cluster = await startShell({ apiServerFlags: [`--cors-allowed-origins=^${origin.replaceAll(".", "\\.")}$`] })

it("exec, attach and port-forward work on Chromium with a token, and a header that cannot be sent is named", async () => {
  const page = await openPage(origin, { pin: await pinOf(cluster.server, cluster.ca) })
  expect(await page.evaluate((cluster) => sdk.runOnFetch(cluster), cluster)).toEqual(expected)
  expect(await page.evaluate((cluster) => sdk.withHeaders(cluster, { "x-requested-with": "page" }), cluster)).toContain(
    "cannot send headers, and the request has x-requested-with",
  )
})
