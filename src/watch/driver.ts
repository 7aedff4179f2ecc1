import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Random from "effect/Random"
import { isBatchedWatch } from "../client/batchedWatch.js"
import { silence, unanswered } from "../client/body.js"
import { announceWatch, clusterOf } from "../client/cluster.js"
import { Pager, parsePage, readPages } from "../client/pager.js"
import { operationOf } from "../client/paths.js"
import { fetchText, type Reader } from "../client/read.js"
import type { ClientService } from "../client/service.js"
import { failOnSilence } from "../client/silence.js"
import { longRequest } from "../client/socket/longRequest.js"
import { firstToEnd } from "../internal/race.js"
import { sleep, stopwatch } from "../internal/time.js"
import type { ApiRequest } from "../model/api.js"
import { type ClientError, DecodeError, TransportError } from "../model/KubeError.js"
import type { Id } from "../model/Resource.js"
import { resourceName } from "../model/resources.js"
import { Backoff } from "./backoff.js"
import { readBody } from "./body.js"
import type { WatchEvent } from "./events.js"
import { mayBeGzipped, REFUSE_GZIP } from "./gzip.js"
import type { Intake, ItemOptions } from "./items.js"
import { readPage } from "./pages.js"
import { announceReachable, sleepUntilReachable } from "./reachable.js"
import { EventReader } from "./reader.js"
import { type FailurePhase, FULL_WATCH, Recovery, type Step } from "./recovery.js"
import { GroupKey, type InformerWatchOptions, watchSettingsOf } from "./settings.js"
import type { EventSink } from "./sink.js"

const SILENCE_MARGIN = 5000
const STREAMING_SILENCE = 10_000
/** The API server accepts a watch at once, unless it is overloaded. */
const ANSWER_WITHIN = 5000
const NO_RETRY = { retry: false }

