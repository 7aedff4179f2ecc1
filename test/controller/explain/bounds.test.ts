import { expect, it } from "@effect/vitest"
import { GENERATION_WEIGHT } from "../../../src/controller/explain/history.js"
import { Journal, MOST_FAILED } from "../../../src/controller/explain/journal.js"
import { because, mergeWakes } from "../../../src/controller/explain/wake.js"

const makeJournal = () => new Journal({ wall: () => 0, now: () => 0, log: () => {} })
const changeOf = (key, path = "spec.size") => [{ type: "updated", count: 1, paths: [path], resource: "pods", key }]
const run = (journal, key, outcome = "succeeded", during = () => {}) => {
  const record = journal.open({ key, causes: changeOf(key), waited: 0 })
  journal.begin(record, 0)
  during(record)
  record.outcome = outcome
  journal.end(key)
  return record
}

it("of 100,000 keys, only the last are remembered, and one that keeps running, and one that has failed", () => {
  const journal = makeJournal()
  run(journal, "failed", "failed")
  for (let n = 0; n < 100_000; n++) {
    run(journal, `key-${n}`)
    journal.ignore(`key-${n}`, changeOf("pod"), "filter")
    if (n % 1000 === 0) run(journal, "regular")
  }
  const kept = journal.histories.entries()
  expect(kept.length).toBeLessThan(7000)
  expect(kept.reduce((sum, [, history]) => sum + history.weigh(), 0)).toBeLessThan(2 * GENERATION_WEIGHT + 1000)
  const runsOf = (key) => journal.histories.get(key)?.runs.length
  expect(["key-0", "key-97000", "key-99999", "regular"].map(runsOf)).toEqual([undefined, 1, 1, 10])
  expect([[...journal.failed.keys()], journal.running.size]).toEqual([["failed"], 0])
})

it("the last failure is kept for only so many keys", () => {
  const journal = makeJournal()
  for (let n = 0; n < 2 * MOST_FAILED; n++) run(journal, `key-${n}`, "failed")
  expect(journal.failed.size).toBe(MOST_FAILED)
})

it("a busy key pushes out no quiet one, and its own writes push out no filtered change", () => {
  const journal = makeJournal()
  run(journal, "quiet")
  journal.ignore("busy", changeOf("pod"), "filter")
  for (let n = 0; n < 20_000; n++) {
    run(journal, "busy")
    journal.ignore("busy", changeOf("busy"), "own-write")
  }
  expect(journal.histories.get("quiet").runs).toHaveLength(1)
  expect(journal.histories.get("busy").ignored.map(({ reason }) => reason)).toEqual([
    "filter",
    ...Array(10).fill("own-write"),
  ])
})

it("a run keeps so many causes and paths, counts the other causes, and has room for one without an object", () => {
  const changes = Array.from({ length: 100 }, (_, n) => [changeOf(`pod-${n}`), changeOf("pod-0", `data.${n}`)]).flat()
  const merged = [...changes, because("retry"), because("retry")].reduce(mergeWakes)
  expect(merged.slice(31)).toMatchObject([{ key: "pod-31" }, { type: "more", count: 68 }, { type: "retry", count: 1 }])
  expect([merged[0].count, merged[0].paths.length]).toEqual([101, 17])
})

it("a run keeps so many writes, and one that was sent before those that were skipped", () => {
  const request = (name) => ({ resource: {}, name })
  const { writes, moreWrites } = run(makeJournal(), "key", "succeeded", (record) => {
    for (let n = 0; n < 100; n++) record.onSkipped("apply", request(`child-${n}`))
    record.onSent({ kind: "apply", request: request("last") })
  })
  expect([writes.length, moreWrites, writes.at(-1).key]).toEqual([32, 69, "last"])
})
