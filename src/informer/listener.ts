import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type * as Scope from "effect/Scope"
import type { Change } from "../model/change.js"
import type { InformerStopped } from "../model/informerErrors.js"
import type { KubeObject } from "../model/object.js"
import { afterFreezeCheck, type Listener, type Source, type SubscriberSource } from "../model/source.js"
import type { Filter } from "./Filter.js"

/** Takes the changes that pass the filters. No method may throw. */
export interface Receiver<A> {
  onChange(change: Change<A>): void
  /** The filter has thrown. The change is delivered all the same. */
  onFilterError(defect: unknown, change: Change<A>): void
  onBatchEnd?(): void
  /** The informer has stopped, or with `Exit.void`, the receiver's scope has closed. */
  onStop?(exit: Exit.Exit<void, InformerStopped>): void
}

/** A filter that passes the change where the given one throws, so that a fault in it loses nothing. */
export const passingOnThrow =
  <A>(filter: Filter<A>, onError: (defect: unknown, change: Change<A>) => void): Filter<A> =>
  (change) => {
    try {
      return filter(change)
    } catch (defect) {
      onError(defect, change)
      return true
    }
  }

/** Adds a listener for as long as the scope lasts. */
export const addScopedListener = <A extends KubeObject>(
  source: Pick<SubscriberSource<A>, "addListener">,
  listener: Listener<A>,
): Effect.Effect<unknown, never, Scope.Scope> =>
  Effect.acquireRelease(
    Effect.sync(() => source.addListener(listener)),
    (remove) => Effect.sync(remove),
  )

/** What a listener or a subscriber asked for, with the informer's defaults filled in. */
export interface ResolvedListenOptions<A extends KubeObject, S = Source<A>> {
  readonly source: S
  readonly filter: Filter<A> | undefined
  readonly resyncMillis: number
  readonly ignoresPluginFilters?: boolean | undefined
}

/** Gives a receiver an initial `Added` for everything stored, and then every change, for as long as the scope lasts. */
export const attach = <A extends KubeObject>(
  { source, filter, resyncMillis, ignoresPluginFilters }: ResolvedListenOptions<A, SubscriberSource<A>>,
  receiver: Receiver<A>,
): Effect.Effect<void, never, Scope.Scope> =>
  Effect.suspend(() => {
    let stopped = false
    const passes = filter && passingOnThrow(filter, (defect, change) => receiver.onFilterError(defect, change))
    const listener = {
      onChange: (change: Change<A>, passedPluginFilters: boolean): void => {
        if (!(passedPluginFilters || ignoresPluginFilters) || stopped) return
        if (passes === undefined || passes(change)) receiver.onChange(change)
        else source.countDrop("filtered")
      },
      onBatchEnd: () => receiver.onBatchEnd?.(),
      onStop: (exit: Exit.Exit<void, InformerStopped>): void => {
        stopped = true
        receiver.onStop?.(exit)
      },
    }
    const listening = Effect.acquireRelease(
      // One synchronous step, so that no event falls between the replay and the first live change.
      Effect.sync(() => {
        if (source.exit === undefined) source.replay(listener)
        else listener.onStop(source.exit)
        return source.addListener(listener)
      }),
      (remove) =>
        Effect.sync(() => {
          remove()
          listener.onStop(Exit.void)
        }),
    )
    return Effect.zipRight(afterFreezeCheck(source, listening), source.resync(listener, resyncMillis))
  })
