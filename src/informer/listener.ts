import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import type * as Scope from "effect/Scope"
import type { Change } from "../model/change.js"
import type { InformerStopped } from "../model/informerErrors.js"
import type { KubeObject } from "../model/object.js"
import type { Listener, Source } from "../model/source.js"
import { copyableChange, replacesUnparsable, toPlainChange } from "../store/changes.js"
import { annotationsChanged, type Filter, generationChanged, labelsChanged } from "./Filter.js"

/** Takes the changes that pass the filters, as plain data. No method may throw. */
export interface Receiver<A> {
  onChange(change: Change<A>): void
  /** The filter has thrown. The change is delivered all the same. */
  onFilterError(defect: unknown, key: string): void
  onBatchEnd?(): void
  /** The informer has stopped, or with `Exit.void`, the receiver's scope has closed. */
  onStop?(exit: Exit.Exit<void, InformerStopped>): void
}

/** These are known not to copy a change. */
const BUILT_IN: ReadonlyArray<unknown> = [generationChanged, labelsChanged, annotationsChanged]

/** Filters an informer's changes for one receiver, and parses only those that pass. */
export class FilteringListener<A extends KubeObject> implements Listener<A> {
  stopped = false
  readonly #source: Source<A>
  readonly #filter: Filter<A> | undefined
  readonly #receiver: Receiver<A>
  /** Keys whose addition was kept back, because the text of a lazily decoded object did not parse. */
  readonly #withheld = new Set<string>()

  constructor(source: Source<A>, filter: Filter<A> | undefined, receiver: Receiver<A>) {
    this.#source = source
    this.#filter =
      filter === undefined || BUILT_IN.includes(filter) ? filter : (change) => filter(copyableChange(change))
    this.#receiver = receiver
  }

  onChange(change: Change<A>, passedPluginFilters: boolean): void {
    if (!passedPluginFilters || this.stopped) return
    const wanted = this.#passes(change)
    if (!wanted) this.#source.countDrop("filtered")
    const plain = wanted ? toPlainChange(change) : undefined
    if (wanted && plain === undefined && change._tag === "Added") this.#withheld.add(change.key)
    else if (this.#withheld.size > 0 && this.#withheld.has(change.key)) this.#addWithheld(change, plain)
    else if (plain !== undefined) this.#receiver.onChange(plain)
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
      return this.#filter === undefined || this.#filter(change) || replacesUnparsable(change)
    } catch (defect) {
      // A filter that met the placeholder of an unparsable object is not at fault.
      if (toPlainChange(change) !== undefined && !replacesUnparsable(change))
        this.#receiver.onFilterError(defect, change.key)
      return true
    }
  }

  /** A receiver's first change for a key is its addition, or else there is none at all. */
  #addWithheld({ _tag, key }: Change<A>, plain: Change<A> | undefined): void {
    if (_tag === "Deleted") this.#withheld.delete(key)
    if (plain === undefined || _tag === "Deleted") return
    this.#withheld.delete(key)
    this.#receiver.onChange({
      _tag: "Added",
      key,
      object: plain.object,
      initial: false,
      fromSnapshot: plain.fromSnapshot,
    })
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
