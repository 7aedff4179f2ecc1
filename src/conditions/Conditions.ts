import * as Effect from "effect/Effect"
import type { ClientError } from "../model/KubeError.js"
import type { Live } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { ConditionMerge } from "./ConditionMerge.js"
import type { AnyCondition, Input } from "./condition.js"
import type { Patch } from "./merge.js"
import { asOwner, type OwnOptions, patchToSet } from "./writeStatus.js"

export type { Condition } from "../model/condition.js"
export { SaveError, type SaveFailure } from "./ConditionMerge.js"
export type { AnyCondition, Input, ListOptions, Variant } from "./condition.js"
export {
  type AggregateOptions,
  aggregate,
  type FoldInput,
  type FoldOptions,
  type MergeStrategy,
  type MirrorOptions,
  mirror,
  type Priority,
  type StrategyOptions,
  type SummaryOptions,
  summary,
} from "./folds.js"
export { ConditionConflict, diff, type MergeOptions, merge, type Operation, type Patch } from "./merge.js"
export { type ConditionSource, get, isTrue } from "./read.js"
export { type UpsertOptions, upsert } from "./upsert.js"
export type { WriteOptions } from "./writeStatus.js"

/**
 * Sets one condition, or several in one write, and gives the conditions that the server then holds.
 * The caller owns the types that it sets, and other types are left alone.
 *
 * `object` gives the identity and the `observedGeneration`. Its conditions are never looked at, so it may be stale:
 * the write goes by an informer's copy or else by a read, and is sent only if it would change something.
 */
export const set = (
  resource: Id,
  object: Live,
  conditions: Input | ReadonlyArray<Input>,
  options?: OwnOptions,
): Effect.Effect<ReadonlyArray<AnyCondition>, ClientError, ConditionMerge> =>
  Effect.flatMap(Effect.all([ConditionMerge, patchToSet(object, conditions, options)]), ([service, patch]) =>
    asOwner(patch, options, (owning) => service.write(resource, object, patch, owning)),
  )

/**
 * Removes one type of condition, or several in one write, and gives the conditions that the server then holds.
 * As with {@link set}, the caller owns those types, others are left alone, and `object` may be stale.
 * Nothing is written if they are all absent.
 */
export const remove = (
  resource: Id,
  object: Live,
  types: string | ReadonlyArray<string>,
  options?: OwnOptions,
): Effect.Effect<ReadonlyArray<AnyCondition>, ClientError, ConditionMerge> =>
  Effect.flatMap(ConditionMerge, (service) => {
    // An owned type goes whatever its state, so `before` only has to name it.
    const patch: Patch = [...new Set([types].flat())].map((type) => ({
      _tag: "Remove",
      before: { type, status: "Unknown" },
    }))
    return asOwner(patch, options, (owning) => service.write(resource, object, patch, owning))
  })
