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
    const [, fence, language, copyOf, edition] = /^\s*(`{3,})(\S*)(?: file=(\S+))?(?: (effect\d))?/.exec(text) ?? []
    if (open && fence?.length >= open.fence.length && !language) open = null
    else if (open) open.code.push(text)
    else if (fence) {
      open = { fence, language, copyOf, edition, line: index + 2, code: [] }
      blocks.push(open)
    } else prose.push({ line: index + 1, text })
  }
  return { blocks, prose }
}

export const read = (file, folder = root) => ({ file, ...parse(readFileSync(join(folder, file), "utf8")) })

/** The pages of the repository, or of an installed package. */
export const pagesIn = (folder) =>
  ["", "docs"]
    .flatMap((part) => readdirSync(join(folder, part)).map((name) => join(part, name)))
    .filter((file) => file.endsWith(".md"))
    .map((file) => read(file, folder))

export const pages = pagesIn(root)

/** Whether a block is for this edition: it names that one, or none. */
export const isFor = (edition) => (block) => (block.edition ?? edition) === edition
