import { expect, it } from "@effect/vitest"
import { Context, Deferred, Effect, Fiber, TestClock } from "effect"
import { Webhook } from "effect-kube/webhook"
import { admissionReview, Gadget, gadget, post, recordingLogger, send, validating } from "./stage.js"

const PATH = "rules.example.com"
const allow = validating(() => Effect.void)

it.effect("a verdict is a 200 with the request's uid, and the hook has the caller's services", () =>
  Effect.gen(function* () {
    const Limit = Context.GenericTag("Limit")
    const hook = validating(({ spec }) =>
      Effect.flatMap(Limit, (max) => (spec.size > max ? Webhook.deny("no") : Effect.void)),
    )
    const handle = yield* Effect.provideService(Webhook.handler([hook]), Limit, 3)
    const ask = (size) => send(handle, post(PATH, admissionReview({ uid: `u-${size}`, object: gadget({ size }) })))
    expect(JSON.parse((yield* ask(3)).text)).toEqual({
      apiVersion: "admission.k8s.io/v1",
      kind: "AdmissionReview",
      response: { uid: "u-3", allowed: true },
    })
    expect(yield* ask(4)).toMatchObject({
      status: 200,
      response: { uid: "u-4", allowed: false, status: { code: 403 } },
    })
  }),
)

it.effect.each([
  ["text that is not JSON", '{"password": "hunter2"', 400],
  ["no body", "", 400],
  ["a list", "[]", 400],
  ["another version", { ...admissionReview(), apiVersion: "admission.k8s.io/v1beta1" }, 400],
  ["no request", { ...admissionReview(), request: null }, 400],
  ["no uid", admissionReview({ uid: "" }), 400],
  ["an unknown operation", admissionReview({ operation: "hunter2" }), 400],
  ["no object", admissionReview({ object: null }), 400],
  ["another kind", admissionReview({ object: { ...gadget({}), kind: "Pod" } }), 400],
  ["deep nesting", `${"[".repeat(100_000)}${"]".repeat(100_000)}`, 400],
  ["millions of values", `[${"{},".repeat(1_100_000)}{}]`, 413],
])("%s is refused, and not quoted", ([, body, status]) =>
  Effect.gen(function* () {
    const answer = yield* send(yield* Webhook.handler([allow]), post(PATH, body))
    expect(answer.status).toBe(status)
    expect(answer.text).not.toContain("hunter2")
  }),
)

it.effect("another path is a 404, and another method a 405", () =>
  Effect.gen(function* () {
    const handle = yield* Webhook.handler([allow])
    expect((yield* send(handle, post("constructor", admissionReview()))).status).toBe(404)
    expect((yield* send(handle, new Request(`https://hook/${PATH}`))).status).toBe(405)
  }),
)

it.effect("a review of 40 MiB is answered, and an endless body is cut off at the limit", () =>
  Effect.gen(function* () {
    const large = admissionReview({ object: gadget({ color: "é".repeat(20 * 2 ** 20) }) })
    expect((yield* send(yield* Webhook.handler([allow]), post(PATH, large))).response.allowed).toBe(true)

    let pulls = 0
    const endless = new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(++pulls && 100)) })
    const handle = yield* Webhook.handler([allow], { maxBodyBytes: 1000 })
    expect((yield* send(handle, post(PATH, endless))).status).toBe(413)
    expect(pulls).toBeLessThan(15)
  }),
)

it.effect("a character that is split between chunks stays whole", () =>
  Effect.gen(function* () {
    const bytes = new TextEncoder().encode(JSON.stringify(admissionReview({ object: gadget({ color: "🟢" }) })))
    const body = ReadableStream.from([...bytes].map((byte) => Uint8Array.of(byte)))
    const handle = yield* Webhook.handler([validating(({ spec }) => Webhook.deny(spec.color))])
    expect((yield* send(handle, post(PATH, body))).response.status.message).toBe("🟢")
  }),
)

it.effect.each([
  ["fails", () => Effect.fail(new Error("hunter2"))],
  ["dies", () => Effect.die(new Error("hunter2"))],
  [
    "throws",
    () => {
      throw new Error("hunter2")
    },
  ],
])("a hook that %s is logged, and answered with a 500 that holds no detail", ([, handle]) =>
  Effect.gen(function* () {
    const { log, layer } = recordingLogger()
    const serve = yield* Effect.provide(Webhook.handler([validating(handle)]), layer)
    expect(yield* send(serve, post(PATH, admissionReview()))).toMatchObject({
      status: 500,
      text: "The webhook failed; see its log",
    })
    expect(log).toEqual([expect.stringMatching(/^ERROR The hook rules.example.com failed.*hunter2/s)])
  }),
)

const stuck = Effect.gen(function* () {
  const [started, interrupted] = [yield* Deferred.make(), yield* Deferred.make()]
  const hook = validating(() =>
    Effect.onInterrupt(Effect.zipRight(Deferred.succeed(started, 0), Effect.never), () =>
      Deferred.succeed(interrupted, 0),
    ),
  )
  return { started, interrupted, handle: yield* Effect.provide(Webhook.handler([hook]), recordingLogger().layer) }
})

it.effect.each([
  ["3s", 3000],
  ["1m0s", 60_000],
  ["nonsense", 30_000],
])("with timeout=%s a hook is interrupted after %i ms", ([timeout, millis]) =>
  Effect.gen(function* () {
    const { started, interrupted, handle } = yield* stuck
    const answer = yield* Effect.fork(send(handle, post(`${PATH}?timeout=${timeout}`, admissionReview())))
    yield* started
    yield* TestClock.adjust(millis - 1)
    expect(yield* Deferred.isDone(interrupted)).toBe(false)
    yield* TestClock.adjust(1)
    expect((yield* Fiber.join(answer)).status).toBe(500)
    yield* interrupted
  }),
)

it.effect("a hook is interrupted when its caller leaves", () =>
  Effect.gen(function* () {
    const { started, interrupted, handle } = yield* stuck
    const caller = new AbortController()
    const request = post(PATH, admissionReview(), { signal: caller.signal })
    const answer = yield* Effect.fork(send(handle, request))
    yield* started
    caller.abort()
    yield* interrupted
    expect((yield* Fiber.join(answer)).status).toBe(499)
  }),
)

it.effect("a body that stalls is given up", () =>
  Effect.gen(function* () {
    let cancelled = false
    const body = new ReadableStream({ cancel: () => (cancelled = true) })
    const answer = yield* Effect.fork(send(yield* Webhook.handler([allow]), post(PATH, body)))
    yield* TestClock.adjust("10 seconds")
    expect((yield* Fiber.join(answer)).status).toBe(408)
    expect(cancelled).toBe(true)
  }),
)

it.effect.each([
  ["name", [{ name: "rules" }]],
  ["name", [{ name: "../rules.example.com" }]],
  ["name", [{}, {}]],
  ["operations", [{ operations: [] }]],
  ["operations", [{ operations: ["CONNECT"] }]],
  ["failurePolicy", [{ failurePolicy: "fail" }]],
  ["timeout", [{ timeout: "31 seconds" }]],
  ["labels", [{ labels: "a in (" }]],
  ["namespaceLabels", [{ namespaceLabels: "n>1" }]],
])("a bad %s is refused at the start: %j", ([field, all]) =>
  Effect.gen(function* () {
    const hooks = all.map((rules) => Webhook.validate({ name: PATH, for: Gadget, handle: () => Effect.void, ...rules }))
    expect(yield* Effect.flip(Webhook.handler(hooks))).toMatchObject({ _tag: "InvalidInput", field })
  }),
)
