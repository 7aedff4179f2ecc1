import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { ClientError } from "../model/KubeError.js"
import type { Live } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { ConditionMerge, type WriteOptions } from "./ConditionMerge.js"
import type { AnyCondition, Input } from "./condition.js"
import { diff, type Patch } from "./merge.js"
import { upsert } from "./upsert.js"

export type { Condition } from "../model/condition.js"
export { SaveError, type SaveFailure, type WriteOptions } from "./ConditionMerge.js"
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
  options?: Omit<WriteOptions, "owned" | "force">,
): Effect.Effect<ReadonlyArray<AnyCondition>, ClientError, ConditionMerge> =>
  Effect.gen(function* () {
    const service = yield* ConditionMerge
    const now = yield* Clock.currentTimeMillis
    const wanted = yield* upsert([], conditions, { ...options, now, generation: object.metadata.generation })
    const owned = wanted.map(({ type }) => type)
    const written = service.write(resource, object, diff([], wanted), { ...options, owned })
    // An owned type cannot conflict.
    return yield* Effect.catchTag(written, "ConditionConflict", Effect.die)
  })

/**
 * Removes one type of condition, or several in one write, and gives the conditions that the server then holds.
 * As with {@link set}, the caller owns those types, others are left alone, and `object` may be stale.
 * Nothing is written if they are all absent.
 */
export const remove = (
  resource: Id,
  object: Live,
  types: string | ReadonlyArray<string>,
  options?: Omit<WriteOptions, "owned" | "force">,
): Effect.Effect<ReadonlyArray<AnyCondition>, ClientError, ConditionMerge> =>
  Effect.flatMap(ConditionMerge, (service) => {
    const owned = [...new Set([types].flat())]
    // An owned type goes whatever its state, so it cannot conflict, and `before` only has to name it.
    const patch: Patch = owned.map((type) => ({ _tag: "Remove", before: { type, status: "Unknown" } }))
    return Effect.catchTag(
      service.write(resource, object, patch, { ...options, owned }),
      "ConditionConflict",
      Effect.die,
    )
  })
