import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Runtime from "effect/Runtime"
import type * as Scope from "effect/Scope"
import { forEachBatch } from "../edition/effect3/streams.js"
import { type Change, statesOf } from "../model/change.js"
import { checkDuration } from "../model/duration.js"
import type { InformerStopped } from "../model/informerErrors.js"
import type { InvalidInput } from "../model/KubeError.js"
import type { KubeObject } from "../model/object.js"
import { withoutSecretValues } from "../model/secretCause.js"
import { attach, passingOnThrow } from "./listener.js"
import type { Informer, ListenOptions } from "./service.js"
import { listenOptionsOf } from "./subscription.js"

/**
 * Calls `onChange` with an initial `Added` for everything stored, and then with every change, with no gap or repeat,
 * until the scope closes or the informer stops. If the informer has synced, the initial calls are made before this returns,
 * unless its `subscribe` has been wrapped: changes then come through that Stream, in its own time.
 *
 * The call comes synchronously from the socket, just after the store has changed, which makes it the cheapest way to
 * follow an informer. It holds up the watch and everybody else for as long as it runs, so use `subscribe` for slow work.
 * If the callback or the filter throws, that is logged, and later changes still come.
 *
 * ```ts
 * yield* Informer.listen(pods, (change) => console.log(change._tag, change.key))
 * ```
 */
export const listen = <A extends KubeObject>(
  informer: Informer<A>,
  onChange: (change: Change<A>) => void,
  options?: ListenOptions<NoInfer<A>>,
): Effect.Effect<void, InformerStopped | InvalidInput, Scope.Scope> =>
  Effect.gen(function* () {
    const { resource, state } = yield* informer.health
    const runFork = Runtime.runFork(yield* Effect.runtime<never>())
    const logDefect = (who: string, defect: unknown, change: Change<A>): void => {
      const cause = withoutSecretValues(resource, statesOf(change), Cause.die(defect))
      runFork(Effect.logError(`${who} of ${resource} threw on ${change.key}`, cause))
    }
    const deliver = (change: Change<A>): void => {
      try {
        onChange(change)
      } catch (defect) {
        logDefect("A listener", defect, change)
      }
    }
    const onFilterError = (defect: unknown, change: Change<A>): void =>
      logDefect("The filter of a listener", defect, change)

    const changes = informer.subscribe(options)
    const shortcut = listenOptionsOf(changes)
    if (shortcut === undefined) {
      // Somebody has wrapped `subscribe`, and must see every change too.
      if (options?.resync !== undefined) yield* checkDuration("resync", options.resync)
      if (state === "stopped") return yield* informer.synced
      // A filter that throws would end a subscriber's Stream.
      const filter = options?.filter && passingOnThrow(options.filter, onFilterError)
      const wrapped = filter ? informer.subscribe({ ...options, filter }) : changes
      const run = forEachBatch(wrapped, (batch) => {
        for (const change of batch) deliver(change)
        return Effect.succeed(true)
      }).pipe(
        Effect.catchIf(
          ({ _tag }) => _tag === "InformerStopped",
          () => Effect.void,
        ),
        Effect.catchAllCause((cause) => Effect.logError(`A listener of ${resource} has stopped`, cause)),
      )
      yield* Effect.forkScoped(Effect.interruptible(run))
      return yield* Effect.yieldNow()
    }
    const resolved = yield* shortcut
    if (resolved.source.exit !== undefined) return yield* resolved.source.exit
    yield* attach(resolved, { onChange: deliver, onFilterError })
  })
