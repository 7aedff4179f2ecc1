import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import * as FiberId from "effect/FiberId"
import * as Option from "effect/Option"
import * as Runtime from "effect/Runtime"
import type * as Scope from "effect/Scope"
import { stringifyExact } from "../internal/exactJson.js"
import { sleep, stopwatch } from "../internal/time.js"
import { InvalidInput } from "../model/KubeError.js"
import { inheritedLabels } from "../plugin/metrics.js"
import { makeBodyReader } from "./body.js"
import { type Hook, MalformedReview, type Review, type ServicesOf } from "./hook.js"
import { type HookMetrics, hookMetrics } from "./metrics.js"
import { checkHooks } from "./registration.js"
import { ENVELOPES, parseReview, parseTimeout, type Refusal } from "./request.js"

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

const MAX_BODY_BYTES = 48 * 2 ** 20
const BYTES_PER_VALUE = 24
/** For a request without a `timeout` parameter. The API server never waits longer. */
const DEFAULT_TIMEOUT_MILLIS = 30_000
const BODY_TIMEOUT_MILLIS = 10_000

const FAILED: Refusal = { status: 500, message: "The webhook failed; see its log" }
const SLOW_BODY: Refusal = { status: 408, message: "The body did not arrive in time" }
/** Nobody receives this. Its status, which is nginx's, shows in the metrics. */
const CALLER_LEFT: Refusal = { status: 499, message: "The caller has left" }

const refuse = ({ status, message }: Refusal, headers?: Record<string, string>): Response =>
  new Response(message, { status, headers: { "content-type": "text/plain; charset=utf-8", ...headers } })

/** Runs a hook, and gives the JSON of its review or else a refusal. */
const answer = <R>(
  hook: Hook<R>,
  metrics: HookMetrics,
  review: Review,
): Effect.Effect<string | Refusal, never, Exclude<R, Scope.Scope>> => {
  const { uid } = review
  const attributes = { webhook: hook.name, uid }
  return Effect.suspend(() => hook.answer(review)).pipe(
    Effect.scoped,
    Effect.map((response) => stringifyExact({ ...ENVELOPES[hook.type], response: { uid, ...response } })),
    Effect.withSpan("webhook", { root: true, kind: "server", captureStackTrace: false, attributes }),
    Effect.catchAllCause((cause): Effect.Effect<Refusal> => {
      const failure = Option.getOrUndefined(Cause.failureOption(cause))
      if (failure instanceof MalformedReview) return Effect.succeed({ status: 400, message: failure.detail })
      if (Cause.isDie(cause)) metrics.died()
      return Effect.as(Effect.logError(`The hook ${hook.name} failed`, cause), FAILED)
    }),
    Effect.annotateLogs(attributes),
  )
}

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
): Effect.Effect<Handler, InvalidInput, Exclude<ServicesOf<H>, Scope.Scope>>
export function handler<R>(
  hooks: ReadonlyArray<Hook<R>>,
  options?: HandlerOptions,
): Effect.Effect<Handler, InvalidInput, Exclude<R, Scope.Scope>> {
  return makeHandler(hooks, options)
}

/** {@link handler}, for hooks that all need the same services. */
export const makeHandler = <R>(
  hooks: ReadonlyArray<Hook<R>>,
  { maxBodyBytes = MAX_BODY_BYTES }: HandlerOptions = {},
): Effect.Effect<Handler, InvalidInput, Exclude<R, Scope.Scope>> =>
  Effect.gen(function* () {
    yield* checkHooks(hooks)
    if (!Number.isSafeInteger(maxBodyBytes) || maxBodyBytes <= 0) {
      return yield* new InvalidInput({ field: "maxBodyBytes", detail: "expected a positive whole number" })
    }
    const maxValues = Math.ceil(Math.max(maxBodyBytes, MAX_BODY_BYTES) / BYTES_PER_VALUE)
    // A layer may be built where nothing can be interrupted, and a runtime hands that on to its fibers.
    const fork = Runtime.runFork(yield* Effect.interruptible(Effect.runtime<Exclude<R, Scope.Scope>>()))
    const now = yield* stopwatch
    const labels = yield* inheritedLabels
    const readBody = makeBodyReader(maxBodyBytes)
    const routes = new Map(hooks.map((hook) => [`/${hook.name}`, { hook, metrics: hookMetrics(hook.name, labels) }]))

    const serve = (hook: Hook<R>, metrics: HookMetrics, request: Request, timeout: number): Promise<Response> =>
      new Promise((resolve) => {
        const started = now()
        let running: Fiber.RuntimeFiber<unknown> | undefined
        let finished = false
        metrics.started()

        /** Answers at once, without waiting for an interrupted hook's finalizers. Only the first call counts. */
        const finish = (result: string | Refusal): void => {
          if (finished) return
          finished = true
          request.signal.removeEventListener("abort", leave)
          timer.unsafeInterruptAsFork(FiberId.none)
          if (running === undefined) body.cancel()
          else running.unsafeInterruptAsFork(FiberId.none)
          const isReview = typeof result === "string"
          metrics.ended(isReview ? 200 : result.status, (now() - started) / 1000)
          resolve(isReview ? new Response(result, { headers: { "content-type": "application/json" } }) : refuse(result))
        }
        const leave = (): void => finish(CALLER_LEFT)
        const expire = Effect.gen(function* () {
          yield* sleep(Math.min(timeout, BODY_TIMEOUT_MILLIS))
          if (running === undefined) return finish(SLOW_BODY)
          if (timeout > BODY_TIMEOUT_MILLIS) yield* sleep(timeout - BODY_TIMEOUT_MILLIS)
          yield* Effect.logError(`The hook ${hook.name} gave no answer in ${timeout / 1000} s, and was interrupted`)
          finish(FAILED)
        })

        const timer = fork(expire)
        const body = readBody(request)
        body.text.then((text) => {
          if (finished) return
          const review = typeof text === "string" ? parseReview(text, hook.type, maxValues) : text
          if ("status" in review) return finish(review)
          const fiber = fork(answer(hook, metrics, review))
          running = fiber
          fiber.addObserver((exit) => finish(exit._tag === "Success" ? exit.value : FAILED))
        })
        if (request.signal.aborted) leave()
        else request.signal.addEventListener("abort", leave)
      })

    return async (request) => {
      const { pathname, searchParams } = new URL(request.url)
      const route = routes.get(pathname)
      if (route === undefined) return refuse({ status: 404, message: "No hook has this path" })
      if (request.method !== "POST") return refuse({ status: 405, message: "A review is a POST" }, { allow: "POST" })
      const timeout = parseTimeout(searchParams.get("timeout")) ?? DEFAULT_TIMEOUT_MILLIS
      return serve(route.hook, route.metrics, request, timeout)
    }
  })
