// A followed log that outlives its connections. It asks for timestamps whether or not its reader wants them, and needs
// no right besides `get` on `pods/log`. After each end of the request that follows, it first catches up with one that
// does not, since only an answer that ends can show that it lacks the cursor's line.
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Random from "effect/Random"
import { clusterOf } from "../../client/cluster.js"
import { operationOf } from "../../client/paths.js"
import type { Reader } from "../../client/read.js"
import { firstToEnd } from "../../internal/race.js"
import { sleep, stopwatch } from "../../internal/time.js"
import type { ApiRequest } from "../../model/api.js"
import { type ClientError, TransportError } from "../../model/KubeError.js"
import { Backoff, FIRST_WAIT, LONGEST_WAIT } from "../../watch/backoff.js"
import { announceReachable, isOutage, sleepUntilReachable } from "../../watch/reachable.js"
import type { EventSink } from "../../watch/sink.js"
import { LogCursor, LogSeek, MAX_STAMP_BYTES, stampOf } from "./logCursor.js"
import { lineTooLong } from "./logLines.js"
import { type LogConsumer, readLog } from "./logRequest.js"

type Query = NonNullable<ApiRequest["query"]>
type Step<A> = Effect.Effect<A, ClientError>

/** A log may be quiet for any time, and so may a dead connection. After this long, another request tells which it is. */
const CHECK_AFTER = 300_000
/** A followed log that ends sooner than this, with nothing new, is that of a container that has ended. */
const ENDS_WITHIN = 15_000
/** An API server that has just started may refuse those whose roles it has not read yet. */
const MAX_REFUSALS = 3
/** A line that is only passed over may be this much longer than the reader allows. */
const UNDELIVERED_BYTES = 2 ** 20
const GAP =
  "the log cannot be resumed without a gap, since it was rotated, its container restarted twice or its Pod was replaced"

const isLonger = (text: string, bytes: number): boolean =>
  text.length * 3 > bytes && new TextEncoder().encode(text).length > bytes

