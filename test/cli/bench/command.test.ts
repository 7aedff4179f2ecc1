import { expect, it } from "vitest"
import { command, makeFolder, passesIn } from "./folder.js"

const { folder, save } = makeFolder()
const SMALL = ["--objects", "10", "--events", "100", "--rounds", "1"]

let modules = 0
const moduleOf = (code) => save(`module-${modules++}.mjs`, code)
const good = moduleOf(`
  const ready = (pod) => pod.status.conditions.find(({ type }) => type === "Ready").status
  export const flipped = (change) => change._tag === "Updated" && ready(change.old) !== ready(change.object)
  export const unmanaged = ({ object }) => object.metadata.managedFields === undefined
  export default [
    { name: "mark", transform: (object) => ({ ...object, marked: object.metadata.resourceVersion.endsWith("0") }) },
    { name: "marked", filter: (change) => change.object.marked, aroundRequest: () => { throw new Error("ran") } },
  ]
  export const limit = 3
  export class Helper {}
`)

it("gives exact pass rates for a module's filters and plugins, beside the built-in filters", async () => {
  const { result } = await command(good, ...SMALL, "--json")
  expect(passesIn(result)).toEqual({
    flipped: 93,
    unmanaged: 0,
    default: 10,
    "(no filter)": 100,
    "Filter.generationChanged": 5,
    "Filter.labelsChanged": 1,
    "Filter.annotationsChanged": 1,
  })
  const { rows, runtime } = JSON.parse(result)
  expect(runtime).toBe(`Node ${process.versions.node}`)
  for (const { passed, passRate } of rows) expect(passRate).toBe(passed / 100)
  expect(rows.map(({ nanos }) => nanos)).toEqual(rows.map(({ nanos }) => nanos).sort((a, b) => a - b))
})

it("times a plugin's filter on transformed changes, and gives its transform a fresh object each time", async () => {
  const code = `
    const faults = (globalThis.benchFaults = [])
    export default {
      name: "once",
      transform: (pod) => {
        if (pod.marked) faults.push("transformed twice")
        pod.marked = true
        return pod
      },
      filter: ({ object }) => object.marked || faults.push("not transformed") > 0,
    }`
  await command(moduleOf(code), ...SMALL)
  expect(globalThis.benchFaults).toEqual([])
})

it("prints a table of the chosen exports, under the chosen options", async () => {
  const { result, notes } = await command(good, ...SMALL, "--export", "unmanaged", "--drop-managed-fields")
  expect(result).toMatch(/^\| \d\. unmanaged +\| +100\.0% \| +[\d,.]+ \| +±[\d,.]+ \|[\d, ]+\|$/m)
  expect(result).toContain(`| Node ${process.versions.node} `)
  expect(result).not.toContain("flipped")
  expect(notes).toContain("Pod: 10 listed, then 100 events")
  expect(notes).toContain("the times are rough")
})

it.each([
  ["does not parse", "export const = 1", "Cannot load"],
  ["throws as it loads", 'throw new Error("no settings")', "no settings"],
  ["exports no filter", "export const limit = 3", "exports nothing to measure"],
  ["has a plugin with no hot hook", 'export default { name: "a", onLifecycle() {} }', "exports nothing to measure"],
  ["has a filter that throws", "export const a = (change) => change.old.spec", /^a threw on Added [\w-]+\/[\w-]+: /],
  [
    "has a filter that throws only later",
    'let n = 0; export const a = () => { if (++n > 110) throw new Error("tired"); return true }',
    /^a threw when it was given a change again: .*tired/,
  ],
  ["has an async filter", 'export const a = async () => { throw new Error("late") }', "a gave a Promise on Added"],
  ["has a filter that gives nothing", "export const a = () => {}", "a gave undefined"],
  ["exports a filter factory", "export const a = () => () => true", "a gave a value of type function"],
  ["has a plugin whose filter throws", 'export default { name: "p", filter() { throw 7 } }', "plugin p threw on Added"],
  ["has a transform that throws", 'export default { name: "p", transform() { throw new Error("oops") } }', /p.*oops/],
  ["has a transform that gives nothing", 'export default { name: "p", transform() {} }', "must keep the object's name"],
])("a module that %s is refused with the cause", async (_, code, message) => {
  const refusal = await command(moduleOf(code), ...SMALL).catch((error) => error)
  expect(refusal._tag).toBe("UsageError")
  expect(refusal.message).toMatch(message)
})

it.each([
  [[], "Name one module"],
  [["absent.js"], "There is no file absent.js"],
  [[folder], "There is no file"],
  [[good, "--fast"], "Unknown option '--fast'"],
  [[good, "--events", "0"], '--events takes a whole number from 1 to 100000, not "0"'],
  [[good, "--export", "limit"], "no filter or plugin named limit"],
  [[good, "--capture", "absent.jsonl"], "Cannot read absent.jsonl"],
  [[good, "--capture", good, "--events", "5"], "do not go with --capture"],
])("bad arguments are refused with the cause (%#)", async (args, message) => {
  await expect(command(...args)).rejects.toMatchObject({
    _tag: "UsageError",
    message: expect.stringContaining(message),
  })
})
