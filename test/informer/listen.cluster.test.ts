import { expect, layer } from "@effect/vitest"
import { Effect, Layer } from "effect"
import { Client, Informer } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { kubeOnPath, PATHS, Path } from "../support/paths.js"
import { until } from "../support/until.js"
import { ConfigMap, create, edit, remove } from "../support/watching.js"

const WINDOW = 2000

const follow = (path, options) =>
  Effect.gen(function* () {
    const kube = yield* Effect.provideService(Layer.build(kubeOnPath()), Path, path)
    const informer = yield* Effect.provide(Informer.make(ConfigMap, { namespace: "default", ...options }), kube)
    const seen = []
    const times = []
    yield* Informer.listen(informer, ({ _tag, object }) => {
      seen.push(`${_tag} ${object.data.value}`)
      times.push(performance.now())
    })
    return { path, seen, times }
  })

layer(Layer.provideMerge(Client.layer, ControlPlane.layer()), { excludeTestServices: true, timeout: "3 minutes" })(
  (it) => {
    it.scoped("listeners get every change on every path, and under a batchWindow all but the first together", () =>
      Effect.gen(function* () {
        yield* create("a", { data: { value: "0" } })
        const direct = yield* Effect.forEach(Object.keys(PATHS), (path) => follow(path))
        const batched = yield* Effect.forEach(Object.keys(PATHS), (path) => follow(path, { batchWindow: WINDOW }))
        const all = [...direct, ...batched]
        const received = (count) =>
          until(
            `all have ${count} changes`,
            Effect.sync(() => all.every(({ seen }) => seen.length >= count)),
          )
        const started = performance.now()
        yield* Effect.all([edit("a", 1), received(2), edit("a", 2), Effect.sleep(300), remove("a"), received(4)])
        for (const { path, seen } of all) expect(seen, path).toEqual(["Added 0", "Updated 1", "Updated 2", "Deleted 2"])
        for (const { path, times } of batched) {
          const [, first, second, third] = times
          expect(first - started, path).toBeLessThan(WINDOW / 2)
          expect(second - first, path).toBeGreaterThan(WINDOW * 0.9)
          expect(third - second, path).toBeLessThan(150)
        }
      }),
    )
  },
)
