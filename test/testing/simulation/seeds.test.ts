import { execFile } from "node:child_process"
import { fileURLToPath } from "node:url"
import { promisify } from "node:util"
import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { Simulation } from "effect-kube/testing"
import { KINDS } from "../../../src/testing/simulation/scenario.js"
import { PARTS, scenario } from "./scenario.js"

const root = fileURLToPath(new URL("../../..", import.meta.url))
const simulate = (...args) =>
  promisify(execFile)("npm", ["run", "--silent", "simulate", "--", ...args], { cwd: root, maxBuffer: 2 ** 26 })

const traceOf = (seed) => Effect.map(Simulation.run(scenario(), { seed }), ({ trace }) => trace.join("\n"))

it("a fixed set of seeds is clean, and meets every fault with every kind of cast", { timeout: 300_000 }, async () => {
  const { stdout, stderr } = await simulate("--seeds", "50", "--trace")
  expect(stderr).toContain("50 seeds from 1, 0 failed")
  const wanted = [
    ...KINDS.map((kind) => `FAULT ${kind}:`),
    ...["versions", "annotation", "off"].map((mode) => `"ownWrites":"${mode}"`),
    '"ownWrites":"annotation","opaqueVersions":true',
    '"streamingList":true',
    "The server rolled",
    "(own-write)",
    "(old)",
    "Lease default/widget released",
    "changed endpointslices",
    ...PARTS.map((part) => `"${part}":true`),
    "Cannot decode widgets",
    "-> 401",
    "resizes",
    "strips the finalizer",
  ]
  expect(wanted.filter((text) => !stdout.includes(text))).toEqual([])

  // That process ran other seeds first, and is bundled where this one is not.
  for (const seed of [3, 41, 50]) expect(stdout).toContain(await Effect.runPromise(traceOf(seed)))
})

it.live("a seed replays exactly, even beside other runs, and another seed differs", () =>
  Effect.gen(function* () {
    const [first, other, again] = yield* Effect.forEach([7, 8, 7], traceOf, { concurrency: "unbounded" })
    expect(again).toBe(first)
    expect(other).not.toBe(first)
  }),
)

it.live("seed 1215, where an object whose addition came broken is deleted, is clean", () =>
  Effect.map(traceOf(1215), (trace) => expect(trace).toMatch(/Cannot decode widgets.* is broken/)),
)

it.live("seed 9998, where a restore undoes a default between a read and an update, is clean", () =>
  Effect.map(traceOf(9998), (trace) => expect(trace).toMatch(/upgrader +patch .* -> 200[\s\S]*FAULT rollback/)),
)

it("the command refuses a count that is no number", async () => {
  await expect(simulate("--seeds", "all")).rejects.toMatchObject({ code: 2, stderr: expect.stringContaining("usage") })
})

it.live("seed 4536, where a watch breaks while an update reads the digits of its integers, is clean", () =>
  Effect.map(traceOf(4536), (trace) =>
    expect(trace).toMatch(/get widgets.example.com\/c .*\n.*FAULT throttle.*\n.*\n.*update widgets.example.com\/c /),
  ),
)
