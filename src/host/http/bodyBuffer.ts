import { setImmediate } from "node:timers"
import * as Chunk from "effect/Chunk"
import * as Effect from "effect/Effect"
import type * as Option from "effect/Option"

/**
 * How much may wait for the reader before the socket is left unread. Node reads up to 2 MiB in one turn of its event
 * loop, and this is well above that, so that a reader which keeps up never pays for a pause.
 */
const HIGH_WATER_BYTES = 2 ** 22
/** About what a Buffer costs beyond its bytes, so that a flood of tiny ones is bounded too. */
const PART_OVERHEAD = 128

/** The part of a body that has arrived and not been read. It has one reader. */
export class Inbox {
  #parts: Array<Uint8Array> = []
  #size = 0
  /** Set once no more will come: to `none` at a proper end, or else to what broke. */
  #end: Option.Option<unknown> | undefined
  #reader: (() => void) | undefined

  constructor(readonly source: { readonly pause: () => void; readonly resume: () => void }) {}

  push(part: Uint8Array): void {
    this.#parts.push(part)
    this.#size += part.length + PART_OVERHEAD
    if (this.#size >= HIGH_WATER_BYTES) this.source.pause()
    this.#wake()
  }

  close(failure: Option.Option<unknown>): void {
    this.#end ??= failure
    this.#wake()
  }

  /** Everything that has arrived, as one chunk. What came before a failure is handed over before it. */
  readonly pull: Effect.Effect<Chunk.Chunk<Uint8Array>, Option.Option<unknown>> = Effect.suspend(() => {
    const parts = this.#parts
    if (parts.length > 0) {
      this.#parts = []
      this.#size = 0
      // After the end, the connection may already be serving another request.
      if (this.#end === undefined) this.source.resume()
      return Effect.succeed(Chunk.unsafeFromArray(parts))
    }
    if (this.#end !== undefined) return Effect.fail(this.#end)
    return Effect.async<Chunk.Chunk<Uint8Array>, Option.Option<unknown>>((resume) => {
      this.#reader = () => resume(this.pull)
      if (this.#parts.length > 0 || this.#end !== undefined) this.#wake()
    })
  })

  /** Waits for the event loop to finish this round of reads, so that they all go in one chunk. */
  #wake(): void {
    if (this.#reader === undefined) return
    setImmediate(this.#reader)
    this.#reader = undefined
  }
}
