import { expect, it } from "@effect/vitest"
import { Effect, FastCheck } from "effect"
import { Kinds } from "effect-kube"
import { TestWebhooks } from "effect-kube/testing"
import { Webhook } from "effect-kube/webhook"
import { sameJson } from "../../src/internal/json.js"
import { admissionReview, gadget, mutating, post, send } from "./stage.js"

const withSpec = (more) => (object) => ({ ...object, spec: { ...object.spec, ...more } })
const add = (path, value) => ({ op: "add", path, value })

it.effect.each([
  ["defaults, unknown fields and spellings", { due: "2030-01-01T01:00:00+01:00", unknown: 1 }, withSpec({}), []],
  ["one new field", { due: "2030-01-01T01:00:00+01:00" }, withSpec({ color: "red" }), [add("/spec/color", "red")]],
  ["a changed default", {}, withSpec({ size: 2 }), [add("/spec/size", 2)]],
  ["a field under a default", {}, withSpec({ limits: { cpu: "1" } }), [add("/spec/limits", { cpu: "1" })]],
  ["a missing spec", undefined, withSpec({ color: "red" }), [add("/spec", { color: "red" })]],
  ["a removed field", { color: "red" }, withSpec({ color: undefined }), [{ op: "remove", path: "/spec/color" }]],
  ["a decoded value", {}, withSpec({ due: new Date(0) }), [add("/spec/due", "1970-01-01T00:00:00.000Z")]],
  ["an odd key", { extra: { x: 1 } }, withSpec({ extra: { x: 1, "a/b~c": 2 } }), [add("/spec/extra/a~1b~0c", 2)]],
  [
    "a change in place",
    {},
    (object) => Object.assign(object, { metadata: Object.assign(object.metadata, { labels: { a: "b" } }) }),
    [add("/metadata/labels", { a: "b" })],
  ],
])("the patch for %s", ([, spec, change, patch]) =>
  Effect.gen(function* () {
    expect((yield* TestWebhooks.review(mutating(change), { object: gadget(spec) })).patch).toEqual(patch)
  }),
)

it.effect.each([
  ["nothing", () => undefined],
  ["what the Schema refuses", withSpec({ size: 500 })],
])("a hook that gives %s fails", ([, change]) =>
  Effect.gen(function* () {
    const failure = yield* Effect.flip(TestWebhooks.review(mutating(change), { object: gadget({}) }))
    expect(failure).toMatchObject({ _tag: "InvalidInput", field: "mutated object" })
  }),
)

it.effect("an integer past 2^53 is no change, and keeps its digits when it is moved", () =>
  Effect.gen(function* () {
    const patchFor = (change) =>
      Effect.gen(function* () {
        const review = JSON.stringify(admissionReview({ object: gadget({ extra: { id: "BIG" } }) }))
        const request = post("defaults.example.com", review.replace('"BIG"', "9007199254740993"))
        return atob((yield* send(yield* Webhook.handler([mutating(change)]), request)).response.patch)
      })
    expect(yield* patchFor(withSpec({ color: "red" }))).toBe('[{"op":"add","path":"/spec/color","value":"red"}]')
    const moved = yield* patchFor((object) => withSpec({ extra: { other: object.spec.extra.id } })(object))
    expect(moved).toContain('"path":"/spec/extra/other","value":9007199254740993}')
  }),
)

const key = FastCheck.constantFrom(
  "a",
  "b",
  "a/b",
  "~",
  "~1",
  "",
  "0",
  "-",
  "é",
  "constructor",
  "__proto__",
  "toString",
)
const { json } = FastCheck.letrec((tie) => ({
  json: FastCheck.oneof(
    { maxDepth: 3 },
    FastCheck.constantFrom(0, 1, "x", true, null),
    FastCheck.array(tie("json"), { maxLength: 4 }),
    FastCheck.array(FastCheck.nat(3), { minLength: 14, maxLength: 24 }),
    FastCheck.array(FastCheck.tuple(key, tie("json")), { maxLength: 4 }).map(Object.fromEntries),
  ),
}))

it("the patch turns the object that came into the one that the hook gave", () =>
  FastCheck.assert(
    FastCheck.asyncProperty(json, json, async (before, after) => {
      const handle = (pod) => Effect.succeed({ ...pod, spec: { value: after } })
      const hook = Webhook.mutate({ name: "any.example.com", for: Kinds.Pod, handle })
      const { object } = await Effect.runPromise(TestWebhooks.review(hook, { object: gadget({ value: before }) }))
      expect(sameJson(object.spec.value, after), JSON.stringify(object.spec.value)).toBe(true)
    }),
    { seed: 1, numRuns: 600 },
  ))
