import { join } from "node:path"
import { expect, it } from "vitest"
import { adopt, bun, deno, execute, node } from "./app.js"

const program = join(adopt("test/runtimes/programs"), "redirects.js")

it.each([
  ["Node", node],
  ["Bun", bun],
  ["Deno", deno("--allow-net=127.0.0.1", "--allow-env")],
])("on %s no HttpClient follows a redirect, however it is wrapped, and each keeps its options", async (_, runtime) => {
  const outcomes = JSON.parse(await execute(runtime, [program]))
  expect(outcomes).toHaveLength(180)
  expect(outcomes).toEqual(
    outcomes.map((outcome) => ({
      ...outcome,
      result: `Rejected ${outcome.answer}`,
      followed: 0,
      kept: outcome.base === "fetch with options" ? ["x-options", "x-fetch"] : [],
    })),
  )
})
