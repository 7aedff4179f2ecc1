import { unicodeEscape } from "../../internal/jsonText.js"
import type { Plan, PlannedChange, PlannedField, Unplanned } from "./result.js"

const LONGEST_VALUE = 200

const LIMITS =
  "A plan cannot foresee the steps that wait on an earlier write or on a child's readiness, a cleanup, values that are\n" +
  "made at random or from the time, what other controllers do in turn, effects outside the cluster, or the effect of a\n" +
  "definition or a role that is not installed yet."

/** Text from the cluster must not be able to move a terminal's cursor, or to forge a line. */
const printable = (text: string): string => text.replace(/\p{Cc}/gu, unicodeEscape)

const show = (value: unknown): string => (value === undefined ? "(none)" : JSON.stringify(value))

/** Long values are cut to where they begin to differ. */
const lineOf = ({ path, old, new: now }: PlannedField, verb: PlannedChange["verb"]): string => {
  const [before, after] = [show(old), show(now)]
  let same = 0
  while (same < before.length && before[same] === after[same]) same++
  const from = Math.max(before.length, after.length) > LONGEST_VALUE ? Math.max(0, same - 40) : 0
  const cut = (text: string): string =>
    `${from > 0 ? "…" : ""}${text.slice(from, from + LONGEST_VALUE)}${text.length > from + LONGEST_VALUE ? "…" : ""}`
  return `    ${path}: ${verb === "create" ? "" : `${cut(before)} -> `}${cut(after)}`
}

const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? "" : "s"}`

const linesOf = ({ verb, kind, key, fields, rolledPods }: PlannedChange): Array<string> => [
  `${{ create: "+", update: "~", delete: "-" }[verb]} ${verb} ${kind} ${key}` +
    (rolledPods === undefined ? "" : ` (${count(rolledPods, "Pod")} would roll)`),
  ...fields.map((field) => lineOf(field, verb)),
]

const listOf = (title: string, keys: ReadonlyArray<Unplanned>): Array<string> =>
  keys.length === 0 ? [] : ["", title, ...keys.map(({ key, message }) => `    ${key}: ${message}`)]

/** A plan as text for a person: each object with its changed fields, what is missing from it, and a summary. */
export const formatPlan = ({ changes, waiting, failed }: Plan): string => {
  const having = (verb: PlannedChange["verb"]): number => changes.filter((change) => change.verb === verb).length
  const pods = changes.reduce((sum, { rolledPods = 0 }) => sum + rolledPods, 0)
  const summary =
    changes.length === 0
      ? "No changes."
      : `${having("create")} to create, ${having("update")} to update, ${having("delete")} to delete. ${count(pods, "Pod")} would roll.`
  const lines = [
    ...changes.flatMap(linesOf),
    ...listOf("Planned only as far as a step that waits:", waiting),
    ...listOf("Failed:", failed),
    "",
    failed.length === 0
      ? summary
      : `${summary} ${count(failed.length, "reconcile")} failed, so this plan is not whole.`,
  ]
  return `${lines.map(printable).join("\n").trimStart()}\n${LIMITS}`
}

/** For a program's exit: 0 if nothing would change, 2 if something would, and 1 if a reconcile has failed. */
export const planExitCode = ({ changes, failed }: Plan): 0 | 1 | 2 =>
  failed.length > 0 ? 1 : changes.length > 0 ? 2 : 0
