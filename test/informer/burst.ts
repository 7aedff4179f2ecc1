// Sends one large burst from the transport to a subscriber, and prints how much of it is held once all is quiet.
import { setTimeout } from "node:timers/promises"
import { HttpClient } from "@effect/platform"
import { Effect, Layer, Option, Stream } from "effect"
import { Connection, Informer, Kinds, Kube } from "effect-kube"
import { BodyBuffer } from "../../src/host/http/bodyBuffer.js"
import { BufferedResponse } from "../../src/host/http/response.js"
import { line, object, page } from "../support/wire.js"

const EVENTS = 400
const SIZE = 50_000

const held = Effect.promise(async () => {
  for (let i = 0; i < 2; i++) await setTimeout(20).then(() => globalThis.gc())
  const { heapUsed, external } = process.memoryUsage()
  return heapUsed + external
})

const [list, watch] = [0, 1].map(() => new BodyBuffer({ pause: () => {}, resume: () => {} }))
list.push(Buffer.from(page(1, [])))
list.close(Option.none())
const http = HttpClient.make((request, url) =>
  Effect.succeed(new BufferedResponse(request, 200, {}, url.searchParams.has("watch") ? watch : list)),
)

await Effect.gen(function* () {
  const { changes } = yield* (yield* Informer.make(Kinds.ConfigMap)).subscription()
  const done = yield* Effect.makeLatch()
  let delivered = 0
  yield* Effect.fork(Stream.runForEach(changes, () => (++delivered === EVENTS ? done.open : Effect.void)))
  const before = yield* held
  for (let i = 0; i < EVENTS; i++)
    watch.push(Buffer.from(line("MODIFIED", object("a", String(i + 2), { data: { text: "x".repeat(SIZE) } }))))
  yield* done.await
  const retained = (yield* held) - before
  console.log(JSON.stringify({ delivered, fed: EVENTS * SIZE, retained }))
}).pipe(
  Effect.scoped,
  Effect.provide(Kube.layer()),
  Effect.provide([Connection.layer({ server: "http://burst.invalid" }), Layer.succeed(HttpClient.HttpClient, http)]),
  Effect.runPromise,
)
