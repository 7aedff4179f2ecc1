import * as Effect from "effect/Effect"
import type { ClientError } from "../model/KubeError.js"

/** Gives `undefined` where the server answers 404. */
export const orAbsent = <A>(effect: Effect.Effect<A, ClientError>): Effect.Effect<A | undefined, ClientError> =>
  Effect.catchIf(
    effect,
    ({ _tag }) => _tag === "NotFound",
    () => Effect.succeed(undefined),
  )
