import * as Channel from "effect/Channel"
import * as Chunk from "effect/Chunk"
import type * as Effect from "effect/Effect"
import * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"

/** Gives the next batch, waiting for one if need be, or `undefined` at the end. */
export type Take<A, E> = Effect.Effect<ReadonlyArray<A> | undefined, E>

const LARGE = 16

const channelOf = <A, E>(take: Take<A, E>): Channel.Channel<Chunk.Chunk<A>, unknown, E> => {
  const write = (batch: ReadonlyArray<A>): Channel.Channel<Chunk.Chunk<A>> =>
    Channel.write(Chunk.unsafeFromArray(batch))
  const next = (): Channel.Channel<Chunk.Chunk<A>, unknown, E> => loop
  const loop: Channel.Channel<Chunk.Chunk<A>, unknown, E> = Channel.flatMap(Channel.fromEffect(take), (batch) => {
    if (batch === undefined) return Channel.void
    if (batch.length < LARGE) return Channel.flatMap(write(batch), next)
    // A Stream holds on to each chunk until the next one comes, which after a burst may be hours.
    const last = write(batch.slice(-1))
    return Channel.flatMap(write(batch.slice(0, -1)), () => Channel.flatMap(last, next))
  })
  return loop
}

/** The Stream of what `take` gives. It is one bare channel, since every layer of a Stream is paid for on each chunk. */
export const streamOfBatches = <A, E>(take: Take<A, E>): Stream.Stream<A, E> => Stream.fromChannel(channelOf(take))

/** The same, with a scope that lasts as long as the Stream runs. `Stream.unwrapScoped` would add two layers. */
export const scopedStreamOfBatches = <A, E>(open: Effect.Effect<Take<A, E>, never, Scope.Scope>): Stream.Stream<A, E> =>
  Stream.fromChannel(
    Channel.acquireUseRelease(
      Scope.make(),
      (scope) => Channel.flatMap(Channel.fromEffect(Scope.extend(open, scope)), channelOf),
      (scope, exit) => Scope.close(scope, exit),
    ),
  )
