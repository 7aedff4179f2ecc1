import { dual } from "effect/Function"
import type { Order } from "effect/Order"
import * as Stream from "effect/Stream"
import { HighWaterMark } from "./highWaterMark.js"

/** Keeps the values that are not older than the highest before them: 3, 1, 2 gives 3. Equal values pass. */
export const filter = <A>(values: Iterable<A>, order: Order<A>): Array<A> => {
  const mark = new HighWaterMark(order)
  return Array.from(values).filter((value) => mark.accept(value))
}

/** {@link filter} as a Stream operator. Each run of the stream has its own mark. */
export const guard: {
  <B>(order: Order<B>): <A extends B, E, R>(self: Stream.Stream<A, E, R>) => Stream.Stream<A, E, R>
  <A, E, R>(self: Stream.Stream<A, E, R>, order: Order<A>): Stream.Stream<A, E, R>
} = dual(
  2,
  <A, E, R>(self: Stream.Stream<A, E, R>, order: Order<A>): Stream.Stream<A, E, R> =>
    Stream.suspend(() => {
      const mark = new HighWaterMark(order)
      return Stream.filter(self, (value) => mark.accept(value))
    }),
)
