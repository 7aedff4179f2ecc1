import type { Socket } from "node:net"
import process from "node:process"
import { isRecord } from "../../internal/json.js"

const member = (owner: unknown, name: string): unknown => (isRecord(owner) ? owner[name] : undefined)

/** Stops or restarts the TCP connection beneath one of Deno's TLS sockets. Deno has no public way to do that. */
const setReading = (layer: Socket, reading: boolean): void => {
  const tcp = member(member(layer, "_handle"), "_nativeTcpHandle")
  const method = member(tcp, reading ? "readStart" : "readStop")
  if (typeof method === "function") method.call(tcp)
}

/**
 * Makes a paused TLS socket hold the server back, where Deno 2.9 would go on reading into memory without a limit.
 * `layers` are all the sockets of the connection, this one included.
 */
export const passPausesDown = (socket: Socket, layers: ReadonlyArray<Socket>): void => {
  if (process.versions.deno === undefined) return
  const follow = (): void => {
    // "resume" comes a tick late, and so may come after the next pause.
    if (!socket.destroyed) for (const layer of layers) setReading(layer, !socket.isPaused())
  }
  socket.on("pause", follow).on("resume", follow)
}
