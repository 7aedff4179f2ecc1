import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { passingOnThrow } from "../informer/listener.js"
import type { Reader, ReadLog } from "../informer/reader.js"
import { type Change, statesOf } from "../model/change.js"
import type { IgnoredReason, Via } from "../model/explanation.js"
import * as Owner from "../model/Owner.js"
import { type KubeObject, keyOf, type Live } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { groupOf, type OwnerName } from "../model/references.js"
import { withoutSecretValues } from "../model/secretCause.js"
import type { Listener, Source } from "../model/source.js"
import type { Journal } from "./explain/journal.js"
import { ReadPaths } from "./explain/readPaths.js"
import { because, becauseOf, type Wakes, wakeOfChange } from "./explain/wake.js"
import type { ChangeHandler } from "./own/listener.js"
import type { OwnWriter } from "./own/writer.js"
import { LOW_PRIORITY } from "./queue.js"
import type { ReferenceCache } from "./references/cache.js"
import type { InformerEntry } from "./sources.js"
import type { ControllerSubscription } from "./subscribe.js"

/** The controller, as seen by the event handlers that fill its queue. */
export interface ControllerHandle {
  /** The informer of the objects that it reconciles. */
  readonly primary: Source
  readonly writer: OwnWriter
  /** What its mappers read informers as. */
  readonly reader: Reader
  /** It runs a single pass, which resyncs that kept falling due would never let end. */
  readonly isPass: boolean
  /** Whether the object with this key and uid is known to be gone, and has no successor in the cache. */
  isDeleted(key: string, uid: string | undefined): boolean
  enqueue(key: string, priority: number, causes: Wakes): void
  /** Whether a key may run in this replica. */
  admits(key: string): boolean
  readonly journal: Journal
  /** Logs a fault in the user's code, from outside any Effect. */
  warn(message: string, cause: Cause.Cause<unknown>): void
  /** Stops the controller. */
  fail(cause: Cause.Cause<unknown>): void
}

/** One of a controller's informers, subscribed to. */
export interface SubscribedEntry extends InformerEntry {
  readonly via: Via
  readonly subscription: ControllerSubscription
  /** Present if the controller has a checkpoint. */
  readonly resumption?: Resumption | undefined
}

/** Gets the keys that a checkpoint says depend on an object. Those that are skipped will not read it again. */
export type OnRemembered = (object: string, keys: ReadonlyArray<string>) => void

/** Takes the place of an informer's initial replay and resync timer, to carry on where a checkpoint left off. */
export interface Resumption {
  /** Calls `onChanged` for each object that is new or has changed. Absent if the checkpoint was of no use. */
  catchUp?(onChanged: (change: Change) => void, onRemembered: OnRemembered | undefined): void
  resync(listener: Listener<Live>, isPass: boolean): Effect.Effect<void, never, Scope.Scope>
}

/** A change whose keys are not in the queue yet. */
export interface InFlight {
  /** The states of the object that are to be mapped, or `undefined` if every key is to be enqueued. */
  readonly objects: ReadonlyArray<Live> | undefined
  readonly writtenByKey: string | undefined
}

/** Runs a mapper on one object, and tells `log` what it reads. Gives `undefined` if the mapper fails. */
export type MapperCall = (log: ReadLog) => Effect.Effect<ReadonlyArray<string> | undefined>

/** One of a controller's informers, once its changes fill the queue. */
export interface HandlerRegistration {
  readonly source: Source
  /** The keys that one state of an object concerns, or the call of the mapper that gives them. */
  keysOf(object: Live): ReadonlyArray<string> | MapperCall
  /** The objects that keys have read, present or not, each with those keys. */
  awaited?(): Iterable<readonly [object: string, keys: Iterable<string>]>
  /** The changes in the store, and those in the overlay, that pass the filters and have yet to enqueue their keys. */
  inFlight(): Array<InFlight>
  /** Waits until the mapper has caught up, if there is one. */
  readonly drained: Effect.Effect<void>
}

/** One change on its way to the queue. */
export interface Delivery {
  readonly priority: number
  /** The key whose own write it was. */
  readonly writtenByKey: string | undefined
  /** The change as a cause. It is worked out only if it concerns a key. */
  causes(): Wakes
}

/** Enqueues a key that a change concerns, unless the change is its own write. */
export const wake = (controller: ControllerHandle, key: string, delivery: Delivery): void => {
  if (key === delivery.writtenByKey) controller.journal.ignore(key, delivery.causes(), "own-write")
  // A key of another replica is refused, and its cause is not worth working out.
  else controller.enqueue(key, delivery.priority, controller.admits(key) ? delivery.causes() : [])
}

