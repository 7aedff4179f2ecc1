// Serves hooks to any HTTP server. On Node, a web Request and Response cost as much as all the rest of a review.
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import type * as Fiber from "effect/Fiber"
import * as FiberId from "effect/FiberId"
import * as Option from "effect/Option"
import * as Runtime from "effect/Runtime"
import { inheritedLabels } from "../edition/effect3/metrics.js"
import { stringifyExact } from "../internal/exactJson.js"
import { sleep, stopwatch } from "../internal/time.js"
import { positiveInteger } from "../model/input.js"
import type { InvalidInput } from "../model/KubeError.js"
import { type Body, makeBodies, tooLong } from "./body.js"
import { type Hook, MalformedReview, type Review } from "./hook.js"
import { type HookMetrics, hookMetrics } from "./metrics.js"
import { checkHooks } from "./registration.js"
import { ENVELOPES, parseReview, type Refusal } from "./request.js"
import { endpointsOf } from "./subresources.js"

/** What precedes a request's body. */
export interface Head {
  readonly method: string
  readonly path: string
  /** The milliseconds for which the caller waits. */
  readonly timeout: number
  /** The `Content-Length`, or 0. */
  readonly length: number
}

/** Sends the answer. It is called once for a request, and possibly before the body has ended. */
export type Respond = (status: number, headers: Readonly<Record<string, string>>, text: string) => void

/** A request that is being served. Once it has been answered, these do nothing. */
export interface Call {
  readonly receive: (chunk: Uint8Array) => void
  /** The body is whole. */
  readonly end: () => void
  /** Answers at once, and interrupts the hook without waiting for its finalizers. */
  readonly refuse: (refusal: Refusal) => void
}

export type Serve = (head: Head, respond: Respond) => Call

const MAX_BODY_BYTES = 48 * 2 ** 20
const BYTES_PER_VALUE = 24

const FAILED: Refusal = { status: 500, message: "The webhook failed; see its log" }
export const SLOW_BODY: Refusal = { status: 408, message: "The body did not arrive in time" }
/** Nobody receives this. Its status, which is nginx's, shows in the metrics. */
export const CALLER_LEFT: Refusal = { status: 499, message: "The caller has left" }

const AS_JSON = { "content-type": "application/json" }
const AS_TEXT = { "content-type": "text/plain; charset=utf-8" }
const ANSWERED: Call = { receive: () => {}, end: () => {}, refuse: () => {} }

/** Runs a hook, and gives the JSON of its review or else a refusal. */
const answer = <R>(hook: Hook<R>, metrics: HookMetrics, review: Review): Effect.Effect<string | Refusal, never, R> => {
  const { uid } = review
  const attributes = { webhook: hook.name, uid }
  return Effect.suspend(() => hook.answer(review)).pipe(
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

export const makeServe = <R>(
  hooks: ReadonlyArray<Hook<R>>,
  maxBodyBytes: number = MAX_BODY_BYTES,
): Effect.Effect<Serve, InvalidInput, R> =>
  Effect.gen(function* () {
    yield* checkHooks(hooks)
    yield* positiveInteger("maxBodyBytes", maxBodyBytes)
    const maxValues = Math.ceil(Math.max(maxBodyBytes, MAX_BODY_BYTES) / BYTES_PER_VALUE)
    // A layer may be built where nothing can be interrupted, and a runtime hands that on to its fibers.
    const fork = Runtime.runFork(yield* Effect.interruptible(Effect.runtime<R>()))
    const now = yield* stopwatch
    const labels = yield* inheritedLabels
    const startBody = makeBodies(maxBodyBytes)
    const routes = new Map(
      endpointsOf(hooks).map((hook) => [`/${hook.name}`, { hook, metrics: hookMetrics(hook.name, labels) }]),
    )

    const start = (hook: Hook<R>, metrics: HookMetrics, timeout: number, respond: Respond): Call => {
      const started = now()
      let body: Body | undefined = startBody()
      let fibers: ReadonlyArray<Fiber.RuntimeFiber<unknown>> = []
      let finished = false
      metrics.started()

      const finish = (result: string | Refusal): void => {
        if (finished) return
        finished = true
        body?.release()
        body = undefined
        for (const fiber of fibers) fiber.unsafeInterruptAsFork(FiberId.none)
        metrics.ended(typeof result === "string" ? 200 : result.status, (now() - started) / 1000)
        if (typeof result === "string") respond(200, AS_JSON, result)
        else respond(result.status, AS_TEXT, result.message)
      }
      const expire = (): Effect.Effect<void> =>
        sleep(Math.max(0, timeout - (now() - started))).pipe(
          Effect.zipRight(
            Effect.logError(`The hook ${hook.name} gave no answer in ${timeout / 1000} s, and was interrupted`),
          ),
          Effect.map(() => finish(FAILED)),
        )
      return {
        receive: (chunk) => {
          const refusal = body?.add(chunk)
          if (refusal !== undefined) finish(refusal)
        },
        end: () => {
          if (body === undefined) return
          const text = body.text()
          body.release()
          body = undefined
          const review = parseReview(text, hook.type, maxValues)
          if ("status" in review) return finish(review)
          const running = fork(answer(hook, metrics, review))
          running.addObserver((exit) => finish(exit._tag === "Success" ? exit.value : FAILED))
          // Most hooks have answered by now, and need no timer. The call may also have been refused meanwhile.
          if (finished) running.unsafeInterruptAsFork(FiberId.none)
          else fibers = [running, fork(expire())]
        },
        refuse: finish,
      }
    }

    return ({ method, path, timeout, length }, respond) => {
      const route = routes.get(path)
      if (route === undefined) respond(404, AS_TEXT, "No hook has this path")
      else if (method !== "POST") respond(405, { ...AS_TEXT, allow: "POST" }, "A review is a POST")
      else {
        const call = start(route.hook, route.metrics, timeout, respond)
        if (length > maxBodyBytes) call.refuse(tooLong(maxBodyBytes))
        return call
      }
      return ANSWERED
    }
  })
