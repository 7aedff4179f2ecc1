import { describe, expect, it } from "@effect/vitest"
import { Effect, Either } from "effect"
import { Informer, InformerStore, Kinds } from "effect-kube"
import { Index } from "../../src/store/indexes.js"
import { ConfigMap, create, names, onCluster, told } from "../support/watching.js"
import { object } from "../support/wire.js"
import { makeStore } from "./stage.js"

const first = object("a", 1)
const second = object("a", 2)
const reborn = object("a", 3, { metadata: { uid: "other" } })
const missed = { _tag: "Deleted", key: "default/a", object: first, finalStateUnknown: true }

const holding = (objects, options) => {
  const stage = makeStore(options)
  stage.snapshot(objects)
  return stage
}

describe("what is announced", () => {
  describe.each(["Added", "Modified", "snapshot"])("for an object that comes as %s", (wire) => {
    const fromSnapshot = wire === "snapshot"
    it.each([
      ["nothing stored gives Added", [], first, [{ _tag: "Added", object: first, initial: false }]],
      ["the same version gives nothing", [first], object("a", 1), []],
      [
        "another version gives Updated",
        [first],
        second,
        [{ _tag: "Updated", old: first, object: second, rollback: false }],
      ],
      ["another uid gives Deleted and Added", [first], reborn, [missed, { _tag: "Added", object: reborn }]],
    ])("%s", (_, stored, incoming, expected) => {
      const { store, live, snapshot } = holding(stored)
      const changes = fromSnapshot ? snapshot([incoming]) : live(wire, incoming)
      expect(changes).toMatchObject(expected.map((change) => ({ ...change, fromSnapshot })))
      expect(store.list()).toEqual([incoming])
    })
  })

  it.each([
    [
      "the same uid carries the event's object",
      [first],
      second,
      [{ ...missed, object: second, finalStateUnknown: false }],
    ],
    ["an unknown key says nothing", [], second, []],
    ["another uid carries the stored object, flagged", [first], reborn, [missed]],
  ])("a deletion of %s", (_, stored, incoming, expected) => {
    const { store, live } = holding(stored)
    expect(live("Deleted", incoming)).toEqual(expected.map((change) => ({ ...change, fromSnapshot: false })))
    expect(store.size).toBe(0)
  })

  it("absence from a snapshot is an ordinary Deleted with a flag", () => {
    expect(holding([first]).snapshot([])).toEqual([{ ...missed, fromSnapshot: true }])
  })

  it("after a rollback an equal version counts only with equal content", () => {
    const { store, snapshot, live } = holding([first, object("b", 2)])
    const reused = object("a", 1, { data: { other: "content" } })
    expect(snapshot([reused, object("b", 2)], true)).toMatchObject([
      { _tag: "Updated", object: reused, rollback: true },
    ])
    expect(live("Modified", { ...reused })).toEqual([])
    expect(told(live("Modified", first))).toEqual(["Updated a"])
    expect(store.get("default/a")).toEqual(first)
  })

  it("an object that a newer snapshot shows older is flagged as a rollback", () => {
    expect(holding([second]).snapshot([first])).toMatchObject([{ _tag: "Updated", rollback: true }])
  })
})

describe("snapshots", () => {
  it("readers see none of one until it ends, and a new start voids it", () => {
    const { store, begin, end } = holding([first])
    expect(begin([second, object("b", 4)])).toEqual([])
    expect(store.list()).toEqual([first])
    begin([object("c", 5)])
    expect(told(end())).toEqual(["Deleted a", "Added c"])
  })

  it("deletions come first, and the rest in list order", () => {
    const { snapshot } = holding([first, object("y", 1), object("z", 1)])
    expect(told(snapshot([object("m", 9), second, object("b", 3)])).join()).toBe(
      "Deleted y,Deleted z,Added m,Updated a,Added b",
    )
  })

  it("the store and its indexes are complete before the first announcement", () => {
    const { store, begin } = holding([first], { indexes: { all: () => ["all"] } })
    const seen = []
    begin([object("b", 2), object("c", 3)])
    store.apply({ _tag: "SnapshotEnd", version: "9", rollback: false }, () =>
      seen.push(`${names(store.list())} ${names(Either.getOrThrow(store.byIndex("all", "all")))}`),
    )
    expect(seen).toEqual(["b,c b,c", "b,c b,c", "b,c b,c"])
  })

  it("objects without versions are compared by content", () => {
    const { snapshot } = holding([object("a", ""), object("b", "")])
    expect(snapshot([object("a", ""), object("b", "", { data: {} })])).toMatchObject([
      { key: "default/b", rollback: false },
    ])
  })
})

it("a cluster-scoped object's key is its name", () => {
  const node = object("a", 1, { metadata: { namespace: undefined } })
  expect(makeStore({}, Kinds.Node).live("Added", node)).toMatchObject([{ key: "a" }])
})

