import { createServer, type Socket } from "node:net"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Runtime from "effect/Runtime"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import { firstToEnd } from "../../internal/race.js"
import { describeThrown } from "../../internal/thrown.js"
import { sleep } from "../../internal/time.js"
import { checkInteger } from "../../model/input.js"
import type { ClientError } from "../../model/KubeError.js"
import type { ObjectRef } from "../../model/object.js"
import { type PortConnection, portForward } from "../../operations/pods/portForward.js"
import type { Client } from "../../writes/Client.js"

/** Options for {@link listen}. */
export interface Options {
  /** Defaults to 0, which takes a free one. */
  readonly localPort?: number | undefined
}

/** Where the local end is. */
export interface Address {
  readonly host: string
  readonly port: number
}

/** The local port could not be listened on, as when it is in use. */
export class ListenError extends Data.TaggedError("ListenError")<{ readonly port: number; readonly cause: unknown }> {
  override get message(): string {
    return `Cannot listen on local port ${this.port}: ${describeThrown(this.cause)}`
  }
}

/** Whoever can connect acts with our credentials, so only this machine may. */
const HOST = "127.0.0.1"

/** The Pod cannot be told that the local side has ended, so what it sends is passed on until it is silent this long. */
const LINGER_MILLIS = 1000

/** Ends with the local side's input. */
const upload = (local: Socket, remote: PortConnection): Effect.Effect<void, ClientError> =>
  Effect.suspend(() => {
    const next = Effect.async<Uint8Array | undefined>((resume) => {
      const stop = (): void => void local.off("readable", check).off("end", check).off("close", check)
      const check = (): void => {
        const part: Uint8Array | null = local.read()
        if (part === null && !local.destroyed && !local.readableEnded) return
        stop()
        resume(Effect.succeed(part ?? undefined))
      }
      local.on("readable", check).on("end", check).on("close", check)
      check()
      return Effect.sync(stop)
    })
    // A write fails when the Pod has closed, and what it sent before that has yet to be passed on.
    const loop: Effect.Effect<void> = Effect.flatMap(next, (part) =>
      part
        ? Effect.matchEffect(remote.write(part), { onFailure: () => Effect.never, onSuccess: () => loop })
        : Effect.void,
    )
    return loop
  })

/** Ends once nothing has been written to the local side for a while. */
const linger = (local: Socket): Effect.Effect<void> =>
  Effect.suspend(() => {
    if (local.destroyed) return Effect.void
    const before = local.bytesWritten
    return Effect.flatMap(sleep(LINGER_MILLIS), () =>
      local.bytesWritten === before && local.writableLength === 0 ? Effect.void : linger(local),
    )
  })

const download = (local: Socket, remote: PortConnection): Effect.Effect<void, ClientError> =>
  Stream.runForEachWhile(remote.read, (part) =>
    Effect.async<boolean>((resume) => void local.write(part, (error) => resume(Effect.succeed(!error)))),
  )

/**
 * Listens on 127.0.0.1 until the scope closes, and joins each connection to a port of a Pod, as `kubectl port-forward`
 * does. It first makes one connection of its own, so that a missing Pod or permission is an error here. A later
 * failure resets that one local connection, and is logged.
 */
export const listen = (
  pod: ObjectRef,
  port: number,
  { localPort = 0 }: Options = {},
): Effect.Effect<Address, ListenError | ClientError, Client | Scope.Scope> =>
  Effect.gen(function* () {
    yield* checkInteger("localPort", localPort, 0, 65535)
    yield* Effect.scoped(portForward(pod, port))
    const scope = yield* Effect.scope
    const fork = Runtime.runFork(yield* Effect.runtime<Client>())
    const locals = new Set<Socket>()
    const serve = (local: Socket): Effect.Effect<void, never, Client> =>
      Effect.flatMap(portForward(pod, port), (remote) =>
        firstToEnd(download(local, remote), Effect.zipRight(upload(local, remote), linger(local))),
      ).pipe(
        Effect.scoped,
        Effect.matchEffect({
          onSuccess: () => Effect.sync(() => void local.end().resume()),
          onFailure: (error) =>
            Effect.map(Effect.logWarning(error.message), () => void (local.destroyed || local.resetAndDestroy())),
        }),
      )
    const server = createServer({ allowHalfOpen: true, noDelay: true }, (local) => {
      locals.add(local)
      local.on("error", () => {}).on("close", () => locals.delete(local))
      fork(Effect.forkIn(Effect.interruptible(serve(local)), scope))
    })
    yield* Effect.acquireRelease(
      Effect.async<void, ListenError>((resume) => {
        server.on("error", (cause) => resume(Effect.fail(new ListenError({ port: localPort, cause }))))
        server.listen({ port: localPort, host: HOST }, () => resume(Effect.void))
      }),
      () =>
        Effect.async<void>((resume) => {
          server.close(() => resume(Effect.void))
          for (const local of locals) local.destroy()
        }),
    )
    const bound = server.address()
    if (bound === null || typeof bound === "string") return yield* Effect.dieMessage("The server has no port")
    return { host: HOST, port: bound.port }
  })
