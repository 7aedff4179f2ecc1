import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { currentReader, type Reader } from "../informer/reader.js"
import { isRecord } from "../internal/json.js"
import { statesOf } from "../model/change.js"
import type { Live } from "../model/object.js"
import { withoutSecretValues } from "../model/secretCause.js"
import {
  addEventHandler,
  type ControllerHandle,
  type Delivery,
  enqueueAll,
  type HandlerRegistration,
  type InFlight,
  type SubscribedEntry,
  wake,
} from "./eventHandlers.js"
import { becauseOf } from "./explain/wake.js"
import type { Watched } from "./sources.js"

/** How many objects may wait for a slow mapper. Past that, every key is enqueued instead. */
const MAPPER_BACKLOG = 4096

interface Mapping extends InFlight, Delivery {}

/** Follows an entry of `watches`. Its mapper may be an Effect, so changes wait for a fiber that runs it. */
export const addWatchedHandler = (
  controller: ControllerHandle,
  subscribed: SubscribedEntry,
  map: Watched["map"],
): Effect.Effect<HandlerRegistration, never, Scope.Scope> =>
  Effect.gen(function* () {
    let backlog: Array<Mapping> = []
    /** Those that have left the backlog, and have not enqueued their keys yet. */
    const started = new Set<Mapping>()
    const filled = Effect.unsafeMakeLatch()
    const drained = Effect.unsafeMakeLatch(true)

    const keysOf = (object: Live, reader: Reader): Effect.Effect<Array<string>, unknown> =>
      Effect.map(Effect.locally(map(object), currentReader, reader), (refs) =>
        Array.from(refs, (ref) => controller.primary.keyFor(ref)),
      )

    /** The refusals that have been logged. One comes again with every change, until a role is granted. */
    const refusals = new Set<unknown>()
    const warn = (objects: ReadonlyArray<Live>, cause: Cause.Cause<unknown>): void => {
      const error = Cause.squash(cause)
      if (isRecord(error) && error._tag === "Forbidden") {
        if (refusals.has(error.message)) return
        if (refusals.size >= MAPPER_BACKLOG) refusals.clear()
        refusals.add(error.message)
      }
      const { resourceName } = subscribed.subscription.source
      controller.warn(
        `The mapper of ${resourceName} failed, so every object is reconciled`,
        withoutSecretValues(resourceName, objects, cause),
      )
    }

    /** Enqueues a change's keys. One that cannot be mapped stays in `started`. */
    const mapAndEnqueue = (mapping: Mapping): Effect.Effect<void> =>
      mapping.objects === undefined
        ? Effect.void
        : Effect.matchCause(
            Effect.forEach(mapping.objects, (object) => keysOf(object, controller.reader)),
            {
              onSuccess: (lists) => {
                for (const key of new Set(lists.flat())) wake(controller, key, mapping)
                started.delete(mapping)
              },
              onFailure: (cause) => warn(mapping.objects ?? [], cause),
            },
          )

    /** Those that are left in `started` could not be mapped, and share one enqueue of every key. */
    const enqueueForUnmapped = (): void => {
      if (started.size === 0) return
      const unmapped = [...started]
      const type = unmapped.some(({ objects }) => objects === undefined) ? "overflow" : "mapper-failed"
      const causes = becauseOf(type, subscribed.via, subscribed.subscription.source)
      enqueueAll(controller, Math.max(...unmapped.map(({ priority }) => priority)), causes)
      started.clear()
    }

    const drain = Effect.suspend(() => {
      const mappings = backlog
      backlog = []
      for (const mapping of mappings) started.add(mapping)
      if (mappings.length > 0)
        return Effect.map(Effect.forEach(mappings, mapAndEnqueue, { discard: true }), enqueueForUnmapped)
      filled.unsafeClose()
      return drained.open
    })
    yield* Effect.forkScoped(
      Effect.interruptible(controller.writer.runAs(undefined, Effect.forever(filled.whenOpen(drain)))),
    )
    const registration = yield* addEventHandler(controller, subscribed, {
      keyAlwaysEnqueued: () => undefined,
      keysConcerned: () => undefined,
      enqueue: (change, delivery) => {
        if (backlog.length < MAPPER_BACKLOG) backlog.push({ ...delivery, objects: statesOf(change) })
        else backlog = [{ ...delivery, objects: undefined, writtenByKey: undefined, causes: () => [] }]
        drained.unsafeClose()
        filled.unsafeOpen()
      },
    })
    return {
      source: registration.source,
      keysOf: (object) => (log) =>
        Effect.catchAllCause(keysOf(object, { ...controller.reader, log }), () => Effect.succeed(undefined)),
      inFlight: () => [...registration.inFlight(), ...started, ...backlog],
      drained: drained.await,
    }
  })
