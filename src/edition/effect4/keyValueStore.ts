import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { KeyValueStore } from "effect/persistence/KeyValueStore"

/** The service is made from its key, since importing its module would add Schema to the bundle of every controller. */
export const currentStore = (): Effect.Effect<KeyValueStore, never, KeyValueStore> =>
  Context.Service<KeyValueStore>("effect/persistence/KeyValueStore")

export const getText = (store: KeyValueStore, key: string): Effect.Effect<string | undefined, unknown> => store.get(key)
