import * as Cause from "effect/Cause"
import * as Chunk from "effect/Chunk"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import type { Change } from "../model/change.js"
import type { KubeObject } from "../model/object.js"
import { mendsBroken, settle } from "../store/changes.js"
import { InformerStopped, SubscriberOverflow } from "./errors.js"
import type { Filter } from "./Filter.js"
import { mergeByKey } from "./merge.js"
import type { Core, Tap } from "./reflector.js"

type Failure = InformerStopped | SubscriberOverflow

/** One subscriber's backlog. The informer adds to it without ever waiting, so no subscriber can stall another. */
export class Subscriber<A extends KubeObject> implements Tap<A> {
  private waiting: Array<Change<A>> = []
  /** How much was waiting when the last batch ended. One batch is never merged, however large. */
  private overdue = 0
  private mergeAt: number
  /** Keys whose addition was kept back, because the text of a lazily decoded object proved broken. */
  private readonly withheld = new Set<string>()
  private initial: "coming" | "waiting" | "taken" | "handled" = "coming"
  /** How the stream ends, once what is waiting has been taken. */
  private end: Exit.Exit<void, Failure> | undefined = undefined
  private readonly filled = Effect.unsafeMakeLatch()
  private readonly settled = Effect.unsafeMakeLatch()
  private readonly core: Core<A>
  private readonly filter: Filter<A> | undefined
  private readonly buffer: number

  constructor(core: Core<A>, filter: Filter<A> | undefined, buffer: number) {
    this.core = core
    this.filter = filter
    this.buffer = Math.max(buffer || 1, 1)
    this.mergeAt = this.buffer
  }

  change(change: Change<A>, admitted: boolean): void {
    if (!admitted || this.end !== undefined) return
    let wanted: boolean
    try {
      wanted = this.filter === undefined || this.filter(change) || mendsBroken(change)
    } catch (defect) {
      // A filter that met the outline of a broken object is not at fault.
      wanted = settle(change) === undefined || mendsBroken(change)
      if (!wanted) {
        this.finish(Exit.die(defect))
        return
      }
    }
    if (!wanted) this.core.drop("filtered")
    const plain = wanted ? settle(change) : undefined
    if (wanted && plain === undefined && change._tag === "Added") this.withheld.add(change.key)
    else if (this.withheld.size > 0 && this.withheld.has(change.key)) this.introduce(change, plain)
    else if (plain !== undefined) this.waiting.push(plain)
  }

  /** The first that a subscriber hears of a key is its addition, or else nothing at all. */
  private introduce({ _tag, key }: Change<A>, plain: Change<A> | undefined): void {
    if (_tag === "Deleted") this.withheld.delete(key)
    if (plain === undefined || _tag === "Deleted") return
    this.withheld.delete(key)
    this.waiting.push({ _tag: "Added", key, object: plain.object, initial: false, fromSnapshot: plain.fromSnapshot })
  }

  flush(): void {
    if (this.initial === "coming" && this.core.version !== undefined) {
      this.initial = this.waiting.length === 0 ? "handled" : "waiting"
      if (this.initial === "handled") this.settled.unsafeOpen()
    }
    if (this.overdue > 0 && this.waiting.length > this.mergeAt) this.merge()
    this.overdue = this.waiting.length
    if (this.waiting.length > 0) this.filled.unsafeOpen()
  }

  private merge(): void {
    this.waiting = mergeByKey(this.waiting)
    const waiting = this.waiting.length
    this.mergeAt = Math.max(this.buffer, waiting * 2)
    // Every stored object may have been replaced, which is two changes each. Only endless deletions go past that.
    if (waiting <= this.buffer + 2 * this.core.peak) return
    this.waiting = []
    this.finish(Exit.fail(new SubscriberOverflow({ resource: this.core.resourceName, waiting })))
  }

  stop(exit: Exit.Exit<never, InformerStopped>): void {
    const failure = Exit.isFailure(exit) ? Option.getOrUndefined(Cause.failureOption(exit.cause)) : undefined
    this.finish(failure !== undefined && failure.cause === undefined ? Exit.void : exit)
  }

  finish(end: Exit.Exit<void, Failure>): void {
    this.end ??= end
    this.filled.unsafeOpen()
    this.settled.unsafeOpen()
  }

  readonly take: Effect.Effect<Chunk.Chunk<Change<A>>, Option.Option<Failure>> = Effect.suspend(() => {
    if (this.initial === "taken") {
      this.initial = "handled"
      this.settled.unsafeOpen()
    }
    const batch = this.waiting
    if (batch.length > 0) {
      if (this.initial === "waiting") this.initial = "taken"
      this.waiting = []
      this.overdue = 0
      this.mergeAt = this.buffer
      return Effect.succeed(Chunk.unsafeFromArray(batch))
    }
    if (this.end !== undefined) return Effect.zipRight(Exit.mapError(this.end, Option.some), Effect.fail(Option.none()))
    this.filled.unsafeClose()
    return this.filled.whenOpen(this.take)
  })

  readonly synced: Effect.Effect<void, Failure> = this.settled.whenOpen(
    Effect.suspend(() =>
      this.initial === "handled"
        ? Effect.void
        : Effect.zipRight(
            this.end ?? Effect.void,
            Effect.fail(new InformerStopped({ resource: this.core.resourceName })),
          ),
    ),
  )
}
