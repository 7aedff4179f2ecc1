import { expect, it } from "@effect/vitest"
import { BigDecimal, Chunk, Option, Redacted } from "effect"
import { Filter } from "effect-kube"
import { object } from "../support/wire.js"

const update = (before, after, rollback = false) => ({
  _tag: "Updated",
  old: object("a", 1, before),
  object: object("a", 2, after),
  rollback,
})
const meta = (before, after, rollback) => update({ metadata: before }, { metadata: after }, rollback)
const { generationChanged, labelsChanged, annotationsChanged } = Filter
const specChanged = Filter.fieldChanged(({ spec }) => spec)

it.each([
  ["status churn", false, meta({ generation: 1 }, { generation: 1 })],
  ["a new generation", true, meta({ generation: 1 }, { generation: 2 })],
  ["the start of deletion", true, meta({ generation: 1 }, { generation: 1, deletionTimestamp: "now" })],
  [
    "churn during deletion",
    false,
    meta({ generation: 1, deletionTimestamp: "now" }, { generation: 1, deletionTimestamp: "now" }),
  ],
  ["a kind with no generation", true, meta({}, {})],
  ["a rollback", true, meta({ generation: 1 }, { generation: 1 }, true)],
])("generationChanged on %s: %s", (_, passes, change) => {
  expect(generationChanged(change)).toBe(passes)
})

it.each([
  [{ a: "1", b: "2" }, { b: "2", a: "1" }, false],
  [undefined, {}, false],
  [{ a: "1" }, { a: "2" }, true],
  [{ a: "1" }, undefined, true],
  [{}, JSON.parse('{"__proto__":""}'), true],
  [{}, { constructor: "" }, true],
])("labels and annotations from %j to %j: %s", (before, after, passes) => {
  const labels = meta({ labels: before }, { labels: after })
  const annotations = meta({ annotations: before }, { annotations: after })
  expect([labelsChanged(labels), annotationsChanged(annotations)]).toEqual([passes, passes])
  expect([labelsChanged(annotations), annotationsChanged(labels)]).toEqual([false, false])
})

it("fieldChanged compares what it selects by content", () => {
  expect(specChanged(update({ spec: { a: [1] } }, { spec: { a: [1] }, status: 1 }))).toBe(false)
  expect(specChanged(update({ spec: { a: [1] } }, { spec: { a: [2] } }))).toBe(true)
})

class Private {
  #value
  constructor(value) {
    this.#value = value
  }
  get value() {
    return this.#value
  }
}

it.each([
  ["a BigDecimal", (n) => BigDecimal.normalize(BigDecimal.make(BigInt(n), 1))],
  ["a Chunk", (n) => Chunk.make({ n })],
  ["a Redacted", (n) => Redacted.make({ n })],
  ["a Redacted in an Option", (n) => Option.some(Redacted.make(String(n)))],
  ["a RegExp", (n) => new RegExp(`a{${n}}`)],
  ["a Date", (n) => new Date(n)],
  ["a URL", (n) => new URL(`https://example.com/${n}`)],
  ["a Map", (n) => new Map([["a", { n }]])],
  ["bytes", (n) => new Uint8Array(n - 1)],
])("fieldChanged sees into %s", (_, make) => {
  expect(specChanged(update({ spec: make(1) }, { spec: make(1) }))).toBe(false)
  expect(specChanged(update({ spec: make(1) }, { spec: make(2) }))).toBe(true)
})

it("fieldChanged passes what it cannot see into", () => {
  expect(specChanged(update({ spec: new Private(1) }, { spec: new Private(2) }))).toBe(true)
})

it.each(["Added", "Deleted", "Resync"])("%s passes every built-in filter", (_tag) => {
  const same = { generation: 1 }
  const all = Filter.and(generationChanged, labelsChanged, annotationsChanged, specChanged)
  expect(all({ ...meta(same, same), _tag })).toBe(true)
})

it("and, or and not compose", () => {
  const relabelled = meta({ generation: 1 }, { generation: 1, labels: { a: "1" } })
  expect(Filter.or(generationChanged, labelsChanged)(relabelled)).toBe(true)
  expect(Filter.or(generationChanged, annotationsChanged)(relabelled)).toBe(false)
  expect(Filter.and(generationChanged, labelsChanged)(relabelled)).toBe(false)
  expect(Filter.and(Filter.not(generationChanged), labelsChanged)(relabelled)).toBe(true)
})

it("and and or stop at the first filter that decides", () => {
  const unreached = () => expect.unreachable()
  expect([Filter.and(() => false, unreached)({}), Filter.or(() => true, unreached)({})]).toEqual([false, true])
})

it.each([
  [{ generation: 3 }, { generation: 3 }, false],
  [{ generation: 3 }, { generation: 3, deletionTimestamp: "now" }, true],
  [{ generation: 3, deletionTimestamp: "now" }, { generation: 3, deletionTimestamp: "now" }, false],
  [{ generation: 2 ** 40 }, { generation: 2 ** 40 + 1 }, true],
  [{ generation: 0 }, { generation: 0 }, true],
])("%j to %j counts as a change of generation: %s", (before, after, expected) => {
  expect(Filter.generationChanged({ _tag: "Updated", old: { metadata: before }, object: { metadata: after } })).toBe(
    expected,
  )
})
