import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"

/** Something that the command's user can put right. It is printed without a stack. */
export class UsageError extends Data.TaggedError("UsageError")<{ readonly message: string }> {}

/** Runs an Effect whose failures are for the command's user to put right. */
export const runOrThrow = async <A>(effect: Effect.Effect<A, { readonly message: string }>): Promise<A> =>
  Either.getOrThrowWith(await Effect.runPromise(Effect.either(effect)), ({ message }) => new UsageError({ message }))
