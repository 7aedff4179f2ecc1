// The `channel.k8s.io` protocols: several streams on one WebSocket, where each message begins with its stream's number.
import * as Effect from "effect/Effect"
import type { Wire } from "../../client/socket/upgrade.js"

export const V4 = "v4.channel.k8s.io"
/** Adds a message that closes a channel. */
export const V5 = "v5.channel.k8s.io"

/** The channels of `exec` and `attach`. */
export const COMMAND = { stdin: 0, stdout: 1, stderr: 2, status: 3, resize: 4, close: 255 } as const
/** The channels of a port-forward. The first message on each is the port. */
export const PORT = { data: 0, error: 1 } as const

/** What Go copies at a time. The server refuses a message above 32 MiB. */
const MAX_PAYLOAD = 2 ** 15

/** Text is sent as UTF-8. */
export type Data = string | Uint8Array

export const bytesOf = (data: Data): Uint8Array => (typeof data === "string" ? new TextEncoder().encode(data) : data)

/** A byte order mark is kept, as part of what was printed. */
export const textOf = (bytes: Uint8Array): string => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes)

export const frame = (channel: number, payload: Uint8Array): Uint8Array<ArrayBuffer> => {
  const message = new Uint8Array(payload.length + 1)
  message[0] = channel
  message.set(payload, 1)
  return message
}

/** A plain `Uint8Array` on every runtime, where `subarray` would give Node's `Buffer`. */
export const payloadOf = ({ buffer, byteOffset, length }: Uint8Array): Uint8Array =>
  length === 0 ? new Uint8Array() : new Uint8Array(buffer, byteOffset + 1, length - 1)

/**
 * Sends data in pieces, each when there is room for it. Gives false if the socket has ended.
 *
 * With `close`, the channel is closed in the same write as the last piece. A close that came after the process had
 * ended would make the server reset the connection, and the output still on its way would be lost.
 */
export const sendOn = (wire: Wire, channel: number, data: Data, { close = false } = {}): Effect.Effect<boolean> =>
  Effect.gen(function* () {
    const bytes = bytesOf(data)
    const closing = close ? [Uint8Array.of(COMMAND.close, channel)] : []
    for (let start = 0; start < bytes.length; start += MAX_PAYLOAD) {
      const piece = frame(channel, bytes.subarray(start, start + MAX_PAYLOAD))
      if (start + MAX_PAYLOAD >= bytes.length) return yield* wire.send(piece, ...closing)
      if (!(yield* wire.send(piece))) return false
    }
    return !close || (yield* wire.send(...closing))
  })
