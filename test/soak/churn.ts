import { Effect } from "effect"
import { Client, Kinds } from "effect-kube"

export const namespace = "soak"
const WRITERS = 4
const PAUSE_MILLIS = 50

/** Fills the namespace, and gives a writer that goes straight to the server. */
export const makeChurn = (objects) =>
  Effect.gen(function* () {
    const client = yield* Client
    const counts = { updated: 0, recreated: 0, replaced: 0, failed: 0 }
    let serial = 0
    const fresh = () => `o${serial++}`
    const create = (name, annotations) =>
      client.create(Kinds.ConfigMap, {
        metadata: { name, namespace, annotations },
        data: { value: annotations?.seen ?? fresh(), text: "é€😀 ".repeat(30) },
      })

    yield* client.create(Kinds.Namespace, { metadata: { name: namespace } })
    let names = Array.from({ length: objects }, fresh)
    yield* Effect.forEach(names, (name) => create(name, { seen: "first" }), { concurrency: 16, discard: true })

    const recreate = (slot, { rename }) =>
      Effect.gen(function* () {
        yield* client.delete(Kinds.ConfigMap, { name: names[slot], namespace })
        if (rename) names[slot] = fresh()
        yield* create(names[slot])
      })

    // New names keep coming, so that anything remembered per key shows as growth.
    const write = Effect.gen(function* () {
      const slot = Math.floor(Math.random() * (Math.random() < 0.3 ? Math.min(20, names.length) : names.length))
      const ref = { name: names[slot], namespace }
      const dice = Math.random()
      if (dice < 0.7) {
        yield* client.patch(Kinds.ConfigMap, ref, { type: "merge", body: { data: { value: fresh() } } })
        return counts.updated++
      }
      const rename = dice > 0.8
      yield* recreate(slot, { rename })
      return rename ? counts.replaced++ : counts.recreated++
    }).pipe(Effect.catchAll(() => Effect.sync(() => counts.failed++)))

    return {
      counts,
      /**
       * Replaces every object, so that two costs which are paid once are not taken for a leak. An object grows by an
       * entry in `managedFields` when the controller first writes it, and V8 doubles a Map once deletions fill it.
       */
      turnOver: Effect.suspend(() =>
        Effect.forEach(names.keys(), (slot) => recreate(slot, { rename: true }), {
          concurrency: WRITERS,
          discard: true,
        }),
      ),
      /** Writes for as long as `effect` runs, and lets the last writes finish. */
      during: (effect) =>
        Effect.suspend(() => {
          let done = false
          const writer = Effect.repeat(Effect.delay(write, PAUSE_MILLIS), { until: () => done })
          const work = Effect.tap(effect, () => {
            done = true
          })
          return Effect.all([work, ...Array(WRITERS).fill(writer)], { concurrency: "unbounded", discard: true })
        }),
      /** What the server holds. Later writes go to these objects. */
      list: Effect.map(client.list(Kinds.ConfigMap, { namespace, pageSize: 5000 }), ({ items }) => {
        names = items.map((item) => item.metadata.name)
        return items
      }),
    }
  })
