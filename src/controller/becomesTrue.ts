import * as Effect from "effect/Effect"
import { addScopedListener } from "../informer/listener.js"
import { within } from "../internal/race.js"
import type { SubscriberSource } from "../model/source.js"

/** Says whether something is true of an informer's cache, or comes to be within so many milliseconds. */
export const becomesTrue = (
  source: Pick<SubscriberSource, "addListener">,
  holds: () => boolean,
  millis: number,
): Effect.Effect<boolean> =>
  Effect.gen(function* () {
    const done = yield* Effect.makeLatch()
    yield* addScopedListener(source, { onChange: () => {}, onBatchEnd: () => holds() && done.unsafeOpen() })
    return holds() || (yield* within(done.await, millis))._tag === "Some"
  }).pipe(Effect.scoped)
