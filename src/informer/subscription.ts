import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type * as Scope from "effect/Scope"
import type * as Stream from "effect/Stream"
import { scopedStreamOfBatches, streamOfBatches } from "../edition/effect3/streams.js"
import type { Change } from "../model/change.js"
import { checkDuration } from "../model/duration.js"
import type { InformerStopped, SubscriberOverflow } from "../model/informerErrors.js"
import type { InvalidInput } from "../model/KubeError.js"
import type { KubeObject } from "../model/object.js"
import type { Source } from "../model/source.js"
import { attach, type ResolvedListenOptions } from "./listener.js"
import type { Informer, SubscribeOptions } from "./service.js"
import { Subscriber } from "./subscriber.js"

const DEFAULT_BUFFER = 4096

/** On the Stream and not on the informer, so that a wrapper of `subscribe`, which makes a new Stream, is never bypassed. */
const ListenOptionsKey: unique symbol = Symbol.for("effect-kube/Informer/listenOptions")

/** Among the options, so that it passes through a wrapper of `subscribe`. */
const IgnoresPluginFiltersKey: unique symbol = Symbol.for("effect-kube/Informer/ignoresPluginFilters")

/** The options of a subscriber that mirrors the store, and would go stale if a plugin's filter kept a change from it. */
export const EVERY_CHANGE = { resync: 0, [IgnoresPluginFiltersKey]: true }

type Resolved<A extends KubeObject> = Either.Either<ResolvedListenOptions<A>, InvalidInput>

export type Changes<A extends KubeObject> = Stream.Stream<Change<A>, InformerStopped | SubscriberOverflow>

/**
 * The source, filter and resync period behind a Stream from an informer's `subscribe`. With them a caller can add a
 * synchronous listener instead of running the Stream. A Stream that somebody has wrapped has none, and must be run.
 */
export const listenOptionsOf = <A extends KubeObject>(
  changes: Changes<A> & { readonly [ListenOptionsKey]?: Resolved<A> },
): Resolved<A> | undefined => changes[ListenOptionsKey]

/** An informer's two ways to subscribe. Both are a listener that fills a buffer. */
export const subscriptionsOf = <A extends KubeObject>(
  source: Source<A>,
  defaultResync: Duration.DurationInput,
): Pick<Informer<A>, "subscribe" | "subscription"> => {
  const resolve = (options: SubscribeOptions<A> | undefined): Resolved<A> =>
    Either.map(checkDuration("resync", options?.resync ?? defaultResync), (resyncMillis) => ({
      source,
      filter: options?.filter,
      resyncMillis,
      ignoresPluginFilters: IgnoresPluginFiltersKey in (options ?? {}),
    }))

  const open = (options: SubscribeOptions<A> | undefined): Effect.Effect<Subscriber<A>, never, Scope.Scope> =>
    Effect.gen(function* () {
      const subscriber = new Subscriber(source, options?.buffer ?? DEFAULT_BUFFER)
      yield* attach(yield* Effect.orDie(resolve(options)), subscriber)
      return subscriber
    })

  return {
    subscription: (options) =>
      Effect.map(open(options), ({ take, synced }) => ({ changes: streamOfBatches(take), synced })),
    subscribe: (options) => {
      const changes = scopedStreamOfBatches(Effect.map(open(options), ({ take }) => take))
      return Object.defineProperty(changes, ListenOptionsKey, { value: resolve(options) })
    },
  }
}
