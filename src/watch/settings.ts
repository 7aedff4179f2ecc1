import type * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { type Listing, listingOf } from "../client/pager.js"
import { checkDuration } from "../model/duration.js"
import type { InvalidInput } from "../model/KubeError.js"
import type { Id } from "../model/Resource.js"
import { FIRST_WAIT, LONGEST_WAIT } from "./backoff.js"
import type { WatchOptions } from "./events.js"

/**
 * Under this key an informer ties the watches of its namespaces together. It is among the options because it must pass
 * through a wrapper of `WatchStream.watch`, even one that copies them with `{ ...options }`.
 */
export const GroupKey: unique symbol = Symbol.for("effect-kube/WatchStream/group")

export interface InformerWatchOptions extends WatchOptions {
  readonly [GroupKey]?: {
    /** A watch holds one while it lists. */
    readonly permits: Effect.Semaphore
    /** A version that an earlier watch has shown. The first snapshot is checked against it, as a relist would be. */
    readonly notOlderThan: string | undefined
  }
}

/** The options of a watch that can be wrong, checked. Times are in milliseconds. */
export interface WatchSettings {
  readonly listing: Listing
  readonly backoff: { readonly initial: number; readonly max: number }
  readonly batchWindow: number
}

export const watchSettingsOf = (resource: Id, options: WatchOptions): Either.Either<WatchSettings, InvalidInput> => {
  const { backoff, batchWindow = 0 } = options
  const finite = true
  return Either.flatMap(
    checkDuration("backoff", backoff?.initial ?? FIRST_WAIT, { positive: true, finite }),
    (initial) =>
      Either.all({
        backoff: Either.map(
          checkDuration("backoff", backoff?.max ?? Math.max(initial, LONGEST_WAIT), { min: initial, finite }),
          (max) => ({ initial, max }),
        ),
        listing: listingOf(resource, options),
        batchWindow: checkDuration("batchWindow", batchWindow, { finite }),
      }),
  )
}
