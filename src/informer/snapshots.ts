import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Exit from "effect/Exit"
import type * as Scope from "effect/Scope"
import type * as Stream from "effect/Stream"
import { forEachBatch, scopedStreamOfBatches, type Take } from "../edition/effect3/streams.js"
import { within } from "../internal/race.js"
import { sleep } from "../internal/time.js"
import type { Change } from "../model/change.js"
import type { Health } from "../model/health.js"
import type { InformerStopped, SubscriberOverflow } from "../model/informerErrors.js"
import type { KubeObject, Live } from "../model/object.js"
import { addScopedListener, attach } from "./listener.js"
import { type Informer, SourceKey } from "./service.js"
import { SortedItems } from "./sortedItems.js"
import { endOfSubscription } from "./subscriber.js"
import { EVERY_CHANGE, listenOptionsOf } from "./subscription.js"

/** What an informer holds at one moment. */
export interface Snapshot<A extends KubeObject = KubeObject> {
  /**
   * Sorted by namespace and name, and frozen. An object that has not changed is the same one as in the last snapshot,
   * and so is the array if none has. While `health.synced` is false, it is empty because nothing is known yet.
   */
  readonly items: ReadonlyArray<Live<A>>
  /** As of this snapshot. A new `state` or `error` makes a snapshot, and a new `version` or `silentFor` does not. */
  readonly health: Health
}

type Failure = InformerStopped | SubscriberOverflow

export const NO_ITEMS: ReadonlyArray<never> = /* @__PURE__ */ Object.freeze([])

/** A burst has ended when no event has come for this long, or when this many such periods have passed. */
const QUIET_MILLIS = 25
const MAX_PERIODS = 10
/** How often health is read where no event tells of its changes. */
const POLL_MILLIS = 1000
/** A wrapped Stream that has given fewer objects than are stored, and then nothing for this long, has left them out. */
const WRAPPER_MILLIS = 250

/** The parts of health whose change makes a snapshot. */
const summaryOf = ({ name, state, synced, error, namespaces }: Health): string =>
  `${name} ${state} ${synced} ${error?.message} ${namespaces?.map(summaryOf)}`

/** Starts to follow an informer. A snapshot is made only when it is taken, so a slow consumer gets the latest. */
export const openSnapshots = <A extends KubeObject>(
  informer: Informer<A>,
  quietMillis: number = QUIET_MILLIS,
): Effect.Effect<Take<Snapshot<A>, Failure>, never, Scope.Scope> =>
  Effect.gen(function* () {
    const sorted = new SortedItems<A>()
    const stirred = Effect.unsafeMakeLatch(true)
    /** Counts the calls of `stir`. */
    let stirs = 0
    let end: Exit.Exit<void, Failure> | undefined
    let last: Snapshot<A> | undefined
    let isFinished = false

    const stir = (): void => {
      stirs++
      stirred.unsafeOpen()
    }
    const onChange = (change: Change<A>): void => sorted.add(change)
    const onEnd = (exit: Exit.Exit<void, Failure>): void => {
      end ??= exit
      stir()
    }

    const changes = informer.subscribe(EVERY_CHANGE)
    const shortcut = Either.getOrUndefined(listenOptionsOf(changes) ?? Either.left(undefined))
    const source = shortcut?.source ?? informer[SourceKey]
    if (shortcut !== undefined) {
      yield* attach(shortcut, {
        onChange,
        onFilterError: (defect) => onEnd(Exit.die(defect)),
        onBatchEnd: stir,
        onStop: (exit) => onEnd(endOfSubscription(exit)),
      })
    } else {
      // Somebody has wrapped `subscribe`, and the items are what that Stream gives.
      const run = forEachBatch(changes, (batch) => {
        batch.forEach(onChange)
        stir()
        return Effect.succeed(true)
      })
      yield* Effect.forkScoped(Effect.interruptible(Effect.map(Effect.exit(run), onEnd)))
      if (source !== undefined) yield* addScopedListener(source, { onChange: () => {}, onBatchEnd: stir })
    }

    /** Waits for a period, and says whether anything has happened in it. */
    const isStirredWithin = (millis: number): Effect.Effect<boolean> =>
      Effect.suspend(() => {
        const before = stirs
        return Effect.map(sleep(millis), () => stirs !== before && end === undefined)
      })

    const burstEnded = Effect.gen(function* () {
      for (let periods = 1; (yield* isStirredWithin(quietMillis)) && periods < MAX_PERIODS; ) periods++
    })

    /** A wrapped Stream does not say where its initial items end. */
    const wrapperCaughtUp = Effect.gen(function* () {
      while (end === undefined) {
        stirred.unsafeClose()
        const before = sorted.read().length
        if (before >= (yield* informer.health).objects) return
        const grown = Effect.gen(function* () {
          while (end === undefined && sorted.read().length <= before) yield* stirred.whenOpen(stirred.close)
          return true
        })
        if ((yield* within(grown, WRAPPER_MILLIS))._tag === "None") return
      }
    })

    return Effect.gen(function* () {
      while (!isFinished) {
        const hasSynced = last?.health.synced === true
        if (end === undefined) yield* hasSynced && source ? stirred.await : within(stirred.await, POLL_MILLIS)
        if (hasSynced && end === undefined && quietMillis > 0) yield* burstEnded
        stirred.unsafeClose()
        const ended = end !== undefined
        let health = yield* informer.health
        if (health.synced && !hasSynced && shortcut === undefined) {
          yield* wrapperCaughtUp
          health = yield* informer.health
        }
        isFinished = ended
        const items = health.synced ? sorted.read() : NO_ITEMS
        const isNews =
          last === undefined
            ? health.synced || health.state !== "starting"
            : items !== last.items || summaryOf(health) !== summaryOf(last.health)
        if (!isNews) continue
        last = { items, health }
        return [last]
      }
      yield* end ?? Effect.void
      return undefined
    })
  })

/**
 * An informer's whole state, for a UI: once at sync, even if there is no object, and again whenever the objects or the
 * health have changed. Changes less than 25 ms apart make one snapshot, for up to 250 ms. A slow consumer gets the latest.
 *
 * If the watch fails before the first sync, as with a 403 or an outage, a snapshot comes at once, with no items,
 * `health.synced` false and `health.error`. When the informer stops, a last snapshot says so, and the Stream ends as
 * that of `subscribe` does. Plugins' filters do not apply, just as they do not to `list`.
 *
 * ```ts
 * yield* Stream.runForEach(Informer.snapshots(pods), ({ items, health }) => Effect.sync(() => render(items, health)))
 * ```
 */
export const snapshots = <A extends KubeObject>(
  informer: Informer<A>,
): Stream.Stream<Snapshot<A>, InformerStopped | SubscriberOverflow> => scopedStreamOfBatches(openSnapshots(informer))
