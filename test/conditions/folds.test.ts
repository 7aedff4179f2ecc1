import { describe, expect, it } from "@effect/vitest"
import { Either } from "effect"
import { Conditions } from "effect-kube"
import { at, condition } from "./fixtures.js"

const { aggregate, mirror, summary } = Conditions
const summarise = (list, options) => summary(list, { type: "Ready", from: ["A", "B"], ...options })

describe("a summary", () => {
  const ISSUES = ["False", "IssuesReported"]
  const UNKNOWN = ["Unknown", "UnknownReported"]
  const INFO = ["True", "InfoReported"]

  it.each([
    ["True", "True", {}, INFO],
    ["True", "Unknown", {}, UNKNOWN],
    ["Unknown", "False", {}, ISSUES],
    ["True", "True", { negative: ["B"] }, ISSUES],
    ["True", "False", { negative: ["B"] }, INFO],
    ["True", "Unknown", { negative: ["B"] }, UNKNOWN],
    ["True", undefined, {}, UNKNOWN],
    ["True", undefined, { optional: ["B"] }, INFO],
    ["True", "False", { optional: ["B"] }, ISSUES],
  ])("of %s and %s with %o is %o", (a, b, options, [status, reason]) => {
    const list = [condition("A", a), condition("Unnamed", "False"), ...(b ? [condition("B", b)] : [])]
    expect(summarise(list, options).right).toMatchObject({ type: "Ready", status, reason })
  })

  it("lists the unhealthy inputs in the order named, with the reason for an empty message", () => {
    const list = [
      condition("A", "False", { message: "one\ntwo" }),
      condition("B", "True", { message: "fine" }),
      condition("C", "Unknown", { reason: "Probing" }),
    ]
    expect(summarise(list, { from: ["C", "B", "A", "D"] }).right.message).toBe(
      "* C: Probing\n* A: one\n  two\n* D: Condition D has not been reported yet",
    )
  })

  it("lists the inputs that have a message when all is well", () => {
    expect(summarise([condition("A"), condition("B", "True", { message: "fine" })]).right.message).toBe("* B: fine")
  })

  it.each([
    ["no inputs", { from: [] }],
    ["only missing optional inputs", { optional: ["A", "B"] }],
    ["its own type among the inputs", { from: ["A", "Ready"] }],
  ])("refuses %s", (_, options) => {
    expect(summarise([], options).left).toMatchObject({ _tag: "InvalidInput", field: "from" })
  })

  it.each(["", "a"])("of long messages can still be set, and splits no character (%#)", (lead) => {
    const list = ["A", "B"].map((type) => condition(type, "False", { message: lead + "😀".repeat(32_000) }))
    const [set] = Either.getOrThrow(Conditions.upsert([], summarise(list).right, { now: 0 }))
    expect(set.message.slice(-5)).toBe("😀...")
  })

  it("in the legacy variant ranks False by severity, then True, then Unknown", () => {
    const ranked = [
      { status: "False", severity: "Error", reason: "E", message: "e" },
      { status: "False", severity: "Warning", reason: "W", message: "w" },
      { status: "False", severity: "Info", reason: "I", message: "i" },
      { status: "True", reason: "" },
      { status: "Unknown", reason: "U", message: "u" },
    ]
    for (const [index, top] of ranked.entries()) {
      const list = ranked.slice(index).map((fields, i) => ({ type: `T${i}`, ...fields }))
      const from = list.map(({ type }) => type).reverse()
      expect(summarise(list, { from, variant: "legacy" }).right).toEqual({ type: "Ready", ...top })
    }
  })
})

