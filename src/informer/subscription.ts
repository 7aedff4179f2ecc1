import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type * as Scope from "effect/Scope"
import type * as Stream from "effect/Stream"
import { scopedStreamOfBatches, streamOfBatches } from "../internal/batches.js"
import type { Change } from "../model/change.js"
import { checkDuration } from "../model/duration.js"
import type { InformerStopped, SubscriberOverflow } from "../model/informerErrors.js"
import type { InvalidInput } from "../model/KubeError.js"
import type { KubeObject } from "../model/object.js"
import type { Source } from "../model/source.js"
import type { Informer, SubscribeOptions } from "./Informer.js"
import { attach, type ListenRequest } from "./listener.js"
import { Subscriber } from "./subscriber.js"

const DEFAULT_BUFFER = 4096

/** Where an informer keeps its source, in a field that `{ ...informer }` copies. */
export const SourceKey: unique symbol = Symbol.for("effect-kube/Informer/source")

const RequestKey: unique symbol = Symbol.for("effect-kube/Informer/request")

type Request<A extends KubeObject> = Either.Either<ListenRequest<A>, InvalidInput>

export type Changes<A extends KubeObject> = Stream.Stream<Change<A>, InformerStopped | SubscriberOverflow>

/**
 * What the Stream from an informer's `subscribe` stands for, so that its changes can be had by a synchronous call.
 * A Stream that somebody has wrapped has none, and must be run.
 */
export const requestOf = <A extends KubeObject>(
  changes: Changes<A> & { readonly [RequestKey]?: Request<A> },
): Request<A> | undefined => changes[RequestKey]

/** An informer's two ways to subscribe. Both are a listener that fills a buffer. */
export const subscriptionsOf = <A extends KubeObject>(
  source: Source<A>,
  defaultResync: Duration.DurationInput,
): Pick<Informer<A>, "subscribe" | "subscription"> => {
  const request = (options: SubscribeOptions<A> | undefined): Request<A> =>
    Either.map(checkDuration("resync", options?.resync ?? defaultResync), (resyncMillis) => ({
      source,
      filter: options?.filter,
      resyncMillis,
    }))

  const open = (options: SubscribeOptions<A> | undefined): Effect.Effect<Subscriber<A>, never, Scope.Scope> =>
    Effect.gen(function* () {
      const subscriber = new Subscriber(source, options?.buffer ?? DEFAULT_BUFFER)
      yield* attach(yield* Effect.orDie(request(options)), subscriber)
      return subscriber
    })

  return {
    subscription: (options) =>
      Effect.map(open(options), ({ take, synced }) => ({ changes: streamOfBatches(take), synced })),
    subscribe: (options) => {
      const changes = scopedStreamOfBatches(Effect.map(open(options), ({ take }) => take))
      return Object.defineProperty(changes, RequestKey, { value: request(options) })
    },
  }
}
