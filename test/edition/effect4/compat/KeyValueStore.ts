import { Effect, Option } from "effect"
import * as KeyValueStore from "effect/persistence/KeyValueStore"

export const makeStringOnly = (store) =>
  KeyValueStore.makeStringOnly({ ...store, get: (key) => Effect.map(store.get(key), Option.getOrUndefined) })
