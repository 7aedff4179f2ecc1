import { Effect, Layer } from "effect"
import { dual } from "effect/Function"

export const map = dual(2, (self, f) => Layer.flatMap(self, (context) => Layer.succeedContext(f(context))))
export const context = () => Layer.effectContext(Effect.context())
