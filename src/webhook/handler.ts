import * as Effect from "effect/Effect"
import * as FiberId from "effect/FiberId"
import * as Runtime from "effect/Runtime"
import { sleep } from "../internal/time.js"
import type { InvalidInput } from "../model/KubeError.js"
import type { Hook, ServicesOf } from "./hook.js"
import { timeoutOf } from "./request.js"
import { CALLER_LEFT, type Call, makeServe, type Serve, SLOW_BODY } from "./serve.js"

/** Answers the API server's reviews. It never rejects. */
export type Handler = (request: Request) => Promise<Response>

/** Options for {@link handler}. */
export interface HandlerOptions {
  /**
   * A longer body is refused with a 413 as soon as it gets there. So is one that holds more JSON values than a 24th of
   * this. Defaults to 48 MiB, which is enough for any admission review.
   */
  readonly maxBodyBytes?: number | undefined
}

const BODY_TIMEOUT_MILLIS = 10_000

/** Calls a function after so many milliseconds, and gives the function that cancels that. */
type Timer = (millis: number, fire: () => void) => () => void

const answer = (serve: Serve, timer: Timer, request: Request): Promise<Response> =>
  new Promise((resolve) => {
    const { method, headers, signal } = request
    const { pathname: path, search } = new URL(request.url)
    const timeout = timeoutOf(search)
    let reader: ReadableStreamDefaultReader<Uint8Array> | undefined
    let answered = false
    const leave = (): void => call.refuse(CALLER_LEFT)
    const cancelTimer = timer(Math.min(timeout, BODY_TIMEOUT_MILLIS), () => call.refuse(SLOW_BODY))

    const head = { method, path, timeout, length: Number(headers.get("content-length")) }
    const call: Call = serve(head, (status, headers, text) => {
      answered = true
      cancelTimer()
      signal.removeEventListener("abort", leave)
      // A stream that has failed refuses to be cancelled, and has stopped anyway.
      ;(reader ?? request.body)?.cancel().catch(() => {})
      resolve(new Response(text, { status, headers }))
    })
    if (signal.aborted) leave()
    if (answered) return
    signal.addEventListener("abort", leave)

    const read = async (): Promise<void> => {
      reader = request.body?.getReader()
      for (let next = await reader?.read(); next?.done === false; next = await reader?.read()) call.receive(next.value)
      cancelTimer()
    }
    read().then(call.end, () => call.refuse({ status: 400, message: "The body could not be read" }))
  })

/**
 * Gives the function that serves these hooks, each at `/<name>`, for `Deno.serve`, `Bun.serve` or a worker's `fetch`.
 * Hooks run with the services of the calling fiber, each review on a fiber and in a `Scope` of its own. A hook is
 * interrupted when the request's `timeout` parameter has passed or its `signal` fires.
 *
 * @example
 * const handle = yield* Webhook.handler([defaults, rules])
 */
export function handler<H extends Hook<unknown>>(
  hooks: ReadonlyArray<H>,
  options?: HandlerOptions,
): Effect.Effect<Handler, InvalidInput, ServicesOf<H>>
export function handler<R>(
  hooks: ReadonlyArray<Hook<R>>,
  options?: HandlerOptions,
): Effect.Effect<Handler, InvalidInput, R> {
  return Effect.gen(function* () {
    const serve = yield* makeServe(hooks, options?.maxBodyBytes)
    const fork = Runtime.runFork(yield* Effect.interruptible(Effect.runtime()))
    const timer: Timer = (millis, fire) => {
      const fiber = fork(Effect.map(sleep(millis), fire))
      return () => fiber.unsafeInterruptAsFork(FiberId.none)
    }
    return (request) => answer(serve, timer, request)
  })
}
