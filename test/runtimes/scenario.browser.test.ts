import { once } from "node:events"
import { createServer } from "node:http"
import { join } from "node:path"
import { afterAll, expect, it } from "vitest"
import { adopt, bundle } from "./app.js"
import { openPage, pinOf } from "./chromium.js"
import { expected } from "./expected.js"
import { startPlane } from "./plane.js"

const script = await bundle(join(adopt("test/runtimes/programs"), "portable.js"), { format: "iife", globalName: "sdk" })
const site = createServer((request, response) => {
  const isScript = request.url === "/sdk.js"
  // This policy allows neither eval nor WASM.
  response.setHeader("content-security-policy", "script-src 'self'")
  response.setHeader("content-type", `text/${isScript ? "javascript" : "html"}; charset=utf-8`)
  response.end(isScript ? script : '<!doctype html><script src="/sdk.js"></script>')
}).listen(0, "127.0.0.1")
await once(site, "listening")
afterAll(() => site.close())

const origin = `http://127.0.0.1:${site.address().port}`
const { server, token, ca } = await startPlane({
  apiServerFlags: [`--cors-allowed-origins=^${origin.replaceAll(".", "\\.")}$`],
})

const scenario = async (options, cluster) =>
  (await openPage(origin, options)).evaluate((cluster) => sdk.run(cluster), cluster)

it("the built package runs the scenario in memory on Chromium", async () => {
  expect(await scenario()).toEqual(expected)
})

it("the built package runs the scenario over TLS on Chromium, across origins and with a token", async () => {
  expect(await scenario({ pin: await pinOf(server, ca) }, { server, token })).toEqual(expected)
})

it("Chromium refuses a server that it was not told to trust", async () => {
  await expect(scenario({}, { server, token, namespace: "refused" })).rejects.toThrow(/TransportError.*Failed to fetch/)
})
