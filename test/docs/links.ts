import { existsSync } from "node:fs"
import { dirname, join } from "node:path"
import { read } from "./pages.js"

const anchorsOf = ({ prose }) =>
  prose
    .filter(({ text }) => /^#+ /.test(text))
    .map(({ text }) =>
      text
        .replace(/^#+ |[^\p{L}\p{N} _-]/gu, "")
        .toLowerCase()
        .replaceAll(" ", "-"),
    )

const resolves = (folder, page, link) => {
  const [path, anchor] = link.split("#")
  const target = join(dirname(page.file), path)
  if (!existsSync(join(folder, target))) return false
  if (!anchor || (path !== "" && !path.endsWith(".md"))) return true
  return anchorsOf(path === "" ? page : read(target, folder)).includes(anchor)
}

/** The relative links of a page that lead to no file in the folder, or to no heading. */
export const brokenLinks = (folder, page) =>
  page.prose.flatMap(({ line, text }) =>
    [...text.replace(/`[^`]*`/g, "").matchAll(/\]\(([^)\s]+)/g)]
      .filter(([, link]) => !/^[a-z]+:/.test(link) && !resolves(folder, page, link))
      .map(([, link]) => `${page.file}:${line}: ${link}`),
  )
