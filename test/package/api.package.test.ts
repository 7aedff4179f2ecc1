import { join } from "node:path"
import { expect, it } from "vitest"
import manifest from "../../package.json" with { type: "json" }
import { root } from "../docs/pages.js"
import { API_REPORT } from "../edition/effect3/expected.js"
import { describeApi, emitDeclarations } from "./report.js"

const entries = Object.entries(manifest.exports)
  .filter(([, target]) => target.default)
  .map(([path, { types }]) => [path.replace(".", manifest.name), join(root, types)])
const { report, undocumented } = describeApi(emitDeclarations(), entries)

it("the public API is the one in its report; `npm run api` accepts a change", async () => {
  await expect(report).toMatchFileSnapshot(API_REPORT)
})

it("no declaration mentions what adapts the source to an edition", () => {
  expect(report).not.toMatch(/, in edition\/effect\d\/compat|Compat\b/)
})

it("every export has TSDoc", () => {
  expect(undocumented).toEqual([])
})

it("the report reaches into namespaces and unexported types, and finds missing TSDoc", () => {
  const planted = {
    index: 'export * as Shapes from "./shapes.js"',
    shapes: `import type { Size } from "./size.js"
      /** Documented. */
      export interface Box { readonly size: Size }
      // Not TSDoc.
      export declare const unit: Box`,
    size: "export type Size = Metres\ntype Metres = number\nexport type Unrelated = string",
  }
  const pathOf = (name) => join(root, "dist/planted", `${name}.d.ts`)
  const files = new Map(Object.entries(planted).map(([name, text]) => [pathOf(name), text]))
  const { report, undocumented } = describeApi(files, [["planted", pathOf("index")]])
  expect(undocumented).toEqual(["Shapes.unit"])
  expect(report).toContain("// Shapes.Box\ninterface Box {\n    readonly size: Size;\n}")
  expect(report).toContain("type Metres = number")
  expect(report).not.toMatch(/Unrelated|Documented/)
})
