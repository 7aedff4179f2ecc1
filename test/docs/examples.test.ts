import { readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { expect, it } from "@effect/vitest"
import { EDITION } from "../edition/effect3/expected.js"
import { check } from "./check.js"
import { pages as all, isFor, parse, root } from "./pages.js"

const pages = all.map((page) => ({ ...page, blocks: page.blocks.filter(isFor(EDITION)) }))

it("every TypeScript example in the manual type-checks", { timeout: 300_000 }, () => {
  const wrong = ["Prose", "```ts", 'import { Kinds } from "effect-kube"', "const n: number = Kinds.Pod.kind", "```"]
  // The planted mistake shows that the package's types were found, and that a failure points at its line.
  expect(check([...pages, { file: "docs/planted.md", ...parse(wrong.join("\n")) }])).toEqual([
    "docs/planted.md:4: Type 'string' is not assignable to type 'number'.",
  ])
})

it("a block that names a file is an exact copy of it", () => {
  const copies = pages.flatMap(({ file, blocks }) =>
    blocks.filter(({ copyOf }) => copyOf).map((block) => ({ file, ...block })),
  )
  expect(copies).not.toEqual([])
  for (const { file, copyOf, code } of copies) {
    expect(`${code.join("\n")}\n`, `${copyOf} in ${file}`).toBe(readFileSync(join(root, dirname(file), copyOf), "utf8"))
  }
})
