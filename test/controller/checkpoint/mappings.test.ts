import { expect, it } from "@effect/vitest"
import { Effect, Fiber } from "effect"
import { Controller, Informer } from "effect-kube"
import { advance, create, edit, onCluster, patch } from "../../support/watching.js"
import { control } from "../stage.js"
import { ConfigMap, KEY, makeStore, Secret, withClient } from "./stage.js"

/** A controller that keeps saving, since its ConfigMap is requeued, and that watches the Secrets `x`, `y` and `z`. */
const saving = (mapperFor) =>
  Effect.gen(function* () {
    for (const name of ["x", "y", "z"]) yield* withClient((client) => client.create(Secret, { metadata: { name } }))
    yield* create("a", { data: { value: "x" } })
    const maps = yield* Informer.make(ConfigMap, { indexes: { secret: (map) => [map.data.value] } })
    const mapper = mapperFor(maps)
    const { checkpoint, values, sets } = makeStore()
    const calls = []
    const map = (secret) => {
      calls.push(secret.metadata.name)
      return mapper(secret.metadata.name)
    }
    const { fiber } = yield* control({
      for: Effect.succeed(maps),
      watches: [Controller.watch(Informer.make(Secret), map)],
      checkpoint: checkpoint(),
      reconcile: () => Effect.succeed(Controller.requeueAfter("3 seconds")),
    })
    /** The Secrets that are mapped until the next save has ended. */
    const nextSave = Effect.gen(function* () {
      yield* advance()
      calls.length = 0
      const before = sets.length
      for (let second = 0; second < 20 && sets.length === before; second++) yield* advance("1 second")
      expect(sets.length).toBe(before + 1)
      return [...calls]
    })
    /** The Secrets that the stored checkpoint maps to a key. */
    const used = () => {
      const { keys, sources } = JSON.parse(values.get(KEY).split("\n")[1])
      return sources[1].objects.filter(([, , , mapped]) => mapped.length > 0).map(([key]) => keys[key].split("/")[1])
    }
    expect(yield* nextSave).toEqual(["x", "y", "z"])
    return { fiber, nextSave, used }
  })

const usersIn = (maps, name) => maps.filter((map) => map.data.value === name)

it.effect(
  "a save maps only the objects that have changed",
  onCluster(function* () {
    const { nextSave, used } = yield* saving(() => (name) => (name === "x" ? ["a"] : []))
    expect(yield* nextSave).toEqual([])
    yield* patch("y", { metadata: { labels: { changed: "yes" } } }, Secret)
    expect(yield* nextSave).toEqual(["y"])
    expect(used()).toEqual(["x"])
  }),
)

it.effect.each([
  ["byIndex", (maps) => (name) => maps.byIndex("secret", name), ["x", "y"]],
  ["list", (maps) => (name) => Effect.map(maps.list, (all) => usersIn(all.splice(0), name)), ["x", "y", "z"]],
  ["get", (maps) => (name) => Effect.map(maps.get("a"), ({ value }) => usersIn([value], name)), ["x", "y", "z"]],
])("a mapper that uses %s is asked again only when that gives other objects", ([, mapperFor, affected]) =>
  onCluster(function* () {
    const { nextSave, used } = yield* saving(mapperFor)
    expect(yield* nextSave).toEqual([])
    expect(used()).toEqual(["x"])
    yield* edit("a", "y")
    expect(yield* nextSave).toEqual(affected)
    expect(used()).toEqual(["y"])
    expect(yield* nextSave).toEqual([])
  })(),
)

it.effect(
  "a mapper that waits for something is asked at every save",
  onCluster(function* () {
    let current = "x"
    const ask = Effect.promise(async () => current)
    const { nextSave, used } = yield* saving(() => (name) => Effect.map(ask, (one) => (one === name ? ["a"] : [])))
    current = "z"
    expect(yield* nextSave).toEqual(["x", "y", "z"])
    expect(used()).toEqual(["z"])
  }),
)

it.effect(
  "a mapper that asks the API server is asked at every save",
  onCluster(function* () {
    const ask = withClient((client) => client.get(ConfigMap, { name: "a" }))
    const { nextSave, used } = yield* saving(() => (name) => Effect.map(ask, (map) => usersIn([map], name)))
    yield* edit("a", "z")
    expect(yield* nextSave).toEqual(["x", "y", "z"])
    expect(used()).toEqual(["z"])
  }),
)

it.effect(
  "the save at a stop has what a mapper that reads a variable says by then",
  onCluster(function* () {
    let current = "x"
    const { fiber, nextSave, used } = yield* saving(() => (name) => (name === current ? ["a"] : []))
    current = "z"
    yield* nextSave
    yield* Fiber.interrupt(fiber)
    expect(used()).toEqual(["z"])
  }),
)
