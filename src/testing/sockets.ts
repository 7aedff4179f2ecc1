// The kubelet's side of `exec`, `attach` and `portforward`, in memory.
import * as HttpClient from "@effect/platform/HttpClient"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { Inbox } from "../client/socket/inbox.js"
import { type Upgrade, upgradeOf, type Wire } from "../client/socket/upgrade.js"
import { requestError } from "../edition/effect3/http.js"
import { stringAt } from "../internal/json.js"
import { firstToEnd } from "../internal/race.js"
import { COMMAND, type Data, PORT, payloadOf, sendOn, textOf, V4, V5 } from "../operations/pods/channels.js"
import type { TerminalSize } from "../operations/pods/session.js"
import type { TestContainersService, TestPortConnection, TestProcess } from "./TestContainers.js"

type Script<A, B> = (peer: A) => Effect.Effect<B, unknown>

/** What a test has scripted for one cluster, by subresource. */
export interface Scripts {
  exec?: Script<TestProcess, number>
  attach?: Script<TestProcess, void>
  portforward?: Script<TestPortConnection, void>
}

export const makeTestContainers = (scripts: Scripts): TestContainersService => {
  const set = (script: Scripts): Effect.Effect<void> => Effect.sync(() => void Object.assign(scripts, script))
  return {
    onExec: (exec) => set({ exec }),
    onAttach: (attach) => set({ attach }),
    onPortForward: (portforward) => set({ portforward }),
  }
}

/** Gives the way to put a message into an inbox, which waits while that is full. */
const senderTo = (inbox: Inbox, signal: AbortSignal): ((message: Uint8Array) => Effect.Effect<boolean>) => {
  const room = Effect.unsafeMakeLatch(true)
  inbox.flow = { pause: () => room.unsafeClose(), resume: () => room.unsafeOpen() }
  signal.addEventListener("abort", () => room.unsafeOpen())
  return (message) =>
    Effect.suspend(() => {
      if (signal.aborted) return Effect.succeed(false)
      inbox.push(message)
      return Effect.as(room.await, true)
    })
}

/** The server's end of one socket. */
class Peer {
  /** Channel 0, which is stdin or a port's data. */
  readonly input = new Inbox(() => {})
  readonly sizes = new Inbox(() => {})
  readonly write: (channel: number) => (data: Data) => Effect.Effect<void>
  /** Aborted when either side has ended. */
  readonly ended = new AbortController()

  constructor(upgrade: Upgrade) {
    const { signal } = this.ended
    const protocol = upgrade.protocols.includes(V5) ? V5 : V4
    const [send, toInput] = [senderTo(upgrade.inbox, signal), senderTo(this.input, signal)]
    this.write = (channel) => (data) => Effect.asVoid(sendOn({ protocol, send: inTurn(send) }, channel, data))
    const receive = (message: Uint8Array): Effect.Effect<boolean> =>
      Effect.suspend(() => {
        if (message[0] === COMMAND.stdin) return toInput(payloadOf(message))
        if (message[0] === COMMAND.resize) this.sizes.push(payloadOf(message))
        else if (message[0] === COMMAND.close) this.input.end()
        return Effect.succeed(!signal.aborted)
      })
    upgrade.wire = { protocol, send: inTurn(receive) }
  }
}

const inTurn =
  (send: (message: Uint8Array<ArrayBuffer>) => Effect.Effect<boolean>): Wire["send"] =>
  (...messages) =>
    Effect.map(
      Effect.forEach(messages, (message) => send(message)),
      (sent) => sent.every(Boolean),
    )

const streamOf = (inbox: Inbox): Stream.Stream<Uint8Array> => Stream.orDie(inbox.stream((detail) => detail))

const sizeOf = (message: Uint8Array): TerminalSize => {
  const { Width: columns, Height: rows } = JSON.parse(textOf(message))
  return { columns, rows }
}

