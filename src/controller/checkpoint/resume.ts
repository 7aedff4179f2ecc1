import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Change } from "../../model/change.js"
import type { Live } from "../../model/object.js"
import type { Listener } from "../../model/source.js"
import type { Resumption } from "../eventHandlers.js"
import type { ControllerSubscription } from "../subscribe.js"
import { differenceOf, isSame, undecodableUid } from "./compare.js"
import { ABSENT, type SourceState } from "./state.js"

/** The controller, as an informer that is being resumed needs it. */
export interface Resuming {
  enqueue(key: string): void
  enqueueAll(): void
  /** A managed object of the controller's own resource is gone. */
  onDeleted(key: string): void
  /** The stored checkpoint is out of date. */
  onChanged(): void
}

/** The default period is drawn anew at each start, so a remembered time may be up to this many periods away. */
const LONGEST_WAIT = 1.25

/** Carries on with one informer where a checkpoint left off, or from nothing if there is none. */
export class SourceResumption implements Resumption {
  /** In milliseconds since the epoch. */
  nextResync: number | undefined
  declare readonly catchUp?: NonNullable<Resumption["catchUp"]>
  readonly #subscription: ControllerSubscription
  readonly #controller: Resuming

  constructor(
    subscription: ControllerSubscription,
    controller: Resuming,
    isPrimary: boolean,
    remembered: SourceState | undefined,
  ) {
    this.#subscription = subscription
    this.#controller = controller
    this.nextResync = remembered?.nextResync
    if (remembered === undefined) return
    // It is used once, and then need not stay in memory.
    const unused = [remembered]
    this.catchUp = (onChanged, onRemembered) => {
      for (const state of unused.splice(0)) {
        if (onRemembered) for (const [key, { keys = [] }] of state.objects) onRemembered(key, keys)
        this.#catchUp(state, isPrimary, onChanged)
      }
    }
  }

  #catchUp(remembered: SourceState, isPrimary: boolean, onChanged: (change: Change) => void): void {
    const { source } = this.#subscription
    const controller = this.#controller
    const { changed, outdated } = differenceOf(source, remembered)
    const wake = new Set<string>()
    for (const [key, { json }] of isPrimary ? source.undecodable.entries() : []) {
      outdated.delete(key)
      if (!isSame(remembered.objects.get(key), undecodableUid(json), json.metadata.resourceVersion)) wake.add(key)
    }
    for (const [key, { uid }] of outdated)
      if (uid === ABSENT && source.versionOf(key) === undefined) outdated.delete(key)
    let wakeAll = false
    for (const [key, { keys }] of outdated) {
      wakeAll ||= keys === undefined
      for (const mapped of keys ?? []) wake.add(mapped)
      if (!isPrimary || source.versionOf(key) !== undefined) continue
      if (keys?.length) controller.onDeleted(key)
      wake.add(key)
    }
    if (changed.length + outdated.size + wake.size > 0) controller.onChanged()
    for (const change of changed) onChanged(change)
    for (const key of wake) controller.enqueue(key)
    if (wakeAll) controller.enqueueAll()
  }

  /** The first resync comes when the checkpoint says, and at once if that time has passed. A pass waits for none. */
  resync(listener: Listener<Live>, isPass: boolean): Effect.Effect<void, never, Scope.Scope> {
    const { source, resyncMillis: period } = this.#subscription
    return Clock.clockWith((clock) => {
      const setNext = (wait: number): void => {
        const next =
          period > 0 && Number.isFinite(wait) ? Math.round(clock.unsafeCurrentTimeMillis() + wait) : undefined
        if (next !== this.nextResync) this.#controller.onChanged()
        this.nextResync = next
      }
      const resynced = Effect.unsafeMakeLatch()
      const noting: Listener<Live> = {
        onChange: (change, passedPluginFilters) => listener.onChange(change, passedPluginFilters),
        onBatchEnd: () => {
          setNext(period)
          resynced.unsafeOpen()
        },
      }
      const wait = (this.nextResync ?? Number.POSITIVE_INFINITY) - clock.unsafeCurrentTimeMillis()
      if (period > 0 && wait <= 0) source.replay(noting, true)
      else if (period === 0 || !Number.isFinite(period) || wait > period * LONGEST_WAIT) setNext(period)
      else if (!isPass) {
        const first = Effect.scoped(Effect.zipRight(source.resync(noting, wait), resynced.await))
        const all = Effect.zipRight(first, source.resync(noting, period))
        return Effect.asVoid(Effect.forkScoped(Effect.interruptible(all)))
      }
      return isPass ? Effect.void : source.resync(noting, period)
    })
  }
}
