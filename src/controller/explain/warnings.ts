import type { ControllerWarning } from "../../model/explanation.js"
import type { Fight, Loop } from "./symptoms.js"
import { describeWake, type Wake } from "./wake.js"

export type Finding = Omit<ControllerWarning, "at">

/** How long a warning is not logged again, and how many of one type are logged in that time. */
const QUIET_MILLIS = 600_000
const MOST_LOGGED = 10

const objectOf = ({ resource = "", key = "" }: Wake): NonNullable<Finding["object"]> => ({ resource, key })

export const loopWarning = (key: string, { change, path, answer, runs }: Loop): Finding => {
  const what = `${path === undefined ? "" : `${path} of `}${change.resource} ${change.key}`
  const how = answer === undefined ? "" : `, and is woken by what follows: ${describeWake(answer)}`
  return {
    type: "loop",
    key,
    object: objectOf(change),
    ...(path !== undefined && { path }),
    message:
      `${key} keeps waking itself, ${runs} runs in a row: each run ${change.type === "added" ? "creates" : "changes"} ${what}${how}. ` +
      "Write the same for the same input, without a time, a counter or a random value",
  }
}

export const fightWarning = (key: string, { change, path, rounds }: Fight): Finding => {
  const { manager, writtenBy } = change
  const unnamed = "a writer that the cached managedFields do not name"
  const rival = writtenBy !== undefined ? `the run of ${writtenBy}` : manager ? `the manager ${manager}` : unnamed
  return {
    type: "fight",
    key,
    object: objectOf(change),
    path,
    ...(manager !== undefined && { rival: manager }),
    message:
      `${key} and ${rival} keep taking ${path} of ${change.resource} ${change.key} from each other, ` +
      `${rounds} times so far. One of them has to leave that field out`,
  }
}

export const longRunWarning = (key: string, millis: number): Finding => ({
  type: "long-run",
  key,
  message:
    `${key} has been running for ${Math.floor(millis / 60_000)} minutes, and holds a worker. ` +
    "The controller's option timeout ends such a run",
})

/** Decides which warnings are logged: each subject once in a while, and only so many subjects of one type. */
export class WarningLimiter {
  /** When each subject was logged, oldest first, by type. */
  readonly #logged = new Map<Finding["type"], Map<string, number>>()

  admits(type: Finding["type"], subject: string, now: number): boolean {
    const logged = this.#logged.get(type) ?? new Map<string, number>()
    this.#logged.set(type, logged)
    for (const [other, at] of logged) if (now - at >= QUIET_MILLIS) logged.delete(other)
    if (logged.has(subject) || logged.size >= MOST_LOGGED) return false
    logged.set(subject, now)
    return true
  }
}