describe("a mirror", () => {
  const options = { type: "ChildReady", from: "Ready" }

  it("copies the status, reason, message and time, and not the other object's generation", () => {
    const source = condition("Ready", "False", { message: "down", lastTransitionTime: at(4) })
    expect(mirror([{ ...source, observedGeneration: 9 }], options)).toEqual({ ...source, type: "ChildReady" })
  })

  it("of a missing source is the fallback, or else Unknown", () => {
    const fallback = { status: "False", reason: "NoChild" }
    expect(mirror([], { ...options, fallback })).toEqual({ type: "ChildReady", ...fallback })
    expect(mirror(undefined, options)).toMatchObject({
      type: "ChildReady",
      status: "Unknown",
      reason: "NotYetReported",
    })
  })

  it("gives a standard condition the reason that it needs, and only a legacy one the severity", () => {
    const list = [{ type: "Ready", status: "False", severity: "Info" }]
    expect(mirror(list, options)).toMatchObject({ reason: "NoReasonReported", severity: undefined })
    expect(mirror(list, { ...options, variant: "legacy" })).toMatchObject({ reason: "", severity: "Info" })
  })
})

describe("an aggregate", () => {
  const pod = (name, status, message = "") => ({
    metadata: { name },
    status: status && { conditions: [condition("Ready", status, { message })] },
  })
  const fold = (objects, options) => aggregate(objects, { type: "PodsReady", from: "Ready", ...options })

  it.each([
    [["True", "True"], {}, "True"],
    [["True", "Unknown"], {}, "Unknown"],
    [["Unknown", "False"], {}, "False"],
    [["True", undefined], {}, "Unknown"],
    [["True", undefined], { optional: true }, "True"],
    [["False", "True"], { negative: true }, "False"],
    [["False", "False"], { negative: true }, "True"],
    [["Unknown", "True"], { variant: "legacy" }, "True"],
  ])("of %o with %o is %s", (statuses, options, status) => {
    const objects = statuses.map((each, i) => pod(`p${i}`, each))
    expect(fold(objects, options).right).toMatchObject({ type: "PodsReady", status })
  })

  it.each([
    ["True", "True", "IssuesReported"],
    ["Unknown", "Unknown", "UnknownReported"],
    ["False", "False", "InfoReported"],
  ])("of a negative type into itself, with one %s among nine False, is %s", (one, status, reason) => {
    const objects = [one, ...Array(9).fill("False")].map((each, i) => pod(`p${i}`, each))
    expect(fold(objects, { type: "Ready", negative: true }).right).toMatchObject({ type: "Ready", status, reason })
  })

  it("groups equal messages, shows the three worst groups and counts the rest, in any order", () => {
    const objects = [
      ...["a", "b"].map((name) => pod(name, "Unknown", "probing")),
      pod("c", "False", "no disk"),
      ...["d", "e", "f", "g"].map((name) => pod(name, "False", "no image")),
      pod("h", "False", "no node"),
      pod("i", "True", "fine"),
    ]
    const message = "* d, e, f and 1 more: no image\n* c: no disk\n* h: no node\nAnd 2 more objects"
    expect(fold(objects).right).toEqual({ type: "PodsReady", status: "False", reason: "IssuesReported", message })
    expect(fold(objects.toReversed())).toEqual(fold(objects))
  })

  it("refuses no objects", () => {
    expect(fold([]).left._tag).toBe("InvalidInput")
  })
})

