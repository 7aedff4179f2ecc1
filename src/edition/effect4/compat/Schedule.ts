import type * as Duration from "effect/Duration"
import * as Schedule from "effect/Schedule"

export const union = <A, B>(a: Schedule.Schedule<A>, b: Schedule.Schedule<B>): Schedule.Schedule<Duration.Duration> =>
  Schedule.min([a, b])
