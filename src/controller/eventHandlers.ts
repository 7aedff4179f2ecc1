import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import type { Change } from "../model/change.js"
import * as Owner from "../model/Owner.js"
import { keyOf, type Live } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { groupOf } from "../model/references.js"
import type { Listener, Source } from "../model/source.js"
import { copyableChange, replacesUnparsable } from "../store/changes.js"
import type { ChangeHandler } from "./own/link.js"
import type { OwnWriter } from "./own/writer.js"
import { LOW_PRIORITY } from "./queue.js"
import type { Input, Watched } from "./sources.js"
import type { ControllerSubscription } from "./subscribe.js"

/** The controller, as seen by the event handlers that fill its queue. */
export interface ControllerHandle {
  /** The informer of the objects that it reconciles. */
  readonly primary: Source
  readonly writer: OwnWriter
  /** Whether one of its informers watches this namespace and has not listed it, so that a `get` there would wait. */
  isUnsynced(namespace: string | undefined): boolean
  enqueue(key: string, priority: number): void
  /** Logs a fault in the user's code, from outside any Effect. */
  warn(message: string, cause: Cause.Cause<unknown>): void
  /** Stops the controller. */
  fail(cause: Cause.Cause<unknown>): void
}

/** One of a controller's informers, subscribed to. */
export interface Followed extends Input {
  readonly subscription: ControllerSubscription
}

/** Maps an informer's changes to the keys to reconcile. */
interface EventHandler {
  /** Enqueues the keys that a change concerns, except `writtenByKey`, whose own write it was. */
  enqueue(change: Change, priority: number, writtenByKey: string | undefined): void
  /** The key that any change to this object is sure to enqueue, if that is known without running a mapper. */
  keyAlwaysEnqueued(object: Live): string | undefined
  onUndecodable?(key: string): void
}

/** How many objects may wait for a slow mapper. Past that, every key is enqueued instead. */
const MAPPER_BACKLOG = 4096

export const enqueueAll = (controller: ControllerHandle, priority: number): void => {
  for (const key of controller.primary.keys()) controller.enqueue(key, priority)
}

/** The key of the object that controls a child, if it is of this resource in any API version. */
export const ownerKey = (owner: Id, child: Live): string | undefined => {
  const reference = Owner.controllerOf(child)
  if (reference?.kind !== owner.kind) return undefined
  if (groupOf(reference.apiVersion) !== owner.group) return undefined
  const { namespace } = child.metadata
  // A cluster-scoped child cannot have a namespaced owner, and the bare name would be a second key for that object.
  if (owner.namespaced && !namespace) return undefined
  return keyOf({ name: reference.name, namespace: owner.namespaced ? namespace : undefined })
}

const statesOf = (change: Change): ReadonlyArray<Live> =>
  change._tag === "Updated" ? [change.old, change.object] : [change.object]

/** Passes an informer's changes through the controller's filter and own-write ledger to an event handler. */
const follow = (
  controller: ControllerHandle,
  followed: Followed,
  handler: EventHandler,
): Effect.Effect<void, never, Scope.Scope> =>
  Effect.gen(function* () {
    const { subscription, priority } = followed
    const { source, wrapped } = subscription
    const filters = [subscription.filter, followed.filter].filter((filter) => filter !== undefined)
    const passes = (change: Change): boolean => {
      if (change._tag === "Updated" && change.rollback) return true
      try {
        return filters.every((filter) => filter(copyableChange(change))) || replacesUnparsable(change)
      } catch (thrown) {
        controller.warn(
          `A filter of ${source.resourceName} failed on ${change.key}, so the change passes`,
          Cause.die(thrown),
        )
        return true
      }
    }
    const onChange = (change: Change, writtenByKey?: string): void => {
      if (!passes(change)) {
        source.countDrop("filtered")
        return
      }
      if (writtenByKey !== undefined) source.countDrop("own-write")
      const routine = change._tag === "Resync" || (change._tag === "Added" && change.initial)
      handler.enqueue(change, routine ? LOW_PRIORITY : priority, writtenByKey)
    }
    const unfiltered = filters.length === 0 && !source.hasPluginFilter && wrapped === undefined
    const changeHandler: ChangeHandler = {
      onChange,
      onUndecodable: (key: string) => handler.onUndecodable?.(key),
      // A rollback may have undone writes that no informer shows.
      onRollback: () => enqueueAll(controller, priority),
      alwaysEnqueues: (object: Live, key: string) => unfiltered && handler.keyAlwaysEnqueued(object) === key,
    }

    if (wrapped !== undefined) {
      const deliver = controller.writer.watchThroughStream(source, changeHandler)
      const run: Effect.Effect<void> = Stream.runForEach(wrapped, (change) => Effect.sync(() => deliver(change))).pipe(
        Effect.catchTag("SubscriberOverflow", () => Effect.zipRight(Effect.sync(changeHandler.onRollback), run)),
        Effect.catchAllCause((cause) => Effect.sync(() => controller.fail(cause))),
      )
      return void (yield* Effect.forkScoped(Effect.interruptible(run)))
    }
    // Replays are never an echo, so they need not pass the ledger.
    const replays: Listener<Live> = {
      onChange: (change, passedPluginFilters) => (passedPluginFilters ? onChange(change) : undefined),
    }
    yield* Effect.sync(() => {
      source.replay(replays)
      controller.writer.watch(source, changeHandler)
    })
    yield* source.resync(replays, subscription.resyncMillis)
  })

