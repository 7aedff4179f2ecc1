import { Context, Effect, Layer, Logger } from "effect"
import { Client, Kube } from "effect-kube"
import { TestCluster } from "effect-kube/testing"
import { control } from "../controller/stage.js"
import { patch } from "../support/watching.js"

/** A test without a cluster in context. */
export const scenario = (test) => () =>
  Effect.gen(test).pipe(Effect.scoped, Effect.provide(Logger.remove(Logger.defaultLogger)))

/** A new cluster with its services. `run` gives them to an Effect. */
export const startCluster = (kube = Kube.layer(), options = {}) =>
  Effect.map(Layer.build(Layer.provideMerge(kube, TestCluster.layer(options))), (context) => ({
    context,
    cluster: Context.get(context, TestCluster),
    client: Context.get(context, Client),
    run: Effect.provide(context),
  }))

/** Edits an object on condition of its version, which is what lets a controller recognise the echo. */
export const editAsOf = ({ metadata: { name, resourceVersion } }, value) =>
  Effect.asVoid(patch(name, { metadata: { resourceVersion }, data: { value: String(value) } }))

/** Starts a controller that changes its object on every run. Unless its own writes are hidden, it runs 5 times. */
export const restless = (options) => {
  let writes = 0
  const reconcile = (object) => (writes < 4 ? editAsOf(object, ++writes) : Effect.void)
  return control({ reconcile, ...options })
}

/** The two ways to wrap a service: copy it and override some members, or write out every public member. */
export const WRAPPERS = [
  ["by spread", (service, overrides) => ({ ...service, ...overrides })],
  [
    "by hand",
    (service, overrides) => {
      const forward = (name) =>
        typeof service[name] === "function" ? (...args) => service[name](...args) : service[name]
      return { ...Object.fromEntries(Object.keys(service).map((name) => [name, forward(name)])), ...overrides }
    },
  ],
]

/** An override of one method that notes each call. */
export const spyOn = (service, method, calls) => ({
  [method]: (...args) => {
    calls.push(method)
    return service[method](...args)
  },
})
