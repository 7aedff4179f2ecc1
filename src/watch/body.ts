import * as Effect from "effect/Effect"
import type * as Stream from "effect/Stream"
import { pushStreamOf } from "../client/push.js"
import { forEachBatch } from "../edition/effect3/streams.js"
import { firstToEnd } from "../internal/race.js"
import { BatchWindow } from "./batching.js"
import type { WatchEvent } from "./events.js"
import type { EventReader } from "./reader.js"
import type { EventSink } from "./sink.js"

/** The API server closes a watch whose writes block, so a long window still reads its socket this often. */
const LONGEST_PAUSE = 50

/** What reads the body of one watch request. */
export interface BodyConsumer<I> {
  readonly reader: EventReader<I>
  readonly sink: EventSink<WatchEvent<I>>
  /** In milliseconds. Zero means none. */
  readonly batchWindow: number
  readonly onBytes: () => void
  readonly onDelivered: () => void
}

/**
 * Feeds a watch's bytes to its reader and the events to its sink, until the body ends or the reader stops.
 * If the body pushes and the sink is a callback, an event goes from the socket to the informer's listeners in one call.
 */
export const readBody = <I, E>(
  body: Stream.Stream<Uint8Array, E>,
  { reader, sink, batchWindow, onBytes, onDelivered }: BodyConsumer<I>,
): Effect.Effect<void, E> => {
  const pushStream = pushStreamOf(body)
  const { flushSync } = sink
  // As much of the window as can be is spent with the socket unread, and for the rest its events are held back.
  const readControl = flushSync && pushStream.readControl
  const pause = readControl ? Math.min(batchWindow, LONGEST_PAUSE) : 0
  const window = batchWindow > pause ? new BatchWindow(batchWindow - pause, sink) : undefined
  const flush = Effect.map(flushSync ? Effect.sync(flushSync) : sink.flush, () => {
    onDelivered()
    return reader.stopReason === undefined
  })

  /** Says whether the events are to be delivered now. A streaming list never waits for a window. */
  const read = (parts: ReadonlyArray<Uint8Array>): boolean => {
    const live = !reader.inSnapshot
    let length = 0
    onBytes()
    for (const bytes of parts) {
      reader.push(bytes, sink.pending)
      length += bytes.length
    }
    if (pause > 0 && live && sink.pending.length > 0) readControl?.pauseFor(pause)
    return !(window !== undefined && live && reader.stopReason === undefined && window.holds(length))
  }

  const consume =
    flushSync === undefined
      ? forEachBatch(body, (parts) => (read(parts) ? flush : Effect.succeed(true)))
      : pushStream.run((parts) => {
          if (read(parts)) {
            flushSync()
            onDelivered()
          }
          return reader.stopReason === undefined
        })
  if (window === undefined) return consume
  return firstToEnd(consume, window.run(flush))
}