/** Maps an informer's changes to the keys to reconcile. */
interface EventHandler {
  /** Wakes the keys that a change concerns. */
  enqueue(change: Change, delivery: Delivery): void
  /** Those keys, if they are known without running a mapper. */
  keysConcerned(change: Change): Iterable<string> | undefined
  /** Completes a change's cause. */
  complete?(causes: Wakes): Wakes
  /** The key that any change to this object is sure to enqueue, if that is known without running a mapper. */
  keyAlwaysEnqueued(object: Live): string | undefined
  onUndecodable?(key: string): void
  readonly onRemembered?: OnRemembered
}

export const enqueueAll = (controller: ControllerHandle, priority: number, causes: Wakes): void => {
  for (const key of controller.primary.keys()) controller.enqueue(key, priority, causes)
}

/** The key of a child's owner, if that is of this resource in any API version. */
export const ownerKey = (resource: Id, child: Live, owner: OwnerName | undefined): string | undefined => {
  if (owner?.kind !== resource.kind || groupOf(owner.apiVersion) !== resource.group) return undefined
  const { name, namespace = child.metadata.namespace } = owner
  // A cluster-scoped child cannot have a namespaced owner, and the bare name would be a second key for that object.
  if (resource.namespaced && !namespace) return undefined
  return keyOf({ name, namespace: resource.namespaced ? namespace : undefined })
}

/** Passes an informer's changes through the controller's filter and own-write ledger to an event handler. */
export const addEventHandler = (
  controller: ControllerHandle,
  subscribed: SubscribedEntry,
  handler: EventHandler,
): Effect.Effect<Omit<HandlerRegistration, "keysOf">, never, Scope.Scope> =>
  Effect.gen(function* () {
    const { subscription, priority, resumption, via } = subscribed
    const { source, wrapped } = subscription
    const filters = [subscription.filter, subscribed.filter].filter((filter) => filter !== undefined)
    const passes = passingOnThrow<KubeObject>(
      (change) => (change._tag === "Updated" && change.rollback) || filters.every((filter) => filter(change)),
      (thrown, change) =>
        controller.warn(
          `A filter of ${source.resourceName} failed on ${change.key}, so the change passes`,
          withoutSecretValues(source.resourceName, statesOf(change), Cause.die(thrown)),
        ),
    )
    const { journal } = controller
    const causesOf = (change: Change, writtenByKey: string | undefined): Wakes => {
      const causes = wakeOfChange(via, source, change, writtenByKey, journal.wall)
      return handler.complete?.(causes) ?? causes
    }
    const noteRejected = (change: Change, writtenByKey: string | undefined, reason: IgnoredReason): void => {
      const keys = handler.keysConcerned(change)
      if (keys === undefined) journal.ignoreUnmapped(causesOf(change, writtenByKey), reason)
      let causes: Wakes | undefined
      for (const key of keys ?? []) {
        if (!controller.admits(key)) continue
        causes ??= causesOf(change, writtenByKey)
        journal.ignore(key, causes, key === writtenByKey ? "own-write" : reason)
      }
    }
    const onChange = (change: Change, writtenByKey?: string): void => {
      if (!passes(change)) {
        source.countDrop("filtered")
        noteRejected(change, writtenByKey, "filter")
        return
      }
      if (writtenByKey !== undefined) source.countDrop("own-write")
      const routine = change._tag === "Resync" || (change._tag === "Added" && change.initial)
      let causes: Wakes | undefined
      handler.enqueue(change, {
        priority: routine ? LOW_PRIORITY : priority,
        writtenByKey,
        causes: () => {
          causes ??= causesOf(change, writtenByKey)
          return causes
        },
      })
    }
    const onMissed = (change: Change): void =>
      handler.enqueue(change, {
        priority: LOW_PRIORITY,
        writtenByKey: undefined,
        causes: () => [
          { type: "checkpoint", count: 1, paths: [], via, resource: source.resourceName, key: change.key },
        ],
      })
    const wakeAll = (type: "rollback" | "overflow"): void =>
      enqueueAll(controller, priority, becauseOf(type, via, source))
    const unfiltered = filters.length === 0 && !source.hasPluginFilter && wrapped === undefined
    const changeHandler: ChangeHandler = {
      onChange,
      onRejected: (change) => noteRejected(change, undefined, "plugin-filter"),
      onUndecodable: (key: string) => handler.onUndecodable?.(key),
      // A rollback may have undone writes that no informer shows.
      onRollback: () => wakeAll("rollback"),
      alwaysEnqueues: (object: Live, key: string) => unfiltered && handler.keyAlwaysEnqueued(object) === key,
    }
    const inFlight = (): Array<InFlight> =>
      controller.writer
        .ledgerOf(source)
        .undelivered()
        .filter(({ change }) => passes(change))
        .map(({ change, writtenByKey }) => ({ objects: statesOf(change), writtenByKey }))
    const registration = { source, inFlight, drained: Effect.void }

    if (wrapped !== undefined) {
      const deliver = controller.writer.watchThroughStream(source, changeHandler)
      const run: Effect.Effect<void> = Stream.runForEach(wrapped, (change) => Effect.sync(() => deliver(change))).pipe(
        Effect.catchTag("SubscriberOverflow", () =>
          Effect.zipRight(
            Effect.sync(() => wakeAll("overflow")),
            run,
          ),
        ),
        Effect.catchAllCause((cause) => Effect.sync(() => controller.fail(cause))),
      )
      return yield* Effect.as(Effect.forkScoped(Effect.interruptible(run)), registration)
    }
    // Replays are never an echo, so they need not pass the ledger.
    const replays: Listener<Live> = {
      onChange: (change, passedPluginFilters) =>
        passedPluginFilters ? onChange(change) : changeHandler.onRejected?.(change),
    }
    yield* Effect.sync(() => {
      // A checkpoint holds no old object for a filter to judge by, so what has changed since is delivered.
      if (resumption?.catchUp) resumption.catchUp(onMissed, handler.onRemembered)
      else source.replay(replays)
      controller.writer.watch(source, changeHandler)
    })
    if (resumption) yield* resumption.resync(replays, controller.isPass)
    else if (!controller.isPass) yield* source.resync(replays, subscription.resyncMillis)
    return registration
  })

