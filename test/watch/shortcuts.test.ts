import { HttpClient } from "@effect/platform"
import { Effect, Layer, Logger, Stream } from "effect"
import { Connection, Filter, Informer, keyOf } from "effect-kube"
import { describe, expect, it } from "vitest"
import { withPushStream } from "../../src/client/push.js"
import { LineFramer, MAX_LINE_BYTES } from "../../src/watch/framing.js"
import { parseLine, readLine } from "../../src/watch/lines.js"
import { readPage } from "../../src/watch/pages.js"
import { makeStore } from "../store/stage.js"
import { kubeOnPath, it as onBothPaths } from "../support/paths.js"
import { advance, ConfigMap } from "../support/watching.js"
import { line, object } from "../support/wire.js"
import { chop, dice, randomObject, write, writeEvent } from "./documents.js"
import { itemOptionsOf, readerOf } from "./wiring.js"

const encode = (text) => new TextEncoder().encode(text)
const FILTERS = [Filter.generationChanged, Filter.labelsChanged, Filter.annotationsChanged]

/** A list, live events of which some are old or repeated, and a relist. */
const history = (roll) => {
  const oddity = roll.pick([0, 0, 0.005, 0.05])
  const current = new Map()
  const next = (version) => {
    const made = randomObject(roll, version)
    current.set(keyOf(made), made)
    return made
  }
  const list = (version) =>
    write(
      roll,
      { metadata: { resourceVersion: String(version) }, items: [...current.values()], decoy: { items: [] } },
      oddity,
    )
  roll.some(4, () => next(1))
  const first = list(1)
  const lines = []
  for (let i = 0; i < 16; i++) {
    const type = roll.pick(["ADDED", "MODIFIED", "MODIFIED", "DELETED"])
    lines.push(writeEvent(roll, type, next(i + 2 + roll.below(3)), oddity))
    // A run of events that were sent before. All but the first of a run are judged on their bytes.
    if (roll.chance(0.15)) lines.push(...lines.slice(-1 - roll.below(4)), ...roll.some(2, () => lines.at(-1)))
  }
  return { first, lines, second: list(100) }
}

/** Feeds a store, and gives all that can be observed of it. */
const outcome = (first, live, second) => {
  const { store } = makeStore()
  const snapshot = (items) => [
    { _tag: "SnapshotStart", suspect: false },
    ...items.map((item) => ({ _tag: "Added", item, inSnapshot: true })),
    { _tag: "SnapshotEnd", rollback: false },
  ]
  const changes = []
  for (const event of [...snapshot(first), ...live, ...snapshot(second)])
    store.apply(event, (change) => changes.push({ change, verdicts: FILTERS.map((filter) => filter(change)) }))
  return {
    changes: changes.map(({ change, verdicts }) => ({ ...change, verdicts })),
    objects: store.list(),
  }
}

/** The same by `JSON.parse` alone, with none of the watch's code. */
const plainOutcome = ({ first, lines, second }, drop) => {
  const itemOf = (json) => {
    if (drop) delete json.metadata.managedFields
    const { uid, resourceVersion: version } = json.metadata
    return { key: keyOf(json), uid, version, object: { kind: "ConfigMap", apiVersion: "v1", ...json } }
  }
  let highest = 1
  const live = lines.flatMap((text) => {
    const { type, object } = JSON.parse(text)
    if (Number(object.metadata.resourceVersion) < highest) return []
    highest = Number(object.metadata.resourceVersion)
    return [{ _tag: type === "DELETED" ? "Deleted" : "Modified", item: itemOf(object), inSnapshot: false }]
  })
  return outcome(JSON.parse(first).items.map(itemOf), live, JSON.parse(second).items.map(itemOf))
}

describe.each([false, true])("with managedFields dropped: %s", (drop) => {
  it("a reader gives the changes and store of a plain parse", () => {
    const source = itemOptionsOf(drop)
    const shortcuts = { lines: 0 }
    for (let seed = 1; seed <= 150; seed++) {
      const roll = dice(seed)
      const wire = history(roll)
      const reader = readerOf(source)
      const live = []
      for (const chunk of chop(roll, encode(`${wire.lines.join("\n")}\n`))) reader.push(chunk, live)
      const [first, second] = [wire.first, wire.second].map((text) => readPage(source, text).right.items)
      shortcuts.lines += live.filter(({ item }) => Object.getOwnPropertyDescriptor(item, "object").get).length
      expect(outcome(first, live, second), `seed ${seed}`).toEqual(plainOutcome(wire, drop))
    }
    expect(shortcuts.lines).toBeGreaterThan(50)
  })
})

/** Serves a history: a list, one watch in these chunks that ends with a 410, the relist, and then silence. */
const serve = ({ first, second }, chunks) => {
  const expired = encode(line("ERROR", { kind: "Status", code: 410, reason: "Expired" }))
  const bodies = [[encode(first)], [...chunks, expired], [encode(second)]]
  return HttpClient.make((request) => {
    const body = bodies.shift()
    if (body === undefined) return Effect.never
    const run = (receive) => Effect.sync(() => void body.every((chunk) => receive([chunk])))
    const stream = withPushStream(Stream.rechunk(Stream.fromIterable(body), 1), { run })
    // The delay lets the listeners start first.
    return Effect.delay(Effect.succeed({ request, status: 200, headers: {}, stream }), 1)
  })
}

