import * as Effect from "effect/Effect"
import type * as Stream from "effect/Stream"
import { streamOfBatches, type Take } from "../../edition/effect3/streams.js"
import { withPushStream } from "../push.js"

/** With this much unread, the sender is paused. */
const HIGH_WATER_BYTES = 2 ** 20
/** With this much unread, a sender that cannot be paused is given up. */
const MAX_BYTES = 2 ** 26
/** About what a message costs beyond its bytes, so that a flood of tiny ones is bounded too. */
const OVERHEAD = 128

/** Stops and restarts the messages of one socket. */
export interface Flow {
  pause(): void
  resume(): void
}

/** The messages that have arrived and not been read. It has one reader, which pulls or is called. */
export class Inbox {
  /** Absent where the runtime's WebSocket cannot be paused. */
  flow: Flow | undefined
  #messages: Array<Uint8Array> = []
  #size = 0
  #end: { readonly failure: string | undefined } | undefined
  #notify: (() => void) | undefined

  /** `onOverflow` closes the socket. */
  constructor(private readonly onOverflow: () => void) {}

  push(data: Uint8Array | ArrayBuffer | string): void {
    if (this.#end) return
    const message =
      typeof data === "string" ? new TextEncoder().encode(data) : "buffer" in data ? data : new Uint8Array(data)
    if (!this.flow && this.#size > MAX_BYTES) {
      this.end(`the reader is ${MAX_BYTES / 2 ** 20} MiB behind, and this runtime cannot pause a WebSocket`)
      this.onOverflow()
      return
    }
    this.#messages.push(message)
    this.#size += message.length + OVERHEAD
    if (this.#size >= HIGH_WATER_BYTES) this.flow?.pause()
    this.#notify?.()
  }

  /** No more will come. The reader gets the failure after the messages that came before it. */
  end(failure?: string): void {
    this.#end ??= { failure }
    this.#notify?.()
  }

  /** Ends by a WebSocket's close code. 1005 is a closing handshake without one. */
  close(code: number): void {
    this.end(code === 1000 || code === 1005 ? undefined : `the connection was reset (WebSocket close code ${code})`)
  }

  #take(): Array<Uint8Array> {
    const messages = this.#messages
    const paused = this.#size >= HIGH_WATER_BYTES
    this.#messages = []
    this.#size = 0
    if (paused) this.flow?.resume()
    return messages
  }

  /** One element for each message. It offers the push path too. */
  stream<E>(broken: (detail: string) => E): Stream.Stream<Uint8Array, E> {
    const run = (receive: (messages: ReadonlyArray<Uint8Array>) => boolean): Effect.Effect<void, E> =>
      Effect.async<void, E>((resume) => {
        const deliver = (): void => {
          this.#notify = undefined
          try {
            let more = true
            while (more && this.#messages.length > 0) more = receive(this.#take())
            if (more && !this.#end) this.#notify = deliver
            else resume(more && this.#end?.failure ? Effect.fail(broken(this.#end.failure)) : Effect.void)
          } catch (defect) {
            resume(Effect.die(defect))
          }
        }
        deliver()
        return Effect.sync(() => {
          this.#notify = undefined
        })
      })
    const take: Take<Uint8Array, E> = Effect.suspend(() => {
      let taken: ReadonlyArray<Uint8Array> | undefined
      const once = run((messages) => {
        taken = messages
        return false
      })
      return Effect.map(once, () => taken)
    })
    return withPushStream(streamOfBatches(take), { run, stop: () => this.end() })
  }
}
