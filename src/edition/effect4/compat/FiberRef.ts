import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import { globalValue } from "./GlobalValue.js"

/** A reference is known by its key, which no other may have, even in another copy of this package. */
export const unsafeMake = <A>(initial: A): Context.Reference<A> => {
  const references = globalValue("effect-kube/references", () => ({ count: 0 }))
  return Context.Reference(`effect-kube/Reference/${++references.count}`, { defaultValue: () => initial })
}

export const get = <A>(reference: Context.Reference<A>): Effect.Effect<A> => reference
