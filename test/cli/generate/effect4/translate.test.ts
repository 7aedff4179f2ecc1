import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { dirname, join, relative } from "node:path"
import ts from "typescript"
import { afterAll, expect, it } from "vitest"
import { programOf, translateAll } from "../../../../src/cli/generate/effect4/generate.js"
import { HOME, install, ROOT } from "../../../../src/cli/generate/effect4/packages.js"
import { REFUSED, TRANSLATED } from "./probes.js"

install()

const fileOf = (name) => `src/probes/${name.replace(/\W+/g, "-")}.ts`
const sources = new Map([
  ...Object.entries(TRANSLATED).map(([name, code]) => [fileOf(name), `${code}\n`]),
  ...Object.entries(REFUSED).map(([name, [code]]) => [fileOf(name), code]),
])
const files = [...sources.keys()]
const onEffect3 = programOf(files, (path) => sources.get(relative(ROOT, path)) ?? ts.sys.readFile(path))
const { texts, refusals } = translateAll(files, onEffect3)

// Each folder finds the edition's packages above it.
const [three, four] = [dirname(HOME), HOME].map((parent) => mkdtempSync(join(parent, "probes-")))
afterAll(() => {
  for (const folder of [three, four]) rmSync(folder, { recursive: true })
})
for (const [folder, contents] of [
  [three, sources],
  [four, texts],
]) {
  mkdirSync(join(folder, "src/probes"), { recursive: true })
  for (const [file, text] of contents) writeFileSync(join(folder, file), text)
}
cpSync(join(ROOT, "src/edition/effect4"), join(four, "src/edition/effect4"), { recursive: true })
const onEffect4 = programOf(Object.keys(TRANSLATED).map((name) => relative(ROOT, join(four, fileOf(name)))))

const errorsIn = (program, path) => {
  const source = program.getSourceFile(path)
  return [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)].map(
    ({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n"),
  )
}
const refusalsOf = (file) => refusals.filter((message) => message.startsWith(`${file}:`))
const linesOf = (text) => text.split("\n").length

it.each(Object.keys(TRANSLATED))("%s has the same types, lines and result on Effect 4", async (name) => {
  const file = fileOf(name)
  expect(errorsIn(onEffect3, join(ROOT, file))).toEqual([])
  expect(refusalsOf(file)).toEqual([])
  expect(errorsIn(onEffect4, join(four, file))).toEqual([])
  expect(linesOf(texts.get(file))).toBe(linesOf(sources.get(file)))
  const [before, after] = [await import(join(three, file)), await import(join(four, file))]
  expect(Object.keys(after).sort()).toEqual(Object.keys(before).sort())
  expect(await after.result).toStrictEqual(await before.result)
})

it.each(Object.entries(REFUSED))("%s is refused, with its line and what to write", (name, [code, advice]) => {
  const file = fileOf(name)
  expect(errorsIn(onEffect3, join(ROOT, file))).toEqual([])
  const atLine = refusalsOf(file).filter((message) => message.startsWith(`${file}:${linesOf(code)}: `))
  expect(atLine.join("\n")).toContain(advice)
})
