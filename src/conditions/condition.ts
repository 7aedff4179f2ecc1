import * as Either from "effect/Either"
import { isRecord } from "../internal/json.js"
import { REASON, TIME } from "../model/condition.js"
import { InvalidInput } from "../model/KubeError.js"

/** What both variants, and the conditions of built-in kinds, have in common. A missing string equals `""`. */
export interface AnyCondition {
  readonly type: string
  readonly status: string
  readonly reason?: string | undefined
  readonly message?: string | undefined
  readonly lastTransitionTime?: string | null | undefined
  /** Standard variant only. */
  readonly observedGeneration?: number | undefined
  /** Legacy variant only. */
  readonly severity?: string | undefined
}

/** A condition to set. */
export interface Input {
  readonly type: string
  readonly status: "True" | "False" | "Unknown"
  /** One word for programs, such as `ImagePullFailed`. Only the legacy variant allows `""`. */
  readonly reason: string
  /** For people. Defaults to `""`. */
  readonly message?: string | undefined
  /** When the status changed, in RFC 3339. Defaults to now. */
  readonly lastTransitionTime?: string | undefined
  /** Legacy variant only. */
  readonly severity?: "Error" | "Warning" | "Info" | undefined
}

/** `"standard"` is `metav1.Condition`. `"legacy"` has a severity, and no observed generation. */
export type Variant = "standard" | "legacy"

/** How a list of conditions is kept. */
export interface ListOptions {
  /** Defaults to `"standard"`. */
  readonly variant?: Variant | undefined
  /**
   * Compares two types, as for `Array.sort`. The standard order is `Available`, `Ready`, others by code unit, `Paused`,
   * `Deleting`. The legacy order is `Ready`, and then others by code unit.
   */
  readonly order?: ((left: string, right: string) => number) | undefined
}

export const MAX_MESSAGE = 32_768
export const SEVERITIES = ["Error", "Warning", "Info"] as const

const KNOWN = ["type", "status", "reason", "message", "lastTransitionTime", "observedGeneration", "severity"]

export const isCondition = (value: unknown): value is AnyCondition => isRecord(value) && typeof value.type === "string"

export const timeAt = (epochMillis: number): string => `${new Date(epochMillis).toISOString().slice(0, -5)}Z`

/** The time in UTC and whole seconds. Text that is no time stays as it is. */
export const timeOf = ({ lastTransitionTime }: AnyCondition): string | undefined => {
  const millis = Date.parse(lastTransitionTime ?? "")
  return Number.isNaN(millis) ? lastTransitionTime || undefined : timeAt(millis)
}

export const sameState = (a: AnyCondition, b: AnyCondition, variant: Variant | undefined): boolean =>
  a.type === b.type &&
  (a.status ?? "") === (b.status ?? "") &&
  (a.reason ?? "") === (b.reason ?? "") &&
  (a.message ?? "") === (b.message ?? "") &&
  (variant === "legacy"
    ? (a.severity ?? "") === (b.severity ?? "")
    : (a.observedGeneration ?? 0) === (b.observedGeneration ?? 0))

/** Fields outside both variants do not count, since a Schema may have dropped them from one side. */
export const identical = (a: AnyCondition, b: AnyCondition): boolean =>
  sameState(a, b, "standard") &&
  sameState(a, b, "legacy") &&
  (a.lastTransitionTime === b.lastTransitionTime || timeOf(a) === timeOf(b))

/** What a list holds once `wanted` is set over `current`. Without `now`, the time that `wanted` carries stands in. */
export const transition = <C extends AnyCondition>(
  current: C | undefined,
  wanted: C,
  variant: Variant | undefined,
  now: number | undefined,
): C => {
  if (current !== undefined && sameState(current, wanted, variant)) return current
  const present = now === undefined ? undefined : timeAt(now)
  const time =
    current !== undefined && variant === "legacy"
      ? (present ?? timeOf(wanted))
      : ((current?.status === wanted.status ? timeOf(current) : undefined) ?? timeOf(wanted) ?? present)
  const unknown = Object.fromEntries(Object.entries(current ?? {}).filter(([field]) => !KNOWN.includes(field)))
  return { ...unknown, ...wanted, ...(time !== undefined && { lastTransitionTime: time }) }
}

/** Should a list repeat a type, the first entry counts. */
export const byType = <C extends AnyCondition>(conditions: ReadonlyArray<C> | null | undefined): Map<string, C> => {
  const found = new Map<string, C>()
  for (const condition of conditions ?? []) if (!found.has(condition.type)) found.set(condition.type, condition)
  return found
}

export const byCodeUnit = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0)

const rank = (type: string, variant: Variant | undefined): number => {
  if (type === "Ready") return -1
  if (variant === "legacy") return 0
  return type === "Available" ? -2 : type === "Paused" ? 1 : type === "Deleting" ? 2 : 0
}

export const sorted = <C extends AnyCondition>(conditions: Iterable<C>, options: ListOptions | undefined): Array<C> => {
  const order = options?.order ?? ((a, b) => rank(a, options?.variant) - rank(b, options?.variant) || byCodeUnit(a, b))
  return [...conditions].sort((a, b) => order(a.type, b.type))
}

/** The server counts characters, where `length` counts UTF-16 units. */
const fits = (text: unknown, limit: number): boolean =>
  typeof text === "string" && (text.length <= limit || (text.length <= 2 * limit && [...text].length <= limit))

const faultIn = (condition: AnyCondition, variant: Variant | undefined): string | undefined => {
  const { type, status, reason, message, severity, lastTransitionTime: time } = condition
  if (!type || !fits(type, 316)) return "type must have 1 to 316 characters"
  if (!["True", "False", "Unknown"].includes(status)) return 'status must be "True", "False" or "Unknown"'
  if (!fits(message ?? "", MAX_MESSAGE)) return `message must be text of at most ${MAX_MESSAGE} characters`
  if (time && (!TIME.test(time) || Number.isNaN(Date.parse(time)))) return "lastTransitionTime must be in RFC 3339"
  if (variant === "legacy") {
    const known = !severity || SEVERITIES.some((name) => name === severity)
    return known ? undefined : 'severity must be "Error", "Warning" or "Info"'
  }
  if (severity) return 'severity needs variant: "legacy"'
  return fits(reason, 1024) && REASON.test(reason ?? "")
    ? undefined
    : `reason must have 1 to 1024 letters, digits, "_", "," or ":", start with a letter and not end in "," or ":", but is ${JSON.stringify(String(reason).slice(0, 64))}`
}

export const check = (condition: AnyCondition, variant: Variant | undefined): Either.Either<void, InvalidInput> => {
  const fault = faultIn(condition, variant)
  if (fault === undefined) return Either.void
  const field = `condition ${JSON.stringify(String(condition.type).slice(0, 80))}`
  return Either.left(new InvalidInput({ field, detail: `its ${fault}` }))
}
