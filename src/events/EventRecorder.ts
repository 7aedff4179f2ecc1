import * as Cause from "effect/Cause"
import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"
import type * as Scope from "effect/Scope"
import { isDryRun } from "../client/dryRun.js"
import { counter, inheritedLabels } from "../edition/effect3/metrics.js"
import { runShutdownStep } from "../internal/stopping.js"
import { describeThrown } from "../internal/thrown.js"
import { stopwatch } from "../internal/time.js"
import { uuid } from "../internal/uuid.js"
import { type ClientError, InvalidInput } from "../model/KubeError.js"
import type { Live } from "../model/object.js"
import { isQualifiedName } from "../model/selectors.js"
import { Client } from "../writes/Client.js"
import { currentWriter } from "../writes/writer.js"
import { Backlog, type EventDetails } from "./backlog.js"
import { send } from "./sender.js"

export type { EventDetails } from "./backlog.js"

/** Options for `EventRecorder.layer`. */
export interface EventRecorderOptions {
  /** The controller that reports, such as `website` or `example.com/website`. */
  readonly reporter: string
  /** Which replica reports, such as its Pod's name. Cut to 128 bytes. Defaults to a UUID. */
  readonly instance?: string | undefined
}

/** Records Kubernetes Events, as best it can. */
export interface EventRecorderService {
  /** Queues an Event about the object and returns at once. It never fails: trouble is logged. */
  readonly record: (object: Live, details: EventDetails) => Effect.Effect<void>
}

const FLUSH_MILLIS = 2000

const DROP_REASONS = ["rate-limited", "overflow", "failed"] as const

/** Whatever cleans up in a namespace that is being deleted meets this, and nobody can mend it. */
const isTerminating = (error: ClientError): boolean =>
  error._tag === "Forbidden" && error.causes.some((cause) => cause.reason === "NamespaceTerminating")

const make = (options: EventRecorderOptions): Effect.Effect<EventRecorderService, InvalidInput, Client | Scope.Scope> =>
  Effect.gen(function* () {
    const id = yield* uuid
    const { reporter, instance = id } = options
    if (typeof reporter !== "string" || !isQualifiedName(reporter)) {
      const detail = `${JSON.stringify(reporter)} is not a name such as "website" or "example.com/website", with at most 63 characters after the "/"`
      return yield* new InvalidInput({ field: "reporter", detail })
    }
    if (instance === "") return yield* new InvalidInput({ field: "instance", detail: "it is empty" })

    const client = yield* Client
    const now = yield* stopwatch
    const backlog = new Backlog({ reporter, instance, nonce: id.replaceAll("-", "").slice(0, 16) })
    const wake = yield* Effect.makeLatch()
    const closing = yield* Effect.makeLatch()
    let closed = false
    /** The kinds of trouble that have been logged since the backlog last emptied with a good write. */
    const logged = new Set<string>()

    const countDrop = (reason: (typeof DROP_REASONS)[number], count = 1): Effect.Effect<void> =>
      Effect.map(inheritedLabels, (inherited) => {
        const labels = { reporter, reason }
        counter("effect_kube_recorder_dropped_total", "Recorded Events that were not written", labels, inherited)(count)
      })
    for (const reason of DROP_REASONS) yield* countDrop(reason, 0)

    const complain = (kind: string, message: string): Effect.Effect<void> => {
      if (logged.has(kind)) return Effect.logDebug(message)
      logged.add(kind)
      return Effect.logWarning(message)
    }

    const giveUp = (cause: Cause.Cause<ClientError>): Effect.Effect<void> => {
      const error = Option.getOrUndefined(Cause.failureOption(cause))
      const message = `An Event was dropped. ${error?.message ?? describeThrown(Cause.squash(cause))}`
      const log = error && isTerminating(error) ? Effect.logDebug(message) : complain(error?._tag ?? "defect", message)
      return Effect.zipRight(countDrop("failed"), log)
    }

    const writeAll = Effect.gen(function* () {
      let healthy = false
      while (true) {
        wake.unsafeClose()
        const entry = backlog.take()
        if (entry !== undefined) {
          healthy = yield* Effect.matchCauseEffect(send(client, entry, closing), {
            onSuccess: () => Effect.succeed(true),
            onFailure: (cause) => Effect.as(giveUp(cause), false),
          })
          continue
        }
        if (closed) return
        if (healthy) logged.clear()
        yield* wake.await
      }
    })

    // Even if the layer is built inside a reconcile, these are not that controller's writes.
    const writer = yield* writeAll.pipe(
      Effect.locally(currentWriter, undefined),
      Effect.interruptible,
      Effect.forkScoped,
    )
    yield* Effect.addFinalizer(() =>
      Effect.gen(function* () {
        closed = true
        yield* Effect.zipRight(closing.open, wake.open)
        const flushed = yield* runShutdownStep(Fiber.await(writer), FLUSH_MILLIS)
        if (Option.isNone(flushed)) yield* Effect.logWarning("Events that were still waiting at shutdown were dropped")
      }),
    )

    return {
      record: (object, details) =>
        Clock.currentTimeMillis.pipe(
          Effect.flatMap((wall) => {
            const outcome = backlog.add(object, details, now(), wall)
            if (outcome === "waiting") return wake.open
            if (outcome === "rate-limited") return countDrop(outcome)
            const log = complain(outcome, "Events are being dropped, since too many are waiting to be written")
            return Effect.zipRight(countDrop(outcome), log)
          }),
          Effect.catchAllDefect((defect) => giveUp(Cause.die(defect))),
          Effect.unlessEffect(isDryRun),
          Effect.asVoid,
        ),
    }
  })

/** Tells people what a controller did, through the Events that `kubectl describe` shows. */
export class EventRecorder extends Context.Tag("effect-kube/EventRecorder")<EventRecorder, EventRecorderService>() {
  /** Writes Events in the background. When its scope closes, those that still wait get two seconds. */
  static layer(options: EventRecorderOptions): Layer.Layer<EventRecorder, InvalidInput, Client> {
    return Layer.scoped(EventRecorder, make(options))
  }

  /**
   * Queues an Event about the object and returns at once. It never fails: trouble is logged.
   *
   * @example
   * yield* EventRecorder.record(site, { type: "Warning", reason: "ImageMissing", action: "Deploy" })
   */
  static record(object: Live, details: EventDetails): Effect.Effect<void, never, EventRecorder> {
    return Effect.flatMap(EventRecorder, (recorder) => recorder.record(object, details))
  }
}
