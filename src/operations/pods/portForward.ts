import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type * as Stream from "effect/Stream"
import { streamOfBatches, type Take, takeOf } from "../../edition/effect3/streams.js"
import { checkInteger } from "../../model/input.js"
import { type ClientError, TransportError } from "../../model/KubeError.js"
import type { ObjectRef } from "../../model/object.js"
import type { Client } from "../../writes/Client.js"
import { PORT, payloadOf, sendOn, textOf, V4 } from "./channels.js"
import { connect } from "./connect.js"

/** One TCP connection to a port of a Pod. */
export interface PortConnection {
  /**
   * What the Pod sends, until it closes the connection. It is for one reader at a time, and a slow one slows the Pod
   * down. If nothing listens on the port, this is what fails.
   */
  readonly read: Stream.Stream<Uint8Array, TransportError>
  /** Sends bytes, or text as UTF-8, and ends when there is room for more. Concurrent writes are never mixed. */
  readonly write: (data: string | Uint8Array) => Effect.Effect<void, TransportError>
}

const MAX_DETAIL = 4096

/**
 * Connects to a port of a Pod, through the API server. Closing the scope closes the connection; the protocol cannot
 * close one direction alone. Given a Pod that was read, a new Pod of the same name gives `NotFound`.
 */
export const portForward = (
  pod: ObjectRef,
  port: number,
): Effect.Effect<PortConnection, ClientError, Client | Scope.Scope> =>
  Effect.gen(function* () {
    yield* checkInteger("port", port, 1, 65535)
    const request = { subresource: "portforward", query: { ports: String(port) } }
    const { socket, operation } = yield* connect(pod, request, { protocols: [V4] })
    const messages = yield* takeOf(socket.body)
    const begun = new Set<number | undefined>()
    /** What has arrived and not been read, the next one last. */
    const parts: Array<Uint8Array> = []
    let failure: TransportError | undefined
    const take: Take<Uint8Array, TransportError> = Effect.suspend(() => {
      // One at a time, so that a reader which stops early leaves the rest to the next.
      const part = parts.pop()
      if (part) return Effect.succeed([part])
      if (failure) return Effect.fail(failure)
      return Effect.flatMap(messages, (batch) => {
        if (batch === undefined) return Effect.succeed(undefined)
        for (const message of batch) {
          const channel = message[0]
          const data = payloadOf(message).subarray(begun.has(channel) ? 0 : 2)
          begun.add(channel)
          if (data.length === 0) continue
          if (channel === PORT.data) parts.push(data)
          else failure ??= new TransportError({ operation, detail: textOf(data.subarray(0, MAX_DETAIL)) })
        }
        parts.reverse()
        return take
      })
    })
    const writing = yield* Effect.makeSemaphore(1)
    return {
      read: streamOfBatches(take),
      write: (data) =>
        Effect.flatMap(writing.withPermits(1)(sendOn(socket, PORT.data, data)), (sent) =>
          sent
            ? Effect.void
            : Effect.fail(failure ?? new TransportError({ operation, detail: "the connection has ended" })),
        ),
    }
  })
