import * as net from "node:net"
import { setImmediate, setTimeout } from "node:timers"
import type { ReadControl } from "../../client/push.js"
import type { Address } from "./tunnel.js"

/** If this much was waiting after a pause, the server may have more, and another pause would let the watch fall behind. */
const BACKLOG_BYTES = 2 ** 16

/**
 * A TCP connection whose reading can be stopped, beneath TLS and HTTP. Pausing a response would not do: the process
 * would still wake for each packet, to decrypt and buffer it.
 */
export class ReadGate implements ReadControl {
  #socket: net.Socket | undefined
  #bytesAtLastPause = 0
  #pausing = false

  /** Gives the socket to run TLS over. */
  connect(address: Address): net.Socket {
    // Only with `onread` does a paused socket stop reading at once. TLS takes the bytes, so the callback gets none.
    this.#socket = net.connect({ ...address, onread: { buffer: Buffer.alloc(1), callback: () => true } })
    return this.#socket
  }

  pauseFor(millis: number): void {
    const socket = this.#socket
    if (this.#pausing || socket === undefined) return
    this.#pausing = true
    // After the event loop has read all that is waiting.
    setImmediate(() => {
      const { bytesRead } = socket
      const behind = bytesRead - this.#bytesAtLastPause >= BACKLOG_BYTES
      this.#bytesAtLastPause = bytesRead
      this.#pausing = !behind
      if (behind) return
      socket.pause()
      setTimeout(this.#resume, millis)
    })
  }

  readonly #resume = (): void => {
    this.#pausing = false
    this.#socket?.resume()
  }
}