describe("custom rules", () => {
  const reasons = { issue: "NotReady", unknown: "ReadyUnknown", info: "Ready" }
  const child = (name, ...conditions) => ({ metadata: { name }, status: { conditions } })

  it.each([
    ["False", "NotReady"],
    ["Unknown", "ReadyUnknown"],
    ["True", "Ready"],
  ])("a result that is %s takes the reason %s, in either variant", (status, reason) => {
    const list = [condition("A", status), condition("B", status)]
    for (const variant of ["standard", "legacy"])
      expect(summarise(list, { reasons, variant }).right).toMatchObject({ status, reason })
  })

  it("a reason that is left out stays, and a bad one is refused before it is needed", () => {
    const list = [condition("A"), condition("B")]
    expect(summarise(list, { reasons: { issue: "Broken", info: undefined } }).right.reason).toBe("InfoReported")
    expect(summarise(list, { reasons: { issue: "not ready" } }).left.message).toContain('"not ready"')
  })

  it("a negative aggregate takes the reason of the problem", () => {
    const options = { type: "ScalingUp", negative: true, reasons: { issue: "ScalingUp", info: "NotScalingUp" } }
    expect(aggregate([child("a", condition("ScalingUp"))], options).right).toMatchObject({
      status: "True",
      reason: "ScalingUp",
    })
  })

  it("a priority overrules the status of the inputs that it names", () => {
    const priority = ({ reason }) => (reason === "Provisioning" ? "unknown" : undefined)
    const provisioning = condition("A", "False", { reason: "Provisioning" })
    expect(summarise([provisioning, condition("B")], { priority }).right.status).toBe("Unknown")
    expect(summarise([provisioning, condition("B", "False")], { priority }).right.status).toBe("False")
    expect(aggregate([child("a", provisioning)], { type: "A", priority }).right.status).toBe("Unknown")
  })

  it("a strategy gets the inputs in a stable order and the default result, and decides", () => {
    const strategy = (inputs, byDefault) => ({
      ...byDefault,
      type: "Ignored",
      status: "True",
      message: inputs.map(({ name, condition, priority }) => `${name} ${condition.status} ${priority}`).join(", "),
    })
    const children = [child("c"), child("b", condition("Up", "False")), child("a", condition("Up"))]
    expect(aggregate(children, { type: "Up", strategy }).right).toEqual({
      type: "Up",
      status: "True",
      reason: "IssuesReported",
      message: "a True info, b False issue, c Unknown unknown",
    })
  })

  it("a strategy's long message is cut, and its invalid result is refused", () => {
    const giving = (result) => summarise([], { strategy: () => ({ status: "True", reason: "Up", ...result }) })
    expect(giving({ message: "x".repeat(40_000) }).right.message).toHaveLength(32_768)
    expect(giving({ status: "Yes" }).left).toMatchObject({ _tag: "InvalidInput", field: 'condition "Ready"' })
  })
})

describe("the step counter", () => {
  const from = [..."ABCDE"]
  const waiting = condition("C", "False", { reason: "Waiting", severity: "Info", message: "for the machine" })
  const started = [condition("A"), condition("B"), waiting]
  const count = (list, stepCounter, variant = "legacy") => summarise(list, { from, stepCounter, variant }).right

  it("replaces the message, and counts types that are not reported yet among the steps", () => {
    const message = "2 of 5 completed"
    expect(count(started, true)).toEqual({
      type: "Ready",
      status: "False",
      reason: "Waiting",
      severity: "Info",
      message,
    })
    expect(count(started, true, "standard").message).toBe(message)
    expect(count([], true)).toMatchObject({ status: "Unknown", message: "0 of 5 completed" })
    expect(count(started, false).message).toBe("for the machine")
  })

  it("says nothing once the result is True", () => {
    expect(
      count(
        from.map((type) => condition(type)),
        true,
      ).message,
    ).toBeUndefined()
  })

  it("with onlyWhile, counts those types until another is reported", () => {
    const onlyWhile = [..."ABC"]
    expect(count([...started, condition("Unnamed")], { onlyWhile }).message).toBe("2 of 3 completed")
    expect(count([...started, condition("D")], { onlyWhile }).message).toBe("for the machine")
  })
})

it("get and isTrue read an object or a list, either of which may be missing", () => {
  const conditions = [condition("A"), condition("B", "False"), condition("C", "Unknown"), condition("A", "False")]
  for (const source of [conditions, { status: { conditions } }]) {
    expect(Conditions.get(source, "B")).toBe(conditions[1])
    expect([..."ABCD"].filter((type) => Conditions.isTrue(source, type))).toEqual(["A"])
  }
  for (const source of [undefined, [], {}, { status: null }, { status: { conditions: { A: "True" } } }, [null]])
    expect([Conditions.get(source, "A"), Conditions.isTrue(source, "A")]).toEqual([undefined, false])
})
