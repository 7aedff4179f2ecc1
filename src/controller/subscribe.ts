import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import type { Filter } from "../informer/Filter.js"
import type { Informer } from "../informer/Informer.js"
import { SourceKey } from "../informer/service.js"
import { type Changes, listenOptionsOf } from "../informer/subscription.js"
import { InvalidInput } from "../model/KubeError.js"
import type { KubeObject } from "../model/object.js"
import type { Source } from "../model/source.js"

const TEN_HOURS = 36_000_000

/** What a controller gets from an informer's `subscribe`. */
export interface ControllerSubscription<A extends KubeObject = KubeObject> {
  readonly source: Source<A>
  /** Present if somebody has wrapped the Stream. The changes must then come through it, and not from the source. */
  readonly wrapped: Changes<A> | undefined
  /** A filter that a wrapper of `subscribe` has added to its options. */
  filter?(...args: Parameters<Filter<A>>): boolean
  readonly resyncMillis: number
}

const refuse = (field: string): InvalidInput =>
  new InvalidInput({
    field,
    detail:
      "a controller needs informers made by Informer.make or Informer.Tag. To wrap one, copy it with { ...informer }. " +
      "To feed it other events, replace WatchStream, and to test it, use TestCluster",
  })

/** Goes through the informer's own `subscribe`, so that a wrapper of it is never bypassed. */
export const subscribeTo = <A extends KubeObject>(
  informer: Informer<A>,
  field: string,
  resync: number | undefined,
): Effect.Effect<ControllerSubscription<A>, InvalidInput> =>
  Effect.gen(function* () {
    const resyncMillis = resync ?? TEN_HOURS * (yield* Random.nextRange(0.9, 1.1))
    if (typeof informer.subscribe !== "function") return yield* refuse(field)
    const changes = informer.subscribe({ resync: resyncMillis })
    const shortcut = listenOptionsOf(changes)
    if (shortcut !== undefined) {
      const { filter, ...resolved } = yield* shortcut
      return { ...resolved, ...(filter && { filter }), wrapped: undefined }
    }
    const source = informer[SourceKey]
    return source === undefined ? yield* refuse(field) : { source, wrapped: changes, resyncMillis }
  })
