import { Either, FastCheck } from "effect"
import { LabelSelector, Quantity } from "effect-kube"
import { describe, expect, it } from "vitest"
import { BAD_QUANTITIES, BAD_SELECTORS, LABELS, QUANTITIES, SELECTORS } from "./cases.js"

describe("a quantity", () => {
  const read = (text) => Either.getOrThrow(Quantity.parse(text))

  it.each(QUANTITIES)("%j has the canonical form %s", (text, canonical) => {
    expect(Quantity.format(read(text))).toBe(canonical)
  })

  it.each([...BAD_QUANTITIES, "Gi", ".", "+", Number.POSITIVE_INFINITY])("%j is refused, and named", (text) => {
    expect(Quantity.parse(text).left).toMatchObject({
      _tag: "InvalidInput",
      detail: expect.stringContaining(`"${text}"`),
    })
  })

  it.each([
    ["1e1001", "limit of ±1000"],
    ["1e-999999999", "limit of ±1000"],
    [`0e${"9".repeat(200)}`, "limit of ±1000"],
    ["1".repeat(257), "longer than 256"],
    [undefined, "text or a number"],
  ])("past a limit is refused (%#)", (text, detail) => {
    expect(Quantity.parse(text).left.detail).toContain(detail)
  })

  it("compares exactly, across notations", () => {
    const rising = "-1Ki -1k 0 1n 999m 1 1G 1Gi 9007199254740992 9007199254740993 1E 1Ei 1e400 2e400".split(" ")
    const sorted = rising.toReversed().sort((a, b) => Quantity.compare(read(a), read(b)))
    expect(sorted).toEqual(rising)
    expect(Quantity.compare(read("1Ki"), read("1.024e3"))).toBe(0)
    expect([1024, 1000].map((number) => Quantity.equals(read("1Ki"), read(number)))).toEqual([true, false])
  })

  it("adds exactly, and gives the nearest number", () => {
    const total = (...texts) => Quantity.format(Quantity.sum(texts.map(read)))
    expect([total(0.1, 0.2), total("0", "512Mi", "1.5Gi"), total("1", "-250m"), total()]).toEqual([
      "300m",
      "2Gi",
      "750m",
      "0",
    ])
    expect(["100m", "1Gi", "-3n"].map((text) => Quantity.toNumber(read(text)))).toEqual([0.1, 2 ** 30, -3e-9])
  })

  it("keeps its amount when it is written and read again", () => {
    const suffix = FastCheck.constantFrom(..."n u m k M G T P E Ki Mi Gi Ti Pi Ei e0 e-7 e40".split(" "))
    const digits = FastCheck.constantFrom("0", "1", "5", "125", "1000", "1024", "999999999999")
    FastCheck.assert(
      FastCheck.property(FastCheck.constantFrom("", "-"), digits, digits, suffix, (sign, whole, fraction, suffix) => {
        const quantity = read(`${sign}${whole}.${fraction}${suffix}`)
        expect(read(Quantity.format(quantity)).nanos).toBe(quantity.nanos)
      }),
      { seed: 12, numRuns: 300 },
    )
  })
})

describe("a label selector", () => {
  const selected = (selector) => {
    const matches = Either.getOrThrow(LabelSelector.matcher(selector))
    return Object.keys(LABELS)
      .filter((name) => matches(LABELS[name]))
      .join(" ")
  }

  it.each(SELECTORS)("%j, or %j, selects %j", (selector, text, names) => {
    expect([selected(selector ?? text), selected(text)]).toEqual([names, names])
  })

  it("that is missing selects nothing", () => {
    expect([undefined, null].map(selected)).toEqual(["", ""])
  })

  it.each([
    ...BAD_SELECTORS,
    [{ app: "web" }, 'no field "app"; give a map of labels as { matchLabels }'],
    ["app in web", "cannot read"],
  ])("%j is refused", (selector, detail) => {
    const error = LabelSelector.matcher(selector).left
    expect(error).toMatchObject({ _tag: "InvalidInput", field: "selector", detail: expect.stringContaining(detail) })
  })
})
