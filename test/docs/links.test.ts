import { existsSync } from "node:fs"
import { dirname, join } from "node:path"
import { expect, it } from "@effect/vitest"
import { pages, parse, read, root } from "./pages.js"

const anchorsOf = ({ prose }) =>
  prose
    .filter(({ text }) => /^#+ /.test(text))
    .map(({ text }) =>
      text
        .replace(/^#+ |[^\p{L}\p{N} _-]/gu, "")
        .toLowerCase()
        .replaceAll(" ", "-"),
    )

const resolves = (page, link) => {
  const [path, anchor] = link.split("#")
  const target = join(dirname(page.file), path)
  if (!existsSync(join(root, target))) return false
  if (!anchor || (path !== "" && !path.endsWith(".md"))) return true
  return anchorsOf(path === "" ? page : read(target)).includes(anchor)
}

const brokenLinks = (page) =>
  page.prose.flatMap(({ line, text }) =>
    [...text.replace(/`[^`]*`/g, "").matchAll(/\]\(([^)\s]+)/g)]
      .filter(([, link]) => !/^[a-z]+:/.test(link) && !resolves(page, link))
      .map(([, link]) => `${page.file}:${line}: ${link}`),
  )

it("every relative link in the manual leads to a file, and to a heading if it names one", () => {
  const planted = parse("# A `title`\n[a](#a-title) [b](#other) [c](../LICENSE) [d](missing.md)")
  expect([...pages, { file: "docs/planted.md", ...planted }].flatMap(brokenLinks)).toEqual([
    "docs/planted.md:2: #other",
    "docs/planted.md:2: missing.md",
  ])
})
