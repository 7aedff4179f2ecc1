import { expect, it } from "@effect/vitest"
import { check } from "./check.js"
import { pages, parse } from "./pages.js"

it("every TypeScript example in the manual type-checks", { timeout: 300_000 }, () => {
  const wrong = ["Prose", "```ts", 'import { Kinds } from "effect-kube"', "const n: number = Kinds.Pod.kind", "```"]
  // The planted mistake shows that the package's types were found, and that a failure points at its line.
  expect(check([...pages, { file: "docs/planted.md", ...parse(wrong.join("\n")) }])).toEqual([
    "docs/planted.md:4: Type 'string' is not assignable to type 'number'.",
  ])
})
