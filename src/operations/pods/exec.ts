import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { streamOfBatches } from "../../edition/effect3/streams.js"
import { positiveInteger } from "../../model/input.js"
import { type ClientError, LimitExceeded } from "../../model/KubeError.js"
import { keyOf, type ObjectRef } from "../../model/object.js"
import type { Client } from "../../writes/Client.js"
import { textOf } from "./channels.js"
import { type Output, openSession, type Program, type StreamOptions } from "./session.js"

/** Options for {@link exec}. */
export interface ExecOptions<E = never, R = never> extends Omit<StreamOptions<E, R>, "tty"> {
  /** More output than this, on both channels together, fails with `LimitExceeded`. Defaults to 16 MiB. */
  readonly maxOutputBytes?: number | undefined
}

/** How a command ended, and what it printed. */
export interface ExecResult {
  readonly exitCode: number
  /** Read as UTF-8. */
  readonly stdout: string
  /** Read as UTF-8. */
  readonly stderr: string
  /** The very bytes, for output that is not text. */
  readonly stdoutBytes: Uint8Array
}

/** The process behind a Stream of output ended with an exit code other than 0, so the output may be incomplete. */
export class CommandFailed extends Data.TaggedError("CommandFailed")<{
  readonly namespace: string
  readonly name: string
  readonly exitCode: number
}> {
  override get message(): string {
    return `A command in Pod ${JSON.stringify(keyOf(this))} ended with exit code ${this.exitCode}`
  }
}

/** Copies what it is given, since a piece of output keeps alive the whole buffer that it arrived in. */
class Collector {
  length = 0
  #bytes = new Uint8Array()

  add(data: Uint8Array): void {
    const end = this.length + data.length
    if (end > this.#bytes.length) {
      const larger = new Uint8Array(Math.max(end, 2 * this.#bytes.length))
      larger.set(this.#bytes)
      this.#bytes = larger
    }
    this.#bytes.set(data, this.length)
    this.length = end
  }

  get bytes(): Uint8Array {
    return this.#bytes.slice(0, this.length)
  }
}

/**
 * Runs a program in a container, with no shell, and gives its exit code and output. An exit code other than 0 is no
 * error. It is never retried. After a `TransportError` or an interruption, the program may have run, or may still run.
 * Given a Pod that was read, a new Pod of the same name gives `NotFound`.
 */
export const exec = <E = never, R = never>(
  pod: ObjectRef,
  command: ReadonlyArray<string>,
  options: ExecOptions<E, R> = {},
): Effect.Effect<ExecResult, ClientError | E, Client | R> =>
  Effect.scoped(
    Effect.gen(function* () {
      const limit = yield* positiveInteger("maxOutputBytes", options.maxOutputBytes ?? 2 ** 24)
      const { operation, take, exitCode } = yield* openSession(pod, { command }, { ...options, tty: false })
      const printed = { stdout: new Collector(), stderr: new Collector() }
      for (let batch = yield* take; batch !== undefined; batch = yield* take) {
        for (const { channel, data } of batch) {
          if (printed.stdout.length + printed.stderr.length + data.length > limit) {
            const detail = `the output is longer than ${limit} bytes (maxOutputBytes); Pods.execStream has no limit`
            return yield* new LimitExceeded({ operation, detail })
          }
          printed[channel].add(data)
        }
      }
      const stdoutBytes = printed.stdout.bytes
      return { exitCode: exitCode(), stdout: textOf(stdoutBytes), stderr: textOf(printed.stderr.bytes), stdoutBytes }
    }),
  )

const outputOf = <E, R>(
  pod: ObjectRef,
  program: Program,
  options: StreamOptions<E, R>,
): Stream.Stream<Output, CommandFailed | ClientError | E, Client | R> =>
  Stream.unwrapScoped(
    Effect.map(openSession(pod, program, options), ({ operation: { namespace = "", name = "" }, take, exitCode }) =>
      streamOfBatches(
        Effect.flatMap(take, (batch) =>
          batch === undefined && exitCode() !== 0
            ? Effect.fail(new CommandFailed({ namespace, name, exitCode: exitCode() }))
            : Effect.succeed(batch),
        ),
      ),
    ),
  )

/**
 * Like {@link exec}, with the output as it comes. Each run of the Stream runs the program once, and a slow reader slows
 * it down. The Stream ends only if the exit code is 0, and otherwise fails with {@link CommandFailed}.
 */
export const execStream = <E = never, R = never>(
  pod: ObjectRef,
  command: ReadonlyArray<string>,
  options: StreamOptions<E, R> = {},
): Stream.Stream<Output, CommandFailed | ClientError | E, Client | R> => outputOf(pod, { command }, options)

/**
 * Like {@link execStream}, for the process that a container already runs. `stdin` and `tty` need the same fields in the
 * container's spec. Container runtimes report no exit code here, so read that from the Pod's status.
 */
export const attach = <E = never, R = never>(
  pod: ObjectRef,
  options: StreamOptions<E, R> = {},
): Stream.Stream<Output, CommandFailed | ClientError | E, Client | R> => outputOf(pod, "attach", options)
