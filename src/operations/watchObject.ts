import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import { segment } from "../client/paths.js"
import { type ClientError, TransportError } from "../model/KubeError.js"
import { type KubeObject, keyOf, type Live, nameOf, type ObjectRef } from "../model/object.js"
import type { Resource } from "../model/Resource.js"
import { resourceName } from "../model/resources.js"
import type { WatchEvent } from "../watch/events.js"
import { WatchStream } from "../watch/WatchStream.js"
import { Client } from "../writes/Client.js"

/** Ends a wait with `some` or with a failure, or lets it go on with `none`. */
export type Verdict<A, E> = Effect.Effect<Option.Option<A>, E>

export interface Judge<I, A, E> {
  /** Called with each state of the object, starting with the current one. `undefined` means that it does not exist. */
  readonly onState: (json: Live<I> | undefined) => Verdict<A, E>
  /** Called for a failure that the watch will recover from. If the wait goes on, the failure is logged. */
  readonly onError?: (error: ClientError) => Verdict<A, E>
}

/** Watches one object by name until the judge has a result. */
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

    let listed: Live<I> | undefined
    const onEvent = (event: WatchEvent<I>): Verdict<A, E> => {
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
        case "Failed":
          return Effect.tap(onError(event.error), (verdict) =>
            Option.isNone(verdict)
              ? Effect.logWarning(`Still waiting for ${resource.kind} ${key}: ${event.error.message}`)
              : Effect.void,
          )
        default:
          return Effect.succeedNone
      }
    }

    let result: Option.Option<A> = Option.none()
    const events = (yield* WatchStream).watch(resource, { namespace, fields: { "metadata.name": name } })
    yield* Stream.runForEachWhile(events, (event) =>
      Effect.map(onEvent(event), (verdict) => {
        result = verdict
        return Option.isNone(verdict)
      }),
    )
    const operation = { verb: "watch", resource: resourceName(resource), namespace, name }
    return yield* Effect.mapError(result, () => new TransportError({ operation, detail: "the WatchStream has ended" }))
  })
