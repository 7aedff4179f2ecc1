import { execFileSync } from "node:child_process"
import { fileURLToPath } from "node:url"
import { afterEach, describe, expect, it, vi } from "vitest"
import { shareJson, shareValue } from "../../src/internal/share.js"
import { SharingIntake } from "../../src/store/intake.js"
import { parseEvent } from "../../src/store/knownParts.js"
import { readLine } from "../../src/watch/lines.js"
import { readPage } from "../../src/watch/pages.js"
import { dice } from "../watch/documents.js"
import { itemOptionsOf } from "../watch/wiring.js"

afterEach(() => vi.restoreAllMocks())

/** A text that differs for any two values that a program could tell apart. */
const exactly = (value) => {
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : `${typeof value} ${value}`
  const plain = Object.getPrototypeOf(value) === (Array.isArray(value) ? Array : Object).prototype
  const members = Object.entries(value).map(([key, member]) => [key, exactly(member)].join("="))
  return `${plain}${Array.isArray(value) ? "[" : "{"}${members.join()}}`
}

const isFrozen = (value) =>
  typeof value !== "object" || value === null || (Object.isFrozen(value) && Object.values(value).every(isFrozen))

// Texts are written by hand, from few pieces, so that parts often repeat and often nearly do.
const KEYS = 'spec labels fieldsV1 metadata object name __proto__ constructor 0 1 a f:spec a\\"spec sp\\u0065c'.split(
  " ",
)
const LEAVES = [
  ...'0 -0 0.0 1 1e999 null true {} [] "" "0" "a" "\\u0061" "<" "\\u003c" "é😀" "\\ud800"'.split(" "),
  ...'"\x7f0" "\\u007f0" "\\u007F1" "2026-01-01T00:00:00Z" "2026-01-01T00:00:01Z" "\\"spec\\":{}"'.split(" "),
]

const valueText = (roll, depth) => {
  if (depth === 0 || roll.chance(0.3)) return roll.pick(roll.chance(0.7) ? LEAVES.slice(0, 13) : LEAVES)
  if (roll.chance(0.3)) return `[${roll.some(3, () => valueText(roll, depth - 1))}]`
  return `{${roll.some(3, () => `"${roll.pick(KEYS)}":${valueText(roll, depth - 1)}`)}}`
}

/** Gives a writer of objects, each of which mostly has the parts of the one before. */
const objectWriter = (roll) => {
  const pool = Array.from({ length: 5 }, () => valueText(roll, 3))
  const parts = new Map()
  const part = (place) => {
    if (!parts.has(place) || roll.chance(0.15)) parts.set(place, roll.pick(pool))
    const text = parts.get(place)
    if (roll.chance(0.05)) return text.replace(/-?0/, (zero) => (zero === "0" ? "-0" : "0")).replace("1e999", "null")
    return roll.chance(0.03) ? roll.pick([` ${text}`, '"\x7f0"', '"\\u007f1"']) : text
  }
  const record = (members) => {
    const all = [...members]
    // A key twice, or a part one level down from where it belongs.
    if (roll.chance(0.1)) all.splice(roll.below(all.length + 1), 0, `"${roll.pick(KEYS.slice(0, 3))}":${part("twin")}`)
    if (roll.chance(0.1)) all.unshift(`"decoy":{${roll.pick(members)}}`)
    return `{${roll.chance(0.1) ? roll.shuffle(all) : all}}`
  }
  return () => {
    const entries = ["a", "b"].map((name) => record([`"manager":"${name}"`, `"fieldsV1":${part(name)}`]))
    const metadata = record([
      `"name":"${roll.pick(["a", "a", "b"])}"`,
      '"namespace":"n","uid":"u","resourceVersion":"1"',
      ...(roll.chance(0.03) ? ['"name":"b"'] : []),
      ...["labels", "annotations", "ownerReferences"].map((key) => `"${key}":${part(key)}`),
      `"managedFields":[${roll.chance(0.1) ? entries.reverse() : entries}]`,
    ])
    return record([
      '"kind":"K","apiVersion":"v1"',
      `"metadata":${metadata}`,
      `"spec":${part("spec")}`,
      `"status":${part("status")}`,
    ])
  }
}

const damaged = (roll, text) => {
  const at = roll.below(text.length)
  return text.slice(0, at) + roll.pick(["", ...'"\\{}[],: 1']) + text.slice(at + roll.below(2))
}

