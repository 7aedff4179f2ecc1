import * as Either from "effect/Either"
import type { Condition } from "../model/condition.js"
import { InvalidInput } from "../model/KubeError.js"
import { type AnyCondition, byType, check, type Input, type ListOptions, sorted, transition } from "./condition.js"

/** Options for {@link upsert}. */
export interface UpsertOptions extends ListOptions {
  /** The present, in milliseconds since the epoch. */
  readonly now: number
  /** The object's `metadata.generation`, which the standard variant stamps as `observedGeneration`. */
  readonly generation?: number | undefined
}

const stored = (input: Input, { variant, generation }: UpsertOptions): AnyCondition => {
  const { type, status, reason, message = "", severity, lastTransitionTime } = input
  const common = { type, status, ...(lastTransitionTime && { lastTransitionTime }) }
  // Legacy schemas refuse empty strings, where the standard one demands a message.
  return variant === "legacy"
    ? { ...common, ...(severity && { severity }), ...(reason && { reason }), ...(message && { message }) }
    : { ...common, reason, message, ...(generation !== undefined && { observedGeneration: generation }) }
}

/**
 * A sorted copy of a list with these conditions set. It sends nothing: `Conditions.set` is the one that writes.
 * Setting the state that a type already has changes nothing, not even its time.
 */
export function upsert<C extends AnyCondition = Condition>(
  conditions: ReadonlyArray<C> | null | undefined,
  inputs: Input | ReadonlyArray<Input>,
  options: UpsertOptions & { readonly variant?: "standard" | undefined },
): Either.Either<Array<C | Condition>, InvalidInput>
/** The same for either variant. A legacy condition may lack its reason and message. */
export function upsert(
  conditions: ReadonlyArray<AnyCondition> | null | undefined,
  inputs: Input | ReadonlyArray<Input>,
  options: UpsertOptions,
): Either.Either<Array<AnyCondition>, InvalidInput>
export function upsert(
  conditions: ReadonlyArray<AnyCondition> | null | undefined,
  inputs: Input | ReadonlyArray<Input>,
  options: UpsertOptions,
): Either.Either<Array<AnyCondition>, InvalidInput> {
  const { variant, now } = options
  if (Number.isNaN(new Date(now).getTime())) {
    return Either.left(new InvalidInput({ field: "now", detail: "it must be milliseconds since the epoch" }))
  }
  const result = byType(conditions)
  for (const input of [inputs].flat()) {
    const checked = check(input, variant)
    if (Either.isLeft(checked)) return Either.left(checked.left)
    result.set(input.type, transition(result.get(input.type), stored(input, options), variant, now))
  }
  return Either.right(sorted(result.values(), options))
}