/** `onDeleted` gets the last state of an object before its key is enqueued. */
export const addPrimaryHandler = (
  controller: ControllerHandle,
  subscribed: SubscribedEntry,
  onDeleted: (key: string, object: Live) => void,
): Effect.Effect<HandlerRegistration, never, Scope.Scope> => {
  const adding = addEventHandler(controller, subscribed, {
    keyAlwaysEnqueued: keyOf,
    onUndecodable: (key) => controller.enqueue(key, subscribed.priority, because("undecodable")),
    keysConcerned: ({ key }) => [key],
    enqueue: (change, delivery) => {
      if (change._tag === "Deleted") onDeleted(change.key, change.object)
      wake(controller, change.key, delivery)
    },
  })
  // The initial replay has only what is in the store.
  return Effect.map(adding, (registration) => {
    if (!subscribed.resumption?.catchUp)
      for (const key of controller.primary.undecodable.keys()) controller.enqueue(key, LOW_PRIORITY, because("start"))
    return { ...registration, keysOf: (object) => [keyOf(object)] }
  })
}

/** `ownerOf` names the owner that a change to a child wakes. */
export const addOwnedHandler = (
  controller: ControllerHandle,
  subscribed: SubscribedEntry,
  ownerOf: (child: Live) => OwnerName | undefined = Owner.controllerOf,
): Effect.Effect<HandlerRegistration, never, Scope.Scope> => {
  const { primary } = controller
  const keyOfOwner = (child: Live): string | undefined => ownerKey(primary.resource, child, ownerOf(child))
  const adding = addEventHandler(controller, subscribed, {
    keyAlwaysEnqueued: keyOfOwner,
    keysConcerned: (change) => new Set(statesOf(change).flatMap(keysOf)),
    enqueue: (change, delivery) => {
      // An update has two states, which mostly have the same owner.
      let woken: string | undefined
      for (const child of statesOf(change)) {
        const owner = ownerOf(child)
        const key = ownerKey(primary.resource, child, owner)
        if (key === undefined || key === woken) continue
        // The owner of a remote child may be one that another installation reconciles.
        if (owner?.namespace !== undefined && !primary.watches(owner.namespace)) continue
        // The collection of a deleted owner's children is no news, and each wake would have to ask the server.
        if (!controller.isDeleted(key, owner?.uid)) {
          wake(controller, key, delivery)
          woken = key
        } else if (child === change.object) controller.journal.ignore(key, delivery.causes(), "owner-deleted")
      }
    },
  })
  const keysOf = (child: Live): ReadonlyArray<string> => {
    const key = keyOfOwner(child)
    return key === undefined ? [] : [key]
  }
  return Effect.map(adding, (registration) => ({ ...registration, keysOf }))
}

/** A change to an object wakes the keys that have read it. */
export const addReferenceHandler = (
  controller: ControllerHandle,
  subscribed: SubscribedEntry,
  cache: ReferenceCache,
): Effect.Effect<HandlerRegistration, never, Scope.Scope> => {
  const { dependencies } = cache
  const paths = new ReadPaths()
  cache.onFetched = (key, before, after) => paths.onFetched(key, before, after)
  const adding = addEventHandler(controller, subscribed, {
    keyAlwaysEnqueued: () => undefined,
    onRemembered: (object, keys) => {
      for (const key of keys) dependencies.add(key, object)
    },
    keysConcerned: ({ key }) => dependencies.readersOf(key),
    complete: (causes) => causes.map((cause) => paths.awaiting(cause)),
    enqueue: (change, delivery) => {
      for (const key of dependencies.readersOf(change.key)) wake(controller, key, delivery)
    },
  })
  const keysOf = (object: Live): ReadonlyArray<string> => [...dependencies.readersOf(keyOf(object))]
  return Effect.map(adding, (registration) => ({ ...registration, keysOf, awaited: () => dependencies.all() }))
}
