import { expect, it } from "@effect/vitest"
import { Cause, Effect, Exit } from "effect"
import { Kinds } from "effect-kube"
import { TestWebhooks } from "effect-kube/testing"
import { Webhook } from "effect-kube/webhook"
import { admissionReview, gadget, post, recordingLogger, send, validating } from "./stage.js"

const SECRET = "ghp_Zq7Xw9"
const secret = { metadata: { name: "a" }, data: { token: btoa(SECRET) } }
const onSecrets = (handle, more) => Webhook.validate({ name: "rules.example.com", for: Kinds.Secret, handle, ...more })

it.effect.each([
  ["fails", ({ data }) => Effect.fail(new Error(`refused ${data.token}`)), "refused <redacted>"],
  ["fails with a decoded value", ({ data }) => Effect.fail(`refused ${atob(data.token)}`), "refused <redacted>"],
  ["parses a value", ({ data }) => JSON.parse(atob(data.token)), "SyntaxError"],
  [
    "denies and dies",
    ({ data }) => Effect.ensuring(Webhook.deny("no"), Effect.die(new Error(`lost ${data.token}`))),
    "lost <redacted>",
  ],
])("a hook on Secrets that %s logs no value", ([, handle, expected]) =>
  Effect.gen(function* () {
    const { log, layer } = recordingLogger()
    const handler = yield* Effect.provide(Webhook.handler([onSecrets(handle)]), layer)
    yield* send(handler, post("rules.example.com", admissionReview({ object: secret })))
    const exit = yield* Effect.exit(Effect.provide(TestWebhooks.review(onSecrets(handle), { object: secret }), layer))
    const text = [...log, Exit.isFailure(exit) ? Cause.pretty(exit.cause) : ""].join("\n")
    expect(log[0]).toContain(expected)
    expect(text).not.toContain(SECRET)
    expect(text).not.toContain(secret.data.token)
  }),
)

it.effect("a codec that throws is a denial without the value, which no failure policy lets through", () =>
  Effect.gen(function* () {
    const decode = ({ data }) => JSON.parse(atob(data.token))
    const hook = onSecrets(() => Effect.void, {
      for: { ...Kinds.Secret, codec: { identity: false, decode, encode: decode } },
    })
    const { denial } = yield* TestWebhooks.review(hook, { object: secret })
    expect(denial.message).toBe("a SyntaxError was thrown")
  }),
)

it.effect.each([
  ["1234567890123456789", true],
  ["1234567890123456788", false],
])("with %s for the integer 1234567890123456789, an update counts as one of metadata: %s", ([digits, allowed]) =>
  Effect.gen(function* () {
    const broken = (id) => gadget({ size: 500, extra: { id } })
    const review = admissionReview({ operation: "UPDATE", object: broken("NEW"), oldObject: broken("OLD") })
    const body = JSON.stringify(review).replace('"NEW"', digits).replace('"OLD"', "1234567890123456789")
    const handler = yield* Webhook.handler([validating(() => Effect.void)])
    expect((yield* send(handler, post("rules.example.com", body))).response.allowed).toBe(allowed)
  }),
)
