import { expect } from "@effect/vitest"
import { Effect, Fiber, Queue, Stream } from "effect"
import { Kinds, Pods } from "effect-kube"
import { refusal } from "./stage.js"
import { pod } from "./subresources.js"

const linesOf = (ref, options) => Effect.map(Stream.runCollect(Pods.logs(ref, options)), Array.from)

/** `kubelet` gives a node's name, with the `write` and `exit` of `TestLogs`. */
export const logs = {
  *"a log comes line by line, from where it is asked for"({ client, kubelet }) {
    const { nodeName, write } = yield* kubelet
    const web = yield* client.create(Kinds.Pod, pod("web", { nodeName }))
    expect(yield* linesOf(web)).toEqual([])
    yield* write(web, "one\n\nżółć 🙂 <b>\r\nlast")
    const all = ["one", "", "żółć 🙂 <b>", "last"]
    expect(yield* linesOf({ name: "web" })).toEqual(all)
    expect(yield* linesOf(web, { tail: 2 })).toEqual(all.slice(2))
    expect(yield* linesOf(web, { tail: 0 })).toEqual([])
    expect(yield* linesOf(web, { since: "1 hour" })).toEqual(all)
    expect(yield* linesOf(web, { since: new Date(Date.now() - 3_600_000) })).toEqual(all)
    expect(yield* linesOf(web, { since: new Date(Date.now() + 3_600_000) })).toEqual([])
    expect(yield* linesOf(web, { tail: 1, timestamps: true })).toEqual([
      expect.stringMatching(/^[\d-]+T[\d:.]+Z last$/),
    ])
    expect(yield* refusal(linesOf({ name: "none" }))).toBe("NotFound 404")
  },

  *"a Pod with several containers needs one named, and the error lists them"({ client, kubelet }) {
    const { nodeName, write } = yield* kubelet
    const containers = ["app", "proxy"].map((name) => ({ name, image: "web:1" }))
    const web = yield* client.create(Kinds.Pod, pod("web", { nodeName, containers }))
    for (const { name } of containers) yield* write(web, `from ${name}`, { container: name })
    expect(yield* linesOf(web, { container: "proxy" })).toEqual(["from proxy"])
    expect(yield* Effect.flip(linesOf(web))).toMatchObject({
      _tag: "Invalid",
      detail: expect.stringMatching(/app.*proxy/),
    })
    expect(yield* refusal(linesOf(web, { container: "app&follow=true" }))).toBe("Invalid 400")
  },

  *"a followed log lasts until its container exits, and is the previous one after a restart"({ client, kubelet }) {
    const { nodeName, write, exit } = yield* kubelet
    const web = yield* client.create(Kinds.Pod, pod("web", { nodeName }))
    yield* write(web, "one")
    expect(yield* refusal(linesOf(web, { previous: true }))).toBe("Invalid 400")
    const lines = yield* Queue.unbounded()
    const reader = yield* Effect.fork(Stream.runForEach(Pods.logs(web, { follow: true }), (line) => lines.offer(line)))
    expect(yield* lines.take).toBe("one")
    yield* write(web, "two")
    expect(yield* lines.take).toBe("two")
    yield* exit(web)
    yield* Fiber.join(reader)
    yield* write(web, "again")
    expect([yield* linesOf(web, { previous: true }), yield* linesOf(web)]).toEqual([["one", "two"], ["again"]])
  },
}
