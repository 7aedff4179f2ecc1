import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Runtime from "effect/Runtime"
import { at } from "../../internal/json.js"
import { firstToEnd } from "../../internal/race.js"
import { sleep } from "../../internal/time.js"
import { resourceName } from "../../model/resources.js"
import * as Crd from "../../operations/crd/Crd.js"
import type { AdmissionHook } from "../../webhook/hook.js"
import { checkHooks, registrationOf } from "../../webhook/registration.js"
import { endpointsOf } from "../../webhook/subresources.js"
import type { Network } from "../network.js"
import type { Call } from "../server/call.js"
import { isEmpty } from "../server/document.js"
import { type Outcome, type Registered, Reviews } from "../server/reviews.js"
import { ask, type Question } from "./ask.js"
import type { TestWebhooksService } from "./TestWebhooks.js"

interface Served extends Registered {
  readonly subresource: string | undefined
  readonly call: (question: Question) => Effect.Effect<Outcome>
}

/** A hook that changes the very object under review would be asked for ever. */
const MAX_ASKS = 10

/** The object itself, and the subresources whose writes the server can rehearse. */
const REVIEWED = [undefined, "status", "scale"]

/** Nothing dials this. It makes a definition name a converter. */
const CONVERTER = { url: "https://test-cluster.invalid/convert" }

/** Each review runs on a fiber of its own, so that it inherits nothing from the client that caused it. */
const prepare = <R>(hook: AdmissionHook<R>) =>
  Effect.gen(function* () {
    const registration = yield* registrationOf(hook)
    const fork = Runtime.runFork(yield* Effect.interruptible(Effect.runtime<R>()))
    const timeout = Effect.as(sleep((registration.timeoutSeconds ?? 0) * 1000), "context deadline exceeded")
    const answer = (question: Question): Effect.Effect<Outcome, never, R> =>
      Effect.catchAllCause(firstToEnd(ask(hook, question), timeout), (cause) =>
        Effect.as(Effect.logError(`The hook ${hook.name} failed`, cause), "the webhook failed; see its log"),
      )
    const call = (question: Question): Effect.Effect<Outcome> =>
      Effect.acquireUseRelease(
        Effect.sync(() => fork(answer(question))),
        (fiber) => Effect.flatten(Fiber.await(fiber)),
        Fiber.interrupt,
      )
    return {
      type: hook.type,
      resource: hook.resource,
      subresource: hook.subresource,
      registration,
      call,
    } satisfies Served
  })

export const makeTestWebhooks = (network: Network): TestWebhooksService => {
  const { server, clock } = network
  const served = new Set<Served>()
  let asked = 0

  const review: NonNullable<Network["review"]> = (call, client, proceed) => {
    const isWrite = !["get", "list", "watch"].includes(call.verb) && REVIEWED.includes(call.subresource)
    const hooks = [...served].filter(
      ({ resource, subresource }) =>
        isWrite && resourceName(resource) === call.resource && subresource === call.subresource,
    )
    if (hooks.length === 0) return proceed(call)
    const reviews = new Reviews(server.storage, hooks)
    const reviewed: Call = { ...call, reviews }
    const dryRun = !isEmpty(at((call.verb === "delete" && call.body) || call.query, "dryRun"))
    const asks = new Map<string, number>()
    const next = (): ReturnType<typeof proceed> => {
      const pending = reviews.rehearse(() => server.handle(reviewed, clock.unsafeCurrentTimeMillis()))
      if (pending === undefined) return proceed(reviewed)
      const { hook, subject, settle } = pending
      const key = `${hook.registration.name} ${subject.oldObject?.metadata.uid}`
      const count = (asks.get(key) ?? 0) + 1
      if (count > MAX_ASKS) return proceed(reviewed)
      asks.set(key, count)
      const question = { ...subject, uid: `review-${++asked}`, userInfo: { username: client }, dryRun }
      return Effect.flatMap(Effect.map(hook.call(question), settle), next)
    }
    return next()
  }

  return {
    serve: (hooks) =>
      Effect.gen(function* () {
        yield* checkHooks(hooks)
        network.review = review
        for (const hook of endpointsOf(hooks)) {
          if (hook.type === "conversion") {
            server.convertWith(hook.resource)
            yield* Crd.install(
              { ...hook.resource, conversionWebhook: CONVERTER },
              { force: true, waitFor: "discovery" },
            )
            continue
          }
          const prepared = yield* prepare(hook)
          yield* Effect.acquireRelease(
            Effect.sync(() => served.add(prepared)),
            () => Effect.sync(() => served.delete(prepared)),
          )
        }
      }),
  }
}
