import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { KubeObject } from "../model/object.js"
import type { Informer } from "./service.js"
import { NO_ITEMS, openSnapshots, type Snapshot } from "./snapshots.js"

/** The two functions that React's `useSyncExternalStore` takes. Neither needs `this`. */
export interface ExternalStore<A extends KubeObject = KubeObject> {
  /** Calls `onChange` after each new snapshot, until the function that it returns is called. */
  readonly subscribe: (onChange: () => void) => () => void
  /** The same value until there is a new snapshot. Before the first, it has no items and `health.synced` is false. */
  readonly getSnapshot: () => Snapshot<A>
}

/**
 * Keeps the latest of an informer's `snapshots` for code outside Effect, for as long as the scope lasts. It does not
 * wait for the first sync. If a subscriber throws, that is logged, and the others are still called.
 *
 * ```ts
 * const store = yield* Informer.externalStore(pods)
 * const usePods = () => useSyncExternalStore(store.subscribe, store.getSnapshot)
 * ```
 */
export const externalStore = <A extends KubeObject>(
  informer: Informer<A>,
): Effect.Effect<ExternalStore<A>, never, Scope.Scope> =>
  Effect.gen(function* () {
    let current: Snapshot<A> = { items: NO_ITEMS, health: yield* informer.health }
    const { resource, synced } = current.health
    const subscribers = new Set<{ readonly onChange: () => void }>()

    const publish = (snapshot: Snapshot<A>): Effect.Effect<void> =>
      Effect.gen(function* () {
        current = snapshot
        for (const subscriber of [...subscribers]) {
          if (!subscribers.has(subscriber)) continue
          yield* Effect.catchAllCause(Effect.sync(subscriber.onChange), (cause) =>
            Effect.logError(`A subscriber to the snapshots of ${resource} threw`, cause),
          )
        }
      })

    const take = yield* openSnapshots(informer)
    /** Gives false at the end. */
    const publishNext: Effect.Effect<boolean> = take.pipe(
      Effect.flatMap((batch) => (batch?.[0] ? Effect.as(publish(batch[0]), true) : Effect.succeed(false))),
      // The informer has logged why it stopped, and the last snapshot has the error.
      Effect.catchTag("InformerStopped", () => Effect.succeed(false)),
      Effect.catchAllCause((cause) =>
        Effect.as(Effect.logError(`The snapshots of ${resource} have ended`, cause), false),
      ),
    )
    const follow = Effect.gen(function* () {
      while (yield* publishNext);
    })
    // Nothing keeps the last snapshot current from here on, so it must not go on saying `watching`.
    const markStopped = Effect.suspend(() =>
      current.health.state === "stopped"
        ? Effect.void
        : publish({ items: current.items, health: { ...current.health, state: "stopped", error: undefined } }),
    )

    if (synced) yield* publishNext
    yield* Effect.addFinalizer(() => markStopped)
    yield* Effect.forkScoped(Effect.interruptible(Effect.zipRight(follow, markStopped)))
    return {
      getSnapshot: () => current,
      subscribe: (onChange) => {
        const subscriber = { onChange }
        subscribers.add(subscriber)
        return () => void subscribers.delete(subscriber)
      },
    }
  })
