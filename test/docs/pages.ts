import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { fileURLToPath } from "node:url"

export const root = fileURLToPath(new URL("../..", import.meta.url))

/** Splits Markdown into its fenced blocks and the lines outside them. Lines count from 1. */
export const parse = (markdown) => {
  const blocks = []
  const prose = []
  let open = null
  for (const [index, text] of markdown.split("\n").entries()) {
    const [, fence, language, copyOf] = /^\s*(`{3,})(\S*)(?: file=(\S+))?/.exec(text) ?? []
    if (open && fence?.length >= open.fence.length && !language) open = null
    else if (open) open.code.push(text)
    else if (fence) {
      open = { fence, language, copyOf, line: index + 2, code: [] }
      blocks.push(open)
    } else prose.push({ line: index + 1, text })
  }
  return { blocks, prose }
}

export const read = (file) => ({ file, ...parse(readFileSync(join(root, file), "utf8")) })

export const pages = [
  ...readdirSync(root).filter((name) => name === "README.md"),
  ...readdirSync(join(root, "docs"), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".md") && !name.includes("node_modules"))
    .map((name) => join("docs", name)),
].map(read)
