import * as Channel from "effect/Channel"
import * as Chunk from "effect/Chunk"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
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

/** Pulls a Stream's batches until `handle` gives false. `Stream.runForEachWhile` costs more, in time and in bundle size. */
export const forEachBatch = <A, E, E2>(
  stream: Stream.Stream<A, E>,
  handle: (batch: ReadonlyArray<A>) => Effect.Effect<boolean, E2>,
): Effect.Effect<void, E | E2> =>
  Effect.scopedWith((scope) =>
    Effect.flatMap(Channel.toPullIn(Stream.toChannel(stream), scope), (pull) => {
      const proceed = (more: boolean): Effect.Effect<void, E | E2> => (more ? loop : Effect.void)
      const loop: Effect.Effect<void, E | E2> = Effect.flatMap(pull, (next) =>
        Either.isLeft(next) ? Effect.void : Effect.flatMap(handle(Chunk.toReadonlyArray(next.right)), proceed),
      )
      return loop
    }),
  )

/** Pulls a Stream's batches one at a time, until the scope closes. */
export const takeOf = <A, E>(stream: Stream.Stream<A, E>): Effect.Effect<Take<A, E>, never, Scope.Scope> =>
  Effect.map(
    Channel.toPull(Stream.toChannel(stream)),
    Effect.map((next) => (Either.isLeft(next) ? undefined : Chunk.toReadonlyArray(next.right))),
  )

export const isStream = (value: object): boolean => Stream.StreamTypeId in value
