import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { type Change, InformerStore, type KubeObject, type Store } from "effect-kube"

/** Wraps a store, and keeps `counts` equal to the number of its objects in each namespace. */
const counting = <A extends KubeObject>(store: Store<A>, counts: Map<string, number>): Store<A> => {
  const count = ({ _tag, key }: Change<A>): void => {
    if (_tag !== "Added" && _tag !== "Deleted") return
    const namespace = key.slice(0, Math.max(key.indexOf("/"), 0))
    const total = (counts.get(namespace) ?? 0) + (_tag === "Added" ? 1 : -1)
    if (total === 0) counts.delete(namespace)
    else counts.set(namespace, total)
  }
  return {
    ...store,
    apply: (event, emit) =>
      store.apply(event, (change) => {
        count(change)
        emit(change)
      }),
    // A spread copies the value of a getter, which is 0 at this point.
    get size() {
      return store.size
    },
  }
}

/** Wraps the `InformerStore` that is provided to it. Provide it to one informer, whose objects it then counts. */
export const countingStore = (counts: Map<string, number>): Layer.Layer<InformerStore, never, InformerStore> =>
  Layer.effect(
    InformerStore,
    Effect.map(InformerStore, (stores) => ({
      ...stores,
      make: (resource, options) => Effect.map(stores.make(resource, options), (store) => counting(store, counts)),
    })),
  )
