import { splitKey } from "../../model/object.js"
import type { Violation } from "./journal.js"
import { LEASES } from "./wire.js"

const SHOWN_LINES = 60
/** The rest are the latest lines about anything else, such as faults and restarts. */
const LINES_OF_OBJECTS = 45

const wordsOf = (text: string): ReadonlyArray<string> => text.match(/[\w-]+(?:\.[\w-]+)*/g) ?? []

/** The names of the objects that were written during the run, and that the violation mentions. */
const namesAtFault = (trace: ReadonlyArray<string>, { invariant, detail }: Violation): ReadonlySet<string> => {
  const mentioned = new Set(wordsOf(detail))
  const names = new Set<string>()
  for (const line of trace) {
    const [, resource, key] = / server +(?:created|changed|deleted) (\S+) (\S+) @/.exec(line) ?? []
    if (key === undefined || resource === "namespaces") continue
    const { name } = splitKey(key)
    if (resource === LEASES ? invariant === "one-leader" : mentioned.has(name)) names.add(name)
  }
  return names
}

/**
 * The lines of a trace that bear on a violation, in order: those about the objects that it names, and the latest others.
 * Leases are renewed all the time, so they are left out unless they are what went wrong.
 */
export const excerptOf = (trace: ReadonlyArray<string>, violation: Violation): ReadonlyArray<string> => {
  if (trace.length <= SHOWN_LINES) return trace
  const names = namesAtFault(trace, violation)
  const showsLeases = violation.invariant === "one-leader" || violation.detail.includes(LEASES)
  const lines = [...trace.entries()].filter(([, line]) => showsLeases || !line.includes(LEASES))
  const shown = new Set(
    lines.filter(([, line]) => wordsOf(line).some((word) => names.has(word))).slice(-LINES_OF_OBJECTS),
  )
  // A watch is renewed every few minutes, which says as little.
  for (const entry of lines.toReversed())
    if (shown.size < SHOWN_LINES && !/ watch \S+( from \S+)? -> 200$/.test(entry[1])) shown.add(entry)
  return lines.filter((entry) => shown.has(entry)).map(([, line]) => line)
}
