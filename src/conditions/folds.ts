import * as Either from "effect/Either"
import { InvalidInput } from "../model/KubeError.js"
import { keyOf, type Live } from "../model/object.js"
import { type AnyCondition, byCodeUnit, check, type Input, MAX_MESSAGE, SEVERITIES, type Variant } from "./condition.js"
import { get } from "./read.js"

/** What every fold is told. */
export interface FoldOptions {
  /** The type of the result. */
  readonly type: string
  /** Defaults to `"standard"`. */
  readonly variant?: Variant | undefined
}

/** How an input counts in a summary or an aggregate: as a problem, as unknown, or as healthy. */
export type Priority = "issue" | "unknown" | "info"

/** One input of a summary or an aggregate. */
export interface FoldInput {
  /** The condition's type in a summary, and the object's key in an aggregate. */
  readonly name: string
  /** A missing one is `Unknown`, with reason `NotYetReported`. */
  readonly condition: AnyCondition
  readonly priority: Priority
}

/** Decides the result of a fold. It gets at least one input, in a stable order, and what the result would have been. */
export type MergeStrategy = (inputs: ReadonlyArray<FoldInput>, byDefault: Input) => Omit<Input, "type">

/** How a summary or an aggregate departs from the default rules. */
export interface StrategyOptions {
  /** The result's reason, for each priority that can decide it. */
  readonly reasons?: { readonly [P in Priority]?: string | undefined } | undefined
  /** Says how a condition counts. For `undefined`, its status and `negative` do. */
  readonly priority?: ((condition: AnyCondition) => Priority | undefined) | undefined
  /** Has the last word. A result that is no valid condition is `InvalidInput`. */
  readonly strategy?: MergeStrategy | undefined
}

/** Options for {@link summary}. */
export interface SummaryOptions extends FoldOptions, StrategyOptions {
  /** The types to fold, in the order in which the message lists them. */
  readonly from: ReadonlyArray<string>
  /** Those for which `True` is the problem, such as `Degraded`. */
  readonly negative?: ReadonlyArray<string> | undefined
  /** Those that are left out when missing. Any other missing type counts as `Unknown`. */
  readonly optional?: ReadonlyArray<string> | undefined
  /**
   * Unless the result is `True`, its message counts the healthy types of `from`, as in `2 of 5 completed`. With
   * `onlyWhile` it counts those types instead, until any other type of `from` is reported. Defaults to false.
   */
  readonly stepCounter?: boolean | { readonly onlyWhile: ReadonlyArray<string> } | undefined
}

/** Options for {@link mirror}. */
export interface MirrorOptions extends FoldOptions {
  /** The type to copy. Defaults to `type`. */
  readonly from?: string | undefined
  /** What a missing source gives. Defaults to `Unknown`, with reason `NotYetReported`. */
  readonly fallback?: Omit<Input, "type"> | undefined
}

