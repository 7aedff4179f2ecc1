import type * as Chunk from "effect/Chunk"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Random from "effect/Random"
import * as Sink from "effect/Sink"
import * as Stream from "effect/Stream"
import { silence } from "../client/body.js"
import type { ClientService } from "../client/Client.js"
import { listingOf, Pager, parsePage } from "../client/pager.js"
import { operationOf } from "../client/paths.js"
import { fetchText } from "../client/verbs.js"
import { failOnSilence, sleep, stopwatch } from "../internal/time.js"
import type { ApiRequest } from "../model/api.js"
import { type ClientError, DecodeError, InvalidInput, TransportError } from "../model/KubeError.js"
import type { Id } from "../model/Resource.js"
import { resourceName } from "../model/resources.js"
import { Backoff } from "./backoff.js"
import type { WatchEvent, WatchOptions } from "./events.js"
import type { Handoff } from "./handoff.js"
import type { Source } from "./items.js"
import { readPage } from "./pages.js"
import { FULL_WATCH, type Origin, Recovery, type Step } from "./recovery.js"
import { Session } from "./session.js"

const SILENCE_MARGIN = 5000
const STREAMING_SILENCE = 10_000
const NO_RETRY = { retry: false }

const backoffOf = (options: WatchOptions["backoff"]): Either.Either<Backoff, InvalidInput> => {
  const initial = Duration.toMillis(options?.initial ?? 800)
  const max = Duration.toMillis(options?.max ?? Math.max(initial, 30_000))
  return initial > 0 && max >= initial && Number.isFinite(max)
    ? Either.right(new Backoff(initial, max))
    : Either.left(new InvalidInput({ field: "backoff", detail: "expected 0 < initial <= max" }))
}