const statusOf = (exitCode: number): object =>
  exitCode === 0
    ? { status: "Success" }
    : {
        status: "Failure",
        reason: "NonZeroExitCode",
        details: { causes: [{ reason: "ExitCode", message: String(exitCode) }] },
      }

const unscripted = (method: keyof TestContainersService): string => `no script answers; call TestContainers.${method}`

/** `admitted` is the API server's answer to the handshake. */
const play = (scripts: Scripts, url: URL, admitted: unknown, peer: Peer): Effect.Effect<void, unknown> => {
  const field = (name: string): string => stringAt(admitted, name) ?? ""
  const pod = { namespace: field("namespace"), name: field("name") }
  const query = url.searchParams
  if (field("subresource") === "portforward") {
    const port = Number(query.get("ports"))
    const [write, complain] = [peer.write(PORT.data), peer.write(PORT.error)]
    const greeting = Uint8Array.of(port & 0xff, port >> 8)
    return Effect.flatMap(
      Effect.zipRight(write(greeting), complain(greeting)),
      () =>
        scripts.portforward?.({ pod, port, read: streamOf(peer.input), write }) ??
        complain(unscripted("onPortForward")),
    )
  }
  if (query.get("stdin") !== "true") peer.input.end()
  const tty = query.get("tty") === "true"
  const running: TestProcess = {
    pod,
    container: field("container"),
    command: query.getAll("command"),
    tty,
    stdin: streamOf(peer.input),
    sizes: Stream.map(streamOf(peer.sizes), sizeOf),
    stdout: peer.write(COMMAND.stdout),
    stderr: peer.write(tty ? COMMAND.stdout : COMMAND.stderr),
  }
  const finish = (status: object): Effect.Effect<void> => peer.write(COMMAND.status)(JSON.stringify(status))
  const isExec = field("subresource") === "exec"
  const run = isExec ? scripts.exec?.(running) : scripts.attach && Effect.as(scripts.attach(running), 0)
  return run
    ? Effect.flatMap(run, (exitCode) => finish(statusOf(exitCode)))
    : finish({ status: "Failure", message: unscripted(isExec ? "onExec" : "onAttach") })
}

/** Runs a script until it ends or its caller leaves. */
const serve = (script: (peer: Peer) => Effect.Effect<void, unknown>, upgrade: Upgrade): Effect.Effect<unknown> => {
  const peer = new Peer(upgrade)
  const left = Effect.async<void>((resume) => {
    if (upgrade.signal.aborted) resume(Effect.void)
    upgrade.signal.addEventListener("abort", () => resume(Effect.void))
  })
  const close = (code: number): Effect.Effect<void> =>
    Effect.sync(() => {
      peer.ended.abort()
      upgrade.inbox.close(code)
    })
  return firstToEnd(
    Effect.suspend(() => script(peer)),
    left,
  ).pipe(
    Effect.matchCauseEffect({
      onSuccess: () => close(1000),
      onFailure: (cause) =>
        Effect.zipRight(
          Cause.isDie(cause) ? Effect.logError("A container's script threw", cause) : Effect.void,
          close(1006),
        ),
    }),
    Effect.interruptible,
    Effect.forkDaemon,
  )
}

/** Makes an in-memory client open the sockets that the server admits. The handshake is logged, and meets faults. */
export const withSockets = (http: HttpClient.HttpClient, scripts: Scripts): HttpClient.HttpClient =>
  HttpClient.transform(http, (send, request) =>
    Effect.flatMap(upgradeOf(request), (upgrade) => {
      if (upgrade === undefined) return send
      const begin = Effect.try({
        try: () => upgrade.begin(),
        catch: (cause) => requestError(request, "Transport", { cause }),
      })
      return Effect.tap(Effect.zipRight(begin, send), (response) =>
        response.status === 101
          ? Effect.flatMap(response.json, (admitted) =>
              serve((peer) => play(scripts, new URL(request.url), admitted, peer), upgrade),
            )
          : Effect.void,
      )
    }),
  )
