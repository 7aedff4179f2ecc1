import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Live } from "../model/object.js"
import {
  type ControllerHandle,
  enqueueAll,
  type Followed,
  type Follower,
  follow,
  type InFlight,
  statesOf,
} from "./eventHandlers.js"
import type { Watched } from "./sources.js"

/** How many objects may wait for a slow mapper. Past that, every key is enqueued instead. */
const MAPPER_BACKLOG = 4096

interface Mapping extends InFlight {
  readonly priority: number
}

/** Follows an entry of `watches`. Its mapper may be an Effect, so changes wait for a fiber that runs it. */
export const followWatched = (
  controller: ControllerHandle,
  followed: Followed,
  map: Watched["map"],
): Effect.Effect<Follower, never, Scope.Scope> =>
  Effect.gen(function* () {
    let backlog: Array<Mapping> = []
    /** Those that have left the backlog, and have not enqueued their keys yet. */
    const started = new Set<Mapping>()
    const filled = Effect.unsafeMakeLatch()
    const drained = Effect.unsafeMakeLatch(true)

    const keysOf = (object: Live): Effect.Effect<Array<string>, unknown> =>
      Effect.map(map(object), (refs) => Array.from(refs, (ref) => controller.primary.keyFor(ref)))

    const enqueueEverything = (mapping: Mapping): void => {
      enqueueAll(controller, mapping.priority)
      started.delete(mapping)
    }

    const mapAndEnqueue = (mapping: Mapping, objects: ReadonlyArray<Live>): Effect.Effect<void> =>
      Effect.matchCause(Effect.forEach(objects, keysOf), {
        onSuccess: (lists) => {
          for (const key of new Set(lists.flat()))
            if (key !== mapping.writtenByKey) controller.enqueue(key, mapping.priority)
          started.delete(mapping)
        },
        onFailure: (cause) => {
          controller.warn(
            `The mapper of ${followed.subscription.source.resourceName} failed, so every object is reconciled`,
            cause,
          )
          enqueueEverything(mapping)
        },
      })

    let detached = 0
    /** A mapper may wait in a namespace that has not synced. It does so aside, or it would hold up all the others. */
    const run = (mapping: Mapping): Effect.Effect<unknown> => {
      const { objects } = mapping
      const mayWait = objects !== undefined && controller.isUnsynced(objects[0]?.metadata.namespace)
      if (objects === undefined || (mayWait && detached >= MAPPER_BACKLOG))
        return Effect.sync(() => enqueueEverything(mapping))
      if (!mayWait) return mapAndEnqueue(mapping, objects)
      detached++
      const aside = Effect.map(mapAndEnqueue(mapping, objects), () => detached--)
      return Effect.zipRight(Effect.fork(aside), Effect.yieldNow())
    }

    const drain = Effect.suspend(() => {
      const mappings = backlog
      backlog = []
      for (const mapping of mappings) started.add(mapping)
      if (mappings.length > 0) return Effect.forEach(mappings, run, { discard: true })
      filled.unsafeClose()
      return drained.open
    })
    yield* Effect.forkScoped(
      Effect.interruptible(controller.writer.runAs(undefined, Effect.forever(filled.whenOpen(drain)))),
    )
    const follower = yield* follow(controller, followed, {
      keyAlwaysEnqueued: () => undefined,
      enqueue: (change, priority, writtenByKey) => {
        if (backlog.length < MAPPER_BACKLOG) backlog.push({ objects: statesOf(change), priority, writtenByKey })
        else backlog = [{ objects: undefined, priority, writtenByKey: undefined }]
        drained.unsafeClose()
        filled.unsafeOpen()
      },
    })
    return {
      source: follower.source,
      keysOf: (object) =>
        controller.isUnsynced(object.metadata.namespace)
          ? Effect.succeed(undefined)
          : Effect.catchAllCause(keysOf(object), () => Effect.succeed(undefined)),
      inFlight: () => [...follower.inFlight(), ...started, ...backlog],
      drained: drained.await,
    }
  })
