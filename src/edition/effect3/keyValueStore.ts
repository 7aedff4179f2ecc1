import type { KeyValueStore } from "@effect/platform/KeyValueStore"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"

/** The tag is made from its key, since importing its module would add Schema to the bundle of every controller. */
export const currentStore = (): Effect.Effect<KeyValueStore, never, KeyValueStore> =>
  Context.GenericTag<KeyValueStore>("@effect/platform/KeyValueStore")

export const getText = (store: KeyValueStore, key: string): Effect.Effect<string | undefined, unknown> =>
  Effect.map(store.get(key), Option.getOrUndefined)
