import { execFile } from "node:child_process"
import { fileURLToPath } from "node:url"
import { promisify } from "node:util"
import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { Client } from "effect-kube"
import { Simulation } from "effect-kube/testing"
import { KINDS } from "../../../src/testing/simulation/scenario.js"
import { CurrentWorld } from "../../../src/testing/simulation/world.js"
import { install, PlainWidget, upgrade } from "./definition.js"
import { guardFields } from "./fields.js"
import { create } from "./rivals.js"
import { PARTS, scenario } from "./scenario.js"
import { installVault, keeper, vaultRivals } from "./vaults.js"

const root = fileURLToPath(new URL("../../..", import.meta.url))
const simulate = (...args) =>
  promisify(execFile)("npm", ["run", "--silent", "simulate", "--", ...args], { cwd: root, maxBuffer: 2 ** 26 })

const traceOf = (seed, cast = scenario()) => Effect.map(Simulation.run(cast, { seed }), ({ trace }) => trace.join("\n"))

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
    "illegal base64 data",
    "Cannot decode vaults",
    "created events",
  ]
  expect(wanted.filter((text) => !stdout.includes(text))).toEqual([])

  // That process ran other seeds first, and is bundled where this one is not.
  for (const seed of [3, 41, 50]) expect(stdout).toContain(await Effect.runPromise(traceOf(seed)))
})

it.live("a seed replays exactly, even beside other runs, and another seed differs", () =>
  Effect.gen(function* () {
    const [first, other, again] = yield* Effect.forEach([7, 8, 7], (seed) => traceOf(seed), {
      concurrency: "unbounded",
    })
    expect(again).toBe(first)
    expect(other).not.toBe(first)
  }),
)

it("the command refuses a count that is no number", async () => {
  await expect(simulate("--seeds", "all")).rejects.toMatchObject({ code: 2, stderr: expect.stringContaining("usage") })
})

/** A pinned seed has only the parts of the world that it needs, so that a change to another leaves it as it is. */
const PLAIN = {
  replicas: 1,
  members: 0,
  seconds: 15,
  opaqueVersions: false,
  ...Object.fromEntries(PARTS.map((part) => [part, false])),
}

/**
 * Runs seeds from `first`, all of which must be clean, until one shows `pattern`. That is `first` itself, until a change to
 * the order of fibers moves it. Pin the new seed then, to keep the test short.
 */
const meets = (first, cast, pattern) =>
  Effect.gen(function* () {
    let seed = first
    while (!pattern.test(yield* traceOf(seed, cast))) expect(++seed).toBeLessThan(first + 1000)
  })

it.live("a seed where an object whose addition came broken is deleted is clean", () =>
  meets(
    97,
    scenario({ ...PLAIN, faults: ["garbage"] }),
    /created (widgets\S+ \S+) .*\n.*Cannot decode widgets\S+ "\S+": a line .* is not JSON.*(?:.*\n){1,8}.*deleted \1 /,
  ),
)

it.live("a seed where a watch breaks while an update reads the digits of its integers is clean", () =>
  meets(
    132,
    scenario({ ...PLAIN, faults: ["throttle"], mark: "update", ownWrites: "versions" }),
    /watch widgets.* -> 429(?:.*\n){1,20}.*list widgets.*\n.*update widgets.example.com\/c -> 200/,
  ),
)

it.live("a seed where a successor has the version of a status patch from before a restore is clean", () => {
  const processes = { keeper: keeper({ ownWrites: "versions", informers: {} }) }
  const cast = { setup: installVault, processes, rivals: vaultRivals, faults: ["rollback"], duration: 20_000 }
  return meets(432, cast, /FAULT rollback(?:.*\n){1,30}.*inspector +patch vaults\S+status -> 409/)
})

it.live("a handler's write to a vault that has been replaced is refused", () => {
  const processes = { keeper: keeper({ ownWrites: "versions", informers: {} }) }
  const cast = { setup: installVault, processes, rivals: vaultRivals, faults: [], duration: 60_000 }
  return Effect.map(traceOf(1, cast), (trace) => expect(trace).toMatch(/keeper.*another object now has its name/))
})

it.live("an update may send back a default that a restore has undone since the read", () => {
  const replica = Effect.gen(function* () {
    const client = yield* Client
    const restore = (yield* CurrentWorld).wire.server.backup()
    yield* upgrade
    const widget = yield* client.get(PlainWidget, { name: "a" })
    restore()
    const metadata = { ...widget.metadata, labels: { size: "0" } }
    yield* client.update(PlainWidget, { ...widget, metadata }, { fieldManager: "widget" })
  })
  const cast = {
    setup: Effect.all([install, create("a"), guardFields]),
    processes: { replica },
    faults: [],
    duration: 1000,
  }
  return Effect.map(traceOf(1, cast), (trace) => expect(trace).toContain("sends back a default"))
})
