import * as Effect from "effect/Effect"
import * as ExecutionStrategy from "effect/ExecutionStrategy"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Logger from "effect/Logger"
import * as LogLevel from "effect/LogLevel"
import * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import * as Informer from "../../informer/Informer.js"
import * as Kube from "../../Kube.js"
import type { Change } from "../../model/change.js"
import type { Plugin } from "../../plugin/Plugin.js"
import { UsageError } from "../error.js"
import type { Traffic } from "./capture.js"
import { cpuMicros } from "./measure.js"
import { makeReplay, offline } from "./replay.js"
import { checked, type Subject } from "./subjects.js"

/** The informer's options that bear on cost. */
export interface Mode {
  readonly managedFields: "keep" | "drop"
}

/** What one play of the events came to. */
export interface Outcome {
  readonly micros: number
  /** How many changes reached the subscriber after the first list, and those of them that were to be kept. */
  readonly delivered: number
  readonly kept: ReadonlyArray<Change>
}

/** Sends the events through a real informer to one subscriber, and times all but the first list. */
export const play = (
  traffic: Traffic,
  subject: Subject,
  mode: Mode,
  keeps?: (position: number) => boolean,
): Promise<Outcome> =>
  Effect.gen(function* () {
    const replay = yield* makeReplay(traffic)
    const plugins = [...(subject.plugins ?? []), replay.plugin]
    return yield* Effect.gen(function* () {
      const running = yield* Scope.fork(yield* Effect.scope, ExecutionStrategy.sequential)
      const informer = yield* Scope.extend(Informer.make(traffic.resource, mode), running)
      const { changes, synced } = yield* informer.subscription({ filter: subject.filter, buffer: Infinity })
      const kept: Array<Change> = []
      let delivered = 0
      const take = (change: Change): void => {
        if (change._tag === "Added" && change.initial) return
        if (keeps?.(delivered)) kept.push(change)
        delivered++
      }
      const subscriber = yield* Effect.forkScoped(
        Stream.runForEachChunk(changes, (chunk) =>
          Effect.sync(() => {
            for (const change of chunk) take(change)
          }),
        ),
      )
      yield* synced
      const began = cpuMicros()
      yield* replay.play
      const micros = cpuMicros() - began
      // Once the informer has stopped, the subscriber takes what is still waiting, and ends.
      yield* Scope.close(running, Exit.void)
      yield* Fiber.await(subscriber)
      return { micros, delivered, kept }
    }).pipe(Effect.scoped, Effect.provide(Kube.layer({ plugins })), Effect.provide(offline))
  }).pipe(Logger.withMinimumLogLevel(LogLevel.None), Effect.runPromise)

/** Plays the events once with the subject under watch, and gives how many changes it passes. Throws if it misbehaves. */
export const rehearse = async (traffic: Traffic, subject: Subject, mode: Mode): Promise<number> => {
  const faults: Array<string> = []
  const witness: Plugin = {
    name: "witness",
    onLifecycle: (event) =>
      Effect.sync(() => {
        if (event._tag === "Undecodable" || event._tag === "WatchFailed") faults.push(event.error.message)
      }),
  }
  const guarded = checked(subject, (fault) => faults.push(fault))
  const { delivered } = await play(traffic, { ...guarded, plugins: [...(guarded.plugins ?? []), witness] }, mode)
  if (faults[0] !== undefined) throw new UsageError({ message: faults[0] })
  return delivered
}
