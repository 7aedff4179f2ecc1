import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import { segment } from "../../client/paths.js"
import { at } from "../../internal/json.js"
import { sleep } from "../../internal/time.js"
import { type ClientError, type Forbidden, TransportError } from "../../model/KubeError.js"
import { type KubeObject, keyOf, type Live, nameOf, type ObjectRef } from "../../model/object.js"
import type { Resource } from "../../model/Resource.js"
import { resourceName } from "../../model/resources.js"
import type { WatchEvent } from "../../watch/events.js"
import { WatchStream } from "../../watch/WatchStream.js"
import { Client } from "../../writes/Client.js"

/** Ends a wait with `some` or with a failure, or lets it go on with `none`. */
export type Verdict<A, E> = Effect.Effect<Option.Option<A>, E>

export interface Judge<I, A, E> {
  /** Called with each state of the object, starting with the current one. `undefined` means that it does not exist. */
  readonly onState: (json: Live<I> | undefined) => Verdict<A, E>
  /** Called for a failure that the watch will recover from. If the wait goes on, the failure is logged. */
  readonly onError?: (error: ClientError) => Verdict<A, E>
}

/**
 * The seconds between attempts after a 403, 15 in all. A Role may be on its way, and a server that is starting refuses
 * everybody for a moment. The watch's own backoff would put the last attempt anywhere up to 40 seconds.
 */
const AFTER_FORBIDDEN = [1, 2, 4, 4, 4]

const isForbidden = (error: unknown): error is Forbidden => at(error, "_tag") === "Forbidden"

/** Watches one object by name until the judge has a result. A 403 that lasts, the judge's own included, is a failure. */
export const watchObject = <O extends KubeObject, I extends KubeObject, A, E>(
  resource: Resource<O, I>,
  ref: ObjectRef,
  { onState, onError = () => Effect.succeedNone }: Judge<I, A, E>,
): Effect.Effect<A, E | ClientError, Client | WatchStream> =>
  Effect.gen(function* () {
    const { name, namespace: given } = nameOf(ref)
    yield* segment("name", name)
    const namespace = resource.namespaced ? (given ?? (yield* Client).connection.namespace) : undefined
    const key = keyOf({ name, namespace })

    const warn = (error: ClientError): Effect.Effect<void> =>
      Effect.logWarning(`Still waiting for ${resource.kind} ${key}: ${error.message}`)

    let refusals = 0
    let listed: Live<I> | undefined
    const onEvent = (event: WatchEvent<I>): Verdict<A, E | ClientError> => {
      switch (event._tag) {
        case "SnapshotStart":
          listed = undefined
          return Effect.succeedNone
        case "SnapshotEnd":
          return onState(listed)
        case "Added":
        case "Modified":
        case "Deleted": {
          // An aggregated API may ignore the field selector.
          if (event.item.key !== key) return Effect.succeedNone
          const json = event._tag === "Deleted" ? undefined : event.item.object
          if (!event.inSnapshot) return onState(json)
          listed = json
          return Effect.succeedNone
        }
        case "Connected":
          refusals = 0
          return Effect.succeedNone
        case "Failed":
          return Effect.tap(onError(event.error), (verdict): Effect.Effect<void, ClientError> => {
            if (Option.isSome(verdict)) return Effect.void
            return event.error._tag === "Forbidden" ? Effect.fail(event.error) : warn(event.error)
          })
        default:
          return Effect.succeedNone
      }
    }

    let result: Option.Option<A> = Option.none()
    const events = (yield* WatchStream).watch(resource, { namespace, fields: { "metadata.name": name } })
    const watch = Stream.runForEachWhile(events, (event) =>
      Effect.map(onEvent(event), (verdict) => {
        result = verdict
        return Option.isNone(verdict)
      }),
    )
    while (true) {
      const ended = yield* Effect.either(watch)
      if (Either.isRight(ended)) break
      const [error, seconds] = [ended.left, AFTER_FORBIDDEN[refusals++]]
      if (!isForbidden(error) || seconds === undefined) return yield* Effect.fail(error)
      yield* warn(error)
      yield* sleep(seconds * 1000)
    }
    const operation = { verb: "watch", resource: resourceName(resource), namespace, name }
    return yield* Effect.mapError(result, () => new TransportError({ operation, detail: "the WatchStream has ended" }))
  })
