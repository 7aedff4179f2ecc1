import { setImmediate } from "node:timers"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import type { Take } from "../../edition/effect3/streams.js"

/**
 * How much may wait for the reader before the response is paused. Node reads up to 2 MiB in one turn of its event
 * loop, and this is well above that, so that a reader which keeps up never pays for a pause.
 */
const HIGH_WATER_BYTES = 2 ** 22
/** About what a Buffer costs beyond its bytes, so that a flood of tiny ones is bounded too. */
const PART_OVERHEAD = 128

/** Stops and restarts the bytes of one response. */
export interface FlowControl {
  pause(): void
  resume(): void
}

const outcomeOf = (end: Option.Option<unknown>): Effect.Effect<undefined, unknown> =>
  Option.isSome(end) ? Effect.fail(end.value) : Effect.succeed(undefined)

/** The part of a response's body that has arrived and not been read. It has one reader, which pulls or is called. */
export class BodyBuffer {
  readonly #flow: FlowControl
  #parts: Array<Uint8Array> = []
  #size = 0
  /** Set once no more will come: to `none` at a proper end, or else to the error. */
  #end: Option.Option<unknown> | undefined
  /** Called after each part and at the end, while a reader waits. */
  #notify: (() => void) | undefined

  constructor(flow: FlowControl) {
    this.#flow = flow
  }

  push(part: Uint8Array): void {
    this.#parts.push(part)
    this.#size += part.length + PART_OVERHEAD
    if (this.#size >= HIGH_WATER_BYTES) this.#flow.pause()
    this.#notify?.()
  }

  close(failure: Option.Option<unknown>): void {
    this.#end ??= failure
    this.#notify?.()
  }

  #take(): Array<Uint8Array> {
    const parts = this.#parts
    const paused = this.#size >= HIGH_WATER_BYTES
    this.#parts = []
    this.#size = 0
    // After the end, an HTTP/1.1 connection may already be serving another request.
    if (paused && this.#end === undefined) this.#flow.resume()
    return parts
  }

  /** Everything that has arrived, as one chunk. What came before a failure is handed over before it. */
  pull(): Take<Uint8Array, unknown> {
    return Effect.suspend(() => {
      if (this.#parts.length > 0) return Effect.succeed(this.#take())
      if (this.#end !== undefined) return outcomeOf(this.#end)
      return Effect.async<ReadonlyArray<Uint8Array> | undefined, unknown>((resume) => {
        // Waits for the event loop to finish this round of reads, so that they all go in one chunk.
        this.#notify = () => {
          this.#notify = undefined
          setImmediate(() => resume(this.pull()))
        }
        if (this.#parts.length > 0 || this.#end !== undefined) this.#notify()
      })
    })
  }

  /** Calls `receive` from the socket's own callback, until it returns false or the body ends. */
  forEach(receive: (parts: ReadonlyArray<Uint8Array>) => boolean): Effect.Effect<void, unknown> {
    return Effect.async<void, unknown>((resume) => {
      const finish = (result: Effect.Effect<void, unknown>): void => {
        this.#notify = undefined
        resume(result)
      }
      const deliver = (): void => {
        try {
          // Taking can resume the response, which may deliver more at once. That waits its turn.
          this.#notify = undefined
          let more = true
          while (more && this.#parts.length > 0) more = receive(this.#take())
          if (!more) finish(Effect.void)
          else if (this.#end === undefined) this.#notify = deliver
          else finish(outcomeOf(this.#end))
        } catch (defect) {
          finish(Effect.die(defect))
        }
      }
      deliver()
      return Effect.sync(() => {
        this.#notify = undefined
      })
    })
  }
}
