import * as Context from "effect/Context"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { sleep } from "../internal/time.js"

/** Decides when a subscriber is due a resync. */
export interface ResyncSchedulerService {
  /**
   * Runs `resync` once per period until interrupted: first one period from now, then one period after each run has
   * ended, so missed ones are not made up. A zero period means never, and one under a second becomes a second.
   */
  readonly run: (period: Duration.DurationInput, resync: Effect.Effect<void>) => Effect.Effect<never>
}

/** Times resyncs. Each subscriber has a timer of its own, where client-go rounds all periods up to one shared tick. */
export class ResyncScheduler extends Context.Tag("effect-kube/ResyncScheduler")<
  ResyncScheduler,
  ResyncSchedulerService
>() {
  /** The default scheduler. `Kube.layer` includes it. */
  static readonly layer: Layer.Layer<ResyncScheduler> = Layer.succeed(ResyncScheduler, {
    run: (period, resync) => {
      const millis = Duration.toMillis(period)
      return millis > 0 ? Effect.forever(Effect.zipRight(sleep(Math.max(millis, 1000)), resync)) : Effect.never
    },
  })
}
