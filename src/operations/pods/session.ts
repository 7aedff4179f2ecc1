// One `exec` or `attach`, from the handshake to the Status.
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Fiber from "effect/Fiber"
import * as Redacted from "effect/Redacted"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import type { Socket } from "../../client/socket/open.js"
import { isStream, type Take, takeOf } from "../../edition/effect3/streams.js"
import { firstToEnd } from "../../internal/race.js"
import { sleep } from "../../internal/time.js"
import { checkDuration } from "../../model/duration.js"
import { refuse } from "../../model/input.js"
import { type ClientError, InvalidInput, type Operation, TransportError } from "../../model/KubeError.js"
import type { ObjectRef } from "../../model/object.js"
import type { Client } from "../../writes/Client.js"
import { COMMAND, type Data, payloadOf, sendOn, textOf, V4, V5 } from "./channels.js"
import { exitCodeOf, withoutArguments } from "./commandStatus.js"
import { connect } from "./connect.js"

/** The size of a terminal, in characters. */
export interface TerminalSize {
  readonly columns: number
  readonly rows: number
}

/** Bytes that a process has printed. A piece may end in the middle of a line or a character. */
export interface Output {
  readonly channel: "stdout" | "stderr"
  readonly data: Uint8Array
}

/** Options for `execStream` and `attach`. */
export interface StreamOptions<E = never, R = never> {
  /** Needed if the Pod has more than one. */
  readonly container?: string | undefined
  /** The process's input, which is closed at its end. A Stream is pulled only as fast as the connection takes it. */
  readonly stdin?: string | Uint8Array | Stream.Stream<string | Uint8Array, E, R> | undefined
  /**
   * Set it to false for a process that needs no end of its input. An API server that closes stdin for us also reports
   * exit code 0 if it loses its own connection to the kubelet. Without that service, the loss is a `TransportError`.
   */
  readonly closeStdin?: boolean | undefined
  /**
   * Kubernetes before 1.30 cannot close stdin, so a process that reads to its end would wait for ever. There, this much
   * silence after the last input is a `TransportError`. Defaults to 10 seconds.
   */
  readonly stdinCloseTimeout?: Duration.DurationInput | undefined
  /** Gives the process a terminal: of the default size, of this one, or of each in turn. All output is then `stdout`. */
  readonly tty?: boolean | TerminalSize | Stream.Stream<TerminalSize, E, R> | undefined
}

/** A command to start, or the process that the container already runs. */
export type Program = { readonly command: ReadonlyArray<string> } | "attach"

export interface Session<E> {
  readonly operation: Operation
  /** The output. It ends only once there is an exit code. */
  readonly take: Take<Output, ClientError | E>
  readonly exitCode: () => number
}

const checkCommand = (command: ReadonlyArray<string>): Either.Either<void, InvalidInput> => {
  if (!Array.isArray(command) || !command[0])
    return refuse("command", 'expected a list of a program and its arguments, such as ["ls", "-l"]; no shell splits it')
  // A URL would carry another character in place of broken Unicode, and a process can be given no NUL.
  const bad = command.findIndex((word) => typeof word !== "string" || /[\0\p{Surrogate}]/u.test(word))
  return bad < 0 ? Either.void : refuse("command", `item ${bad} is not a string, or holds a NUL or broken Unicode`)
}

const isMany = <A, E, R>(given: A | Stream.Stream<A, E, R>): given is Stream.Stream<A, E, R> =>
  typeof given === "object" && given !== null && isStream(given)

const sendData = (socket: Socket, data: Data, close: boolean): Effect.Effect<boolean, InvalidInput> =>
  typeof data === "string" || ArrayBuffer.isView(data)
    ? sendOn(socket, COMMAND.stdin, data, { close })
    : Effect.fail(new InvalidInput({ field: "stdin", detail: "expected a string, a Uint8Array, or a Stream of those" }))

const sendSize = (socket: Socket, { columns, rows }: TerminalSize): Effect.Effect<boolean, InvalidInput> =>
  [columns, rows].every((count) => Number.isInteger(count) && count >= 0 && count < 2 ** 16)
    ? sendOn(socket, COMMAND.resize, JSON.stringify({ Width: columns, Height: rows }))
    : Effect.fail(new InvalidInput({ field: "tty", detail: "expected columns and rows from 0 to 65535" }))

