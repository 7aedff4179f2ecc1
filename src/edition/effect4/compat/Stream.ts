import type * as Duration from "effect/Duration"
import { dual } from "effect/Function"
import * as Stream from "effect/Stream"

export const timeoutFail = <A, E, R, E2>(
  self: Stream.Stream<A, E, R>,
  onTimeout: () => E2,
  duration: Duration.Input,
): Stream.Stream<A, E | E2, R> => Stream.timeoutOrElse(self, { duration, orElse: () => Stream.failSync(onTimeout) })

export const mapConcat: {
  <A, B>(f: (value: A) => Iterable<B>): <E, R>(self: Stream.Stream<A, E, R>) => Stream.Stream<B, E, R>
  <A, E, R, B>(self: Stream.Stream<A, E, R>, f: (value: A) => Iterable<B>): Stream.Stream<B, E, R>
} = /* @__PURE__ */ dual(2, <A, E, R, B>(self: Stream.Stream<A, E, R>, f: (value: A) => Iterable<B>) =>
  Stream.flattenIterable(Stream.map(self, f)),
)
