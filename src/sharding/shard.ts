import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import type { Lease } from "../kinds/types/CoordinationV1.js"
import { type Announce, describeLoss, type Elector, type Loss, makeElector } from "../leader/elector.js"
import { holderOf } from "../leader/machine.js"
import type { ClientError } from "../model/KubeError.js"
import { keyOf } from "../model/object.js"
import { shardLeaseName } from "./format.js"
import type { Replica } from "./replica.js"

/**
 * - `idle`: it is free, or another replica's.
 * - `claimed`: its Lease is ours and is renewed, but no list has yet shown that no other count is in use.
 * - `held`: its keys may run.
 * - `leaving`: it is lost or being given back, and its keys may still be running.
 */
export type ShardState = "idle" | "claimed" | "held" | "leaving"

/** This replica's part in the election for one shard, through any number of terms. */
export class Shard {
  readonly index: number
  readonly leaseName: string
  state: ShardState = "idle"
  readonly #replica: Replica
  readonly #key: string
  readonly #announce: Announce
  #elector: Elector
  /** The term has been announced, and its end has not. */
  #isAnnounced = false
  #leave = Effect.unsafeMakeLatch()
  #term: Fiber.Fiber<void> | undefined

  constructor(index: number, replica: Replica) {
    const { settings, report } = replica
    this.index = index
    this.leaseName = shardLeaseName(settings.name, index)
    this.#replica = replica
    this.#key = keyOf({ name: this.leaseName, namespace: settings.namespace })
    this.#announce = (state, holder) => report({ _tag: "Leadership", lease: this.#key, state, holder })
    this.#elector = this.#newElector()
    replica.onHeld(index, false)
  }

  /** The timer of the deadline can be late, as after a pause, so this reads the clock. */
  get mayRun(): boolean {
    return this.state === "held" && this.#elector.machine.remaining(this.#replica.now()) > 0
  }

  /** The Lease as it was last read or written. */
  get lease(): Lease | undefined {
    return this.#elector.machine.last
  }

  /** Takes in a read of an idle shard's Lease, and gives the rival that holds it, if any. */
  observe(lease: Lease | undefined, wall: number): string | undefined {
    const move = this.#elector.machine.read(lease, this.#replica.now(), wall)
    if (move._tag !== "Wait") return undefined
    if (move.newHolder !== undefined) this.#announce("observed", move.newHolder)
    return holderOf(this.lease)
  }

  /** Tries once for an idle shard in which `observe` has just found no rival. */
  claim(wall: number): Effect.Effect<void, ClientError> {
    const elector = this.#elector
    const begin = Effect.suspend(() => {
      if (elector.machine.renewedAt === undefined) return Effect.void
      this.state = "claimed"
      // A term outlasts the interruption of whoever began it, since it renews the Lease while keys wind down.
      return Effect.map(Effect.forkDaemon(Effect.interruptible(this.#runTerm(elector))), (fiber) => {
        this.#term = fiber
      })
    })
    return Effect.zipRight(elector.send(elector.machine.claim(wall)), Effect.uninterruptible(begin))
  }

  /** Lets a claimed shard's keys run. */
  confirm(): void {
    this.state = "held"
    this.#isAnnounced = true
    this.#replica.onHeld(this.index, true)
    this.#announce("acquired", this.#replica.settings.identity)
  }

  /** Starts none of its keys from now on. The Lease is released once the running ones have ended. */
  giveBack(): void {
    if (this.state === "idle") return
    this.state = "leaving"
    this.#leave.unsafeOpen()
  }

  /** Gives the shard back, and waits for that. An idle shard may be ours too, by a claim whose answer never came. */
  stop(): Effect.Effect<unknown> {
    return Effect.suspend((): Effect.Effect<unknown> => {
      this.giveBack()
      return this.#term === undefined ? this.#elector.release : Fiber.await(this.#term)
    })
  }

  #newElector(): Elector {
    const { client, settings, now } = this.#replica
    return makeElector(client, { ...settings, name: this.leaseName }, now, this.#announce)
  }

  #announceEnd(state: "lost" | "released"): void {
    if (!this.#isAnnounced) return
    this.#isAnnounced = false
    this.#replica.onHeld(this.index, false)
    this.#announce(state, this.#replica.settings.identity)
  }

  #runTerm(elector: Elector): Effect.Effect<void> {
    const lost = Effect.unsafeMakeLatch()
    let isLost = false
    const onLoss = (loss: Loss): Effect.Effect<void> => {
      if (isLost) return Effect.void
      isLost = true
      this.giveBack()
      lost.unsafeOpen()
      this.#announceEnd("lost")
      const line = `Lost Lease ${this.#key}, so the keys of shard ${this.index} are interrupted: ${describeLoss(loss)}`
      return Effect.logWarning(line)
    }
    return Effect.gen(this, function* () {
      const deadline = yield* Effect.fork(Effect.flatMap(elector.deadline, onLoss))
      const renewals = yield* Effect.fork(Effect.flatMap(elector.renew, onLoss))
      yield* this.#leave.await
      yield* this.#replica.drain(this.index, lost.await)
      yield* Fiber.interrupt(renewals)
      const isReleased = !isLost && (yield* elector.release)
      yield* Fiber.interrupt(deadline)
      this.#announceEnd(isReleased ? "released" : "lost")
      this.#elector = this.#newElector()
      // A rival that has taken the Lease stays known, in case the Lease is deleted before the next list.
      if (isLost) this.observe(elector.machine.last, 0)
      this.#leave = Effect.unsafeMakeLatch()
      this.#term = undefined
      this.state = "idle"
    })
  }
}
