// Reads the costliest texts that the limits allow, and prints how each ended. limits.slow.test.ts runs it on a small heap.
import { Either } from "effect"
import { parse } from "../../../src/operations/manifests/parse.js"

const HEAD = "apiVersion: v1\nkind: A\n"
const ROOM = 16 * 1024 * 1024 - 100
const VALUES = 2_000_000 - 20

/** As many copies as fit both limits, when each holds `values` keys and values. */
const most = (unit, values = 0) => unit.repeat(Math.min(ROOM / unit.length, VALUES / values))
const numbered = (count, unit) => Array.from({ length: count }, (_, index) => unit(index.toString(36))).join("")
const list = (items) => `${HEAD}a: [${items}]`

const SHAPES = {
  "a list of numbers": () => list(most("1,", 1)),
  "a list of integers past 2^53": () => list(most("9007199254740993,", 1)),
  "a list of empty mappings": () => list(most("{},", 1)),
  "a list of pairs": () => list(most("a: b,", 3)),
  "nested lists": () => list(most(`${"[".repeat(198)}${"]".repeat(198)},`, 198)),
  "nested mappings": () => list(most(`${"{a: ".repeat(198)}${"}".repeat(198)},`, 396)),
  "mappings with a number for a key": () => list(most("{1000},", 2)),
  "mappings with a key of their own": () => list(numbered(VALUES / 2, (id) => `{k${id}},`)),
  "one wide mapping": () => `${HEAD}a: {${numbered(VALUES, (id) => `k${id},`)}}`,
  "block items": () => `${HEAD}a:\n${most("- a\n", 1)}`,
  anchors: () => list(numbered(VALUES / 2, (id) => `&${id} {},`)),
  aliases: () => list(`&a {},${"*a,".repeat(260_000)}${"{},".repeat(VALUES - 10)}`),
  "tiny documents": () => most("apiVersion: a\nkind: b\n---\n", 5),
  "empty documents": () => most("---\n", 1),
  "a JSON stream": () => most('{"apiVersion":"a","kind":"b"}', 5),
  "a List": () => `apiVersion: v1\nkind: AList\nitems: [${most("{},", 1)}]`,
  "short lines of a block": () => `${HEAD}a: |\n${most(" a\n")}`,
  "short lines of a plain string": () => `${HEAD}a:\n${most(" a\n")}`,
  escapes: () => `${HEAD}a: "${most("\\n")}"`,
  "empty lines": () => `${HEAD}a: "${most("\n")}"`,
  "carriage returns": () => `${HEAD}${most("\r")}`,
  "short lines with CRLF": () => `${HEAD}${most("#a\r\n")}`,
  "byte order marks": () => `${most("---\n\ufeff#\n", 1)}${HEAD}`,
  "a number with underscores": () => `${HEAD}a: ${most("1_")}`,
  binary: () => `${HEAD}a: !!binary ${most("aGkh")}`,
  "too many numbers": () => list(most("1,")),
  "too many mappings": () => list(most("{},")),
  "too many documents": () => most("---\n"),
  "too many merged keys": () =>
    list(`${"{<<: ".repeat(190)}{${numbered(100_000, (id) => `k${id},`)}}${"}".repeat(190)}`),
  "stray commas": () => list(most(",")),
}

for (const [name, make] of Object.entries(SHAPES)) {
  const text = make()
  const start = performance.now()
  const outcome = Either.match(parse(text), { onLeft: ({ detail }) => detail, onRight: () => "read" })
  console.log(JSON.stringify({ name, outcome, ms: Math.round(performance.now() - start) }))
}
