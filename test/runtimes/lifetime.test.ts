import { join } from "node:path"
import { expect, it } from "vitest"
import { adopt } from "./app.js"
import { ask, startWorker } from "./workerd.js"

it("on workerd a fiber stops with its response, unless waitUntil holds it", async () => {
  const { url } = await startWorker(join(adopt("test/runtimes/programs"), "lifetime.js"))
  await ask(new URL("forked", url))
  await ask(new URL("awaited", url))
  // The shorter sleep began first, so it would have ended first.
  await expect.poll(() => ask(url), { timeout: 30_000 }).toEqual(["awaited"])
})
