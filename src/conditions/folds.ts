import * as Either from "effect/Either"
import { InvalidInput } from "../model/KubeError.js"
import { keyOf, type Live } from "../model/object.js"
import { type AnyCondition, byCodeUnit, type Input, MAX_MESSAGE, SEVERITIES, type Variant } from "./condition.js"

/** What every fold is told. */
export interface FoldOptions {
  /** The type of the result. */
  readonly type: string
  /** Defaults to `"standard"`. */
  readonly variant?: Variant | undefined
}

/** Options for {@link summary}. */
export interface SummaryOptions extends FoldOptions {
  /** The types to fold, in the order in which the message lists them. */
  readonly from: ReadonlyArray<string>
  /** Those for which `True` is the problem, such as `Degraded`. */
  readonly negative?: ReadonlyArray<string> | undefined
  /** Those that are left out when missing. Any other missing type counts as `Unknown`. */
  readonly optional?: ReadonlyArray<string> | undefined
}

/** Options for {@link mirror}. */
export interface MirrorOptions extends FoldOptions {
  /** The type to copy. Defaults to `type`. */
  readonly from?: string | undefined
  /** What a missing source gives. Defaults to `Unknown`, with reason `NotYetReported`. */
  readonly fallback?: Omit<Input, "type"> | undefined
}

/** Options for {@link aggregate}. */
export interface AggregateOptions extends FoldOptions {
  /** The type to read from each object. Defaults to `type`. */
  readonly from?: string | undefined
  /**
   * Whether `True` is the problem. Defaults to false. Folded into its own type, such a condition stays negative, so
   * there a problem gives `True`.
   */
  readonly negative?: boolean | undefined
  /** Whether an object without the type is left out. By default it counts as `Unknown`. */
  readonly optional?: boolean | undefined
}

/** One input of a fold, with its polarity undone, so that `False` is always the problem. */
interface Reading {
  readonly label: string
  readonly status: Input["status"]
  readonly source: AnyCondition
}

const SHOWN = 3
const WORST_FIRST = ["False", "Unknown", "True"]
const REASONS = { False: "IssuesReported", Unknown: "UnknownReported", True: "InfoReported" }

const find = (conditions: ReadonlyArray<AnyCondition> | undefined, type: string): AnyCondition | undefined =>
  conditions?.find((condition) => condition.type === type)

const unreported = (type: string): Input => ({
  type,
  status: "Unknown",
  reason: "NotYetReported",
  message: `Condition ${type} has not been reported yet`,
})

const statusOf = ({ status }: Pick<AnyCondition, "status">, negative = false): Input["status"] =>
  status !== "True" && status !== "False" ? "Unknown" : (status === "True") !== negative ? "True" : "False"

const severityOf = (source: AnyCondition): Input["severity"] => SEVERITIES.find((name) => name === source.severity)

const textOf = ({ status, source }: Reading): string =>
  source.message || (status === "True" ? "" : source.reason || "No reason given")

const bullet = (label: string, text: string): string => `* ${label}: ${text.replaceAll("\n", "\n  ")}`

/** Many messages together can pass the limit that each of them keeps. Never cuts a character in two. */
const clip = (text: string): string =>
  text.length <= MAX_MESSAGE ? text : `${text.slice(0, MAX_MESSAGE - 3).replace(/\p{Surrogate}$/u, "")}...`

const legacyRank = ({ status, source }: Reading): number => {
  if (status !== "False") return status === "True" ? 4 : 5
  const severity = severityOf(source)
  return severity === undefined ? 3 : SEVERITIES.indexOf(severity)
}

const fold = (
  readings: ReadonlyArray<Reading>,
  { type, variant }: FoldOptions,
  describe: (shown: ReadonlyArray<Reading>) => ReadonlyArray<string>,
): Either.Either<Input, InvalidInput> => {
  if (readings.length === 0) {
    return Either.left(new InvalidInput({ field: "from", detail: `there is nothing to fold into ${type}` }))
  }
  const rank = variant === "legacy" ? legacyRank : (reading: Reading) => WORST_FIRST.indexOf(reading.status)
  const { status, source } = readings.reduce((top, reading) => (rank(reading) < rank(top) ? reading : top))
  if (variant === "legacy") {
    if (status === "True") return Either.right({ type, status, reason: "" })
    const severity = status === "False" ? severityOf(source) : undefined
    return Either.right({ type, status, reason: source.reason ?? "", message: source.message, severity })
  }
  const shown = readings.filter((reading) => (status === "True" ? textOf(reading) !== "" : reading.status !== "True"))
  return Either.right({ type, status, reason: REASONS[status], message: clip(describe(shown).join("\n")) })
}

