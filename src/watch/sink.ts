import * as Effect from "effect/Effect"
import type * as Exit from "effect/Exit"
import type * as Stream from "effect/Stream"
import { scopedStreamOfBatches, type Take } from "../edition/effect3/streams.js"

/** Where a watch puts its events. */
export interface EventSink<A> {
  /** The watch adds to this, and then flushes. */
  readonly pending: Array<A>
  /** Delivers what is pending, and waits until it has been handled. */
  readonly flush: Effect.Effect<void>
  /** The same as a plain call, if the consumer is one. */
  readonly flushSync: (() => void) | undefined
}

/** The push path: calls the consumer, on whatever stack the events came on. */
export class CallbackSink<A> implements EventSink<A> {
  pending: Array<A> = []
  readonly #receive: (batch: ReadonlyArray<A>) => void

  constructor(receive: (batch: ReadonlyArray<A>) => void) {
    this.#receive = receive
  }

  readonly flushSync = (): void => {
    const batch = this.pending
    if (batch.length === 0) return
    this.pending = []
    this.#receive(batch)
  }

  /** It yields, so that subscribers can take one batch even if the next is at hand already. */
  readonly flush: Effect.Effect<void> = Effect.zipRight(Effect.sync(this.flushSync), Effect.yieldNow())
}

/** The Stream path: hands batches to one consumer. What was put in is never lost, even if the watch is interrupted. */
export class StreamSink<A, E> implements EventSink<A> {
  pending: Array<A> = []
  readonly flushSync = undefined
  #exit: Exit.Exit<void, E> | undefined = undefined
  readonly #filled = Effect.unsafeMakeLatch()
  readonly #handled = Effect.unsafeMakeLatch()

  /** Wakes the consumer, and waits until it has handled everything and asks for more. */
  readonly flush: Effect.Effect<void> = Effect.suspend(() => {
    if (this.pending.length === 0) return Effect.void
    this.#handled.unsafeClose()
    this.#filled.unsafeOpen()
    return this.#handled.await
  })

  end(exit: Exit.Exit<void, E>): void {
    this.#exit = exit
    this.#filled.unsafeOpen()
  }

  readonly take: Take<A, E> = Effect.suspend(() => {
    const batch = this.pending
    if (batch.length > 0) {
      this.pending = []
      return Effect.succeed(batch)
    }
    if (this.#exit !== undefined) return Effect.as(this.#exit, undefined)
    this.#filled.unsafeClose()
    this.#handled.unsafeOpen()
    return Effect.zipRight(this.#filled.await, this.take)
  })
}

/** The Stream of what `fill` puts in a sink. It runs on a fiber of its own, for as long as the Stream does. */
export const streamOfSink = <A, E>(fill: (sink: EventSink<A>) => Effect.Effect<void, E>): Stream.Stream<A, E> =>
  scopedStreamOfBatches(
    Effect.suspend(() => {
      const sink = new StreamSink<A, E>()
      const driver = Effect.onExit(fill(sink), (exit) => Effect.sync(() => sink.end(exit)))
      return Effect.as(Effect.forkScoped(Effect.interruptible(driver)), sink.take)
    }),
  )
