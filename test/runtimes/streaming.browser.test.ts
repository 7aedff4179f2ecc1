import { once } from "node:events"
import { createServer } from "node:http"
import { join } from "node:path"
import { gzipSync } from "node:zlib"
import { expect, it, onTestFinished } from "vitest"
import { bookmark, line, object } from "../support/wire.js"
import { adopt, bundle } from "./app.js"
import { openPage } from "./chromium.js"

const serve = async (handler) => {
  const server = createServer(handler).listen(0, "127.0.0.1")
  await once(server, "listening")
  onTestFinished(() => void server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}`
}

it("Chromium hears live events after a streaming list that is gzipped flush by flush, as from Kubernetes 1.37", async () => {
  const program = join(adopt("test/runtimes/programs"), "streaming.js")
  const script = await bundle(program, { format: "iife", globalName: "sdk" })
  const site = await serve((_, response) => response.setHeader("content-type", "text/html").end("<!doctype html>"))
  const live = line("ADDED", object("live", 3))
  const server = await serve((request, response) => {
    response.setHeader("access-control-allow-origin", site).setHeader("access-control-allow-headers", "*")
    if (request.method === "OPTIONS") return response.end()
    response.setHeader("content-type", "application/json")
    if (!request.url.includes("sendInitialEvents")) return response.write(live)
    response.setHeader("content-encoding", "gzip")
    response.write(gzipSync(line("ADDED", object("listed", 1)) + bookmark(2, { "k8s.io/initial-events-end": "true" })))
    response.write(gzipSync(live))
  })
  const page = await openPage(site)
  await page.addScriptTag({ content: script })
  expect(await page.evaluate((server) => sdk.run(server), server)).toEqual(["default/listed", "default/live"])
})
