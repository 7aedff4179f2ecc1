import { expect, it } from "@effect/vitest"
import { FastCheck as fc } from "effect"
import { WorkQueue } from "../../src/controller/queue.js"

const make = (debounce = { wait: 0, max: 0 }) => new WorkQueue({ backoff: { initial: 5, max: 1_000_000 }, debounce })
const drain = (queue, now) => {
  const keys = []
  for (let turn = queue.take(now); turn; turn = queue.take(now)) keys.push(turn.key)
  return keys
}
const started = (queue, key = "a", priority = 0) => {
  queue.add(key, 0, priority)
  return queue.take(0)
}

it("holds a key once, and any number of adds during its run cause exactly one more", () => {
  const queue = make()
  expect([queue.add("a", 0), queue.add("a", 0)]).toEqual([true, false])
  const turn = queue.take(0)
  for (let i = 0; i < 5; i++) queue.add("a", 0)
  expect(queue.take(0)).toBeUndefined()
  queue.done(turn, 0, "finished")
  queue.done(queue.take(0), 0, "finished")
  expect(queue.take(0)).toBeUndefined()
  expect(queue.size).toBe(0)
})

it("an event overrides a timer, and that run's result sets the next one", () => {
  const queue = make()
  queue.done(started(queue), 0, { after: 1000 })
  expect(queue.take(10)).toBeUndefined()
  queue.add("a", 10)
  queue.done(queue.take(10), 10, "finished")
  expect(queue.take(5000)).toBeUndefined()
  expect(queue.size).toBe(0)
})

it("an event during a run that fails is not made to wait", () => {
  const queue = make()
  const turn = started(queue)
  queue.add("a", 0)
  queue.done(turn, 0, "failed")
  expect(queue.take(0)).toMatchObject({ key: "a", failures: 1 })
})

it("keys go by priority, then arrival, and adding again can only raise a priority", () => {
  const queue = make()
  for (const [key, priority] of Object.entries({ low: -100, raised: -100, first: 0, second: 0, high: 5 }))
    queue.add(key, 0, priority)
  queue.add("first", 0, -100)
  queue.add("raised", 0, 1)
  expect(drain(queue, 0)).toEqual(["high", "raised", "first", "second", "low"])
})

it.each([["failed"], [{ after: 5 }]])("a requeue keeps its priority: %j", (ending) => {
  const queue = make()
  queue.done(started(queue, "low", -100), 0, ending)
  queue.add("normal", 10)
  expect(drain(queue, 10)).toEqual(["normal", "low"])
})

it("failures wait 5 ms, doubling to 1,000 s, without end", () => {
  const queue = make()
  queue.add("a", 0)
  const waits = []
  for (let i = 0, now = 0; i < 2000; i++, now = queue.nextDue) waits.push(queue.done(queue.take(now), now, "failed"))
  expect(waits.slice(0, 4)).toEqual([5, 10, 20, 40])
  expect(waits.slice(17, 20)).toEqual([655_360, 1_000_000, 1_000_000])
  expect(waits.at(-1)).toBe(1_000_000)
})

it("retries of all keys share a bucket of 10 a second, burst 100", () => {
  const queue = make()
  const waits = Array.from({ length: 103 }, (_, i) => queue.done(started(queue, `key-${i}`), 0, "failed"))
  expect(waits.slice(98)).toEqual([5, 5, 100, 200, 300])
})

it("success and requeue-after both clear the failure count", () => {
  const queue = make()
  queue.done(started(queue), 0, "failed")
  queue.done(queue.take(5), 5, { after: 5 })
  expect(queue.take(10).failures).toBe(0)
})

it("a debounce waits for quiet, up to its ceiling", () => {
  const queue = make({ wait: 100, max: 250 })
  queue.add("a", 0)
  queue.add("a", 80)
  expect(queue.nextDue).toBe(180)
  queue.add("a", 160)
  queue.add("a", 240)
  expect(queue.take(249)).toBeUndefined()
  expect(queue.take(250).key).toBe("a")
})

it("once closed, it refuses adds and starts nothing", () => {
  const queue = make()
  queue.add("a", 0)
  queue.close()
  expect(queue.add("b", 0)).toBe(false)
  expect(queue.take(0)).toBeUndefined()
})

it("agrees with a plain model under any sequence of calls", () => {
  const call = fc.record({
    what: fc.constantFrom("add", "add", "take", "done"),
    key: fc.nat(12),
    priority: fc.integer({ min: -2, max: 2 }),
    after: fc.option(fc.nat(30)),
  })
  fc.assert(
    fc.property(fc.array(call, { minLength: 100, maxLength: 300 }), (calls) => {
      const queue = make()
      const next = new Map()
      const running = new Map()
      const want = (key, due, priority) => {
        const old = next.get(key) ?? { due, priority }
        next.set(key, { due: Math.min(due, old.due), priority: Math.max(priority, old.priority) })
      }
      for (const [now, { what, key, priority, after }] of calls.entries()) {
        if (what === "add") {
          queue.add(key, now, priority)
          want(key, now, priority)
        } else if (what === "take") {
          const due = [...next].filter(([key, { due }]) => due <= now && !running.has(key))
          const turn = queue.take(now)
          expect(turn?.priority).toBe(due.length > 0 ? Math.max(...due.map(([, item]) => item.priority)) : undefined)
          if (!turn) continue
          expect(due.map(([key]) => key)).toContain(turn.key)
          next.delete(turn.key)
          running.set(turn.key, turn)
        } else if (running.has(key)) {
          queue.done(running.get(key), now, after === null ? "finished" : { after })
          if (after !== null) want(key, now + after, running.get(key).priority)
          running.delete(key)
        }
        expect(queue.size).toBe(new Set([...next.keys(), ...running.keys()]).size)
      }
    }),
    { seed: 3, numRuns: 100 },
  )
})

it("a failing key that events keep waking does not delay the retries of others", () => {
  const queue = make()
  for (let now = 0; now < 600_000; now += 20) {
    queue.add("hot", now)
    queue.done(queue.take(now), now, "failed")
  }
  queue.add("other", 600_000)
  expect(queue.done(queue.take(600_000), 600_000, "failed")).toBeLessThanOrEqual(200)
})
