import { expect, layer } from "@effect/vitest"
import { Effect, Layer, Schedule } from "effect"
import { Client, EventRecorder, Kinds } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"

const recording = (effect, options = {}) =>
  Effect.provide(effect, EventRecorder.layer({ reporter: "example.com/website", ...options }))
const create = (name, resource = Kinds.ConfigMap) =>
  Effect.flatMap(Client, (client) => client.create(resource, { metadata: { name } }))
const eventsOf = (object) =>
  Effect.flatMap(Client, (client) => client.list(Kinds.Event, { namespace: "default" })).pipe(
    Effect.map(({ items }) => items.filter((event) => event.regarding.uid === object.metadata.uid)),
  )
const counted = (object, count) =>
  eventsOf(object).pipe(
    Effect.filterOrFail(([event]) => event !== undefined && (event.series?.count ?? 1) === count),
    Effect.retry(Schedule.spaced(20)),
    Effect.timeout("20 seconds"),
  )
const applied = { reason: "Applied", action: "Deploy" }

const Live = Layer.provideMerge(Client.layer, ControlPlane.layer())

layer(Live, { excludeTestServices: true, timeout: "120 seconds" })("events on a real server", (it) => {
  it.effect("an Event is created, patched on a repeat, and created again once it is gone", () =>
    recording(
      Effect.gen(function* () {
        const client = yield* Client
        const site = yield* create("site")
        const related = yield* create("theme")
        const record = (note) => EventRecorder.record(site, { ...applied, type: "Warning", note, related })

        yield* record("first")
        const [first] = yield* counted(site, 1)
        expect(first).toMatchObject({
          type: "Warning",
          note: "first",
          reportingController: "example.com/website",
          regarding: { apiVersion: "v1", kind: "ConfigMap", name: "site" },
          related: { name: "theme" },
        })

        yield* record("second")
        expect(yield* counted(site, 2)).toMatchObject([{ metadata: { uid: first.metadata.uid }, note: "first" }])

        yield* client.delete(Kinds.Event, first)
        yield* record("third")
        const [again] = yield* counted(site, 3)
        expect(again.metadata.uid).not.toBe(first.metadata.uid)
      }),
    ),
  )

  it.effect("texts that are too long are accepted once cut", () =>
    Effect.gen(function* () {
      const site = yield* create("wordy")
      const long = "😀".repeat(1000)
      const details = { reason: long, action: `a${long}`, note: long }
      yield* recording(EventRecorder.record(site, details), { instance: long })
      const [event] = yield* eventsOf(site)
      const texts = [event.reason, event.action, event.reportingInstance, event.note]
      expect(texts.map((text) => Buffer.byteLength(text))).toEqual([128, 125, 128, 1024])
    }),
  )

  it.effect("the server refuses one byte more, a series of 1 and a changed note", () =>
    Effect.gen(function* () {
      const client = yield* Client
      const site = yield* create("strict")
      yield* recording(EventRecorder.record(site, { ...applied, note: "first" }))
      const [event] = yield* eventsOf(site)
      const over = (bytes) => `${"é".repeat(bytes / 2)}a`
      const changes = [
        { note: over(1024) },
        { reason: over(128) },
        { action: over(128) },
        { reportingInstance: over(128) },
        { series: { count: 1, lastObservedTime: event.eventTime } },
      ]
      for (const change of changes) {
        const copy = { ...event, metadata: { name: "copy" }, ...change }
        expect((yield* Effect.flip(client.create(Kinds.Event, copy))).code).toBe(422)
      }
      const edit = client.patch(Kinds.Event, event, { type: "merge", body: { note: "second" } })
      expect((yield* Effect.flip(edit)).code).toBe(422)
    }),
  )

  it.effect("objects with the longest name, or with colons and no namespace, get Events too", () =>
    Effect.gen(function* () {
      const objects = [yield* create("a".repeat(253)), yield* create("system:Web:", Kinds.ClusterRole)]
      yield* recording(Effect.forEach(objects, (object) => EventRecorder.record(object, applied)))
      for (const object of objects) {
        expect(yield* eventsOf(object)).toMatchObject([{ regarding: { name: object.metadata.name } }])
      }
    }),
  )

  it.effect("of a flood about one object, 25 are written", () =>
    recording(
      Effect.gen(function* () {
        const site = yield* create("noisy")
        const marker = yield* create("marker")
        for (let i = 0; i < 40; i++) yield* EventRecorder.record(site, { ...applied, reason: `Reason${i}` })
        yield* EventRecorder.record(marker, applied)
        yield* counted(marker, 1)
        expect(yield* eventsOf(site)).toHaveLength(25)
      }),
    ),
  )
})
