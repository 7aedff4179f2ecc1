import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { withDryRun } from "../../client/dryRun.js"
import { describeFailure } from "../../internal/thrown.js"
import type { KubeObject } from "../../model/object.js"
import { describeSafely } from "../failures.js"
import { runOnce } from "../once.js"
import type { AnyOptions } from "../options.js"
import { CurrentRun, type Run, Waiting } from "../run.js"
import { changesOf, mergeChanges, type Outcome } from "./changes.js"
import { recording } from "./recorder.js"
import type { Plan } from "./result.js"

export const hasHandlers = (options: object): options is AnyOptions<KubeObject> => "reconcile" in options

/** Runs one pass in which nothing is stored, and says what would have been. */
export const runPlan = <A extends KubeObject>(options: AnyOptions<A>): Effect.Effect<Plan, unknown, unknown> =>
  Effect.gen(function* () {
    /** By key. A finalizer or a condition is written outside the handler, where no run is known. */
    const outcomes = new Map<string | undefined, Array<Outcome>>()
    const runs = new Map<string, Run>()
    const record = (found: ReadonlyArray<Outcome>): Effect.Effect<void> =>
      Effect.map(Effect.serviceOption(CurrentRun), (run) => {
        const key = Option.getOrUndefined(run)?.key
        const ofKey = outcomes.get(key) ?? []
        outcomes.set(key, ofKey)
        for (const outcome of found) ofKey.push(outcome)
      })
    const noting = (handler: Effect.Effect<unknown, unknown, unknown>): Effect.Effect<unknown, unknown, unknown> =>
      Effect.flatMap(CurrentRun, (run) =>
        Effect.zipRight(
          Effect.sync(() => runs.set(run.key, run)),
          handler,
        ),
      )
    // It keeps the finalizer among the planned changes, and remote children from being planned away.
    const notCleaning = () =>
      noting(Effect.die(new Waiting(undefined, "it is being deleted, and a plan runs no cleanup")))

    const pass = runOnce({
      ...options,
      reconcile: (object) => noting(Effect.suspend(() => options.reconcile(object))),
      cleanup: options.cleanup && notCleaning,
      cleanupUndecodable: options.cleanupUndecodable && notCleaning,
      onGone: undefined,
      onError: undefined,
      triggers: undefined,
      checkpoint: undefined,
      budget: undefined,
    })
    const { failed, left } = yield* withDryRun(pass, recording(record))

    const secretsOf = (key: string | undefined): ReadonlyArray<unknown> => runs.get(key ?? "")?.secretValues ?? []
    return {
      changes: mergeChanges([...outcomes].flatMap(([key, written]) => changesOf(written, secretsOf(key)))),
      waiting: [
        ...[...runs].flatMap(([key, { waiting }]) => (waiting ? [{ key, message: waiting.message }] : [])),
        ...left.map((key) => ({ key, message: "its namespace could not be listed" })),
      ],
      failed: failed.map(({ key, error }) => {
        const run = runs.get(key)
        return { key, message: run ? describeSafely(error, run) : describeFailure(error) }
      }),
    }
  })