/** The list-and-watch loop. It makes the request that `Recovery` asks for, puts the events in `sink`, and repeats. */
export const listAndWatch = <I>(
  client: ClientService,
  resource: Id,
  options: InformerWatchOptions,
  sink: EventSink<WatchEvent<I>>,
  intake?: Intake,
): Effect.Effect<never, ClientError> =>
  Effect.gen(function* () {
    yield* announceWatch(resource, client.connection)
    const { listing, backoff, batchWindow } = yield* watchSettingsOf(resource, options)
    const now = yield* stopwatch
    const { permits, notOlderThan } = options[GroupKey] ?? {}
    const { connection } = client
    const { network } = clusterOf(connection)
    /** The network's count of successes when the step began, until the step has one of its own. */
    let sentAt: number | undefined
    const reached = (): void => {
      sentAt = undefined
      announceReachable(network)
    }
    let jitter = 0
    const recovery = new Recovery({
      streaming: options.streamingList ?? false,
      staleFirstList: !notOlderThan && (options.staleFirstList ?? false),
      notOlderThan,
      backoff: new Backoff(backoff.initial, backoff.max),
      random: () => jitter,
    })

    /** Opens when something besides the request under way has asked for a relist. */
    const relistWanted = Effect.unsafeMakeLatch()
    const itemOptions: ItemOptions = { resource, dropManagedFields: options.managedFields === "drop", intake }

    /** Resources that cannot be watched have lists without a version, and the answer to a watch says so. */
    const failUnversioned = Effect.gen(function* () {
      yield* Effect.scoped(client.request({ ...listing.request, verb: "watch" }, NO_RETRY))
      return yield* new DecodeError({ resource: resourceName(resource), detail: "the list has no resourceVersion" })
    })

    const list = (step: Extract<Step, { _tag: "list" }>): Effect.Effect<void, ClientError> =>
      Effect.suspend(() => {
        let start: { readonly version: string; readonly rollback: boolean } | undefined
        let isDiscarded = false
        return readPages(listClient, listing, {
          ...NO_RETRY,
          version: step.version,
          parse: (text) => readPage<I>(itemOptions, text),
          isDone: () => isDiscarded,
          onRestart: (error) => {
            sink.pending.push({ _tag: "Failed", error })
            start = undefined
          },
          onPage: (page, isLast) => {
            if (start === undefined) {
              reached()
              if (page.version === "") return failUnversioned
              const verdict = recovery.checkSnapshotVersion(page.version, now())
              isDiscarded = verdict === "discard"
              if (isDiscarded) return Effect.void
              start = { version: page.version, rollback: verdict === "rollback" }
              sink.pending.push({ _tag: "SnapshotStart", cause: step.cause, suspect: step.rollbackSuspected })
            }
            for (const item of page.items) sink.pending.push({ _tag: "Added", item, inSnapshot: true })
            if (!isLast) return sink.flush
            recovery.listed(start.version)
            sink.pending.push({ _tag: "SnapshotEnd", ...start })
            return Effect.void
          },
        })
      })

    /** Reports an answer that is late, and waits on, so that a request which is queued keeps its place. */
    const reportIfLate = <A, E, R>(request: ApiRequest, answer: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> => {
      const report = Effect.suspend(() => {
        sink.pending.push({ _tag: "Failed", error: unanswered(connection, operationOf(request), ANSWER_WITHIN) })
        return sink.flush
      })
      const timer = Effect.fork(Effect.interruptible(Effect.zipRight(sleep(ANSWER_WITHIN), report)))
      return Effect.acquireUseRelease(timer, () => answer, Fiber.interrupt)
    }

    /** During a relist the cache is going stale, so a late answer is reported, as is one that a browser may be holding back. */
    const listClient: Reader = {
      connection,
      request: (request, options) => {
        const answer = client.request(request, options)
        return recovery.synced || network.heldConnections.size > 0 ? reportIfLate(request, answer) : answer
      },
    }

    const probe: Effect.Effect<void, ClientError> = Effect.suspend(() => {
      const { request } = new Pager({ ...listing, pageSize: 1 })
      return reportIfLate(request, fetchText(client, request, NO_RETRY))
    }).pipe(
      Effect.flatMap((text) => parsePage(text, resourceName(resource))),
      Effect.map((page) => recovery.probed(page.version)),
    )

    /** Emits a `Failed` event if the loop can recover from the error, and otherwise ends the loop with it. */
    const recoverOrFail = (
      step: Step["_tag"],
      error: ClientError,
      phase: FailurePhase,
    ): Effect.Effect<void, ClientError> => {
      if (!recovery.failed(step, error, phase, now())) return Effect.fail(error)
      sink.pending.push({ _tag: "Failed", error })
      return Effect.void
    }

    const watch = (
      step: Extract<Step, { _tag: "watch" | "stream" }>,
      timeoutSeconds: number,
      listed?: Effect.Latch,
    ): Effect.Effect<void, ClientError> => {
      const from =
        step._tag === "watch"
          ? { resourceVersion: step.cursor }
          : { sendInitialEvents: "true", resourceVersionMatch: "NotOlderThan" }
      const request: ApiRequest = {
        ...listing.request,
        verb: "watch",
        ...(step._tag === "stream" && { headers: REFUSE_GZIP }),
        query: {
          ...listing.request.query,
          ...from,
          allowWatchBookmarks: "true",
          timeoutSeconds: String(timeoutSeconds),
        },
      }
      const operation = operationOf(request)
      const reader = new EventReader<I>(
        { itemOptions, recovery, operation, bounds: listing, now },
        step._tag === "stream",
      )
      const silenceLimit = (): number =>
        reader.inSnapshot ? STREAMING_SILENCE : timeoutSeconds * 1000 + SILENCE_MARGIN
      /** How far this request has come, should it fail now. */
      let phase: FailurePhase = "request"

      const relistIfDropsRemain = (): void => {
        if (!reader.takeUndismissedDrops()) return
        recovery.requestRelist("dropped-events", now())
        relistWanted.unsafeOpen()
      }

      const onDelivered = (): void => {
        if (!reader.inSnapshot) listed?.unsafeOpen()
        relistIfDropsRemain()
      }

      const read = (onBytes: () => void): Effect.Effect<void, ClientError> =>
        Effect.scoped(
          Effect.flatMap(
            reportIfLate(
              request,
              Effect.locally(longRequest(client, request, NO_RETRY), isBatchedWatch, batchWindow > 0),
            ),
            (response) => {
              const { body } = response
              phase = "body"
              reached()
              if (step._tag === "stream") {
                reader.goesLive = !mayBeGzipped(response)
                sink.pending.push({ _tag: "SnapshotStart", cause: step.cause, suspect: step.rollbackSuspected })
              } else {
                recovery.connected(now())
                sink.pending.push({ _tag: "Connected" })
              }
              return Effect.zipRight(sink.flush, readBody(body, { reader, sink, batchWindow, onBytes, onDelivered }))
            },
          ),
        )

      /** Reading has stopped with no error from the connection. Fails if an event was bad or the body was cut short. */
      const checkHowWatchEnded = (): Effect.Effect<void, ClientError> => {
        if (reader.stopReason === "discard" || reader.stopReason === "listed") return Effect.void
        if (reader.stopReason !== undefined) {
          phase = "event"
          return Effect.fail(reader.stopReason)
        }
        if (reader.midLine || reader.inSnapshot) {
          const detail = `the watch ended in the middle of ${reader.inSnapshot ? "its snapshot" : "a line"}`
          return Effect.fail(new TransportError({ operation, detail }))
        }
        return Effect.sync(() => recovery.ended(reader.delivered, now()))
      }

      // Live events keep flowing while a relist waits out its backoff, and a snapshot under way is finished first.
      const yieldToRelist: Effect.Effect<void> = relistWanted.whenOpen(
        Effect.suspend(() =>
          reader.inSnapshot ? Effect.zipRight(relistWanted.close, yieldToRelist) : sleep(recovery.wait(now())),
        ),
      )
      const silent = (): TransportError => {
        const error =
          phase === "body" ? silence(operation, silenceLimit()) : unanswered(connection, operation, silenceLimit())
        phase = "body"
        return error
      }

      recovery.opening(now())
      return failOnSilence(silenceLimit, silent, read).pipe(
        Effect.flatMap(checkHowWatchEnded),
        Effect.catchAll((error) => recoverOrFail(reader.inSnapshot ? "stream" : "watch", error, phase)),
        firstToEnd(yieldToRelist),
        Effect.zipRight(Effect.suspend(() => sink.flush)),
        Effect.map(relistIfDropsRemain),
      )
    }

    const nextStep: Effect.Effect<void, ClientError> = Effect.gen(function* () {
      jitter = yield* Random.next
      const outage = recovery.outageWait(now())
      const spread = outage > 0 ? yield* sleepUntilReachable(network, outage, sentAt) : undefined
      if (spread !== undefined) recovery.reachable(now(), spread)
      for (let wait = recovery.wait(now()); wait > 0; wait = recovery.wait(now())) yield* sleep(Math.ceil(wait))
      relistWanted.unsafeClose()
      sentAt = network.successes
      const { step } = recovery
      if (step._tag === "watch" || step._tag === "stream") {
        const timeoutSeconds = yield* Random.nextIntBetween(FULL_WATCH / 1000, (2 * FULL_WATCH) / 1000)
        if (step._tag === "watch" || permits === undefined) return yield* watch(step, timeoutSeconds)
        // A streaming list gives its permit back when its snapshot ends, and goes on as a watch.
        const listed = Effect.unsafeMakeLatch()
        const streaming = Effect.ensuring(
          Effect.suspend(() => watch(step, timeoutSeconds, listed)),
          listed.open,
        )
        return yield* Fiber.join(yield* permits.withPermits(1)(Effect.tap(Effect.fork(streaming), listed.await)))
      }
      const request = step._tag === "list" ? list(step) : probe
      yield* Effect.catchAll(permits?.withPermits(1)(request) ?? request, (error) =>
        recoverOrFail(step._tag, error, "request"),
      )
      yield* sink.flush
    })
    return yield* Effect.forever(nextStep)
  })
