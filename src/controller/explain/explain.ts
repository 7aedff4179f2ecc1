import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { clusterOf } from "../../client/cluster.js"
import { stringAt } from "../../internal/json.js"
import type { Explanation, Overview } from "../../model/explanation.js"
import { InvalidInput } from "../../model/KubeError.js"
import type { ObjectRef } from "../../model/object.js"
import { Client } from "../../writes/Client.js"
import { UnknownController } from "../errors.js"
import { CurrentRun } from "../run.js"

/**
 * What a controller on this client's connection remembers of one key: its last runs with their causes and writes, its
 * state, and the changes that did not wake it. It makes no request, and gives plain JSON.
 *
 * A key that the controller has never heard of has the state `unknown`. The controller's own handlers are refused,
 * since a reconcile must not depend on what woke it.
 */
export const explain = (
  name: string,
  ref: string | ObjectRef,
): Effect.Effect<Explanation, UnknownController | InvalidInput, Client> =>
  Effect.gen(function* () {
    if (Option.getOrUndefined(yield* Effect.serviceOption(CurrentRun))?.controller.name === name) {
      const detail =
        "a controller's handlers cannot call Controller.explain, since they must not depend on what woke them"
      return yield* new InvalidInput({ field: "call", detail })
    }
    if (!(typeof ref === "string" ? ref : (stringAt(ref, "metadata", "name") ?? stringAt(ref, "name"))))
      return yield* new InvalidInput({
        field: "ref",
        detail: 'expected "namespace/name", { namespace, name } or an object',
      })
    const all = Array.from(clusterOf((yield* Client).connection).controllers)
    // Controllers that divide a kind between them may share a name.
    const told = all.filter((controller) => controller.name === name).map((controller) => controller.explain(ref))
    const best = told.find(({ state }) => state !== "unknown" && state !== "elsewhere") ?? told[0]
    return best ?? (yield* new UnknownController({ controller: name, running: all.map(({ name }) => name) }))
  })

/** The controllers on this client's connection: their failing, waiting, running and busiest keys, warnings and informers. */
export const overview: Effect.Effect<Overview, never, Client> = Effect.zipWith(
  Client,
  Clock.currentTimeMillis,
  ({ connection }, at) => ({
    at,
    controllers: Array.from(clusterOf(connection).controllers, (controller) => controller.overview()),
  }),
)
