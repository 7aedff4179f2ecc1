import { expect, it } from "@effect/vitest"
import { Effect, Fiber } from "effect"
import { Kinds } from "effect-kube"
import { eventually } from "../host/http/transport.js"
import { OBJECT, talkTo } from "./loopback.js"

const test = (name, body) => it.scopedLive(name, () => Effect.gen(body))

/** Four requests are held by the server with the first token. Every later request is answered at once. */
const fourInFlight = (mint = (issued) => `t${issued}`) =>
  Effect.gen(function* () {
    const held = []
    const counts = { issued: 0, discarded: 0 }
    const issue = Effect.delay(
      Effect.sync(() => mint(++counts.issued)),
      5,
    )
    const [token, expire] = yield* Effect.cachedInvalidateWithTTL(issue, "1 hour")
    const onUnauthorized = Effect.tap(Effect.delay(expire, 5), () => Effect.sync(() => counts.discarded++))
    const { client } = yield* talkTo((response, _, n) => (n <= 4 ? held.push(response) : response.end(OBJECT)), {
      token,
      onUnauthorized,
    })
    const get = client.get(Kinds.ConfigMap, { name: "a" })
    let done = 0
    const counted = Effect.tap(get, () => Effect.sync(() => done++))
    const all = yield* Effect.fork(Effect.replicateEffect(counted, 4, { concurrency: 4 }))
    yield* eventually(() => held.length === 4)
    const refuseInTurn = Effect.forEach(held, (response, index) =>
      Effect.suspend(() => {
        response.writeHead(401).end()
        return eventually(() => done > index)
      }),
    )
    return { held, counts, expire, get, refuseInTurn, finish: Fiber.join(all) }
  })

for (const [name, mint] of Object.entries({
  "a new token": undefined,
  "the same token again": () => "same",
  "a client certificate alone": () => undefined,
})) {
  test(`late 401s do not discard ${name}`, function* () {
    const { counts, refuseInTurn } = yield* fourInFlight(mint)
    yield* refuseInTurn
    expect(counts).toEqual({ issued: 2, discarded: 1 })
  })
}

test("401s that come together discard the token once", function* () {
  const { held, counts, finish } = yield* fourInFlight()
  for (const response of held) response.writeHead(401).end()
  yield* finish
  expect(counts).toEqual({ issued: 2, discarded: 1 })
})

test("late 401s do not discard a token that was renewed when the last one expired", function* () {
  const { counts, expire, get, refuseInTurn } = yield* fourInFlight()
  yield* Effect.zipRight(expire, get)
  yield* refuseInTurn
  expect(counts).toEqual({ issued: 2, discarded: 0 })
})

test("tokens that differ for every request still have their source discarded", function* () {
  let [key, serial] = ["old", 0]
  const { client } = yield* talkTo(
    (response, { headers }) => response.writeHead(headers.authorization.includes("old") ? 401 : 200).end(OBJECT),
    { token: Effect.sync(() => `${key}-${serial++}`), onUnauthorized: Effect.sync(() => (key = "new")) },
  )
  expect((yield* client.get(Kinds.ConfigMap, { name: "a" })).metadata.name).toBe("a")
})
