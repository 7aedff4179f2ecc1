import process from "node:process"
import { setTimeout } from "node:timers/promises"

/** Collects twice, and gives the collector's threads time to finish, so that none of it is charged to what comes next. */
const collect = async (type: "minor" | "major"): Promise<void> => {
  if (globalThis.gc === undefined) throw new Error("run this with --expose-gc")
  for (let i = 0; i < 2; i++) {
    // Node 20 takes any argument to mean a minor collection.
    if (type === "major") globalThis.gc()
    else globalThis.gc({ type })
    await setTimeout(25)
  }
}

export const collectAll = (): Promise<void> => collect("major")

/** For rounds that share a process, where forcing a full collection would throw compiled code away each time. */
export const collectYoung = (): Promise<void> => collect("minor")

export const heldBytes = async (): Promise<number> => {
  await collectAll()
  const { heapUsed, external } = process.memoryUsage()
  // Bun counts the same strings in both.
  return process.versions.bun ? heapUsed : heapUsed + external
}
