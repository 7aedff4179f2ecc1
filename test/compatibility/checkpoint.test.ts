import { FetchHttpClient } from "@effect/platform"
import { describe, expect, it } from "@effect/vitest"
import { Effect, Layer, TestClock } from "effect"
import { Connection, Kube } from "effect-kube"
import { recordingLogger } from "../webhook/stage.js"
import { pass } from "./programs/pass.js"
import { LATER_RELEASES, readFixture } from "./release.js"

// A checkpoint names a server's URL, uids and versions, which no other server can be given. So the real server's lists
// were recorded with it, and a `fetch` that opens no connection plays them back.
const playBack =
  (lists, writes) =>
  async (url, { method }) => {
    const { pathname, searchParams } = new URL(url)
    if (method !== "GET") {
      writes.push(`${method} ${pathname}`)
      return Response.json(
        { kind: "Status", code: 403, reason: "Forbidden", message: "it is a recording" },
        { status: 403 },
      )
    }
    if (searchParams.has("watch")) return new Response(new ReadableStream())
    const { items, resourceVersion } = lists[pathname.split("/").at(-1)]
    return Response.json({ metadata: { resourceVersion }, items })
  }

describe.each(LATER_RELEASES)("a checkpoint that release %s saved in parts", (release) => {
  /** Runs today's pass some minutes after the release's, on lists that `change` may edit. */
  const resume = (minutes, change = () => {}) =>
    Effect.gen(function* () {
      const { server, time, values, lists } = JSON.parse(readFixture(release, "checkpoint.json"))
      expect(values.length).toBeGreaterThan(2)
      change(lists)
      const [writes, { log, layer }] = [[], recordingLogger()]
      const http = Layer.provide(FetchHttpClient.layer, Layer.succeed(FetchHttpClient.Fetch, playBack(lists, writes)))
      yield* TestClock.setTime(time + minutes * 60_000)
      const { reconciled, failed } = yield* pass(new Map(values)).pipe(
        Effect.provide(Kube.layer().pipe(Layer.provide([Connection.layer({ server }), http]))),
        Effect.provide(layer),
      )
      const ran = [...reconciled, ...failed.map(({ key }) => key)].map((key) => key.split("/")[1]).sort()
      return { ran, writes, log }
    })

  it.effect("is resumed with no reconcile, write or warning", () =>
    Effect.map(resume(1), (outcome) => expect(outcome).toEqual({ ran: [], writes: [], log: [] })),
  )

  it.effect("has its retry and its requeue, each at its time", () =>
    Effect.gen(function* () {
      expect((yield* resume(15)).ran).toEqual(["failing"])
      expect((yield* resume(31)).ran).toEqual(["failing", "timed"])
    }),
  )

  it.effect("knows which keys a child and a watched object that have gone belonged to", () =>
    Effect.gen(function* () {
      const { ran } = yield* resume(1, ({ secrets, serviceaccounts }) => {
        secrets.items = secrets.items.filter(({ metadata }) => metadata.name !== "plain-3")
        serviceaccounts.items = []
      })
      expect(ran).toEqual(["plain-3", "watching"])
    }),
  )
})
