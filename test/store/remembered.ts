// Prints how much memory a cache holds after updates, after many more, and once its objects have been deleted.
import { makeFleet } from "../../src/cli/bench/fleet.js"
import { SharingIntake } from "../../src/store/intake.js"
import { readLine } from "../../src/watch/lines.js"
import { line } from "../support/wire.js"
import { itemOptionsOf } from "../watch/wiring.js"

const heap = () => {
  for (let i = 0; i < 3; i++) globalThis.gc()
  return process.memoryUsage().heapUsed
}

const fleet = makeFleet({ size: 1000 })
const cache = new Map()
const intake = new SharingIntake((key) => cache.get(key))
const options = itemOptionsOf(false, intake)
const update = (count) => {
  for (let i = 0; i < count; i++) {
    const { item } = readLine(options, line("MODIFIED", fleet.update()), () => false)
    cache.set(item.key, item.object)
    intake.delivered([])
  }
}

// The compiler's own memory is not to be counted.
update(4000)
cache.clear()
const empty = heap()
update(5000)
const updated = heap() - empty
update(10_000)
const updatedAgain = heap() - empty
cache.clear()
const deleted = heap() - empty
update(1)
console.log(JSON.stringify({ updated, updatedAgain, deleted }))
