import { Effect } from "effect"
import { Controller, Informer } from "effect-kube"
import { advance, ConfigMap } from "../support/watching.js"

/** Starts a controller of ConfigMaps, and records the name of each object that it reconciles. */
export const control = ({ reconcile = () => Effect.void, ...options } = {}) =>
  Effect.gen(function* () {
    const runs = []
    const fiber = yield* Effect.forkScoped(
      Controller.run({
        name: "tester",
        for: Informer.make(ConfigMap),
        gracePeriod: 0,
        reconcile: (object) => {
          runs.push(object.metadata.name)
          return reconcile(object)
        },
        ...options,
      }),
    )
    yield* advance()
    /** The runs since this was last asked. */
    const ran = (duration) => Effect.map(advance(duration), () => runs.splice(0))
    return { fiber, ran }
  })
