import { mkdirSync, writeFileSync } from "node:fs"
import { dirname } from "node:path"

/** Starts a CPU profile if there is a file for it. Gives the way to stop and write it. */
export const startProfile = async (file: string | undefined): Promise<() => Promise<void>> => {
  if (file === undefined) return async () => {}
  const { Session } = await import("node:inspector/promises")
  const session = new Session()
  session.connect()
  await session.post("Profiler.enable")
  await session.post("Profiler.start")
  return async () => {
    const { profile } = await session.post("Profiler.stop")
    mkdirSync(dirname(file), { recursive: true })
    writeFileSync(file, JSON.stringify(profile))
  }
}
