import type { Change } from "../model/change.js"
import type { WatchEvent } from "../watch/events.js"
import { copyableEvent } from "../watch/items.js"
import { copyableChange } from "./changes.js"
import type { Store } from "./InformerStore.js"

export type Apply<A> = (event: WatchEvent, emit: (change: Change<A>) => void) => void

/**
 * Items and changes may hold unparsed text behind prototype getters, which `{ ...it }` would lose. A store's public
 * `apply` makes its changes safe to copy, at a cost per event. The `apply` without that step hangs on the public
 * function under this key, so a wrapper that replaces the function loses the key too, and is never bypassed.
 */
const InternalApplyKey: unique symbol = Symbol("effect-kube/Store/apply")

/** Gives a store whose members are functions that need no `this`, so that a user can wrap it with `{ ...store }`. */
export const spreadableStore = <A>(store: Omit<Store<A>, "apply">, apply: Apply<A>): Store<A> => {
  const forUsers: Apply<A> = (event, emit) => apply(event, (change) => emit(copyableChange(change)))
  return {
    apply: Object.assign(forUsers, { [InternalApplyKey]: apply }),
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
export const applyOf = <A>(
  store: Store<A> & { readonly apply: { readonly [InternalApplyKey]?: Apply<A> } },
): Apply<A> => store.apply[InternalApplyKey] ?? ((event, emit) => store.apply(copyableEvent(event), emit))
