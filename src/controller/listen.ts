import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { within } from "../internal/race.js"
import type { Live } from "../model/object.js"
import type { Listener, SubscriberSource } from "../model/source.js"

type Listened = Pick<SubscriberSource, "addListener">

/** Listens to an informer for as long as the scope lasts. */
export const listen = (source: Listened, listener: Listener<Live>): Effect.Effect<unknown, never, Scope.Scope> =>
  Effect.acquireRelease(
    Effect.sync(() => source.addListener(listener)),
    (remove) => Effect.sync(remove),
  )

/** Says whether something is true of an informer's cache, or comes to be within so many milliseconds. */
export const becomesTrue = (source: Listened, holds: () => boolean, millis: number): Effect.Effect<boolean> =>
  Effect.gen(function* () {
    const done = yield* Effect.makeLatch()
    yield* listen(source, { onChange: () => {}, onBatchEnd: () => holds() && done.unsafeOpen() })
    return holds() || (yield* within(done.await, millis))._tag === "Some"
  }).pipe(Effect.scoped)
