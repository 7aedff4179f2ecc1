import * as Effect from "effect/Effect"
import { sleep } from "../internal/time.js"
import type { EventSink } from "./sink.js"

/** A window that has collected this much ends early, so that memory stays bounded. */
const MAX_HELD_BYTES = 2 ** 22

/**
 * The `batchWindow` of one watch request. An event that follows a quiet window is delivered at once and opens a window.
 * Those that arrive within it are delivered together at its end, and open the next.
 */
export class BatchWindow {
  readonly #millis: number
  readonly #sink: EventSink<unknown>
  readonly #opened = Effect.unsafeMakeLatch()
  #open = false
  #heldBytes = 0

  constructor(millis: number, sink: EventSink<unknown>) {
    this.#millis = millis
    this.#sink = sink
  }

  /** Says whether the pending events, to which so many bytes were just added, should wait for the window's end. */
  holds(bytes: number): boolean {
    if (this.#open) {
      this.#heldBytes += bytes
      if (this.#heldBytes < MAX_HELD_BYTES) return true
      this.#heldBytes = 0
    } else if (this.#sink.pending.length > 0) {
      this.#open = true
      this.#opened.unsafeOpen()
    }
    return false
  }

  /** Times the windows, for ever. */
  run(flush: Effect.Effect<unknown>): Effect.Effect<never> {
    const window: Effect.Effect<never> = Effect.flatMap(sleep(this.#millis), () => {
      this.#heldBytes = 0
      if (this.#sink.pending.length > 0) return Effect.zipRight(flush, window)
      this.#open = false
      this.#opened.unsafeClose()
      return this.#opened.whenOpen(window)
    })
    return this.#opened.whenOpen(window)
  }
}
