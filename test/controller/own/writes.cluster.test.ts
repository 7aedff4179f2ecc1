import { expect, layer } from "@effect/vitest"
import { Effect, Layer, Queue } from "effect"
import { Client, Controller, Informer, Kinds, Kube } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"

const Live = Layer.provideMerge(Kube.layer(), ControlPlane.layer())

/** Runs a controller of one ConfigMap that owns Secrets, and gives what each of its reconciles returns. */
const results = (name, ownWrites, reconcile) =>
  Effect.gen(function* () {
    const client = yield* Client
    const queue = yield* Queue.unbounded()
    const fields = { "metadata.name": name }
    yield* client.create(Kinds.ConfigMap, { metadata: { name }, data: { password: "one" } })
    yield* Effect.forkScoped(
      Controller.run({
        name,
        ownWrites,
        for: Informer.make(Kinds.ConfigMap, { fields }),
        owns: [Informer.make(Kinds.Secret, { fields })],
        reconcile: (owner) => {
          const apply = client.apply(Kinds.Secret, { metadata: { name }, stringData: owner.data }, { owner })
          return Effect.flatMap(reconcile(apply), (secret) => queue.offer(secret.metadata))
        },
      }),
    )
    const after = (body) =>
      Effect.zipRight(client.patch(Kinds.ConfigMap, { name }, { type: "merge", body }), queue.take)
    return { first: yield* queue.take, after, spare: Effect.delay(queue.takeAll, "500 millis") }
  })

layer(Live, { excludeTestServices: true, timeout: "120 seconds" })("own writes on a real server", (it) => {
  for (const mode of ["versions", "annotation"]) {
    it.scoped(`by ${mode}, an apply whose values the server rewrites is stored only when it changes something`, () =>
      Effect.gen(function* () {
        const { first, after, spare } = yield* results(`rewritten-${mode}`, mode, (apply) => apply)
        const same = yield* after({ metadata: { labels: { poked: "yes" } } })
        expect(same.resourceVersion).toBe(first.resourceVersion)
        const changed = yield* after({ data: { password: "two" } })
        expect(changed.resourceVersion).not.toBe(first.resourceVersion)
        expect([...(yield* spare)]).toEqual([])
      }),
    )
  }

  it.scoped("an apply straight after a delete creates the object again", () =>
    Effect.gen(function* () {
      const client = yield* Client
      const uids = []
      const once = (apply) =>
        uids.length > 0
          ? apply
          : apply.pipe(
              Effect.tap((secret) => uids.push(secret.metadata.uid) && client.delete(Kinds.Secret, secret)),
              Effect.zipRight(apply),
            )
      const { first } = yield* results("recreated", "versions", once)
      expect(first.uid).not.toBe(uids[0])
    }),
  )
})
