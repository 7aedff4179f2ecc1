import { KeyValueStore } from "@effect/platform"
import { Effect, Option } from "effect"
import { Client, Controller, Informer, Kinds } from "effect-kube"

export const { ConfigMap, Secret, Service } = Kinds

/** A store whose values a test can see and change. `before` runs ahead of each operation, and may fail it. */
export const makeStore = (before = () => Effect.void) => {
  const values = new Map()
  const [sets, marks] = [[], []]
  const step = (operation, key, act) => Effect.suspend(() => Effect.map(before(operation, key), act))
  const store = KeyValueStore.makeStringOnly({
    get: (key) => step("get", key, () => Option.fromNullable(values.get(key))),
    set: (key, value) =>
      step("set", key, () => {
        const writes = key.endsWith(".mark") ? marks : sets
        writes.push(key)
        values.set(key, value)
      }),
    remove: (key) => step("remove", key, () => void values.delete(key)),
    clear: Effect.sync(() => values.clear()),
    size: Effect.sync(() => values.size),
  })
  const checkpoint = (options) =>
    Effect.provideService(Controller.checkpoint({ revision: "1", ...options }), KeyValueStore.KeyValueStore, store)
  return { values, sets, marks, store, checkpoint }
}

export const KEY = "effect-kube.checkpoint.tester"

export const withClient = (use) => Effect.flatMap(Client, use)

export const applyChild = (owner) =>
  withClient((client) =>
    client.apply(
      Secret,
      { metadata: { name: owner.metadata.name }, data: { size: btoa(owner.data?.value ?? "") } },
      { owner },
    ),
  )

/** Makes passes of a controller of ConfigMaps that share one store. Each gives its result, and the names that it `ran`. */
export const passes = (common = {}, { checkpoint, ...stored } = makeStore()) => {
  const pass = (own = {}) =>
    Effect.suspend(() => {
      const { reconcile = () => Effect.void, ...options } = { ...common, ...own }
      const ran = []
      return Controller.once({
        name: "tester",
        for: Informer.make(ConfigMap, { namespace: "default" }),
        checkpoint: checkpoint(),
        reconcile: (object) => {
          ran.push(object.metadata.name)
          return reconcile(object)
        },
        ...options,
      }).pipe(Effect.map((result) => ({ ...result, ran })))
    })
  return { ...stored, checkpoint, pass, ran: (own) => Effect.map(pass(own), ({ ran }) => ran) }
}
