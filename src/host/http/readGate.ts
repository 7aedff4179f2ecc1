import type { Socket } from "node:net"
import { Duplex } from "node:stream"
import { setImmediate } from "node:timers"
import * as Effect from "effect/Effect"
import type { ReadControl } from "../../internal/push.js"

/** A turn of the event loop that read this much has probably not emptied the socket. */
const FULL_READ_BYTES = 2 ** 16
/** A server that never lets up is read in rounds of this many turns. */
const MAX_TURNS = 16

/**
 * Stops and restarts the reading of a TCP socket, beneath TLS and HTTP. Pausing a response would not do: the process
 * would still wake for each packet, to decrypt and buffer it.
 */
export class ReadGate implements ReadControl {
  #socket: Socket | undefined
  #bytes = 0

  /** Gives the stream to use in place of the socket. */
  wrap(socket: Socket): Duplex {
    this.#socket = socket
    const gated = new Duplex({
      read: () => void socket.resume(),
      write: (chunk: Uint8Array, _, done) => void socket.write(chunk, done),
      final: (done) => void socket.end(done),
      destroy: (error, done) => {
        socket.destroy()
        done(error)
      },
    })
    socket
      .on("data", (chunk: Uint8Array) => {
        this.#bytes += chunk.length
        if (!gated.push(chunk)) socket.pause()
      })
      .on("end", () => gated.push(null))
      .on("error", (error) => gated.destroy(error))
    return gated
  }

  pause(): void {
    this.#socket?.pause()
  }

  readonly drain: Effect.Effect<void> = Effect.async((resume) => {
    const read = (turn: number): void => {
      const before = this.#bytes
      setImmediate(() => {
        if (this.#bytes - before >= FULL_READ_BYTES && turn < MAX_TURNS) read(turn + 1)
        else resume(Effect.void)
      })
    }
    this.#socket?.resume()
    read(1)
  })
}
