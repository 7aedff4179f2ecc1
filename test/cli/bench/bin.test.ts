import { join } from "node:path"
import { expect, it } from "vitest"
import manifest from "../../../package.json" with { type: "json" }
import { app, execute, node } from "../../runtimes/app.js"
import { makeFolder, passesIn } from "./folder.js"

const { save } = makeFolder(app)
const bin = join(app, "node_modules", manifest.name, manifest.bin["effect-kube"])
const bench = (path) =>
  execute(node, [bin, "bench", path, "--objects", "10", "--events", "100", "--rounds", "1", "--json"])

it("the installed command measures a module that imports the package, and exits despite its timer", async () => {
  const code = `
    import { Filter } from "effect-kube"
    setInterval(() => {}, 1000)
    export default Filter.or(Filter.generationChanged, Filter.labelsChanged)`
  expect(passesIn(await bench(save("filter.js", code))).default).toBe(6)
})

it("it reads a CommonJS module's exports", async () => {
  const code = 'module.exports = { never: () => false, all: { name: "all", filter: () => true } }'
  expect(passesIn(await bench(save("filter.cjs", code)))).toMatchObject({ never: 0, all: 100 })
})

it("it fails with the message alone, and says how to run TypeScript that Node cannot", async () => {
  const { code, stdout, stderr } = await bench(save("filter.ts", "export enum A { a }")).catch((error) => error)
  expect([code, stdout]).toEqual([1, ""])
  expect(stderr).toMatch(/Cannot load .*filter\.ts.*npm install -D tsx\n$/s)
  expect(stderr).not.toContain("    at ")
})
