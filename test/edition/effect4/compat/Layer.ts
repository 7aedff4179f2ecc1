import { Effect, Layer } from "effect"
import { dual } from "effect/Function"

export const map = dual(2, (self, f) => Layer.flatMap(self, (context) => Layer.succeedContext(f(context))))
export const context = () => Layer.effectContext(Effect.context())
export const build = (self) => Effect.flatMap(Effect.scope, (scope) => buildWithScope(self, scope))
export const buildWithScope = (self, scope) => Layer.buildWithMemoMap(self, Layer.makeMemoMapUnsafe(), scope)
