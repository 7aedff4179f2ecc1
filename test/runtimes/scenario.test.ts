import { join } from "node:path"
import { expect, it } from "vitest"
import { adopt, bun, deno, execute, node } from "./app.js"
import { expected } from "./expected.js"
import { ask, startWorker } from "./workerd.js"

const programs = adopt("test/runtimes/programs")

it.each([
  ["Node", node],
  ["Bun", bun],
  ["Deno, with no permissions", deno()],
])("the built package runs the scenario in memory on %s", async (_, runtime) => {
  expect(JSON.parse(await execute(runtime, [join(programs, "memory.js")]))).toEqual(expected)
})

it("the built package runs the scenario in memory on workerd, without Node's globals", async () => {
  const { url } = await startWorker(join(programs, "worker.js"))
  expect(await ask(url)).toEqual(expected)
})
