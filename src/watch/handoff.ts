import * as Chunk from "effect/Chunk"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Option from "effect/Option"
import type * as Stream from "effect/Stream"
import { streamOfBatches } from "../internal/batches.js"

/** Passes batches from a producer to one consumer. What was put in is never lost, even if the producer is interrupted. */
export class Handoff<A, E> {
  /** The producer adds to this, and then calls `flush`. */
  pending: Array<A> = []
  private exit: Exit.Exit<void, E> | undefined = undefined
  private readonly filled = Effect.unsafeMakeLatch()
  private readonly handled = Effect.unsafeMakeLatch()

  /** Wakes the consumer, and waits until it has handled everything and asks for more. */
  readonly flush: Effect.Effect<void> = Effect.suspend(() => {
    if (this.pending.length === 0) return Effect.void
    this.handled.unsafeClose()
    this.filled.unsafeOpen()
    return this.handled.await
  })

  end(exit: Exit.Exit<void, E>): void {
    this.exit = exit
    this.filled.unsafeOpen()
  }

  private readonly take: Effect.Effect<Chunk.Chunk<A>, Option.Option<E>> = Effect.suspend(() => {
    const batch = this.pending
    if (batch.length > 0) {
      this.pending = []
      return Effect.succeed(Chunk.unsafeFromArray(batch))
    }
    if (this.exit !== undefined)
      return Effect.zipRight(Exit.mapError(this.exit, Option.some), Effect.fail(Option.none()))
    this.filled.unsafeClose()
    this.handled.unsafeOpen()
    return Effect.zipRight(this.filled.await, this.take)
  })

  readonly stream: Stream.Stream<A, E> = streamOfBatches(this.take)
}
