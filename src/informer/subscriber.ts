import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import type { Take } from "../edition/effect3/streams.js"
import type { Change } from "../model/change.js"
import { statesOf } from "../model/change.js"
import { InformerStopped, SubscriberOverflow } from "../model/informerErrors.js"
import type { KubeObject } from "../model/object.js"
import { withoutSecretValues } from "../model/secretCause.js"
import type { SubscriberSource } from "../model/source.js"
import type { Receiver } from "./listener.js"
import { mergeByKey } from "./merge.js"

type Failure = InformerStopped | SubscriberOverflow

/** A Stream ends without an error when its informer's scope closes. */
export const endOfSubscription = (exit: Exit.Exit<void, InformerStopped>): Exit.Exit<void, InformerStopped> => {
  const failure = Exit.isFailure(exit) ? Option.getOrUndefined(Cause.failureOption(exit.cause)) : undefined
  return failure !== undefined && failure.cause === undefined ? Exit.void : exit
}

/** One subscriber's backlog. The informer adds to it without ever waiting, so no subscriber can stall another. */
export class Subscriber<A extends KubeObject> implements Receiver<A> {
  #waiting: Array<Change<A>> = []
  /** How much was waiting when the last batch ended. One batch is never merged, however large. */
  #overdue = 0
  #mergeAt: number
  /** The most objects that the store has held since the subscription began. */
  #peak = 0
  #initial: "coming" | "waiting" | "taken" | "handled" = "coming"
  /** How the stream ends, once what is waiting has been taken. */
  #end: Exit.Exit<void, Failure> | undefined = undefined
  /** Resumes each fiber that waits for changes. Resuming one that has since been interrupted does nothing. */
  readonly #consumers: Array<(next: Take<Change<A>, Failure>) => void> = []
  readonly #settled = Effect.unsafeMakeLatch()
  readonly #source: SubscriberSource<A>
  readonly #buffer: number

  constructor(source: SubscriberSource<A>, buffer: number) {
    this.#source = source
    this.#buffer = Math.max(buffer || 1, 1)
    this.#mergeAt = this.#buffer
  }

  onChange(change: Change<A>): void {
    if (this.#end === undefined) this.#waiting.push(change)
  }

  onFilterError(defect: unknown, change: Change<A>): void {
    this.#finish(Exit.failCause(withoutSecretValues(this.#source.resourceName, statesOf(change), Cause.die(defect))))
  }

  onBatchEnd(): void {
    this.#peak = Math.max(this.#peak, this.#source.size)
    if (this.#initial === "coming" && this.#source.synced) {
      this.#initial = this.#waiting.length === 0 ? "handled" : "waiting"
      if (this.#initial === "handled") this.#settled.unsafeOpen()
    }
    if (this.#overdue > 0 && this.#waiting.length > this.#mergeAt) this.#merge()
    this.#overdue = this.#waiting.length
    if (this.#waiting.length > 0) this.#wakeConsumers()
  }

  #merge(): void {
    this.#waiting = mergeByKey(this.#waiting)
    const waiting = this.#waiting.length
    this.#mergeAt = Math.max(this.#buffer, waiting * 2)
    // Every stored object may have been replaced, which is two changes each. Only endless deletions go past that.
    if (waiting <= this.#buffer + 2 * this.#peak) return
    this.#waiting = []
    this.#finish(Exit.fail(new SubscriberOverflow({ resource: this.#source.resourceName, waiting })))
  }

  onStop(exit: Exit.Exit<void, InformerStopped>): void {
    this.#finish(endOfSubscription(exit))
  }

  #finish(end: Exit.Exit<void, Failure>): void {
    this.#end ??= end
    this.#wakeConsumers()
    this.#settled.unsafeOpen()
  }

  readonly take: Take<Change<A>, Failure> = Effect.async((resume) => {
    if (this.#initial === "taken") {
      this.#initial = "handled"
      this.#settled.unsafeOpen()
    }
    // The batch is taken once the consumer runs again, so that all that comes until then goes with it.
    if (this.#waiting.length > 0 || this.#end !== undefined) resume(this.#takeWaiting)
    else this.#consumers.push(resume)
  })

  readonly #takeWaiting: Take<Change<A>, Failure> = Effect.suspend(() => {
    const batch = this.#waiting
    if (batch.length === 0) return this.#end === undefined ? this.take : Effect.as(this.#end, undefined)
    if (this.#initial === "waiting") this.#initial = "taken"
    this.#waiting = []
    this.#overdue = 0
    this.#mergeAt = this.#buffer
    return Effect.succeed(batch)
  })

  #wakeConsumers(): void {
    for (let resume = this.#consumers.pop(); resume !== undefined; resume = this.#consumers.pop())
      resume(this.#takeWaiting)
  }

  readonly synced: Effect.Effect<void, Failure> = this.#settled.whenOpen(
    Effect.suspend(() =>
      this.#initial === "handled"
        ? Effect.void
        : Effect.zipRight(
            this.#end ?? Effect.void,
            Effect.fail(new InformerStopped({ resource: this.#source.resourceName })),
          ),
    ),
  )
}
