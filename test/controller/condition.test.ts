import { expect, it } from "@effect/vitest"
import { Clock, Data, DateTime, Effect, Option, Schema } from "effect"
import { Conditions, Controller, CustomResource, Kinds, Resource, Status } from "effect-kube"
import { advance, create, onCluster } from "../support/watching.js"
import { withClient } from "./checkpoint/stage.js"
import { control } from "./stage.js"

const NAMES = { group: "example.com", version: "v1", kind: "Shop", plural: "shops" }
const Shop = CustomResource.make({
  ...NAMES,
  spec: Schema.Struct({ size: Schema.Int }),
  status: Schema.Struct({ conditions: CustomResource.Conditions }),
})
const Loose = Resource.make(NAMES)
class Unreachable extends Data.TaggedError("Unreachable") {}

const put = (size, finalizers) =>
  withClient((client) => client.apply(Loose, { metadata: { name: "a", finalizers }, spec: { size } }))
const remove = withClient((client) => client.delete(Shop, { name: "a" }))
/** The condition as status, reason and message. */
const shown = (duration) =>
  Effect.zipRight(
    advance(duration),
    withClient((client) => client.get(Loose, { name: "a" })),
  ).pipe(
    Effect.map((shop) => Conditions.get(shop, "Ready")),
    Effect.map((ready) => ready && [ready.status, ready.reason, ready.message].join(" ").trim()),
  )
const operate = (options) => Effect.zipRight(put(1), control({ for: Shop, condition: "Ready", ...options }))
const test = (name, body) => it.effect(name, onCluster(body, { resources: [Loose] }))

test("a failure that repeats is one write, whatever its request id, and a success is one more", function* ({
  cluster,
}) {
  let attempts = 0
  const reconcile = () =>
    ++attempts < 6 ? new Unreachable({ message: `request 7f${attempts} timed out` }) : Effect.void
  const { ran } = yield* operate({ reconcile, resync: "1 hour" })
  expect(yield* shown("20 millis")).toBe("False Unreachable request 7f1 timed out")
  expect(yield* shown("1 minute")).toBe("True Reconciled")
  expect(yield* ran("1 hour")).toHaveLength(7)
  const sent = yield* cluster.requests({ where: ({ verb }) => verb !== "watch" && verb !== "list" })
  expect(sent.slice(1).filter(({ verb }) => verb !== "get")).toHaveLength(2)
})

it.effect.each([
  ["a throw", () => JSON.parse("1").a.b, /^False Failed .*undefined/],
  ["a failure with no tag", () => Effect.fail("no disk"), /^False Failed no disk$/],
  ["a tag that is no reason", () => Effect.fail({ _tag: "db/Down", message: "down" }), /^False Failed down$/],
  ["a timeout", () => Effect.never, /^False ReconcileTimeout /],
  ["a long message", () => Effect.fail(new Error("🙂".repeat(50_000))), /^False Failed (🙂){256}$/u],
  ["a wait", () => Controller.wait("SecretMissing", "There is no tls"), /^False SecretMissing There is no tls$/],
  ["a requeue", () => Effect.succeed(Controller.requeueAfter("1 hour")), /^True Reconciled$/],
])("the condition shows %s", ([, reconcile, expected]) =>
  onCluster(
    function* () {
      yield* operate({ reconcile, timeout: "1 second" })
      expect(yield* shown("1 second")).toMatch(expected)
    },
    { resources: [Loose] },
  )(),
)

test("it follows a cleanup that fails, waits and ends", function* () {
  let step = Effect.fail(new Unreachable({ message: "the bucket is busy" }))
  yield* operate({ cleanup: () => step, backoff: { max: "1 second" } })
  yield* put(1, ["example.com/other"])
  yield* remove
  expect(yield* shown()).toBe("False Unreachable Cleanup failed: the bucket is busy")
  step = Effect.succeed(Controller.requeueAfter("1 second"))
  expect(yield* shown("2 seconds")).toBe("False Deleting Its cleanup is not done yet")
  step = Effect.void
  expect(yield* shown("2 seconds")).toBe("False Deleting Its cleanup is done")
})

test("an object that cannot be decoded says so, and one that is not managed is left alone", function* () {
  yield* operate({ manages: (shop) => shop.spec.size > 0 })
  yield* put("large")
  expect(yield* shown()).toMatch(/^False Undecodable .*spec\.size/)
  yield* put(2)
  expect(yield* shown()).toBe("True Reconciled")
  yield* remove
  yield* put(0)
  expect(yield* shown()).toBeUndefined()
})

test("a handler that sets the condition itself has the last word, and nothing flaps", function* ({ cluster }) {
  const conditions = { type: "Ready", status: "False", reason: "Paused" }
  yield* operate({ reconcile: (shop) => Status.set(Shop, shop, { conditions }), resync: "1 minute" })
  expect(yield* shown("5 minutes")).toBe("False Paused")
  expect(yield* cluster.requests({ subresource: "status" })).toHaveLength(1)
})

it.effect.each([
  ["fails", Effect.fail],
  ["dies", Effect.die],
])("a Secret's value reaches neither the condition nor the log of a handler that %s", ([, end]) =>
  onCluster(
    function* ({ log }) {
      yield* withClient((client) =>
        client.create(Kinds.Secret, { metadata: { name: "login" }, stringData: { password: "hunter2-xyz" } }),
      )
      const reconcile = () =>
        Effect.flatMap(Effect.flatten(Controller.read(Kinds.Secret, { name: "login" })), ({ data }) =>
          end(new Error(`cannot open pg://admin:${atob(data.password)}@db today`)),
        )
      yield* operate({ reads: [Kinds.Secret], reconcile })
      expect(yield* shown()).toBe("False Failed cannot open <redacted> today")
      expect(log).toHaveLength(1)
      expect(log[0]).not.toContain("hunter2")
    },
    { resources: [Loose] },
  )(),
)

it.effect.each([
  ["a Date", (millis) => new Date(millis)],
  ["a DateTime", (millis) => Option.getOrThrow(DateTime.make(millis))],
  ["milliseconds", Number],
])("requeueAt runs a key again at %s, however long the run took", ([, timeOf]) =>
  onCluster(function* () {
    const times = []
    const reconcile = () =>
      Effect.gen(function* () {
        times.push(yield* Clock.currentTimeMillis)
        yield* Effect.sleep("10 seconds")
        return Controller.requeueAt(timeOf(times.length * 60_000))
      })
    yield* create("a")
    yield* control({ reconcile })
    yield* advance("150 seconds")
    expect(times).toEqual([0, 60_000, 120_000])
  })(),
)

it("requeueAt refuses what is no time", () => {
  expect(() => Controller.requeueAt(new Date("soon"))).toThrow("is not a time")
})
