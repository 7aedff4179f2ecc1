import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { TestWebhooks } from "effect-kube/testing"
import { Webhook } from "effect-kube/webhook"
import { gadget, recordingLogger, validating } from "./stage.js"

const { review } = TestWebhooks
const refuseAll = validating(() => Webhook.deny("no"))

it.effect("a hook gets the decoded object and the request", () =>
  Effect.gen(function* () {
    const seen = []
    const hook = validating((object, request) => Effect.sync(() => seen.push({ object, ...request })))
    const [object, oldObject] = [gadget({ due: "2030-01-01T00:00:00Z" }), gadget({ size: 7 })]
    yield* review(hook, { object })
    yield* review(hook, { object, oldObject, user: { username: "ada", groups: ["dev"] }, dryRun: true })
    yield* review(hook, { oldObject })
    expect(seen).toMatchObject([
      { operation: "CREATE", object: { spec: { size: 1, due: new Date("2030-01-01") } }, oldObject: undefined },
      { operation: "UPDATE", oldObject: { spec: { size: 7 } }, user: { groups: ["dev"] }, dryRun: true },
      { operation: "DELETE", object: { spec: { size: 7 } }, name: "a", namespace: "default", dryRun: false },
    ])
  }),
)

const field = (name) => Webhook.deny("bad", { field: name })

it.effect.each([
  ["names no field", Webhook.deny("closed"), { code: 403, message: "closed", fields: [] }],
  [
    "names a field",
    field("spec.size"),
    { code: 422, message: 'Gadget.example.com "a" is invalid: spec.size: bad', fields: ["spec.size"] },
  ],
  ["names several", Effect.validateAll(["spec.a", "spec.b"], field), { code: 422, fields: ["spec.a", "spec.b"] }],
  ["was made a defect", Effect.orDie(Webhook.deny("closed")), { code: 403 }],
  ["is followed by a defect", Effect.ensuring(Webhook.deny("closed"), Effect.die("oops")), { code: 403 }],
])("a denial that %s", ([, handled, denial]) =>
  Effect.gen(function* () {
    const hook = validating(() => handled)
    expect(yield* review(hook, { object: gadget({}) })).toMatchObject({ allowed: false, denial })
  }).pipe(Effect.provide(recordingLogger().layer)),
)

it.effect("warnings come with a denial too, each on one line", () =>
  Effect.gen(function* () {
    const hook = validating((_, { warn }) => Effect.zipRight(warn("one\r\ntwo"), Webhook.deny("no")))
    expect(yield* review(hook, { object: gadget({}) })).toMatchObject({ allowed: false, warnings: ["one two"] })
  }),
)

it.effect("the test helper passes a hook's failure on, and wants an object", () =>
  Effect.gen(function* () {
    const failing = validating(() => Effect.fail("down"))
    expect(yield* Effect.flip(review(failing, { object: gadget({}) }))).toBe("down")
    expect(yield* Effect.flip(review(failing, {}))).toMatchObject({ _tag: "InvalidInput", field: "object" })
  }),
)

it.effect("an object that fails the Schema is denied with the path, before the hook runs", () =>
  Effect.gen(function* () {
    const { denial } = yield* review(refuseAll, { object: gadget({ limits: { cpu: 1 } }) })
    expect(denial).toMatchObject({ code: 422, fields: ["spec.limits.cpu"] })
  }),
)

const broken = (metadata) => gadget({ size: 500 }, metadata)
const deleting = (finalizers, spec = {}, labels = {}) =>
  gadget(spec, { deletionTimestamp: "2030-01-01T00:00:00Z", finalizers, labels })

it.effect.each([
  ["a delete of a broken object", false, { oldObject: broken() }],
  ["a label on a broken object", true, { oldObject: broken(), object: broken({ labels: { a: "b" } }) }],
  ["another broken spec", false, { oldObject: broken(), object: gadget({ size: 501 }) }],
  ["the removal of a finalizer during deletion", true, { oldObject: deleting(["a/b"]), object: deleting([]) }],
  ["the same with a new spec", false, { oldObject: deleting(["a/b"]), object: deleting([], { size: 2 }) }],
  ["the same with a new label", false, { oldObject: deleting(["a/b"]), object: deleting([], {}, { a: "b" }) }],
  ["the same before deletion", false, { oldObject: gadget({}, { finalizers: ["a/b"] }), object: gadget({}) }],
  ["a label on a sound object", false, { oldObject: gadget({}), object: gadget({}, { labels: { a: "b" } }) }],
  ["a delete of a sound object", false, { oldObject: gadget({}) }],
])("%s gets past a hook that denies everything: %s", ([, allowed, request]) =>
  Effect.map(review(refuseAll, request), (verdict) => expect(verdict.allowed).toBe(allowed)),
)

it.effect("an update that mends a broken object reaches the hook with no old object", () =>
  Effect.gen(function* () {
    const hook = validating((_, { oldObject, operation, warn }) => warn(`${operation} ${oldObject}`))
    const verdict = yield* review(hook, { oldObject: broken(), object: gadget({ size: 5 }) })
    expect(verdict).toMatchObject({ allowed: true, warnings: ["UPDATE undefined"] })
  }),
)
