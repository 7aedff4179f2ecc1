import * as Data from "effect/Data"
import * as Either from "effect/Either"
import {
  type AnyCondition,
  byType,
  identical,
  type ListOptions,
  sameState,
  sorted,
  transition,
  type Variant,
} from "./condition.js"

/** What one writer did to one type. */
export type Operation<C extends AnyCondition = AnyCondition> =
  | { readonly _tag: "Add"; readonly after: C }
  | { readonly _tag: "Change"; readonly before: C; readonly after: C }
  | { readonly _tag: "Remove"; readonly before: C }

/** What one writer did to a list. */
export type Patch<C extends AnyCondition = AnyCondition> = ReadonlyArray<Operation<C>>

/** Who wins when two writers disagree about a type. */
export interface MergeOptions extends ListOptions {
  /** The types on which the patch wins. Defaults to none. */
  readonly owned?: ReadonlyArray<string> | undefined
  /** The patch wins on every type that it names. Defaults to false. */
  readonly force?: boolean | undefined
}

const show = (condition: AnyCondition | undefined): string => {
  if (condition === undefined) return "absent"
  const { status, reason, message, lastTransitionTime: time } = condition
  const details = [reason, message && JSON.stringify(message.slice(0, 200)), time && `since ${time}`].filter(Boolean)
  return details.length > 0 ? `${status} (${details.join(", ")})` : status
}

/** Another writer has changed a type that the patch changes too and does not own. Look again, and decide again. */
export class ConditionConflict extends Data.TaggedError("ConditionConflict")<{
  readonly type: string
  /** What the patch was based on. */
  readonly before: AnyCondition | undefined
  /** What the patch wants; `undefined` for a removal. */
  readonly after: AnyCondition | undefined
  /** What the other writer left. */
  readonly latest: AnyCondition | undefined
}> {
  override get message(): string {
    const { type, before, after, latest } = this
    return `Cannot change condition ${JSON.stringify(type)} from ${show(before)} to ${show(after)}: another writer has made it ${show(latest)}`
  }
}

/** What turns one list into another: Adds and Changes in `after`'s order, then Removes. Order alone is no change. */
export const diff = <C extends AnyCondition>(
  before: ReadonlyArray<C> | null | undefined,
  after: ReadonlyArray<C> | null | undefined,
): Patch<C> => {
  const unmatched = byType(before)
  const patch: Array<Operation<C>> = []
  for (const [type, condition] of byType(after)) {
    const old = unmatched.get(type)
    unmatched.delete(type)
    if (old === undefined) patch.push({ _tag: "Add", after: condition })
    else if (!identical(old, condition)) patch.push({ _tag: "Change", before: old, after: condition })
  }
  for (const old of unmatched.values()) patch.push({ _tag: "Remove", before: old })
  return patch
}

/** Whether an operation can go ahead without overruling anybody. */
const isUncontested = (
  operation: Operation,
  latest: AnyCondition | undefined,
  variant: Variant | undefined,
): boolean => {
  if (latest === undefined) return operation._tag !== "Change"
  if (operation._tag === "Remove") return sameState(latest, operation.before, variant)
  return (
    sameState(latest, operation.after, variant) || (operation._tag === "Change" && identical(latest, operation.before))
  )
}

/**
 * Applies a patch to a list that others may have changed since: all of it, or nothing. Types that the patch does not
 * name stay as they are, and a newer time never settles a conflict. An empty patch gives `latest` itself.
 */
export const merge = <C extends AnyCondition>(
  patch: Patch<C>,
  latest: ReadonlyArray<C> | null | undefined,
  options?: MergeOptions & {
    /** The present, in milliseconds since the epoch. Defaults to the time on each of the patch's conditions. */
    readonly now?: number | undefined
  },
): Either.Either<ReadonlyArray<C>, ConditionConflict> => {
  if (patch.length === 0) return Either.right(latest ?? [])
  const result = byType(latest)
  for (const operation of patch) {
    const before = operation._tag === "Add" ? undefined : operation.before
    const after = operation._tag === "Remove" ? undefined : operation.after
    const { type } = operation._tag === "Remove" ? operation.before : operation.after
    const current = result.get(type)
    if (!options?.force && !options?.owned?.includes(type) && !isUncontested(operation, current, options?.variant)) {
      return Either.left(new ConditionConflict({ type, before, after, latest: current }))
    }
    if (after === undefined) result.delete(type)
    else result.set(type, transition(current, after, options?.variant, options?.now))
  }
  return Either.right(sorted(result.values(), options))
}
