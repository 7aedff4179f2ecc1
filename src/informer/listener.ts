import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type * as Scope from "effect/Scope"
import type { Change } from "../model/change.js"
import type { InformerStopped } from "../model/informerErrors.js"
import type { KubeObject } from "../model/object.js"
import type { Listener, Source, SubscriberSource } from "../model/source.js"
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

/** Filters an informer's changes for one receiver. */
export class FilteringListener<A extends KubeObject> implements Listener<A> {
  stopped = false
  readonly #source: SubscriberSource<A>
  readonly #filter: Filter<A> | undefined
  readonly #receiver: Receiver<A>

  constructor(source: SubscriberSource<A>, filter: Filter<A> | undefined, receiver: Receiver<A>) {
    this.#source = source
    this.#filter = filter
    this.#receiver = receiver
  }

  onChange(change: Change<A>, passedPluginFilters: boolean): void {
    if (!passedPluginFilters || this.stopped) return
    if (this.#passes(change)) this.#receiver.onChange(change)
    else this.#source.countDrop("filtered")
  }

  onBatchEnd(): void {
    this.#receiver.onBatchEnd?.()
  }

  onStop(exit: Exit.Exit<void, InformerStopped>): void {
    this.stopped = true
    this.#receiver.onStop?.(exit)
  }

  #passes(change: Change<A>): boolean {
    try {
      return this.#filter === undefined || this.#filter(change)
    } catch (defect) {
      this.#receiver.onFilterError(defect, change)
      return true
    }
  }
}

/** What a listener or a subscriber asked for, with the informer's defaults filled in. */
export interface ResolvedListenOptions<A extends KubeObject> {
  readonly source: Source<A>
  readonly filter: Filter<A> | undefined
  readonly resyncMillis: number
}

/** Gives a receiver an initial `Added` for everything stored, and then every change, for as long as the scope lasts. */
export const attach = <A extends KubeObject>(
  { source, filter, resyncMillis }: ResolvedListenOptions<A>,
  receiver: Receiver<A>,
): Effect.Effect<void, never, Scope.Scope> =>
  Effect.suspend(() => {
    const listener = new FilteringListener(source, filter, receiver)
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
    return Effect.zipRight(listening, source.resync(listener, resyncMillis))
  })
