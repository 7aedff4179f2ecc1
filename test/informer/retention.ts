// Keeps one small item out of each large chunk and page, and prints how much memory that holds.
import { readPage } from "../../src/watch/pages.js"
import { line, object, page } from "../support/wire.js"
import { itemOptionsOf, readerOf } from "../watch/wiring.js"

const heap = () => {
  // A buffer leaves `external` only in the collection after the one that found it dead.
  globalThis.gc()
  globalThis.gc()
  const { heapUsed, external } = process.memoryUsage()
  return heapUsed + external
}

const SIZE = 500_000
const kept = []
const before = heap()
for (let i = 0; i < 40; i++) {
  const source = itemOptionsOf(i % 2 === 0)
  const small = object(`a-name-that-is-long-${i}`, "1234567890123456", { metadata: { managedFields: [] } })
  const large = object("large", "1234567890123457", { data: { text: "x".repeat(SIZE) } })
  const events = []
  readerOf(source).push(new TextEncoder().encode(line("ADDED", small) + line("ADDED", large)), events)
  kept.push(events[0].item, readPage(source, page(2, [small, large])).right.items[0])
}
const retained = heap() - before
console.log(JSON.stringify({ kept: kept.length, fed: kept.length * SIZE, retained }))
