import { setTimeout } from "node:timers/promises"

/** A full collection, and time for its threads to finish, so that none of it is charged to what comes next. */
export const collectGarbage = async (): Promise<void> => {
  if (globalThis.gc === undefined) throw new Error("run this with --expose-gc")
  globalThis.gc()
  await setTimeout(50)
}
