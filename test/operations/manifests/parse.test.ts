import { Either, FastCheck } from "effect"
import { Manifests } from "effect-kube"
import { expect, it } from "vitest"
import { stringifyExact } from "../../../src/internal/exactJson.js"
import { BAD_STREAMS, BAD_VALUES, HEAD, STREAMS, VALUES } from "./cases.js"

const read = (text) => Either.getOrThrowWith(Manifests.parse(text), (error) => error)
const refusal = (text, options?) => Either.getOrThrow(Either.flip(Manifests.parse(text, options)))
const readValue = (text) => read(`${HEAD}value: ${text}\n`)[0].value

it.each(VALUES)("reads the value %j", (text, value) => {
  expect(readValue(text)).toEqual(value)
})

it.each(BAD_VALUES)("refuses the value %j at its line, without quoting it", (text, detail) => {
  const error = refusal(`${HEAD}value: ${text}\n`)
  expect(error).toMatchObject({ _tag: "ManifestError", line: 4, detail: expect.stringContaining(detail) })
  expect(`${JSON.stringify(error)} ${error.stack}`).not.toContain("hunter")
})

it.each(STREAMS)("reads %s", (_, text, names) => {
  expect(read(text)).toMatchObject(
    names.split(" ").map((name) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name } })),
  )
})

it.each(BAD_STREAMS)("refuses %j", (text, document, line, detail) => {
  expect(refusal(text)).toMatchObject({ document, line, detail: expect.stringContaining(detail) })
})

it("an error names the file, the document and the line", () => {
  expect(refusal(`${HEAD}---\napiVersion: v1`, { file: "app.yaml" }).message).toBe(
    "Cannot read app.yaml, document 2, line 5: the object has no kind",
  )
})

it("text with no documents has no objects", () => {
  expect(["", "\n", "# nothing", "---"].flatMap(read)).toEqual([])
})

it("nothing is dropped where kubectl would drop it", () => {
  expect(read(`${HEAD}items: []`)).toMatchObject([{ kind: "ConfigMap", items: [] }])
  expect(read(`${HEAD}...\n${HEAD}`)).toHaveLength(2)
  expect(refusal(`${HEAD}... more`).line).toBe(4)
  expect(refusal(`${HEAD.replace(/^(?=.)/gm, "  ")}data: {}`).line).toBe(4)
  expect(read(`${HEAD}---\n${HEAD}`.replaceAll("\n", "\r"))).toHaveLength(2)
})

it("what kubectl refuses is read, where it can mean only one thing", () => {
  const texts = [`---# a\n${HEAD}`, `%YAML 1.1\n---\n${HEAD}`, `${HEAD}\t\n\t# a\n`, `${HEAD}\ufeff---\n`]
  for (const text of texts) expect(read(text), text).toEqual(read(HEAD))
  expect(readValue('"\\/\\ud83d\\ude42"')).toBe("/🙂")
})

it("a key after no-break spaces is refused", () => {
  for (const text of ["data:\n\u00a0\u00a0a: b", "data: {\n\u00a0\u00a0a: b}"])
    expect(refusal(HEAD + text)).toMatchObject({ line: 5, detail: expect.stringContaining("no-break space") })
})

it("an integer past 2^53 keeps its digits", () => {
  expect(stringifyExact(readValue("[9007199254740993, -9223372036854775808, 0x7fffffffffffffff]"))).toBe(
    "[9007199254740993,-9223372036854775808,9223372036854775807]",
  )
})

it("an alias is a copy, so changing one place leaves the other alone", () => {
  const [first, second] = readValue("[&a {b: [1]}, *a]")
  first.b.push(2)
  expect(second).toEqual({ b: [1] })
})

it("any stream of JSON objects reads as JSON.parse reads each", () => {
  const values = FastCheck.array(FastCheck.jsonValue({ maxDepth: 3, stringUnit: "binary" }), { maxLength: 3 })
  const layout = [FastCheck.constantFrom("", "\n", " ", "\r\n"), FastCheck.constantFrom("", "  ", "\t")]
  FastCheck.assert(
    FastCheck.property(values, ...layout, (values, between, indent) => {
      const texts = values.map((value) => JSON.stringify({ apiVersion: "v1", kind: "A", value }, null, indent))
      expect(JSON.stringify(read(texts.join(between)))).toBe(JSON.stringify(texts.map((text) => JSON.parse(text))))
    }),
    { seed: 12, numRuns: 100 },
  )
})

it("damaged text gives objects or an error that does not quote it, and never throws", () => {
  const clean = `${HEAD}stringData:\n  a: hunter2\n  b: "hunter2"\n  c: |\n    hunter2\n  d: [hunter2]\n`
  const edit = FastCheck.tuple(FastCheck.nat(clean.length), FastCheck.constantFrom(..."{}[]:,&*!|>'\"%@`\\#-?\t\n "))
  FastCheck.assert(
    FastCheck.property(FastCheck.array(edit, { maxLength: 4 }), (edits) => {
      const text = edits.reduce((text, [at, added]) => text.slice(0, at) + added + text.slice(at), clean)
      expect(Either.match(Manifests.parse(text), { onLeft: String, onRight: () => "" })).not.toContain("hunt")
    }),
    { seed: 12, numRuns: 300 },
  )
})

const levels = (first, next) =>
  `${HEAD}a0: &a0 ${first}\n${Array.from({ length: 300 }, (_, i) => `a${i + 1}: &a${i + 1} ${next(`*a${i}`)}`).join("\n")}`

it.each([
  ["an alias bomb", levels("[]", (alias) => `[${alias}, ${alias}, ${alias}]`), "aliases expand"],
  ["a merge bomb", levels("{}", (alias) => `{<<: [${alias}, ${alias}, ${alias}]}`), "aliases expand"],
  ["many aliases of a long text", `${HEAD}a: &a ${"x".repeat(100_000)}\nb: [${"*a, ".repeat(200)}]`, "aliases expand"],
  ["nesting through aliases", levels("[]", (alias) => `[${alias}]`), "200 levels"],
  ["nested brackets", `${HEAD}a: ${"[".repeat(100_000)}`, "200 levels"],
  ["nested dashes", `${HEAD}a:\n${"- ".repeat(100_000)}`, "200 levels"],
  ["too many values", `${HEAD}a: [${"a,".repeat(2_000_000)}]`, "2 million keys and values"],
  ["oversized text", "#".repeat(16 * 1024 * 1024 + 1), "larger than the limit of 16 MiB"],
])("refuses %s", (_, text, detail) => {
  expect(refusal(text).detail).toContain(detail)
})

it("reads nesting up to the limit, and an anchor that is used a thousand times", () => {
  const nested = `${"[".repeat(199)}1${"]".repeat(199)}`
  expect(JSON.stringify(readValue(nested))).toBe(nested)
  expect(readValue(`[&a {b: c}, ${"*a, ".repeat(1000)}]`)).toHaveLength(1001)
})
