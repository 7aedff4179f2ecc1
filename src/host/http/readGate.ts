import * as net from "node:net"
import { Duplex } from "node:stream"
import { setImmediate, setTimeout } from "node:timers"
import type { ReadControl } from "../../internal/push.js"
import type { Address } from "./tunnel.js"

const BUFFER_BYTES = 2 ** 16

/**
 * A TCP connection whose reading can be stopped, beneath TLS and HTTP. Pausing a response would not do: the process
 * would still wake for each packet, to decrypt and buffer it.
 */
export class ReadGate implements ReadControl {
  #socket: net.Socket | undefined
  /** How much has been read since the socket was last paused, or found to be behind. */
  #bytes = 0
  #pausing = false

  /** Gives the socket, and the stream to run TLS over in its place. */
  connect(address: Address): { readonly socket: net.Socket; readonly stream: Duplex } {
    const stream = new Duplex({
      // TLS inherits this, and HTTP/2 learns that the server has hung up only when the TLS socket closes.
      allowHalfOpen: false,
      read: () => {
        if (!this.#pausing) socket.resume()
      },
      write: (chunk: Uint8Array, _, done) => void socket.write(chunk, done),
      final: (done) => void socket.end(done),
      destroy: (error, done) => {
        socket.destroy()
        done(error)
      },
    })
    // Only with `onread` does a paused socket stop reading at once, and not when its buffer is full.
    const callback = (length: number, buffer: Uint8Array): boolean => {
      this.#bytes += length
      return stream.push(Buffer.from(buffer.subarray(0, length)))
    }
    const socket = net.connect({ ...address, onread: { buffer: Buffer.allocUnsafe(BUFFER_BYTES), callback } })
    socket.on("end", () => stream.push(null)).on("error", (error) => stream.destroy(error))
    this.#socket = socket
    return { socket, stream }
  }

  pauseFor(millis: number): void {
    const socket = this.#socket
    if (this.#pausing || socket === undefined) return
    this.#pausing = true
    const resume = (): void => {
      this.#pausing = false
      socket.resume()
    }
    setImmediate(() => {
      // After a full buffer the server may have more waiting, and a pause would let the watch fall behind.
      const behind = this.#bytes >= BUFFER_BYTES
      this.#bytes = 0
      if (behind) return resume()
      socket.pause()
      setTimeout(resume, millis)
    })
  }
}
