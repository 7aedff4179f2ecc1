import * as Arr from "effect/Array"
import * as Cause from "effect/Cause"
import * as Channel from "effect/Channel"
import * as Effect from "effect/Effect"
import * as Pull from "effect/Pull"
import * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"

/** Gives the next batch, waiting for one if need be, or `undefined` at the end. */
export type Take<A, E> = Effect.Effect<ReadonlyArray<A> | undefined, E>

const pullOf = <A, E>(take: Take<A, E>): Pull.Pull<Arr.NonEmptyReadonlyArray<A>, E> => {
  const pull: Pull.Pull<Arr.NonEmptyReadonlyArray<A>, E> = Effect.flatMap(take, (batch) => {
    if (batch === undefined) return Cause.done()
    return Arr.isReadonlyArrayNonEmpty(batch) ? Effect.succeed(batch) : pull
  })
  return pull
}

/** The Stream of what the `Take` gives, with a scope that lasts as long as the Stream runs. */
export const scopedStreamOfBatches = <A, E>(open: Effect.Effect<Take<A, E>, never, Scope.Scope>): Stream.Stream<A, E> =>
  Stream.fromChannel(Channel.fromTransformBracket((_, __, scope) => Effect.map(Scope.provide(open, scope), pullOf)))

export const streamOfBatches = <A, E>(take: Take<A, E>): Stream.Stream<A, E> =>
  Stream.fromPull(Effect.succeed(pullOf(take)))

/** Pulls a Stream's batches until `handle` gives false. */
export const forEachBatch = <A, E, E2>(
  stream: Stream.Stream<A, E>,
  handle: (batch: ReadonlyArray<A>) => Effect.Effect<boolean, E2>,
): Effect.Effect<void, E | E2> =>
  Effect.scopedWith((scope) =>
    Effect.flatMap(Channel.toPullScoped(Stream.toChannel(stream), scope), (pull) => {
      const proceed = (more: boolean): Pull.Pull<void, E | E2> => (more ? loop : Effect.void)
      const loop: Pull.Pull<void, E | E2> = Effect.flatMap(Effect.flatMap(pull, handle), proceed)
      return Pull.catchDone(loop, () => Effect.void)
    }),
  )

/** Pulls a Stream's batches one at a time, until the scope closes. */
export const takeOf = <A, E>(stream: Stream.Stream<A, E>): Effect.Effect<Take<A, E>, never, Scope.Scope> =>
  Effect.map(Stream.toPull(stream), (pull) => Pull.catchDone(pull, () => Effect.succeed(undefined)))

export const isStream = (value: object): boolean => Stream.isStream(value)