/** Makes the requests that `Recovery` asks for, for ever, and puts what comes of them in `out`. */
export const drive = <I>(
  client: ClientService,
  resource: Id,
  options: WatchOptions,
  out: Handoff<WatchEvent<I>, ClientError>,
): Effect.Effect<never, ClientError> =>
  Effect.gen(function* () {
    const listing = yield* listingOf(resource, options)
    const now = yield* stopwatch
    let jitter = 0
    const recovery = new Recovery({
      streaming: options.streamingList ?? false,
      staleFirstList: options.staleFirstList ?? false,
      backoff: yield* backoffOf(options.backoff),
      random: () => jitter,
    })

    /** Opens when something besides the request under way has asked for a relist. */
    const relistWanted = Effect.unsafeMakeLatch()
    let broken: DecodeError | undefined
    const source: Source = {
      resource,
      decode: options.decode ?? "eager",
      dropManagedFields: options.managedFields === "drop",
      onBroken: (error) => {
        broken ??= error
        relistWanted.unsafeOpen()
      },
    }
    const reportBroken: Effect.Effect<void> = Effect.suspend(() => {
      if (broken === undefined) return Effect.void
      out.pending.push({ _tag: "Failed", error: broken })
      broken = undefined
      recovery.requestRelist("bad-event", now())
      return out.flush
    })

    const list = (step: Extract<Step, { _tag: "list" }>): Effect.Effect<void, ClientError> =>
      Effect.gen(function* () {
        const pager = new Pager(listing, step.version)
        let start: { readonly version: string; readonly rollback: boolean } | undefined
        while (true) {
          const text = yield* Effect.either(fetchText(client, pager.request, NO_RETRY))
          if (Either.isLeft(text) && text.left._tag === "Expired" && pager.expire()) {
            out.pending.push({ _tag: "Failed", error: text.left })
            start = undefined
            continue
          }
          const body = yield* text
          const page = yield* readPage<I>(source, body, recovery.synced)
          const last = yield* pager.accept(page, body.length)
          if (start === undefined) {
            if (page.version === "") {
              return yield* new DecodeError({
                resource: resourceName(resource),
                detail: "the list has no resourceVersion",
              })
            }
            const verdict = recovery.judge(page.version, now())
            if (verdict === "set-aside") return
            start = { version: page.version, rollback: verdict === "rollback" }
            out.pending.push({ _tag: "SnapshotStart", cause: step.cause, suspect: step.suspect })
          }
          for (const item of page.items) out.pending.push({ _tag: "Added", item, inSnapshot: true })
          if (last) {
            recovery.listed(start.version)
            out.pending.push({ _tag: "SnapshotEnd", ...start })
            return
          }
          yield* out.flush
        }
      })

    const probe: Effect.Effect<void, ClientError> = Effect.suspend(() =>
      fetchText(client, new Pager({ ...listing, pageSize: 1 }).request, NO_RETRY),
    ).pipe(
      Effect.flatMap((text) => parsePage(text, resourceName(resource))),
      Effect.map((page) => recovery.probed(page.version)),
    )

    const fail = (step: Step["_tag"], error: ClientError, origin: Origin): Effect.Effect<void, ClientError> => {
      if (!recovery.failed(step, error, origin, now())) return Effect.fail(error)
      out.pending.push({ _tag: "Failed", error })
      return Effect.void
    }

    const watch = (
      step: Extract<Step, { _tag: "watch" | "stream" }>,
      timeoutSeconds: number,
    ): Effect.Effect<void, ClientError> => {
      const from =
        step._tag === "watch"
          ? { resourceVersion: step.cursor }
          : { sendInitialEvents: "true", resourceVersionMatch: "NotOlderThan" }
      const request: ApiRequest = {
        ...listing.request,
        verb: "watch",
        query: {
          ...listing.request.query,
          ...from,
          allowWatchBookmarks: "true",
          timeoutSeconds: String(timeoutSeconds),
        },
      }
      const operation = operationOf(request)
      const session = new Session<I>({ source, recovery, operation, bounds: listing, now }, step._tag === "stream")
      const patience = (): number => (session.inSnapshot ? STREAMING_SILENCE : timeoutSeconds * 1000 + SILENCE_MARGIN)
      let origin: Origin = "request"

      const noteDrops = (): void => {
        if (!session.takeDrops()) return
        recovery.requestRelist("dropped-events", now())
        relistWanted.unsafeOpen()
      }

      const read = (heard: () => void): Effect.Effect<void, ClientError> =>
        Effect.scoped(
          Effect.flatMap(client.request(request, NO_RETRY), (response) => {
            origin = "body"
            if (step._tag === "stream")
              out.pending.push({ _tag: "SnapshotStart", cause: step.cause, suspect: step.suspect })
            else {
              recovery.connected(now())
              out.pending.push({ _tag: "Connected" })
            }
            const proceed = (): boolean => {
              heard()
              noteDrops()
              if (broken !== undefined) relistWanted.unsafeOpen()
              return session.stop === undefined
            }
            // Not `Stream.runForEachWhile`, which keeps every chunk alive until the stream ends.
            const sink = Sink.forEachChunkWhile((chunk: Chunk.Chunk<Uint8Array>) => {
              for (const bytes of chunk) session.push(bytes, out.pending)
              return Effect.map(out.flush, proceed)
            })
            return Effect.zipRight(out.flush, Stream.run(response.body, sink))
          }),
        )

      const conclude = (): Effect.Effect<void, ClientError> => {
        if (session.stop === "set-aside") return Effect.void
        if (session.stop !== undefined) {
          origin = "event"
          return Effect.fail(session.stop)
        }
        if (session.midLine || session.inSnapshot) {
          const detail = `the watch ended in the middle of ${session.inSnapshot ? "its snapshot" : "a line"}`
          return Effect.fail(new TransportError({ operation, detail }))
        }
        return Effect.sync(() => recovery.ended(session.delivered, now()))
      }

      // Live events keep flowing while a relist waits out its backoff, and a snapshot under way is finished first.
      const giveWay: Effect.Effect<void> = relistWanted.whenOpen(
        Effect.suspend(() =>
          session.inSnapshot
            ? Effect.zipRight(relistWanted.close, giveWay)
            : Effect.flatMap(reportBroken, () => sleep(recovery.wait(now()))),
        ),
      )
      const silent = (): TransportError => {
        origin = "body"
        return silence(operation, patience())
      }

      recovery.opening(now())
      return failOnSilence(patience, silent, read).pipe(
        Effect.flatMap(conclude),
        Effect.catchAll((error) => fail(session.inSnapshot ? "stream" : "watch", error, origin)),
        Effect.raceFirst(giveWay),
        Effect.zipRight(Effect.suspend(() => out.flush)),
        Effect.map(noteDrops),
      )
    }

    const turn: Effect.Effect<void, ClientError> = Effect.gen(function* () {
      jitter = yield* Random.next
      yield* reportBroken
      for (let wait = recovery.wait(now()); wait > 0; wait = recovery.wait(now())) yield* sleep(Math.ceil(wait))
      if (broken === undefined) relistWanted.unsafeClose()
      const { step } = recovery
      if (step._tag === "watch" || step._tag === "stream") {
        return yield* watch(step, yield* Random.nextIntBetween(FULL_WATCH / 1000, (2 * FULL_WATCH) / 1000))
      }
      yield* Effect.catchAll(step._tag === "list" ? list(step) : probe, (error) => fail(step._tag, error, "request"))
      yield* out.flush
    })
    return yield* Effect.forever(turn)
  })
