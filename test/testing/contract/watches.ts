import { expect } from "@effect/vitest"
import { Effect } from "effect"
import { Version } from "effect-kube"
import { ConfigMap, merge, named, refusal, versionOf } from "./stage.js"

const brief = (events) => events.map(({ type, object }) => `${type} ${object?.metadata.name ?? ""}`.trim())
const STREAMING = { sendInitialEvents: "true", resourceVersionMatch: "NotOlderThan", allowWatchBookmarks: "true" }

export const watches = {
  *"a watch gives what came after its version, past and live, and a deletion has its own version"(stage) {
    const { client } = stage
    const a = yield* client.create(ConfigMap, named("a"))
    const b = yield* client.create(ConfigMap, named("b"))
    const events = yield* stage.watchFrom(ConfigMap, a)
    const changed = yield* client.update(ConfigMap, { ...a, data: { k: "2" } })
    yield* client.delete(ConfigMap, a)
    const [added, modified, deleted] = yield* events.take(3)
    expect(added).toEqual({ type: "ADDED", object: b })
    expect(modified).toEqual({ type: "MODIFIED", object: changed })
    expect(deleted).toMatchObject({ type: "DELETED", object: { data: { k: "2" } } })
    expect(Version.compare(versionOf(deleted.object), versionOf(changed))).toBe("newer")
  },

  *"an object that stops matching is deleted under its old labels, and added when it matches again"(stage) {
    const { client } = stage
    const a = yield* client.create(ConfigMap, named("a", { labels: { on: "yes" } }))
    const events = yield* stage.watchFrom(ConfigMap, a, { labelSelector: "on=yes" })
    const label = (on) => client.patch(ConfigMap, a, merge({ metadata: { labels: { on } } }))
    const left = yield* label("no")
    yield* label("never")
    const back = yield* label("yes")
    expect(yield* events.take(2)).toMatchObject([
      { type: "DELETED", object: { metadata: { labels: { on: "yes" }, resourceVersion: versionOf(left) } } },
      { type: "ADDED", object: back },
    ])
  },

  *"a watch ends normally at its timeout"({ client, watchFrom }) {
    const events = yield* watchFrom(ConfigMap, yield* client.create(ConfigMap, named("a")), { timeoutSeconds: "1" })
    expect(yield* events.next).toEqual({ type: "the end" })
  },

  *"a watch from a version that the server has not reached is accepted, and silent"({ client, watch }) {
    const events = yield* watch(ConfigMap, { resourceVersion: "999999999", timeoutSeconds: "1" })
    yield* client.create(ConfigMap, named("a"))
    expect(yield* events.next).toEqual({ type: "the end" })
  },

  *"a watch with a bad selector is refused"({ watch }) {
    expect(yield* refusal(watch(ConfigMap, { labelSelector: "a in" }))).toBe("Invalid 400")
  },
}

/** A real server sends these from its watch cache, shortly before the watch's timeout. */
export const bookmarks = {
  *"a bookmark carries a watch past writes that it does not select, and holds no object"({
    client,
    watchFrom,
    bookmark,
  }) {
    const a = yield* client.create(ConfigMap, named("a", { labels: { on: "yes" } }))
    const query = { labelSelector: "on", allowWatchBookmarks: "true", timeoutSeconds: "4" }
    const listen = Effect.gen(function* () {
      const events = yield* watchFrom(ConfigMap, a, query)
      const unseen = yield* client.create(ConfigMap, { metadata: { generateName: "unseen-" } })
      yield* bookmark
      return { ...(yield* events.next), unseen }
    })
    const covers = ({ object, unseen }) => object && Version.compare(versionOf(object), versionOf(unseen)) !== "older"
    const { type, object } = yield* Effect.repeat(listen, { until: covers })
    // Before 1.34 it also has a creationTimestamp, which is null.
    const fields = Object.keys(object.metadata).filter((field) => object.metadata[field] !== null)
    expect([type, object.kind, fields]).toEqual(["BOOKMARK", "ConfigMap", ["resourceVersion"]])
  },
}

/** With etcd 3.4, a real server serves these only without its watch cache. */
export const initialEvents = {
  *"a streaming list without resourceVersionMatch is refused"({ watch }) {
    expect(yield* refusal(watch(ConfigMap, { sendInitialEvents: "true" }))).toBe("Invalid 422 resourceVersionMatch")
  },

  *"a watch with no version begins with what exists"({ client, watch }) {
    yield* client.create(ConfigMap, named("b"))
    yield* client.create(ConfigMap, named("a"))
    expect(brief(yield* (yield* watch(ConfigMap, {})).take(2))).toEqual(["ADDED a", "ADDED b"])
  },

  *"a streaming list marks the end of what exists, and then goes live"({ client, watch }) {
    const a = yield* client.create(ConfigMap, named("a"))
    const events = yield* watch(ConfigMap, STREAMING)
    const initial = yield* events.take(2)
    expect(brief(initial)).toEqual(["ADDED a", "BOOKMARK"])
    expect(initial[1].object.metadata.annotations).toEqual({ "k8s.io/initial-events-end": "true" })
    expect(Version.compare(versionOf(initial[1].object), versionOf(a))).toMatch(/same|newer/)
    yield* client.delete(ConfigMap, a)
    expect(brief(yield* events.take(1))).toEqual(["DELETED a"])
  },
}
