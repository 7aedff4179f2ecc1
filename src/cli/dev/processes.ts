import { spawn } from "node:child_process"
import process from "node:process"
import { fileURLToPath } from "node:url"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type * as Scope from "effect/Scope"
import { within } from "../../internal/race.js"
import type { Unstructured } from "../../model/discovery.js"
import { UsageError } from "../error.js"
import { tsxFor } from "../module.js"

/** How long a process has to stop by itself. An operator uses it to release its Lease. */
const GRACE = "5 seconds"

/** Ends the process if we are killed outright, since no signal to our process group reaches it. */
const WATCHDOG = `data:text/javascript,${encodeURIComponent('process.on("disconnect", () => process.exit(1)); process.channel?.unref()')}`

interface NodeOptions {
  readonly env?: Readonly<Record<string, string>>
  readonly onMessage?: (message: unknown) => void
}

/**
 * Runs Node with the tsx of the project that `file` is in, until the scope closes. Gives an Effect that waits for its end.
 * It has a process group of its own, so that Ctrl-C reaches it once, through us, and so that its children end with it.
 */
export const startNode = (
  file: string,
  args: ReadonlyArray<string>,
  { env, onMessage }: NodeOptions,
): Effect.Effect<Effect.Effect<string>, never, Scope.Scope> =>
  Effect.gen(function* () {
    const tsx = tsxFor(file)
    const child = spawn(process.execPath, ["--import", WATCHDOG, ...(tsx ? ["--import", tsx] : []), ...args], {
      env: { ...process.env, ...env },
      stdio: ["ignore", "inherit", "inherit", "ipc"],
      detached: process.platform !== "win32",
    })
    if (onMessage) child.on("message", onMessage)
    const ending = new Promise<string>((resolve) => {
      child.on("error", ({ message }) => resolve(message))
      child.on("close", (code, signal) => resolve(signal ?? `exit code ${code}`))
    })
    const ended = Effect.promise(() => ending)
    const killGroup = (): void => {
      const { pid } = child
      if (pid !== undefined && Either.isLeft(Either.try(() => process.kill(-pid, "SIGKILL")))) child.kill("SIGKILL")
    }
    process.on("exit", killGroup)
    yield* Effect.addFinalizer(() =>
      Effect.gen(function* () {
        child.kill("SIGTERM")
        yield* within(ended, GRACE)
        killGroup()
        process.off("exit", killGroup)
        yield* ended
      }),
    )
    return ended
  }).pipe(Effect.uninterruptible)

const DESCRIBE = fileURLToPath(import.meta.url.replace(/processes(?=\.[jt]s$)/, "describe"))

/** The manifests that a `Deploy.Options` module gives as it is now. */
export const readManifests = (file: string): Effect.Effect<ReadonlyArray<Unstructured>, UsageError> =>
  Effect.gen(function* () {
    let objects: ReadonlyArray<Unstructured> = []
    const onMessage = (message: unknown): void => {
      if (Array.isArray(message)) objects = message
    }
    yield* Effect.flatten(startNode(file, [DESCRIBE, file], { onMessage }))
    return objects.length > 0 ? objects : yield* new UsageError({ message: `${file} gave no manifests.` })
  }).pipe(Effect.scoped)