export const openSession = <E, R>(
  pod: ObjectRef,
  program: Program,
  { container, stdin, tty = false, closeStdin = true, stdinCloseTimeout = "10 seconds" }: StreamOptions<E, R>,
): Effect.Effect<Session<E>, ClientError, Client | Scope.Scope | R> =>
  Effect.gen(function* () {
    const words = program === "attach" ? undefined : program.command
    if (program !== "attach") yield* checkCommand(program.command)
    const closeMillis = yield* checkDuration("stdinCloseTimeout", stdinCloseTimeout, { positive: true })
    const redact = withoutArguments(words ?? [])
    const flags = { stdin: stdin !== undefined, stdout: true, stderr: !tty, tty: Boolean(tty) }
    const query = { container, ...Object.fromEntries(Object.entries(flags).map(([name, on]) => [name, String(on)])) }
    const { socket, operation } = yield* connect(
      pod,
      { subresource: words ? "exec" : "attach", query, command: words && Redacted.make(words) },
      // The API server translates v5 for the kubelet, and reports success if that connection is cut. It passes v4
      // through, where a cut shows. So v5 is offered only when there is a stdin to close.
      { protocols: flags.stdin && closeStdin ? [V5, V4] : [V4], redact },
    )
    const broken = (detail: string): Effect.Effect<never, TransportError> =>
      Effect.fail(new TransportError({ operation, detail }))

    /** Each ends only by failing, and is raced anew against every wait for output. */
    const troubles: Array<Effect.Effect<never, ClientError | E>> = []
    if (typeof tty === "object") {
      const resize: Effect.Effect<unknown, E | InvalidInput, R> = isMany<TerminalSize, E, R>(tty)
        ? Stream.runForEachWhile(tty, (size) => sendSize(socket, size))
        : sendSize(socket, tty)
      const sizes = yield* Effect.forkScoped(Effect.interruptible(resize))
      troubles.push(Effect.zipRight(Effect.flatten(Fiber.await(sizes)), Effect.never))
    }
    if (stdin !== undefined) {
      const canClose = socket.protocol === V5
      const feed: Effect.Effect<boolean, E | InvalidInput, R> = isMany<Data, E, R>(stdin)
        ? Effect.zipRight(
            Stream.runForEachWhile(stdin, (data) => sendData(socket, data, false)),
            sendData(socket, "", canClose),
          )
        : sendData(socket, stdin, canClose)
      const fed = yield* Effect.forkScoped(Effect.interruptible(feed))
      const waiting = `this server cannot close stdin, and the process has been silent for ${closeMillis / 1000} s since its input ended (stdinCloseTimeout). Use a command that knows where its input ends, such as head -c, with closeStdin: false`
      const afterwards = canClose || !closeStdin ? Effect.never : Effect.zipRight(sleep(closeMillis), broken(waiting))
      troubles.push(Effect.zipRight(Effect.flatten(Fiber.await(fed)), afterwards))
    }
    const messages = troubles.reduce<Take<Uint8Array, ClientError | E>>(
      (wait, trouble) => firstToEnd(wait, trouble),
      yield* takeOf(socket.body),
    )

    let outcome: Either.Either<number, ClientError> | undefined
    const take: Take<Output, ClientError | E> = Effect.suspend(() => {
      if (outcome) return Either.isLeft(outcome) ? Effect.fail(outcome.left) : Effect.succeed(undefined)
      return Effect.flatMap(messages, (batch) => {
        if (batch === undefined) return broken("the connection ended with no exit code, and the process may still run")
        const outputs: Array<Output> = []
        for (const message of batch) {
          const [channel, data] = [message[0], payloadOf(message)]
          // The server opens with an empty message.
          if (data.length === 0) continue
          if (channel === COMMAND.stdout) outputs.push({ channel: "stdout", data })
          else if (channel === COMMAND.stderr) outputs.push({ channel: "stderr", data })
          else if (channel === COMMAND.status) outcome ??= exitCodeOf(textOf(data), operation, redact)
        }
        return outputs.length > 0 ? Effect.succeed(outputs) : take
      })
    })
    return { operation, take, exitCode: () => (outcome && Either.isRight(outcome) ? outcome.right : Number.NaN) }
  })