/** Options for {@link aggregate}. */
export interface AggregateOptions extends FoldOptions, StrategyOptions {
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
const PRIORITY_OF = { False: "issue", Unknown: "unknown", True: "info" } as const
const STATUS_OF = { issue: "False", unknown: "Unknown", info: "True" } as const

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

const readingOf = (label: string, source: AnyCondition, negative: boolean, { priority }: StrategyOptions): Reading => ({
  label,
  source,
  status: STATUS_OF[priority?.(source) ?? PRIORITY_OF[statusOf(source, negative)]],
})

/** The result by the variant's own rules. `readings` is not empty. */
const byVariant = (
  readings: ReadonlyArray<Reading>,
  { type, variant, reasons }: FoldOptions & StrategyOptions,
  describe: (shown: ReadonlyArray<Reading>) => ReadonlyArray<string>,
): Input => {
  const rank = variant === "legacy" ? legacyRank : (reading: Reading) => WORST_FIRST.indexOf(reading.status)
  const { status, source } = readings.reduce((top, reading) => (rank(reading) < rank(top) ? reading : top))
  const reason = reasons?.[PRIORITY_OF[status]]
  if (variant === "legacy") {
    if (status === "True") return { type, status, reason: reason ?? "" }
    const severity = status === "False" ? severityOf(source) : undefined
    return { type, status, reason: reason ?? source.reason ?? "", message: source.message, severity }
  }
  const shown = readings.filter((reading) => (status === "True" ? textOf(reading) !== "" : reading.status !== "True"))
  return { type, status, reason: reason ?? REASONS[status], message: clip(describe(shown).join("\n")) }
}

const fold = (
  readings: ReadonlyArray<Reading>,
  { type, variant, reasons, strategy }: FoldOptions & StrategyOptions,
  byDefault: () => Input,
): Either.Either<Input, InvalidInput> =>
  Either.gen(function* () {
    if (readings.length === 0) {
      return yield* Either.left(new InvalidInput({ field: "from", detail: `there is nothing to fold into ${type}` }))
    }
    // All are checked, so that a bad reason does not lie unnoticed until something goes wrong.
    for (const reason of Object.values(reasons ?? {}))
      if (reason !== undefined) yield* check({ type, status: "True", reason }, variant)
    if (strategy === undefined) return byDefault()
    const inputs = readings.map(({ label, source, status }) => ({
      name: label,
      condition: source,
      priority: PRIORITY_OF[status],
    }))
    const merged = strategy(inputs, byDefault())
    const result = { ...merged, type, ...(merged.message && { message: clip(merged.message) }) }
    yield* check(result, variant)
    return result
  })

/** Such as `2 of 5 completed`, or `undefined` where no count is wanted. */
const countSteps = (
  conditions: ReadonlyArray<AnyCondition> | null | undefined,
  readings: ReadonlyArray<Reading>,
  { from, stepCounter }: SummaryOptions,
): string | undefined => {
  if (!stepCounter) return undefined
  const steps = new Set(stepCounter === true ? from : stepCounter.onlyWhile)
  if (from.some((type) => !steps.has(type) && get(conditions, type) !== undefined)) return undefined
  return `${readings.filter(({ label, status }) => steps.has(label) && status === "True").length} of ${steps.size} completed`
}

/**
 * Folds some of one object's conditions into one: `False` if any is a problem, else `Unknown` if any is unknown,
 * else `True`. Refused if there is nothing to fold, or if the result's type is among the inputs.
 */
export const summary = (
  conditions: ReadonlyArray<AnyCondition> | null | undefined,
  options: SummaryOptions,
): Either.Either<Input, InvalidInput> => {
  if (options.from.includes(options.type)) {
    return Either.left(new InvalidInput({ field: "from", detail: `${options.type} cannot summarise itself` }))
  }
  const readings = [...new Set(options.from)].flatMap((label) => {
    const source = get(conditions, label) ?? (options.optional?.includes(label) ? undefined : unreported(label))
    return source ? [readingOf(label, source, options.negative?.includes(label) ?? false, options)] : []
  })
  return fold(readings, options, () => {
    const result = byVariant(readings, options, (shown) => shown.map((each) => bullet(each.label, textOf(each))))
    const steps = result.status === "True" ? undefined : countSteps(conditions, readings, options)
    return steps === undefined ? result : { ...result, message: steps }
  })
}

/** Copies the status, reason, message and time of one of another object's conditions. */
export const mirror = (conditions: ReadonlyArray<AnyCondition> | null | undefined, options: MirrorOptions): Input => {
  const { type, from = type, variant, fallback } = options
  const source = get(conditions, from)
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
    Live & { readonly status?: { readonly conditions?: ReadonlyArray<AnyCondition> | null | undefined } | undefined }
  >,
  options: AggregateOptions,
): Either.Either<Input, InvalidInput> => {
  const from = options.from ?? options.type
  const readings = [...objects].flatMap((object) => {
    const source = get(object, from) ?? (options.optional ? undefined : unreported(from))
    return source ? [readingOf(keyOf(object), source, options.negative ?? false, options)] : []
  })
  readings.sort((a, b) => byCodeUnit(a.label, b.label))
  return fold(readings, options, () => {
    const result = byVariant(readings, options, describeGroups)
    return options.negative && from === options.type ? { ...result, status: statusOf(result, true) } : result
  })
}
