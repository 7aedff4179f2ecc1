import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Random from "effect/Random"
import type * as Scope from "effect/Scope"
import { resolveKey } from "../informer/reads.js"
import type { Core, Tap } from "../informer/reflector.js"
import type { Change } from "../model/change.js"
import * as Owner from "../model/Owner.js"
import { type KubeObject, keyOf, type Live } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { mendsBroken } from "../store/changes.js"
import type { OwnWriter } from "./own/writer.js"
import { LOW_PRIORITY } from "./queue.js"
import type { Feed, Watched } from "./sources.js"

/** The controller, as seen by what wakes it. */
export interface Target {
  readonly primary: Core<KubeObject>
  readonly writer: OwnWriter
  readonly resync: number | undefined
  add(key: string, priority: number): void
  /** Logs a fault in the user's code, from outside any Effect. */
  warn(message: string, cause: Cause.Cause<unknown>): void
}

/** Wakes the keys that a change concerns, except `author`, whose own write it was. */
type Route = (change: Change, priority: number, author: string | undefined) => void

const TEN_HOURS = 36_000_000

/** How many objects may wait for a slow mapper. Past that, every key is woken instead. */
const MAPPER_BACKLOG = 4096

export const wakeAll = (target: Target, priority: number): void => {
  for (const { key } of target.primary.store.replay()) target.add(key, priority)
}

/** The key of the object that controls a child, if it is of this resource in any API version. */
export const ownerKey = (owner: Id, child: Live): string | undefined => {
  const reference = Owner.controllerOf(child)
  if (reference?.kind !== owner.kind) return undefined
  const group = reference.apiVersion.slice(0, Math.max(0, reference.apiVersion.indexOf("/")))
  if (group !== owner.group) return undefined
  return keyOf({ name: reference.name, namespace: owner.namespaced ? child.metadata.namespace : undefined })
}

const statesOf = (change: Change): ReadonlyArray<Live> =>
  change._tag === "Updated" ? [change.old, change.object] : [change.object]

const follow = (target: Target, feed: Feed, route: Route): Effect.Effect<void, never, Scope.Scope> =>
  Effect.gen(function* () {
    const { core } = feed
    const passes = (change: Change): boolean => {
      try {
        return (change._tag === "Updated" && change.rollback) || feed.passes(change) || mendsBroken(change)
      } catch (thrown) {
        target.warn(`A filter of ${core.resourceName} failed on ${change.key}, so the change passes`, Cause.die(thrown))
        return true
      }
    }
    const change = (change: Change, author?: string): void => {
      if (!passes(change)) {
        core.drop("filtered")
        return
      }
      if (author !== undefined) core.drop("own-write")
      const routine = change._tag === "Resync" || (change._tag === "Added" && change.initial)
      route(change, routine ? LOW_PRIORITY : feed.priority, author)
    }
    // Replays are never an echo, so they need not pass the ledger.
    const replayed: Tap<KubeObject> = { change: (replay, admitted) => (admitted ? change(replay) : undefined) }
    yield* Effect.sync(() => {
      core.replay(replayed, "initial")
      // A rollback may have undone writes that no informer shows.
      target.writer.watch(core, { change, rolledBack: () => wakeAll(target, feed.priority) })
    })
    yield* core.resync(replayed, target.resync ?? TEN_HOURS * (yield* Random.nextRange(0.9, 1.1)))
  })

export const followPrimary = (target: Target, feed: Feed): Effect.Effect<void, never, Scope.Scope> =>
  follow(target, feed, ({ key }, priority, author) => {
    if (key !== author) target.add(key, priority)
  })

export const followOwned = (target: Target, feed: Feed): Effect.Effect<void, never, Scope.Scope> =>
  follow(target, feed, (change, priority, author) => {
    for (const child of statesOf(change)) {
      const key = ownerKey(target.primary.options.resource, child)
      if (key !== undefined && key !== author) target.add(key, priority)
    }
  })

/** Gives an Effect that waits until the mapper has caught up. */
export const followWatched = (
  target: Target,
  watched: Watched,
): Effect.Effect<Effect.Effect<void>, never, Scope.Scope> =>
  Effect.gen(function* () {
    const { feed } = watched
    let backlog: Array<Effect.Effect<void>> = []
    const filled = Effect.unsafeMakeLatch()
    const drained = Effect.unsafeMakeLatch(true)

    const wake = (objects: ReadonlyArray<Live>, priority: number, author: string | undefined): Effect.Effect<void> =>
      Effect.forEach(objects, (object) => watched.map(object)).pipe(
        Effect.map(
          (lists) => new Set(lists.flatMap((refs) => Array.from(refs, (ref) => resolveKey(target.primary, ref)))),
        ),
        Effect.matchCause({
          onSuccess: (keys) => {
            for (const key of keys) if (key !== author) target.add(key, priority)
          },
          onFailure: (cause) => {
            target.warn(`The mapper of ${feed.core.resourceName} failed, so every object is reconciled`, cause)
            wakeAll(target, priority)
          },
        }),
      )

    const drain = Effect.suspend(() => {
      const steps = backlog
      backlog = []
      if (steps.length > 0) return Effect.all(steps, { discard: true })
      filled.unsafeClose()
      return drained.open
    })
    yield* Effect.forkScoped(Effect.interruptible(target.writer.as(undefined, Effect.forever(filled.whenOpen(drain)))))
    yield* follow(target, feed, (change, priority, author) => {
      if (backlog.length < MAPPER_BACKLOG) backlog.push(wake(statesOf(change), priority, author))
      else backlog = [Effect.sync(() => wakeAll(target, priority))]
      drained.unsafeClose()
      filled.unsafeOpen()
    })
    return drained.await
  })
