import { Effect, Fiber, Stream } from "effect"
import { Kinds, Pods } from "effect-kube"
import { expect, it } from "vitest"
import { startPlane } from "../../runtimes/plane.js"
import { mockKubelet } from "../../support/kubelet.js"
import { until } from "../../support/until.js"

const { run, client, stopApiServer, startApiServer } = await startPlane()

it("a followed log outlives the kubelet's connection and the API server, and ends with its container's run", () =>
  run(
    Effect.gen(function* () {
      const { nodeName, write, exit, cut, followers } = yield* mockKubelet
      const spec = { nodeName, containers: [{ name: "main", image: "none" }] }
      const web = yield* client.create(Kinds.Pod, { metadata: { name: "web" }, spec })
      const lines = []
      const has = (count) =>
        until(
          `${count} lines have come`,
          Effect.sync(() => lines.length >= count),
        )
      yield* write(web, "older\nfirst")
      const log = Pods.logs(web, { follow: true, tail: 1 })
      const reader = yield* Effect.fork(Stream.runForEach(log, (line) => Effect.sync(() => lines.push(line))))
      yield* has(1)

      yield* cut
      yield* write(web, "same\nsame")
      yield* has(3)
      yield* until("the log is followed again", followers(web))
      yield* write(web, "same")
      yield* has(4)

      yield* stopApiServer
      yield* Effect.all([write(web, "last words"), exit(web), write(web, "next run")])
      yield* startApiServer
      yield* Fiber.join(reader)
      expect(lines).toEqual(["first", "same", "same", "same", "last words"])
    }).pipe(Effect.scoped),
  ))
