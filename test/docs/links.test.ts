import { expect, it } from "@effect/vitest"
import { brokenLinks } from "./links.js"
import { pages, parse, root } from "./pages.js"

it("every relative link in the manual leads to a file, and to a heading if it names one", () => {
  const planted = parse("# A `title`\n[a](#a-title) [b](#other) [c](../LICENSE) [d](missing.md)")
  expect([...pages, { file: "docs/planted.md", ...planted }].flatMap((page) => brokenLinks(root, page))).toEqual([
    "docs/planted.md:2: #other",
    "docs/planted.md:2: missing.md",
  ])
})
