import * as Console from "effect/Console"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import type { Plugin } from "effect-kube"

export const heading = (text: string): Effect.Effect<void> => Console.log(`\n${text}`)
export const say = (text: string): Effect.Effect<void> => Console.log(`  ${text}`)

/** What the demo's plugin has seen, so that every figure printed is one that was counted. */
export const seen = { writes: new Map<string, number>(), reconciles: 0, dropped: 0, relists: 0 }

export const observer: Plugin.Plugin = {
  name: "demo",
  aroundRequest: (request, next) =>
    Effect.tap(next(request), () => {
      const { plural } = request.resource
      if (!["get", "list", "watch"].includes(request.verb)) seen.writes.set(plural, (seen.writes.get(plural) ?? 0) + 1)
    }),
  aroundReconcile: (_, next) => Effect.tap(next, () => seen.reconciles++),
  onLifecycle: (event) =>
    Effect.sync(() => {
      if (event._tag === "Dropped" && event.reason === "old") seen.dropped += event.count
      if (event._tag === "Relisted") seen.relists++
    }),
}

/** Polls until the probe's result passes, and gives that. */
export const eventually = <A, E, R>(probe: Effect.Effect<A, E, R>, passes: (value: A) => boolean) =>
  probe.pipe(Effect.filterOrFail(passes), Effect.retry(Schedule.spaced("20 millis")), Effect.timeout("30 seconds"))
