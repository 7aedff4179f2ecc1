import type { Store } from "./InformerStore.js"

/** Gives a store whose members are functions that need no `this`, so that a user can wrap it with `{ ...store }`. */
export const spreadableStore = <A>(store: Store<A>, apply: Store<A>["apply"]): Store<A> => ({
  apply,
  get: (key) => store.get(key),
  list: () => store.list(),
  replay: () => store.replay(),
  versionOf: (key) => store.versionOf(key),
  byIndex: (name, value) => store.byIndex(name, value),
  addIndex: (name, indexer) => store.addIndex(name, indexer),
  indexValues: (name, object) => store.indexValues(name, object),
  get size() {
    return store.size
  },
})
