// Asks one process for its explanations: on this machine, or in a Pod through the API server.
import { Buffer } from "node:buffer"
import { connect } from "node:net"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Stream from "effect/Stream"
import type { ClientService } from "../../client/service.js"
import { at } from "../../internal/json.js"
import { failAfter } from "../../internal/race.js"
import { describeThrown } from "../../internal/thrown.js"
import type { ObjectName } from "../../model/object.js"
import { type ExplainAnswer, FORMAT, type OverviewAnswer } from "../../observability/answers.js"
import { portForward } from "../../operations/pods/portForward.js"
import { Client } from "../../writes/Client.js"

const TIMEOUT = "15 seconds"
const MAX_BYTES = 16 * 1024 * 1024

/** An operator could not be asked. */
export class NoAnswer extends Data.TaggedError("NoAnswer")<{ readonly message: string }> {}

export interface Operator {
  /** Such as `http://127.0.0.1:18081` or `Pod shop-system/shop-5d8f-x2x4q`. */
  readonly name: string
  /** The body at a path, or else why there is none. */
  readonly get: (path: string) => Effect.Effect<string, string>
}

/** An answer to HTTP/1.0 has no chunks and ends with the connection, so any pipe of bytes will do for a client. */
const requestFor = (path: string): string => `GET ${path} HTTP/1.0\r\nHost: localhost\r\n\r\n`

class Reply {
  readonly #parts: Array<Uint8Array> = []
  #size = 0

  /** Says whether there is room for more. */
  add(part: Uint8Array): boolean {
    this.#parts.push(part)
    this.#size += part.length
    return this.#size <= MAX_BYTES
  }

  body(): string {
    const text = Buffer.concat(this.#parts).toString()
    return text.slice(text.indexOf("\r\n\r\n") + 4)
  }
}

export const localOperator = (port: number): Operator => ({
  name: `http://127.0.0.1:${port}`,
  get: (path) =>
    Effect.tryPromise({
      try: async (signal) => {
        const [socket, reply] = [connect({ host: "127.0.0.1", port, signal }), new Reply()]
        socket.write(requestFor(path))
        for await (const part of socket) if (!reply.add(part)) break
        return reply.body()
      },
      catch: (thrown) => (at(thrown, "code") === "ECONNREFUSED" ? "nothing listens there" : describeThrown(thrown)),
    }),
})

export const podOperator = (client: ClientService, pod: ObjectName, port: number): Operator => ({
  name: `Pod ${pod.namespace}/${pod.name}`,
  get: (path) =>
    Effect.gen(function* () {
      const { read, write } = yield* portForward(pod, port)
      // If the port is closed, it is the read that says so.
      yield* Effect.ignore(write(requestFor(path)))
      const reply = new Reply()
      yield* Stream.runForEachWhile(read, (part) => Effect.sync(() => reply.add(part)))
      return reply.body()
    }).pipe(
      Effect.scoped,
      Effect.provideService(Client, client),
      Effect.mapError(({ _tag, message }) =>
        _tag === "Forbidden" ? `you need the right to get and create pods/portforward. ${message}` : message,
      ),
    ),
})

const ask = <A>(operator: Operator, path: string, is: (json: unknown) => json is A): Effect.Effect<A, NoAnswer> =>
  operator.get(path).pipe(
    failAfter({ duration: TIMEOUT, onTimeout: () => `no answer in ${TIMEOUT}` }),
    Effect.flatMap((body) => {
      const json = Either.getOrUndefined(Either.try((): unknown => JSON.parse(body)))
      return at(json, "format") === FORMAT && is(json)
        ? Effect.succeed(json)
        : Effect.fail("what answers is not an effect-kube operator")
    }),
    Effect.mapError((detail) => new NoAnswer({ message: `${operator.name}: ${detail}` })),
  )

export const askOverview = (operator: Operator): Effect.Effect<OverviewAnswer, NoAnswer> =>
  ask(operator, "/overview.json", (json): json is OverviewAnswer => Array.isArray(at(json, "controllers")))

export const askKey = (operator: Operator, resource: string, key: string): Effect.Effect<ExplainAnswer, NoAnswer> =>
  ask(operator, `/explain.json?${new URLSearchParams({ resource, key })}`, (json): json is ExplainAnswer =>
    Array.isArray(at(json, "explanations")),
  )
