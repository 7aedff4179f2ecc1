import * as Effect from "effect/Effect"
import { declarationOf } from "../informer/declaration.js"
import type { Filter } from "../informer/Filter.js"
import type { Informer } from "../informer/Informer.js"
import type { Change } from "../model/change.js"
import type { KubeObject, Live, ObjectRef } from "../model/object.js"

/** Which of an informer's changes wake a controller, and how urgently. */
export interface SourceOptions<A> {
  readonly filter?: Filter<A> | undefined
  /** Higher goes first. Defaults to 0; the initial list and resyncs always have -100. */
  readonly priority?: number | undefined
}

/**
 * An informer with the options that a controller follows it by.
 * @internal
 */
export interface InformerEntry {
  readonly informer: Informer
  readonly priority: number
  filter?(change: Change): boolean
}

/** A child informer with options. */
export interface Owned {
  readonly _tag: "Owned"
  /** @internal */
  readonly entry: InformerEntry
}

/** An informer with a mapper. */
export interface Watched {
  readonly _tag: "Watched"
  /** @internal */
  readonly entry: InformerEntry
  /** @internal */
  map(object: Live): Effect.Effect<Iterable<string | ObjectRef>, unknown>
}

/** @internal */
export const entryOf = <A extends KubeObject>(informer: Informer<A>, options?: SourceOptions<A>): InformerEntry => {
  const filter = options?.filter
  return {
    informer,
    priority: options?.priority ?? 0,
    ...(filter && { filter: (change: Change<A>) => filter(change) }),
  }
}

/** An entry of `owns` that has a filter or a priority. */
export const owned = <A extends KubeObject, E, R>(
  informer: Effect.Effect<Informer<A>, E, R>,
  options: SourceOptions<NoInfer<A>>,
): Effect.Effect<Owned, E, R> =>
  Object.assign(
    Effect.map(informer, (informer): Owned => ({ _tag: "Owned", entry: entryOf(informer, options) })),
    { declaration: declarationOf(informer) },
  )

/**
 * An entry of `watches`. The mapper names the objects to reconcile when this one changes, and an update maps both its
 * old and its new state. It may be an Effect, to look in an index. If it fails, every object is reconciled.
 */
export const watch = <A extends KubeObject, E, R, R2 = never>(
  informer: Effect.Effect<Informer<A>, E, R>,
  map: (
    object: Live<A>,
  ) => ReadonlyArray<string | ObjectRef> | Effect.Effect<Iterable<string | ObjectRef>, unknown, R2>,
  options?: SourceOptions<NoInfer<A>>,
): Effect.Effect<Watched, E, R | R2> => {
  const watched = Effect.zipWith(
    informer,
    Effect.context<R2>(),
    (informer, context): Watched => ({
      _tag: "Watched",
      entry: entryOf(informer, options),
      map: (object: Live<A>) =>
        Effect.suspend(() => {
          const mapped = map(object)
          return Effect.isEffect(mapped) ? Effect.provide(mapped, context) : Effect.succeed(mapped)
        }),
    }),
  )
  return Object.assign(watched, { declaration: declarationOf(informer) })
}
