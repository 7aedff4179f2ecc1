import * as Effect from "effect/Effect"
import type { InvalidInput } from "../model/KubeError.js"
import { describeSafely } from "./failures.js"
import { inHandler, Waiting } from "./run.js"

/**
 * Ends the run here until the key is next woken, as when an object that `Controller.read` did not find appears. That is
 * no failure: nothing is logged or retried. The controller's `condition` becomes false with this reason, which is one
 * word such as `SecretMissing`. In `cleanup`, the finalizer stays.
 */
export const wait = (reason: string, message = ""): Effect.Effect<never, InvalidInput> =>
  inHandler("Controller.wait", (run) => Effect.die(new Waiting(reason, message && describeSafely(message, run))))