/** Puts a log's lines in `sink`, until the run of the container that it began with has ended. */
export const followLog = (
  client: Reader,
  request: ApiRequest,
  { maxLineBytes, resume }: { readonly maxLineBytes: number; readonly resume: boolean },
  sink: EventSink<string>,
): Step<void> =>
  Effect.gen(function* () {
    const { container, previous, timestamps, tailLines, sinceSeconds, sinceTime } = request.query ?? {}
    const operation = operationOf(request)
    const { network } = clusterOf(client.connection)
    const now = yield* stopwatch
    const startedAt = now()
    const secondsPassed = (): number => (now() - startedAt) / 1000
    const missed = new TransportError({ operation, detail: GAP })
    const cursor = new LogCursor()
    const backoff = new Backoff(FIRST_WAIT, LONGEST_WAIT)
    /** Where the log starts, for as long as no line has come. */
    let start: Query = { tailLines, sinceSeconds, sinceTime }
    /** The last line of the last answer, if it had no newline. */
    let unfinished: ReadonlyArray<string> = []
    let hasFollowed = false
    /**
     * An answer has ended properly. The API server ends one so when it loses the kubelet, too, and over a WebSocket it
     * may leave out the last lines.
     */
    let mayHaveEnded = false
    let delivered = 0
    let isDelivering = false
    /** The network's count of successes when the attempt began, until the attempt has one of its own. */
    let sentAt: number | undefined

    const read = (query: Query, onLines: LogConsumer["onLines"]): Step<ReadonlyArray<string>> =>
      readLog(
        client,
        { ...request, query: { container, previous, timestamps: "true", ...query } },
        {
          maxLineBytes,
          allowance: query.follow && !hasFollowed ? MAX_STAMP_BYTES : UNDELIVERED_BYTES,
          retry: !hasFollowed,
          onLines,
          onAccepted: () => {
            if (!query.follow) return
            hasFollowed = true
            mayHaveEnded = false
            sentAt = undefined
            backoff.working(now())
            announceReachable(network)
          },
        },
      )

    /** Looks at a part of the log, and delivers none of it. */
    const peek = (query: Query): Step<{ readonly count: number; readonly last: string | undefined }> =>
      Effect.suspend(() => {
        let count = 0
        let last: string | undefined
        const note = (lines: ReadonlyArray<string>): void => {
          count += lines.length
          last = lines.at(-1) ?? last
        }
        return Effect.map(
          read(query, (lines) => Effect.sync(() => note(lines))),
          () => ({ count, last }),
        )
      })

    const deliver = (lines: ReadonlyArray<string>): Step<void> =>
      Effect.gen(function* () {
        for (const line of lines) {
          const text = timestamps ? line : line.slice(stampOf(line).length)
          if (isLonger(text, maxLineBytes)) return yield* lineTooLong(operation, maxLineBytes)
          cursor.moveTo(line)
          sink.pending.push(text)
          delivered++
        }
        isDelivering = true
        yield* sink.flush
        isDelivering = false
      })

    /** Delivers what comes after the cursor. Gives false if this log does not hold the cursor's line. */
    const readOn = (query: Query): Step<boolean> =>
      Effect.suspend(() => {
        const resumes = hasFollowed && cursor.last !== undefined
        const seek = resumes ? cursor.seek() : new LogSeek("", 0, 0)
        const from = resumes ? { sinceTime: cursor.sinceTime } : start
        const onLines = (lines: ReadonlyArray<string>): Step<void> => {
          const fresh = lines.filter((line) => seek.isNew(line))
          return seek.found || !seek.missed ? deliver(fresh) : Effect.fail(missed)
        }
        return read({ ...from, ...query }, onLines).pipe(
          Effect.map((rest) => {
            if (seek.found) unfinished = rest
            return seek.found
          }),
          Effect.catchIf(
            (error) => error === missed,
            () => Effect.succeed(false),
          ),
        )
      })

    /** Fails once the log has a line that the open request has not brought. */
    const watchForSilence: Step<never> = Effect.gen(function* () {
      for (let periods = 1; ; periods++) {
        const before = delivered
        yield* sleep(CHECK_AFTER)
        if (delivered !== before || isDelivering) {
          periods = 0
          continue
        }
        const sinceSeconds = String(((periods + 1) * CHECK_AFTER) / 1000)
        const last = yield* Effect.orElseSucceed(
          Effect.map(peek({ tailLines: "1", sinceSeconds }), ({ last }) => last),
          () => undefined,
        )
        if (delivered === before && last !== undefined && last !== cursor.last)
          return yield* new TransportError({ operation, detail: "the connection has gone silent" })
      }
    })

    /** A container that has never restarted has no previous log, which is a 400. */
    const orNone = <A>(step: Step<A>, none: A): Step<A> => Effect.catchTag(step, "Invalid", () => Effect.succeed(none))

    /** Whether the container's previous run wrote a line in the last so many seconds. */
    const previousRunWrote = (seconds: number): Step<boolean> =>
      Effect.map(orNone(peek({ sinceSeconds: String(Math.max(1, seconds)), previous: "true" }), undefined), (found) =>
        Boolean(found?.count),
      )

    /**
     * With no line to resume from, widens the start by what has been written since. Gives true after a restart. The server
     * counts whole seconds, so of a line from the second in which the following began, it is unknown whose run it is.
     */
    const widenStart: Step<boolean | "unknown"> = Effect.gen(function* () {
      const passed = secondsPassed()
      const hasRestarted = !previous && (yield* previousRunWrote(Math.ceil(passed)))
      if (hasRestarted && !(yield* previousRunWrote(Math.floor(passed)))) return "unknown"
      const run = hasRestarted ? { previous: "true" } : {}
      start = { sinceTime, sinceSeconds: sinceSeconds && String(Number(sinceSeconds) + Math.ceil(passed)) }
      if (tailLines !== undefined && tailLines !== "0") {
        const { count } = yield* peek({ ...run, sinceSeconds: String(Math.ceil(passed) + 1) })
        start = { ...start, tailLines: String(Number(tailLines) + count) }
      }
      return hasRestarted
    })

    /** Says what has become of the run that is being followed. */
    const catchUp: Step<"current" | "previous" | "lost"> = Effect.gen(function* () {
      const hasRestarted = cursor.last === undefined && (yield* widenStart)
      if (hasRestarted === "unknown") return "lost"
      if (!hasRestarted && (yield* readOn({}))) return "current"
      return (yield* orNone(readOn({ previous: "true" }), false)) ? "previous" : "lost"
    })

    /** Gives false if the log is lost. */
    const attempt: Step<boolean> = Effect.gen(function* () {
      /** How much had been delivered when a request was opened that confirmed an end, by ending promptly too. */
      let confirmedAt: number | undefined
      for (;;) {
        const run = hasFollowed ? yield* catchUp : "current"
        if (run !== "current") return run === "previous" || mayHaveEnded
        // Without a line, nothing would tell this run from the next.
        if (confirmedAt === delivered || (mayHaveEnded && cursor.last === undefined)) return true
        const [before, openedAt, wasEnded] = [delivered, now(), mayHaveEnded]
        yield* firstToEnd(readOn({ follow: "true" }), watchForSilence)
        if (!cursor.canResume) return true
        confirmedAt = wasEnded && now() - openedAt < ENDS_WITHIN ? before : undefined
        mayHaveEnded = true
      }
    })

    const waitAfter = (error: ClientError): Effect.Effect<void> =>
      Effect.gen(function* () {
        yield* Effect.logWarning(`${error.message}. The log will be resumed.`)
        const random = yield* Random.next
        const failedAt = now()
        let until = failedAt + backoff.next(failedAt, random, isOutage(error))
        const spread = isOutage(error) ? yield* sleepUntilReachable(network, until - failedAt, sentAt) : undefined
        if (spread !== undefined) until = Math.min(until, backoff.shorten(now(), spread, random))
        const asked = "retryAfterSeconds" in error ? (error.retryAfterSeconds ?? 0) : 0
        yield* sleep(Math.max(0, until - now(), failedAt + asked * 1000 - now()))
      })

    // With a tail of 0, the place to resume from is after a line that is never delivered.
    if (tailLines === "0") {
      const { last } = yield* peek({ tailLines: "1", sinceSeconds, sinceTime })
      if (last !== undefined) cursor.moveTo(last)
    }
    for (let refusals = 0; ; ) {
      sentAt = network.successes
      const result = yield* Effect.either(attempt)
      if (Either.isRight(result)) return yield* result.right ? deliver(unfinished) : missed
      const error = result.left
      if (mayHaveEnded && (error._tag === "NotFound" || error._tag === "Invalid")) return yield* deliver(unfinished)
      refusals = error._tag === "Forbidden" ? refusals + 1 : 0
      const heals = isOutage(error) || error._tag === "Throttled" || (refusals > 0 && refusals < MAX_REFUSALS)
      if (!resume || !heals || !hasFollowed || !cursor.canResume) return yield* error
      yield* waitAfter(error)
    }
  })
