import { expect, it } from "@effect/vitest"
import { ExactInteger, parseExact, stringifyExact } from "../../src/internal/exactJson.js"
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

it.each([
  "[9007199254740993,-9223372036854775808,9007199254740991,0.12345678901234568,1e+21]",
  '{"9007199254740993":"9007199254740993","a":"\\":9007199254740993","b":"\\\\","c":9007199254740995}',
  "9007199254740993",
  '{"__proto__":{"a":[1e+300,9007199254740993]}}',
  '{"__proto__":9007199254740993,"toJSON":9007199254740993,"text":"#0.5#9007199254740993"}',
])("%s is written back with the digits that it came with", (text) => {
  expect(stringifyExact(parseExact(text))).toBe(text)
  expect(JSON.stringify(parseExact(text))).toBe(JSON.stringify(parse(text)))
})

it("text with exact integers is otherwise what JSON.stringify writes", () => {
  const rest = { left: undefined, list: [undefined, [], {}], time: new Date(0), text: "\u2028\ud800" }
  expect(stringifyExact([2n ** 60n, rest])).toBe(`[${2n ** 60n},${JSON.stringify(rest)}]`)
})

it("only an integer that JavaScript would round is kept as digits", () => {
  expect(parseExact('[9007199254740993, 9007199254740991, "9007199254740993", 9007199254740993.5]')).toStrictEqual([
    new ExactInteger("9007199254740993"),
    9007199254740991,
    "9007199254740993",
    9007199254740994,
  ])
})