/** What the listeners and readers of a whole informer get from a history. */
const informerOutcome = (wire, chunks, options) =>
  Effect.gen(function* () {
    const informer = yield* Informer.make(ConfigMap, { ...options, wait: false })
    const filtered = FILTERS.map(() => [])
    for (const [i, filter] of FILTERS.entries())
      yield* Informer.listen(informer, (change) => filtered[i].push(change), { filter })
    const changes = []
    yield* Informer.listen(informer, (change) => changes.push(change))
    yield* advance("10 seconds")
    return { changes, filtered, objects: yield* informer.list }
  }).pipe(
    Effect.scoped,
    Effect.provide(kubeOnPath()),
    Effect.provide(Connection.layer({ server: "http://history.invalid" })),
    Effect.provide(Layer.succeed(HttpClient.HttpClient, serve(wire, chunks))),
    Effect.provide(Logger.remove(Logger.defaultLogger)),
  )

describe("a whole informer", () => {
  onBothPaths.effect("gives the changes and store of a plain parse", () =>
    Effect.gen(function* () {
      for (let seed = 1; seed <= 24; seed++) {
        const roll = dice(seed + 2000)
        const wire = history(roll)
        const drop = seed % 2 === 0
        const lines = wire.lines.map((text) => `${text}\n`)
        // A real server sends a line at a time, and only a whole line is judged on its bytes.
        const chunks = seed % 3 === 0 ? chop(roll, encode(lines.join(""))) : lines.map(encode)
        const { changes, objects } = plainOutcome(wire, drop)
        const passing = (wanted) => changes.filter(wanted).map(({ verdicts: _, ...change }) => change)
        const actual = yield* informerOutcome(wire, chunks, { managedFields: drop ? "drop" : "keep" })
        expect(actual, `seed ${seed}`).toEqual({
          changes: passing(() => true),
          filtered: FILTERS.map((_, i) => passing(({ verdicts }) => verdicts[i])),
          objects,
        })
      }
    }),
  )
})

describe("damaged input", () => {
  const damage = (roll, text) => {
    const at = roll.below(text.length)
    return (
      text.slice(0, at) + roll.pick(["", ...'"\\{}[],: 1']) + text.slice(at + roll.pick([0, 1, 1, 20, text.length]))
    )
  }
  const read = ({ _tag, item }) => {
    try {
      return item && { _tag, key: item.key, uid: item.uid, version: item.version, object: item.object }
    } catch (error) {
      if (error._tag === "DecodeError") return undefined
      throw error
    }
  }

  it.each([false, true])("a line is refused, or read exactly as a full parse reads it (old: %s)", (old) => {
    const source = itemOptionsOf(false)
    const roll = dice(7)
    let refused = 0
    for (let i = 0; i < 3000; i++) {
      const text = damage(roll, writeEvent(roll, "MODIFIED", randomObject(roll, 5), 0))
      const expected = read(parseLine(source, text))
      if (expected === undefined) refused++
      expect(read(readLine(source, text, () => old)), text).toEqual(expected)
    }
    expect(refused).toBeGreaterThan(1000)
    expect(refused).toBeLessThan(2900)
  })

  it("a page that is cut up to drop managedFields is refused, or read exactly as a full parse reads it", () => {
    const roll = dice(8)
    const bare = () => {
      const made = randomObject(roll, 5)
      return { ...made, metadata: { ...made.metadata, managedFields: undefined } }
    }
    const items = (drop, text) => readPage(itemOptionsOf(drop), text).right?.items.map((item) => read({ item }))
    for (let i = 0; i < 1500; i++) {
      const text = damage(roll, write(roll, { metadata: {}, items: roll.some(3, bare) }, 0))
      expect(items(true, text), text).toEqual(items(false, text))
    }
  })

  it("any bytes, cut anywhere, give the lines of the whole", () => {
    const roll = dice(9)
    for (let i = 0; i < 500; i++) {
      const bytes = Uint8Array.from(
        roll.some(300, () => roll.pick([10, 13, 97, 0xc3, 0xa9, 0xef, 0xbb, 0xbf, 0xf0, 0x9f, 0x98, 0x80])),
      )
      const expected = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes).split("\n")
      const framer = new LineFramer()
      const lines = []
      for (const chunk of chop(roll, bytes)) framer.push(chunk, lines)
      expect([lines, framer.midLine]).toEqual([expected.slice(0, -1), expected.at(-1) !== ""])
    }
  })
})

describe("limits", () => {
  const stopAfter = (text) => {
    const reader = readerOf(itemOptionsOf(true))
    reader.push(encode(text), [])
    return reader.stopReason
  }

  it("an endless line is refused as it grows past 16 MiB", () => {
    const reader = readerOf(itemOptionsOf(false))
    const chunk = new Uint8Array(2 ** 20).fill(97)
    for (let i = 0; i < 16; i++) reader.push(chunk, [])
    expect(reader.stopReason).toBeUndefined()
    reader.push(chunk.subarray(0, 1), [])
    expect(reader.stopReason.message).toBe("Cannot watch configmaps: a line is longer than 16777216 bytes")
  })

  it("a long line is refused even if it arrives whole", () => {
    expect(stopAfter(`${" ".repeat(MAX_LINE_BYTES + 1)}\n`)).toMatchObject({ _tag: "LimitExceeded" })
  })

  it.each(["[", '{"a":'])("very deep nesting of %s is refused", (opening) => {
    expect(stopAfter(`${opening.repeat(500_000)}\n`).message).toContain("nested more than 100000 levels")
  })

  it("brackets in text, and many shallow arrays, are not nesting", () => {
    const wide = object("a", 2, { text: "[".repeat(500_000), arrays: Array.from({ length: 200_000 }, () => []) })
    expect(stopAfter(line("ADDED", wide))).toBeUndefined()
  })
})
