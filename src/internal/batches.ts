import * as Chunk from "effect/Chunk"
import * as Effect from "effect/Effect"
import type * as Option from "effect/Option"
import * as Stream from "effect/Stream"

const LARGE = 16

/**
 * The stream of what `take` gives, until it fails with `none`. A Stream holds on to each chunk until the next one comes,
 * which after a burst may be hours. So the last element of a large batch goes in a chunk of its own.
 */
export const streamOfBatches = <A, E>(take: Effect.Effect<Chunk.Chunk<A>, Option.Option<E>>): Stream.Stream<A, E> => {
  let last: Chunk.Chunk<A> | undefined
  const first = Effect.map(take, (batch) => {
    if (batch.length < LARGE) return batch
    last = Chunk.of(Chunk.unsafeLast(batch))
    return Chunk.unsafeFromArray(Chunk.toReadonlyArray(batch).slice(0, -1))
  })
  return Stream.repeatEffectChunkOption(
    Effect.suspend(() => {
      const next = last
      last = undefined
      return next === undefined ? first : Effect.succeed(next)
    }),
  )
}