describe("whatever texts come", () => {
  it("each object is frozen and is exactly what JSON.parse gives, and broken text is refused", () => {
    const parse = vi.spyOn(JSON, "parse")
    const counts = { cut: 0, retried: 0, refused: 0 }
    const plain = itemOptionsOf(false)
    for (let seed = 1; seed <= 1000; seed++) {
      const roll = dice(seed)
      const next = objectWriter(roll)
      const cache = new Map()
      const intake = new SharingIntake((key) => cache.get(key))
      const options = itemOptionsOf(false, intake)
      const seen = []
      const check = (item, expected, text) => {
        expect(item && exactly(item.object), `seed ${seed}: ${text}`).toBe(expected && exactly(expected.object))
        if (item === undefined) return counts.refused++
        seen.push([item.object, exactly(expected.object)])
        cache.set(item.key, item.object)
      }
      for (let step = 0; step < 25; step++) {
        if (roll.chance(0.1)) {
          const text = `{"items":[${roll.some(3, next)}]}`
          const expected = readPage(plain, text).right?.items
          for (const [i, item] of readPage(options, text).right?.items.entries() ?? []) check(item, expected[i], text)
        } else {
          const whole = `{"type":"MODIFIED","object":${next()}}`
          const text = roll.chance(0.15) ? damaged(roll, whole) : whole
          parse.mockClear()
          const { item } = readLine(options, text, () => false)
          if (parse.mock.calls.length > 1) counts.retried++
          else if (parse.mock.calls[0][0] !== text) counts.cut++
          check(item, readLine(plain, text, () => false).item, text)
        }
        if (roll.chance(0.7)) intake.delivered([])
      }
      // No later object has changed an earlier one.
      for (const [object, expected] of seen) expect([isFrozen(object), exactly(object)]).toEqual([true, expected])
    }
    for (const [what, count] of Object.entries(counts)) expect(count, what).toBeGreaterThan(500)
  }, 60_000)

  it.each([shareJson, shareValue])("sharing changes nothing that a program can see (%#)", (share) => {
    const roll = dice(1)
    let old = share({ a: 1 }, undefined)
    for (let i = 0; i < 5000; i++) {
      const text = `{"a":${valueText(roll, 2)}}`
      old = share(JSON.parse(text), old)
      expect([exactly(old), isFrozen(old)], text).toEqual([exactly(JSON.parse(text)), true])
      expect(share(JSON.parse(text), old), text).toBe(old)
    }
  })

  it.each([shareJson, shareValue])("nesting of any depth is frozen to the bottom (%#)", (share) => {
    const text = `{"spec":${'{"a":['.repeat(20_000)}1${"]}".repeat(20_000)}}`
    const old = share(JSON.parse(text), undefined)
    let part = share(parseEvent(`{"object":${text}}`, old).object, old).spec
    let depth = 0
    for (; typeof part === "object" && Object.isFrozen(part); depth++) part = part.a ?? part[0]
    expect([depth, part]).toEqual([40_000, 1])
  })
})

it.each([
  ["a marker in the part's place", '"decoy":{"spec":{"a":0}},"spec":"\x7f0"'],
  ["the same, escaped", '"decoy":{"spec":{"a":0}},"spec":"\\u007F0"'],
  ["a later member of the same name", '"spec":{"a":0},"spec":{"a":1}'],
  ["another zero", '"spec":{"a":-0}'],
])("a known part is not put back where a line has %s", (_, members) => {
  const text = `{"object":{${members}}}`
  expect(exactly(parseEvent(text, shareJson({ spec: { a: 0 } }, undefined)))).toBe(exactly(JSON.parse(text)))
})

it.each([
  ["-0", "0"],
  ["1e999", "null"],
])("a part that holds %s is not taken for one that holds %s", (before, after) => {
  const old = shareJson(JSON.parse(`{"spec":{"a":${before}}}`), undefined)
  expect(parseEvent(`{"object":{"spec":{"a":${after}}}}`, old).object.spec.a).toBe(JSON.parse(after))
})

it("a part is cut out as the API server escapes it, unless it is mostly one long string", () => {
  const parse = vi.spyOn(JSON, "parse")
  const parsedFor = (command, written) => {
    parseEvent(`{"object":{"spec":{"command":"${written}"}}}`, shareJson({ spec: { command } }, undefined))
    return parse.mock.lastCall[0]
  }
  expect(parsedFor("a && b", "a \\u0026\\u0026 b")).not.toContain("command")
  expect(parsedFor("a".repeat(1000), "a".repeat(1000))).toContain("command")
})

it.each([shareJson, shareValue])("a list's items stay the same objects when they move (%#)", (share) => {
  const listOf = (...names) => names.map((name) => ({ name, ports: [name] }))
  const old = share(listOf("a", "b", "c"), undefined)
  const [b, c] = share(listOf("b", "c"), old)
  expect([b === old[1], c === old[2]]).toEqual([true, true])
})

it("a value with a cycle, a Date or a symbol keeps them, and the Date is not shared", () => {
  const tag = Symbol("tag")
  const make = (mark) => {
    const value = { at: new Date(0), inner: { [tag]: mark } }
    return Object.assign(value, { self: value })
  }
  const old = shareValue(make(1), undefined)
  const next = shareValue(make(2), old)
  expect([next.self === next, next.at === old.at, next.inner[tag]]).toEqual([true, false, 2])
  expect([next, next.inner, next.at].map(Object.isFrozen)).toEqual([true, true, false])
})

it("what is remembered does not grow with updates, and goes when its objects do", () => {
  const script = fileURLToPath(new URL("remembered.ts", import.meta.url))
  const { updated, updatedAgain, deleted } = JSON.parse(
    execFileSync(process.execPath, ["--expose-gc", "--import", "tsx", script]),
  )
  expect(updatedAgain).toBeLessThan(updated * 1.2)
  expect(deleted).toBeLessThan(updated / 10)
}, 60_000)