describe("indexes", () => {
  const tagged = (name, version, tags) => object(name, version, { tags })
  const indexes = { tag: ({ tags }) => tags }
  const under = (store, value, index = "tag") => names(Either.getOrThrow(store.byIndex(index, value)))

  it("follow additions, updates and deletions", () => {
    const { store, live } = holding([tagged("a", 1, ["x", "y", "x"]), tagged("b", 2, ["x"]), tagged("c", 3, [])], {
      indexes,
    })
    expect([under(store, "x"), under(store, "y")]).toEqual([["a", "b"], ["a"]])
    live("Modified", tagged("a", 4, ["__proto__"]))
    live("Deleted", tagged("b", 5, []))
    live("Added", tagged("b", 6, []))
    expect(["x", "y", "__proto__", "constructor"].map((value) => under(store, value))).toEqual([[], [], ["a"], []])
  })

  it("lose a bucket with its last key", () => {
    const index = new Index()
    index.set("a", ["x", "y"])
    index.set("a", ["z"])
    expect(index.size).toBe(1)
    index.delete("a")
    expect(index.size).toBe(0)
  })

  it("cover stored objects when added late", () => {
    const { store } = holding([tagged("a", 1, ["x"])])
    store.addIndex("tag", indexes.tag)
    expect(under(store, "x")).toEqual(["a"])
  })

  it("include one by namespace", () => {
    const { store } = holding([first, object("b", 2, { metadata: { namespace: "other" } })])
    expect(under(store, "other", "namespace")).toEqual(["b"])
  })

  it("refuse a duplicate or unknown name", () => {
    const { store } = holding([], { indexes })
    const results = [
      store.addIndex("tag", () => []),
      store.addIndex("namespace", () => []),
      store.byIndex("toString", ""),
    ]
    expect(results.map(({ left }) => left.message)).toEqual([
      'Invalid index: "tag" exists already',
      'Invalid index: "namespace" exists already',
      'Invalid index: "toString" is not one of: namespace, tag',
    ])
  })

  it("report an object that they fail on, which is still stored", () => {
    const { store, errors } = holding([object("a", 1, { tags: "x" })], { indexes })
    expect(errors).toMatchObject([{ key: "default/a", detail: expect.stringContaining('index "tag"') }])
    expect([store.size, under(store, "x")]).toEqual([1, []])
  })
})

describe("transforms", () => {
  it("run once for each new version, ahead of indexes", () => {
    let runs = 0
    const transform = (incoming) => ({ ...incoming, run: String(++runs) })
    const { store, live, snapshot } = holding([first], { transform, indexes: { run: ({ run }) => [run] } })
    live("Modified", second)
    live("Modified", second)
    snapshot([second])
    expect(runs).toBe(2)
    expect(store.byIndex("run", "2").right).toEqual([{ ...second, run: "2" }])
  })

  it.each(["name", "namespace", "uid", "resourceVersion"])("must keep the %s", (field) => {
    const transform = (incoming) => Object.assign(incoming, { metadata: { ...incoming.metadata, [field]: "9" } })
    const { store, errors } = holding([object("a", 1)], { transform })
    expect(store.size).toBe(0)
    expect(errors).toMatchObject([{ key: "default/a", detail: expect.stringContaining("must keep") }])
  })
})

describe.each([
  [
    "its Schema",
    {},
    {
      ...ConfigMap,
      codec: { identity: false, decode: (json) => (json.bad ? Either.left("it is bad") : Either.right(json)) },
    },
  ],
  [
    "a transform",
    {
      transform: (json) =>
        Either.getOrThrowWith(json.bad ? Either.left() : Either.right(json), () => new Error("it is bad")),
    },
    ConfigMap,
  ],
])("an object that fails %s", (_, options, resource) => {
  const bad = (name, version) => object(name, version, { bad: true })

  it("is reported by key, and blocks nothing else", () => {
    const { snapshot, errors } = makeStore(options, resource)
    expect(told(snapshot([bad("a", 1), object("b", 2)]))).toEqual(["Added b"])
    expect(errors.map(({ message }) => message)).toEqual(['Cannot decode configmaps "default/a": it is bad'])
  })

  it("leaves the last good one through events and snapshots, until its deletion", () => {
    const { store, snapshot, live } = makeStore(options, resource)
    snapshot([first])
    expect([...live("Modified", bad("a", 2)), ...snapshot([bad("a", 2)])]).toEqual([])
    expect(store.list()).toEqual([first])
    expect(live("Deleted", bad("a", 3))).toMatchObject([missed])
    expect(store.size).toBe(0)
  })
})

it.effect(
  "an informer uses a replacement InformerStore",
  onCluster(function* () {
    yield* create("a")
    const original = yield* InformerStore
    const make = (resource, options) =>
      original.make(resource, { ...options, transform: (json) => ({ ...json, swapped: true }) })
    const informer = yield* Effect.provideService(Informer.make(ConfigMap), InformerStore, { make })
    expect(yield* informer.list).toMatchObject([{ swapped: true }])
  }),
)
