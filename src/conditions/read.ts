import type { AnyCondition } from "./condition.js"

/** An object with `status.conditions`, or that list itself. Either may be missing. */
export type ConditionSource<C extends AnyCondition = AnyCondition> =
  | {
      readonly metadata?: unknown
      readonly status?: { readonly conditions?: ReadonlyArray<C> | null | undefined } | undefined
    }
  | ReadonlyArray<C>
  | null
  | undefined

const isList = <C extends AnyCondition>(source: ConditionSource<C>): source is ReadonlyArray<C> => Array.isArray(source)

/** The condition of that type, from an object or a list. It sends nothing. */
export const get = <C extends AnyCondition = AnyCondition>(source: ConditionSource<C>, type: string): C | undefined => {
  const conditions = isList(source) ? source : source?.status?.conditions
  // An object with no Schema may hold anything there.
  return isList(conditions) ? conditions.find((condition) => condition?.type === type) : undefined
}

/** Whether the condition of that type is there and `True`, whichever generation it has observed. */
export const isTrue = (source: ConditionSource, type: string): boolean => get(source, type)?.status === "True"
