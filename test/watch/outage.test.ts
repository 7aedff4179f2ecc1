import { describe, expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { Informer, Kinds } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { onTestFinished, vi } from "vitest"
import { advance, always, ConfigMap, onCluster } from "../support/watching.js"

/** After an outage of an hour, its next attempt is many minutes away. */
const patient = { wait: false, backoff: { max: "1 day" } }
const maps = { resource: ConfigMap, ...always }
const stateOf = (informer) => Effect.map(informer.health, ({ state }) => state)
const attempts = (cluster, resource = ConfigMap) => Effect.map(cluster.requests({ resource }), (all) => all.length)

/** Moves the clock in small steps to just after the next attempt, so that the wait has only begun. */
const untilNextAttempt = function* (cluster) {
  const before = yield* attempts(cluster)
  while ((yield* attempts(cluster)) === before) yield* advance("10 seconds")
}

/** Gives an informer that has met a fault for long, and is waiting although the fault is gone. */
const backedOff = function* (cluster, fault, before = Effect.void) {
  const informer = yield* Informer.make(ConfigMap, patient)
  yield* before
  yield* cluster.inject(fault, maps)
  yield* cluster.inject(Fault.cut(), { resource: ConfigMap, verb: "watch" })
  yield* advance("10 minutes")
  yield* untilNextAttempt(cluster)
  yield* cluster.heal
  yield* advance("1 second")
  expect(yield* stateOf(informer)).toBe("failing")
  return informer
}

describe("another watch's success", () => {
  const cases = [
    ["a refused connection", Fault.refuse(), "watching"],
    ["a proxy's 502", Fault.respond(502, "Bad Gateway"), "watching"],
    ["a 403", Fault.fail(403), "failing"],
    ["a 429", Fault.throttle(), "failing"],
    ["a 503 that says when to come back", Fault.fail(503, { retryAfterSeconds: 100 }), "failing"],
  ]
  for (const [name, fault, state] of cases)
    for (const [step, before] of [
      ["first list", Effect.void],
      ["watch", advance()],
    ])
      it.effect(
        `leaves a ${step} ${state} after ${name}`,
        onCluster(function* ({ cluster }) {
          const informer = yield* backedOff(cluster, fault, before)
          yield* Informer.make(Kinds.Secret)
          yield* advance("2 seconds")
          expect(yield* stateOf(informer)).toBe(state)
        }),
      )

  it.effect(
    "brings back a relist",
    onCluster(function* ({ cluster }) {
      const expire = Effect.zipRight(advance(), cluster.inject(Fault.expire({ inStream: true }), { verb: "watch" }))
      const informer = yield* backedOff(cluster, Fault.refuse(), expire)
      yield* cluster.clearRequests
      yield* Informer.make(Kinds.Secret)
      yield* advance("2 seconds")
      expect((yield* cluster.requests({ resource: ConfigMap }))[0]).toMatchObject({
        verb: "list",
        query: { limit: "500" },
      })
      expect(yield* stateOf(informer)).toBe("watching")
    }),
  )

  it.effect(
    "brings many back over some seconds, and not at one moment",
    onCluster(function* ({ cluster }) {
      yield* cluster.inject(Fault.refuse(), maps)
      const informers = yield* Effect.replicateEffect(
        Informer.make(ConfigMap, { wait: false, backoff: { initial: "1 hour" } }),
        100,
      )
      yield* advance("1 minute")
      yield* cluster.heal
      yield* Informer.make(Kinds.Secret)
      const back = Effect.map(Effect.forEach(informers, stateOf), (all) => all.filter((it) => it === "watching").length)
      yield* advance("100 millis")
      expect(yield* back).toBeLessThan(30)
      yield* advance("2 seconds")
      expect(yield* back).toBe(100)
    }),
  )

  it.effect(
    "does not let watches that flap hurry each other, or one that is down, for long",
    onCluster(function* ({ cluster }) {
      yield* cluster.inject(Fault.fail(503), maps)
      yield* cluster.inject(Fault.cut(), { verb: "watch", ...always })
      const resources = [ConfigMap, Kinds.Secret, Kinds.Pod]
      for (const resource of resources) yield* Informer.make(resource, { wait: false })
      yield* advance("5 minutes")
      expect(yield* attempts(cluster)).toBeLessThan(40)
      yield* cluster.clearRequests
      yield* advance("10 minutes")
      // One attempt in 30 s, which for those that flap is a probe and a watch.
      for (const resource of resources) expect(yield* attempts(cluster, resource)).toBeLessThanOrEqual(42)
    }),
  )
})

it.effect(
  "the browser's online event ends a backoff, even if the network needs a moment more",
  onCluster(function* ({ cluster }) {
    const listeners = new Set()
    vi.stubGlobal("addEventListener", (type, listener) => type === "online" && listeners.add(listener))
    vi.stubGlobal("removeEventListener", (_, listener) => listeners.delete(listener))
    onTestFinished(() => void vi.unstubAllGlobals())
    const informer = yield* backedOff(cluster, Fault.refuse())
    yield* cluster.inject(Fault.refuse(), { resource: ConfigMap })
    for (const listener of [...listeners]) listener()
    yield* advance("5 seconds")
    expect([yield* stateOf(informer), listeners.size]).toEqual(["watching", 0])
  }),
)

for (const code of [403, 410, 429])
  it.effect(
    `a ${code} from a server that has just come back is not waited out as if the outage went on`,
    onCluster(function* ({ cluster }) {
      const informer = yield* backedOff(cluster, Fault.refuse(), advance())
      yield* cluster.inject(Fault.fail(code), { resource: ConfigMap })
      yield* untilNextAttempt(cluster)
      yield* advance("4 seconds")
      expect(yield* stateOf(informer)).toBe("watching")
    }),
  )
