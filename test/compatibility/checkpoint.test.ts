import { FetchHttpClient } from "@effect/platform"
import { describe, expect, it } from "@effect/vitest"
import { Effect, Layer, TestClock } from "effect"
import { Connection, Kube } from "effect-kube"
import { vouchFor } from "../controller/checkpoint/stage.js"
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

const KEY = "effect-kube.checkpoint.audit"

describe.each(LATER_RELEASES)("a checkpoint that release %s saved in parts", (release) => {
  /** Runs today's pass some minutes after the release's, on lists that `change` may edit. */
  const resume = (minutes, change = () => {}, prepare = (stored) => vouchFor(stored, KEY)) =>
    Effect.gen(function* () {
      const { server, time, values, lists } = JSON.parse(readFixture(release, "checkpoint.json"))
      expect(values.length).toBeGreaterThan(2)
      change(lists)
      const [writes, { log, layer }] = [[], recordingLogger()]
      const http = Layer.provide(FetchHttpClient.layer, Layer.succeed(FetchHttpClient.Fetch, playBack(lists, writes)))
      yield* TestClock.setTime(time + minutes * 60_000)
      const stored = new Map(values)
      yield* prepare(stored)
      const { reconciled, failed } = yield* pass(stored).pipe(
        Effect.provide(Kube.layer().pipe(Layer.provide([Connection.layer({ server }), http]))),
        Effect.provide(layer),
      )
      const ran = [...reconciled, ...failed.map(({ key }) => key)].map((key) => key.split("/")[1]).sort()
      return { ran, writes, log, stored }
    })

  it.effect("has no mark, and so costs one full pass, which keeps its counts of failures and removes its parts", () =>
    Effect.gen(function* () {
      const { ran, log, stored } = yield* resume(1, undefined, () => Effect.void)
      expect(ran).toHaveLength(15)
      expect(log.filter((line) => line.includes("checkpoint"))).toEqual([
        expect.stringMatching(/^INFO .* may be older/),
      ])
      const old = JSON.parse(readFixture(release, "checkpoint.json")).values.filter(([key]) => /\.\d+$/.test(key))
      expect(old.filter(([key]) => stored.has(key))).toEqual([])
      const [, id, count] = / (\w+) (\d+)\n$/.exec(stored.get(KEY))
      const parts = Array.from({ length: Number(count) }, (_, at) => stored.get(`${KEY}.${id}.${at}`))
      const { keys, pending } = JSON.parse(parts.join(""))
      expect(pending.find(([key]) => keys[key] === "passes/failing")[2]).toBe(2)
    }),
  )

  // With a mark added, these show that all else in it is still read.
  it.effect("shows that nothing has changed", () =>
    Effect.map(resume(1), (outcome) => expect(outcome).toMatchObject({ ran: [], writes: [], log: [] })),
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
