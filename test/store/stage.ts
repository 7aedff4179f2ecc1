import { Effect } from "effect"
import { InformerStore, Kinds, keyOf } from "effect-kube"

const itemOf = (object) => ({
  key: keyOf(object),
  uid: object.metadata.uid,
  version: object.metadata.resourceVersion,
  object,
})

/** An empty store, with ways to feed it that give the changes that it announces. */
export const makeStore = (options = {}, resource = Kinds.ConfigMap) => {
  const errors = []
  const store = Effect.runSync(
    Effect.flatMap(InformerStore, (stores) =>
      stores.make(resource, { ...options, onUndecodable: (error) => errors.push(error) }),
    ).pipe(Effect.provide(InformerStore.layer)),
  )
  const apply = (...events) => {
    const changes = []
    for (const event of events) store.apply(event, (change) => changes.push(change))
    return changes
  }
  const live = (_tag, object) => apply({ _tag, item: itemOf(object), inSnapshot: false })
  const begin = (objects, suspect = false) =>
    apply(
      { _tag: "SnapshotStart", cause: "start", suspect },
      ...objects.map((object) => ({ _tag: "Added", item: itemOf(object), inSnapshot: true })),
    )
  const end = (rollback = false) => apply({ _tag: "SnapshotEnd", version: "100", rollback })
  const snapshot = (objects, rollback = false) => [...begin(objects, rollback), ...end(rollback)]
  return { store, errors, live, begin, end, snapshot }
}