/**
 * Folds some of one object's conditions into one: `False` if any is a problem, else `Unknown` if any is unknown,
 * else `True`. Refused if there is nothing to fold, or if the result's type is among the inputs.
 */
export const summary = (
  conditions: ReadonlyArray<AnyCondition> | undefined,
  options: SummaryOptions,
): Either.Either<Input, InvalidInput> => {
  if (options.from.includes(options.type)) {
    return Either.left(new InvalidInput({ field: "from", detail: `${options.type} cannot summarise itself` }))
  }
  const readings = [...new Set(options.from)].flatMap((label) => {
    const source = find(conditions, label) ?? (options.optional?.includes(label) ? undefined : unreported(label))
    return source ? [{ label, source, status: statusOf(source, options.negative?.includes(label)) }] : []
  })
  return fold(readings, options, (shown) => shown.map((reading) => bullet(reading.label, textOf(reading))))
}

/** Copies the status, reason, message and time of one of another object's conditions. */
export const mirror = (conditions: ReadonlyArray<AnyCondition> | undefined, options: MirrorOptions): Input => {
  const { type, from = type, variant, fallback } = options
  const source = find(conditions, from)
  if (source === undefined) return { ...(fallback ?? unreported(from)), type }
  return {
    type,
    status: statusOf(source),
    // A Pod's conditions often have no reason, and a standard condition must.
    reason: source.reason || (variant === "legacy" ? "" : "NoReasonReported"),
    message: clip(source.message ?? ""),
    lastTransitionTime: source.lastTransitionTime || undefined,
    severity: variant === "legacy" ? severityOf(source) : undefined,
  }
}

const describeGroups = (readings: ReadonlyArray<Reading>): ReadonlyArray<string> => {
  const byText = new Map<string, { readonly text: string; readonly labels: Array<string>; rank: number }>()
  for (const reading of readings) {
    const text = textOf(reading)
    const group = byText.get(text) ?? { text, labels: [], rank: WORST_FIRST.length }
    group.labels.push(reading.label)
    group.rank = Math.min(group.rank, WORST_FIRST.indexOf(reading.status))
    byText.set(text, group)
  }
  const groups = [...byText.values()].sort((a, b) => a.rank - b.rank || b.labels.length - a.labels.length)
  const lines = groups.slice(0, SHOWN).map(({ text, labels }) => {
    const more = labels.length > SHOWN ? ` and ${labels.length - SHOWN} more` : ""
    return bullet(labels.slice(0, SHOWN).join(", ") + more, text)
  })
  const rest = groups.slice(SHOWN).reduce((sum, group) => sum + group.labels.length, 0)
  return rest === 0 ? lines : [...lines, `And ${rest} more ${rest === 1 ? "object" : "objects"}`]
}

/**
 * Folds one type over many objects, as {@link summary} does. The message groups objects that say the same, shows
 * three groups and counts the rest. The order of `objects` makes no difference, so it cannot cause a write.
 */
export const aggregate = (
  objects: Iterable<
    Live & { readonly status?: { readonly conditions?: ReadonlyArray<AnyCondition> | undefined } | undefined }
  >,
  options: AggregateOptions,
): Either.Either<Input, InvalidInput> => {
  const from = options.from ?? options.type
  const readings = [...objects].flatMap((object) => {
    const source = find(object.status?.conditions, from) ?? (options.optional ? undefined : unreported(from))
    return source ? [{ label: keyOf(object), source, status: statusOf(source, options.negative) }] : []
  })
  readings.sort((a, b) => byCodeUnit(a.label, b.label))
  const folded = fold(readings, options, describeGroups)
  if (!options.negative || from !== options.type) return folded
  return Either.map(folded, (result) => ({ ...result, status: statusOf(result, true) }))
}
