import type { Change } from "../model/change.js"
import type { WatchEvent } from "../watch/events.js"
import { copyableEvent } from "../watch/items.js"
import { copyableChange } from "./changes.js"
import type { Store } from "./InformerStore.js"

export type Apply<A> = (event: WatchEvent, emit: (change: Change<A>) => void) => void

const DirectKey: unique symbol = Symbol("effect-kube/Store/apply")

/** A store of plain functions that need no `this`, so that `{ ...store }` works. */
export const plainStore = <A>(
  store: Omit<Store<A>, "apply" | "prepare">,
  apply: Apply<A>,
  prepare: Store<A>["prepare"],
): Store<A> => {
  const forUsers: Apply<A> = (event, emit) => apply(event, (change) => emit(copyableChange(change)))
  return {
    apply: Object.assign(forUsers, { [DirectKey]: apply }),
    prepare,
    get: (key) => store.get(key),
    list: () => store.list(),
    replay: () => store.replay().map(copyableChange),
    versionOf: (key) => store.versionOf(key),
    byIndex: (name, value) => store.byIndex(name, value),
    addIndex: (name, indexer) => store.addIndex(name, indexer),
    indexValues: (name, object) => store.indexValues(name, object),
    get size() {
      return store.size
    },
  }
}

/** How an informer feeds a store. Where nobody has wrapped `apply`, items and changes need not be made copyable. */
export const applyOf = <A>(store: Store<A> & { readonly apply: { readonly [DirectKey]?: Apply<A> } }): Apply<A> =>
  store.apply[DirectKey] ?? ((event, emit) => store.apply(copyableEvent(event), emit))