/** `onDeleted` gets the last state of an object before its key is enqueued. */
export const followPrimary = (
  controller: ControllerHandle,
  followed: Followed,
  onDeleted: (key: string, object: Live) => void,
): Effect.Effect<void, never, Scope.Scope> => {
  const following = follow(controller, followed, {
    keyAlwaysEnqueued: keyOf,
    onUndecodable: (key) => controller.enqueue(key, followed.priority),
    enqueue: (change, priority, writtenByKey) => {
      if (change._tag === "Deleted") onDeleted(change.key, change.object)
      if (change.key !== writtenByKey) controller.enqueue(change.key, priority)
    },
  })
  // The initial replay has only what is in the store.
  return Effect.map(following, () => {
    for (const key of controller.primary.undecodable.keys()) controller.enqueue(key, LOW_PRIORITY)
  })
}

export const followOwned = (
  controller: ControllerHandle,
  followed: Followed,
): Effect.Effect<void, never, Scope.Scope> =>
  follow(controller, followed, {
    keyAlwaysEnqueued: (child) => ownerKey(controller.primary.resource, child),
    enqueue: (change, priority, writtenByKey) => {
      for (const child of statesOf(change)) {
        const key = ownerKey(controller.primary.resource, child)
        if (key !== undefined && key !== writtenByKey) controller.enqueue(key, priority)
      }
    },
  })

/** Gives an Effect that waits until the mapper has caught up. */
export const followWatched = (
  controller: ControllerHandle,
  followed: Followed,
  map: Watched["map"],
): Effect.Effect<Effect.Effect<void>, never, Scope.Scope> =>
  Effect.gen(function* () {
    let backlog: Array<Effect.Effect<unknown>> = []
    const filled = Effect.unsafeMakeLatch()
    const drained = Effect.unsafeMakeLatch(true)

    const mapAndEnqueue = (
      objects: ReadonlyArray<Live>,
      priority: number,
      writtenByKey: string | undefined,
    ): Effect.Effect<void> =>
      Effect.forEach(objects, (object) => map(object)).pipe(
        Effect.map(
          (lists) => new Set(lists.flatMap((refs) => Array.from(refs, (ref) => controller.primary.keyFor(ref)))),
        ),
        Effect.matchCause({
          onSuccess: (keys) => {
            for (const key of keys) if (key !== writtenByKey) controller.enqueue(key, priority)
          },
          onFailure: (cause) => {
            controller.warn(
              `The mapper of ${followed.subscription.source.resourceName} failed, so every object is reconciled`,
              cause,
            )
            enqueueAll(controller, priority)
          },
        }),
      )

    let detached = 0
    /** A mapper may wait in a namespace that has not synced. It does so aside, or it would hold up all the others. */
    const mapChange = (
      objects: ReadonlyArray<Live>,
      priority: number,
      writtenByKey: string | undefined,
    ): Effect.Effect<unknown> =>
      Effect.suspend((): Effect.Effect<unknown> => {
        const mapping = mapAndEnqueue(objects, priority, writtenByKey)
        if (!controller.isUnsynced(objects[0]?.metadata.namespace)) return mapping
        if (detached >= MAPPER_BACKLOG) return Effect.sync(() => enqueueAll(controller, priority))
        detached++
        return Effect.zipRight(Effect.fork(Effect.map(mapping, () => detached--)), Effect.yieldNow())
      })

    const drain = Effect.suspend(() => {
      const steps = backlog
      backlog = []
      if (steps.length > 0) return Effect.all(steps, { discard: true })
      filled.unsafeClose()
      return drained.open
    })
    yield* Effect.forkScoped(
      Effect.interruptible(controller.writer.runAs(undefined, Effect.forever(filled.whenOpen(drain)))),
    )
    const enqueue: EventHandler["enqueue"] = (change, priority, writtenByKey) => {
      if (backlog.length < MAPPER_BACKLOG) backlog.push(mapChange(statesOf(change), priority, writtenByKey))
      else backlog = [Effect.sync(() => enqueueAll(controller, priority))]
      drained.unsafeClose()
      filled.unsafeOpen()
    }
    yield* follow(controller, followed, { enqueue, keyAlwaysEnqueued: () => undefined })
    return drained.await
  })
