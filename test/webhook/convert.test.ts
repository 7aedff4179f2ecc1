import { assert, expect, it } from "@effect/vitest"
import { Effect, Either } from "effect"
import { TestVersions } from "effect-kube/testing"
import { Webhook } from "effect-kube/webhook"
import { AllWebsites } from "../../docs/examples/website/versions.js"
import { post, recordingLogger, send } from "./stage.js"
import { cratesOf } from "./versions.js"

const crate = (version, rest, name = "a") => ({
  apiVersion: `example.com/${version}`,
  kind: "Crate",
  metadata: { name },
  ...rest,
})

const convert = (objects, version, spoke) =>
  Effect.gen(function* () {
    const hook = Webhook.convert(cratesOf("example.com", { spoke }).All)
    const request = { uid: "u", desiredAPIVersion: `example.com/${version}`, objects }
    const review = JSON.stringify({ apiVersion: "apiextensions.k8s.io/v1", kind: "ConversionReview", request })
    const body = review.replace('"BIG"', "9007199254740993").replace('"BIGGER"', "9007199254740992")
    return yield* send(yield* Webhook.handler([hook]), post("convert.crates.example.com", body))
  }).pipe(Effect.provide(recordingLogger().layer))

it.effect("every object is converted, in order and through the hub, with nothing decoded or dropped", () =>
  Effect.gen(function* () {
    const given = [
      crate("v1alpha1", { spec: { size: "not a number", unknown: 1 } }),
      crate("v1", { spec: { replicas: 2 } }),
      crate("v1beta1", { spec: { amount: 3 } }),
      crate("v1alpha1", { status: { count: 4 } }),
    ]
    expect((yield* convert(given, "v1beta1")).response).toEqual({
      uid: "u",
      result: { status: "Success" },
      convertedObjects: [
        crate("v1beta1", { spec: { amount: "not a number", unknown: 1 } }),
        crate("v1beta1", { spec: { amount: 2 } }),
        crate("v1beta1", { spec: { amount: 3 } }),
        crate("v1beta1", { status: { count: 4 } }),
      ],
    })
  }),
)

it.effect("integers past 2^53 keep their digits, even two that round alike", () =>
  Effect.gen(function* () {
    const { text } = yield* convert([crate("v1alpha1", { spec: { size: "BIG", extra: { n: "BIGGER" } } })], "v1")
    expect(text).toContain('"spec":{"extra":{"n":9007199254740992},"replicas":9007199254740993}')
  }),
)

it.effect("a converter may change labels and annotations, and need not return the rest of the metadata", () =>
  Effect.gen(function* () {
    const toHub = () => ({ metadata: { annotations: { was: "old" } } })
    const [{ metadata }] = (yield* convert([crate("v1alpha1")], "v1", { toHub })).response.convertedObjects
    expect(metadata).toEqual({ name: "a", annotations: { was: "old" } })
  }),
)

it.effect.each([
  ["throws", (object) => object.spec.size, "threw"],
  ["is asynchronous", async (object) => object, "synchronously"],
  ["gives an Effect", Effect.succeed, "synchronously"],
  ["renames", (object) => ({ ...object, metadata: { name: "c" } }), "changed metadata.name"],
  ["renames in place", (object) => Object.assign(object.metadata, { name: "c" }) && object, "changed metadata.name"],
  ["gives a number as a label", () => ({ metadata: { labels: { a: 1 } } }), "not all strings"],
])("a conversion fails whole if a converter %s", ([, toHub, why]) =>
  Effect.gen(function* () {
    const { status, response } = yield* convert([crate("v1"), crate("v1alpha1", {}, "b")], "v1", { toHub })
    expect(status).toBe(200)
    expect(response).toEqual({ uid: "u", result: { status: "Failure", message: expect.stringContaining(why) } })
    expect(response.result.message).toContain('Crate "b"')
  }),
)

it.effect.each([
  ["its own error", ({ spec }) => assert.fail(`no such color: ${spec.color}`), "no such color: <redacted>"],
  ["JSON.parse", ({ spec }) => JSON.parse(spec.color), "a SyntaxError was thrown"],
  [
    "an error about what it has removed",
    ({ spec }, { color } = spec) => delete spec.color && assert.fail(`bad ${color}`),
    "bad <redacted>",
  ],
])("a converter that throws %s shows no value", ([, toHub, expected]) =>
  Effect.gen(function* () {
    const { response } = yield* convert([crate("v1alpha1", { spec: { color: "ghp_Zq7Xw9" } })], "v1", { toHub })
    expect(response.result.message).toBe(`Cannot convert Crate "a": toHub of v1alpha1 threw: ${expected}`)
  }),
)

it.effect("an unknown version fails the conversion, and a review without objects is a 400", () =>
  Effect.gen(function* () {
    expect((yield* convert([crate("v1")], "v9")).response.result.message).toContain('no converter for "example.com/v9"')
    expect((yield* convert(undefined, "v1")).status).toBe(400)
  }),
)

it.effect("the round trip of sound converters loses nothing", () =>
  Effect.gen(function* () {
    for (const resource of [cratesOf("example.com").All, AllWebsites]) {
      expect(yield* Effect.either(TestVersions.roundTrip(resource, { runs: 30 }))).toSatisfy(Either.isRight)
    }
  }),
)

const sound = cratesOf("example.com").All.spokes[0]

it.effect.each([
  ["forgets the status", { toHub: ({ status, ...rest }) => sound.toHub(rest) }, /status.count was/],
  ["leaves a field to be pruned", { toHub: (it) => it, fromHub: (it) => it }, /spec.size was/],
  ["needs a whole object", { fromHub: (it) => it.metadata.name && sound.fromHub(it) }, /on a partial object/],
])("the round trip finds a converter that %s", ([, spoke, message]) =>
  Effect.gen(function* () {
    const failure = yield* Effect.flip(TestVersions.roundTrip(cratesOf("example.com", { spoke }).All, { runs: 30 }))
    expect(failure).toMatchObject({ _tag: "RoundTripFailed", message: expect.stringMatching(message) })
  }),
)
