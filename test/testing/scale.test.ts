import { expect, it } from "@effect/vitest"
import { Effect } from "effect"
import { Client, Informer, Kinds, Wait } from "effect-kube"
import { afterEach, vi } from "vitest"
import { Storage } from "../../src/testing/server/storage.js"
import { Watcher } from "../../src/testing/server/watcher.js"
import { advance, ConfigMap, create, names, onCluster, patch, remove } from "../support/watching.js"

const COUNT = 200
const each = (make) => Effect.forEach(Array.from({ length: COUNT }).keys(), make)

afterEach(() => vi.restoreAllMocks())

/** Counts how often the server looks at any object that is stored from now on. */
const countLooks = () => {
  const counter = { looks: 0 }
  const { put } = Storage.prototype
  vi.spyOn(Storage.prototype, "put").mockImplementation(function (...args) {
    const stored = put.apply(this, args)
    const { object } = stored
    return Object.defineProperty(stored, "object", { get: () => ++counter.looks && object })
  })
  return counter
}

it.effect.each([
  ["waiting for each object", (_, all) => Wait.allReady(all)],
  ["a list in small pages", (client) => client.list(ConfigMap, { namespace: "default", pageSize: 2 })],
  ["a list of each empty namespace", (client) => each((n) => client.list(ConfigMap, { namespace: `n${n}` }))],
  [
    "deleting each empty namespace",
    (client) =>
      each((n) =>
        Effect.flatMap(client.create(Kinds.Namespace, { metadata: { name: `n${n}` } }), (namespace) =>
          client.delete(Kinds.Namespace, namespace),
        ),
      ),
  ],
])("%s takes linear work", ([, act]) =>
  onCluster(function* () {
    const counter = countLooks()
    const all = yield* each((n) => create(`map-${n}`))
    counter.looks = 0
    yield* act(yield* Client, all)
    expect(counter.looks).toBeLessThan(20 * COUNT)
  })(),
)

it.effect(
  "a deletion in the foreground takes linear work while its dependents go one by one",
  onCluster(function* () {
    const client = yield* Client
    const counter = countLooks()
    const owner = yield* create("owner")
    const reference = { apiVersion: "v1", kind: "ConfigMap", name: "owner", uid: owner.metadata.uid }
    const child = (name, blockOwnerDeletion) =>
      create(name, { metadata: { finalizers: ["a.io/b"], ownerReferences: [{ ...reference, blockOwnerDeletion }] } })
    yield* each((n) => child(`free-${n}`, false))
    yield* each((n) => child(`blocking-${n}`, true))
    counter.looks = 0
    yield* client.delete(ConfigMap, owner, { propagation: "Foreground" })
    yield* client.get(ConfigMap, owner)
    yield* each((n) => patch(`blocking-${n}`, { metadata: { finalizers: null } }))
    expect(counter.looks).toBeLessThan(100 * COUNT)
    expect((yield* Effect.flip(client.get(ConfigMap, owner)))._tag).toBe("NotFound")
  }),
)

it.effect(
  "a write is offered only to the watches of its resource and namespace",
  onCluster(function* () {
    const some = yield* Informer.make(ConfigMap, { namespaces: ["default", "one", "two"] })
    const all = yield* Informer.make(ConfigMap)
    yield* Informer.make(Kinds.Secret)
    yield* advance()
    const offered = vi.spyOn(Watcher.prototype, "live")
    yield* create("a")
    yield* create("b")
    yield* remove("a")
    yield* advance()
    expect(offered).toHaveBeenCalledTimes(6)
    expect([names(yield* some.list), names(yield* all.list)]).toEqual([["b"], ["b"]])
  }),
)

it.effect(
  "a namespace's list has none of the namespaces whose names begin alike",
  onCluster(function* () {
    for (const namespace of ["a0", "a", "a-b", "ab"])
      for (const name of ["x", "x-1"]) yield* create(name, { metadata: { namespace } })
    const client = yield* Client
    const keys = (options) =>
      Effect.map(client.list(ConfigMap, { pageSize: 1, ...options }), ({ items }) =>
        items.map(({ metadata }) => `${metadata.namespace}/${metadata.name}`),
      )
    expect(yield* keys({ namespace: "a" })).toEqual(["a/x", "a/x-1"])
    expect(yield* keys({ namespace: "a", fields: "metadata.name=x" })).toEqual(["a/x"])
    expect(yield* keys({ namespace: "a", fields: "metadata.name!=x" })).toEqual(["a/x-1"])
    expect(yield* keys({ fields: "metadata.name=x" })).toEqual(["a-b/x", "a/x", "a0/x", "ab/x"])
    expect(yield* keys({ fields: "metadata.namespace=a0" })).toEqual(["a0/x", "a0/x-1"])
  }),
)
