import { expect, it } from "@effect/vitest"
import { at, sameJson } from "../../src/internal/json.js"

const parse = JSON.parse

it.each([
  [{ a: 1, b: [2] }, { b: [2], a: 1, c: undefined }, true],
  [{ a: null }, {}, false],
  [[1, 2], [2, 1], false],
  [[], {}, false],
  [new Date(1), new Date(2), false],
  [new Map([["a", 1]]), new Map([["a", 2]]), false],
  [parse('{"__proto__":{}}'), {}, false],
  [parse('{"__proto__":1,"constructor":2}'), parse('{"constructor":2,"__proto__":1}'), true],
])("sameJson(%j, %j) is %s", (a, b, same) => {
  expect([sameJson(a, b), sameJson(b, a)]).toEqual([same, same])
})

it("no depth of nesting overflows a comparison", () => {
  const deep = (leaf) => parse(`${"[".repeat(100_000)}${leaf}${"]".repeat(100_000)}`)
  expect([sameJson(deep(1), deep(1)), sameJson(deep(1), deep(2))]).toEqual([true, false])
})

it("a path follows own fields only", () => {
  expect([at({}, "constructor"), at({}, "__proto__"), at(parse('{"__proto__":{"a":1}}'), "__proto__", "a")]).toEqual([
    undefined,
    undefined,
    1,
  ])
})
