import { expect, it } from "@effect/vitest"
import { Effect, Option } from "effect"
import { Controller, Kinds } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { Dependencies } from "../../../src/controller/references/dependencies.js"
import { create, edit, onCluster, remove } from "../../support/watching.js"
import { passes, withClient } from "../checkpoint/stage.js"
import { control } from "../stage.js"

const { Secret } = Kinds
const put = (name, text, namespace) =>
  withClient((client) => client.apply(Secret, { metadata: { name, namespace }, stringData: { text } }))
const open = (name, value) => create(name, { data: { value } })
const textOf = (name) =>
  Effect.map(Controller.read(Secret, { name }), (found) =>
    Option.getOrNull(Option.map(found, ({ data }) => atob(data.text))),
  )
const reading = { reads: [Secret], reconcile: (owner) => textOf(owner.data.value) }
const test = (name, body, options) => it.effect(name, onCluster(body, options))

test("a change wakes the keys that read it, which share one fetch, and only metadata is watched", function* ({
  cluster,
}) {
  for (const name of ["shared", "own", "unread"]) yield* put(name, "1")
  yield* Effect.all([open("a", "shared"), open("b", "shared"), open("c", "own")])
  const { ran } = yield* control({ ...reading, concurrency: 3 })
  yield* ran()
  yield* put("unread", "2")
  expect(yield* ran()).toEqual([])
  yield* put("shared", "2")
  expect(yield* ran()).toEqual(["a", "b"])
  expect((yield* cluster.requests({ verb: "get" })).map(({ name }) => name).sort()).toEqual(["own", "shared", "shared"])
  const lists = yield* cluster.requests({ resource: Secret, where: ({ verb }) => verb === "list" || verb === "watch" })
  expect(lists.map(({ headers }) => headers.accept.includes("as=PartialObjectMetadata"))).toEqual([true, true])
})

test("a run that succeeds replaces what its key depends on, and one that fails only adds", function* () {
  yield* open("a", "first")
  const reconcile = (owner) =>
    Effect.zipRight(textOf(owner.data.value), owner.data.value === "bad" ? Effect.fail("no") : Effect.void)
  const { ran } = yield* control({ reads: [Secret], reconcile, onError: () => "terminal" })
  const wakes = (name) => Effect.zipRight(Effect.zipRight(ran(), put(name, String(Math.random()))), ran())
  yield* edit("a", "bad")
  expect([yield* wakes("first"), yield* wakes("bad")]).toEqual([["a"], ["a"]])
  yield* edit("a", "last")
  expect([yield* wakes("first"), yield* wakes("bad"), yield* wakes("last")]).toEqual([[], [], ["a"]])
})

test("a change during the fetch is not lost, and a read never goes back", function* ({ cluster }) {
  yield* put("tls", "1")
  const seen = []
  const { ran } = yield* control({
    reads: [Secret],
    reconcile: () => Effect.map(textOf("tls"), (text) => seen.push(text)),
  })
  const answer = yield* cluster.inject(Fault.holdResponse(), { verb: "get", resource: Secret })
  yield* open("a", "")
  yield* answer.reached
  yield* put("tls", "2")
  yield* answer.release
  yield* ran()
  expect(seen).toEqual(["1", "2"])

  const request = yield* cluster.inject(Fault.holdRequest(), { verb: "get", resource: Secret })
  yield* put("tls", "3")
  yield* request.reached
  yield* cluster.inject(Fault.holdEvents(), { verb: "watch", resource: Secret })
  yield* put("tls", "4")
  yield* request.release
  yield* ran()
  yield* edit("a", "again")
  yield* ran()
  expect([seen.slice(2), (yield* cluster.requests({ verb: "get" })).length]).toEqual([["4", "4"], 3])
})

test("a handler reads its own write, which does not wake it", function* () {
  const seen = []
  const reconcile = () =>
    Effect.map(Effect.all([textOf("tls"), put("tls", "ours"), textOf("tls")]), ([a, , b]) => seen.push(a, b))
  yield* open("a", "")
  const { ran } = yield* control({ reads: [Secret], reconcile })
  expect([yield* ran(), seen]).toEqual([["a"], [null, "ours"]])
})

test(
  "what a handler does to the object reaches no other run, and plugins' transforms apply",
  function* () {
    yield* put("tls", "1")
    const seen = []
    const reconcile = () =>
      Effect.map(Effect.flatten(Controller.read(Secret, { name: "tls" })), ({ data }) => {
        seen.push({ ...data })
        data.text = "changed"
      })
    yield* Effect.all([open("a", ""), open("b", "")])
    yield* control({ reads: [Secret], reconcile })
    expect(seen).toEqual([{ text: "hidden MQ==" }, { text: "hidden MQ==" }])
  },
  {
    plugins: [
      {
        name: "hide",
        transform: (object) =>
          object.kind === "Secret" ? { ...object, data: { text: `hidden ${object.data.text}` } } : object,
      },
    ],
  },
)

test("a checkpoint remembers who read what, also through passes that skip them, and also of absent objects", function* () {
  const { ran } = passes(reading)
  yield* put("there", "1")
  yield* Effect.all([open("a", "there"), open("b", "absent")])
  expect(yield* ran()).toEqual(["a", "b"])
  yield* put("unread", "1")
  expect([yield* ran(), yield* ran()]).toEqual([[], []])
  yield* put("absent", "1")
  expect(yield* ran()).toEqual(["b"])
  yield* withClient((client) => client.delete(Secret, { name: "there" }))
  expect([yield* ran(), yield* ran()]).toEqual([["a"], []])
  yield* put("there", "2")
  expect(yield* ran()).toEqual(["a"])
})

test("a kind or a namespace that is not watched fails by name, and can be listed", function* () {
  yield* open("a", "")
  yield* put("ca", "1", "kube-system")
  const { pass } = passes({
    checkpoint: undefined,
    reconcile: () => Effect.flatten(Controller.read(Secret, { name: "ca", namespace: "kube-system" })),
  })
  const failure = (reads) => Effect.map(pass({ reads }), ({ failed }) => failed[0]?.error.message)
  expect(yield* failure([])).toContain("Secret (v1) is not among the reads of controller tester")
  expect(yield* failure([Secret])).toContain("watches no Secret in namespace kube-system")
  expect(yield* failure([Secret, { resource: Secret, namespaces: ["kube-system"] }])).toBeUndefined()
})

test("an object is let go with its last reader", function* ({ cluster }) {
  yield* put("tls", "1")
  yield* open("a", "tls")
  const { ran } = yield* control({ ...reading, filter: ({ _tag }) => _tag !== "Deleted" })
  yield* remove("a")
  yield* ran()
  yield* open("b", "tls")
  yield* ran()
  expect(yield* cluster.requests({ verb: "get" })).toHaveLength(2)
})

it("dependencies keep nothing of a reader that has gone", () => {
  const unread = []
  const dependencies = new Dependencies((object) => unread.push(object))
  for (const [reader, object] of ["ax", "ay", "bx"]) dependencies.add(reader, object)
  dependencies.narrow("a", new Set(["x"]))
  dependencies.narrow("b")
  expect([[...dependencies.readersOf("x")], unread]).toEqual([["a"], ["y"]])
  dependencies.narrow("a")
  expect([[...dependencies.all()], unread]).toEqual([[], ["y", "x"]])
})
