import { expect } from "@effect/vitest"
import { Effect, Fiber, Option, Queue, Schema } from "effect"
import { Client, Conditions, Controller, Crd, CustomResource, Informer, Kinds, Resource, Status } from "effect-kube"
import { types } from "./fixtures.js"

// What holds for `Status.set` on any server.

const names = (kind) => ({ group: "status.example.com", version: "v1", kind, plural: `${kind.toLowerCase()}s` })
const spec = Schema.Struct({ size: Schema.Int })
const fields = {
  phase: Schema.String,
  theirs: Schema.String,
  since: Schema.Date,
  sizes: Schema.Record({ key: Schema.String, value: Schema.Int }),
  backup: Schema.Struct({ name: Schema.NullOr(Schema.String), note: Schema.optional(Schema.String) }),
  members: Schema.Array(Schema.Struct({ name: Schema.String })),
  observedGeneration: Schema.Int,
  conditions: CustomResource.Conditions,
}
export const Base = CustomResource.make({ ...names("Base"), spec, status: Schema.Struct(fields) })
const Unstamped = CustomResource.make({ ...names("Unstamped"), spec, status: Schema.Struct({ phase: Schema.String }) })
const Bare = CustomResource.make({ ...names("Bare"), spec })
const Shaped = CustomResource.make({
  ...names("Shaped"),
  spec,
  status: Schema.Struct({
    phase: Schema.String,
    tier: Schema.optionalWith(Schema.String, { default: () => "basic" }),
    leader: Schema.OptionFromNullOr(Schema.String),
    label: Schema.propertySignature(Schema.String).pipe(Schema.fromKey("display-name")),
  }),
})
const Json = Resource.make(names("Base"))

export const install = Effect.forEach([Base, Unstamped, Bare, Shaped], (resource) => Crd.install(resource), {
  concurrency: 3,
})

/** Notes each request under the name of its object. */
const requests = new Map()
export const recorder = {
  name: "recorder",
  aroundRequest: (request, next) =>
    Effect.suspend(() => {
      requests.get(request.name)?.push(request.verb)
      return next(request)
    }),
}
const record = (name) => {
  requests.set(name, [])
  return () => requests.get(name).splice(0)
}

const up = (type) => ({ type, status: "True", reason: "Up" })
const withClient = (use) => Effect.flatMap(Client, use)
const create = (name, resource = Base) =>
  withClient((client) => client.create(resource, { metadata: { name, labels: { name } }, spec: { size: 1 } }))
const statusOf = (object, resource = Json) =>
  withClient((client) => Effect.map(client.get(resource, object), ({ status }) => status))
const patch = (object, body, options) =>
  withClient((client) => client.patch(Json, object, { type: "merge", body }, options))

export const scenarios = {
  *"fields and conditions go in one write, encoded and stamped, and a repeat writes nothing"() {
    const base = yield* create("one")
    const sent = record("one")
    const set = Status.set(Base, base, { phase: "Running", since: new Date(1000), conditions: [up("Ready")] })
    yield* Effect.all([set, set])
    expect(sent()).toEqual(["get", "patch", "get"])
    expect(yield* statusOf(base)).toEqual({
      phase: "Running",
      since: "1970-01-01T00:00:01.000Z",
      observedGeneration: 1,
      conditions: [expect.objectContaining({ ...up("Ready"), observedGeneration: 1 })],
    })
  },

  *"the stamp is the generation that the caller saw, and only where the Schema has one"() {
    const base = yield* create("stamp")
    const edited = yield* patch(base, { spec: { size: 2 } })
    yield* Status.set(Base, base, {})
    expect(yield* statusOf(base)).toEqual({ observedGeneration: 1 })
    yield* Status.set(Base, edited, {})
    expect(yield* statusOf(base)).toEqual({ observedGeneration: 2 })
    yield* Status.set(Base, edited, { observedGeneration: 1 })
    expect(yield* statusOf(base)).toEqual({ observedGeneration: 1 })
    const unstamped = yield* create("stamp", Unstamped)
    yield* Status.set(Unstamped, unstamped, { phase: "Running" })
    expect(yield* statusOf(unstamped, Unstamped)).toEqual({ phase: "Running" })
  },

  *"writers at once keep each other's fields and conditions"() {
    const base = yield* create("shared")
    const writes = [
      Status.set(Base, base, { phase: "Running", conditions: up("A") }),
      Status.set(Base, base, { theirs: "kept", conditions: up("B") }),
      Status.set(Base, base, { backup: { name: null } }),
      Conditions.set(Base, base, up("C")),
    ]
    yield* Effect.all(writes, { concurrency: "unbounded" })
    const status = yield* statusOf(base)
    expect(status).toMatchObject({ phase: "Running", theirs: "kept", backup: { name: null } })
    expect(types(status.conditions)).toEqual(["A", "B", "C"])
  },

  *"a field is replaced whole, and undefined or null removes it"() {
    const base = yield* create("whole")
    const first = {
      phase: "A",
      theirs: "B",
      since: new Date(0),
      sizes: { a: 1, b: 2 },
      backup: { name: "x", note: "y" },
    }
    yield* Status.set(Base, base, first)
    yield* Status.set(Base, base, { phase: undefined, since: null, sizes: { b: 0 }, backup: { name: "x" } })
    const rest = { theirs: "B", observedGeneration: 1 }
    expect(yield* statusOf(base)).toEqual({ ...rest, sizes: { b: 0 }, backup: { name: "x" } })
    const emptied = Status.set(Base, base, { phase: null, sizes: {}, members: [], backup: { name: null } })
    yield* emptied
    expect(yield* statusOf(base)).toEqual({ ...rest, sizes: {}, members: [], backup: { name: null } })
    const sent = record("whole")
    yield* emptied
    expect(sent()).toEqual(["get"])
  },

  *"a Schema's default does not overwrite a field that is not named, and a field that encodes as null is removed"() {
    const shaped = yield* create("shaped", Shaped)
    const stored = statusOf(shaped, Resource.make(names("Shaped")))
    yield* Status.set(Shaped, shaped, { tier: "gold", leader: Option.some("a") })
    yield* Status.set(Shaped, shaped, { phase: "Running" })
    expect(yield* stored).toEqual({ phase: "Running", tier: "gold", leader: "a" })
    yield* Status.set(Shaped, shaped, { leader: Option.none() })
    expect(yield* stored).toEqual({ phase: "Running", tier: "gold" })
  },

  *"a field with another name in JSON is set and removed under that name"() {
    const shaped = yield* create("renamed", Shaped)
    const stored = statusOf(shaped, Resource.make(names("Shaped")))
    yield* Status.set(Shaped, shaped, { label: "One" })
    expect(yield* stored).toHaveProperty("display-name", "One")
    yield* Status.set(Shaped, shaped, { label: undefined })
    expect(yield* stored).not.toHaveProperty("display-name")
  },

  *"an object that has taken the name is spared"() {
    const base = yield* create("replaced")
    yield* withClient((client) => client.delete(Base, base))
    const successor = yield* create("replaced")
    for (const status of [{ phase: "Old" }, { backup: { name: null } }])
      expect(yield* Effect.flip(Status.set(Base, base, status))).toMatchObject({ _tag: "NotFound" })
    expect(yield* statusOf(successor)).toBeUndefined()
  },

  *"what cannot be stored is refused by its path, without its value"() {
    const [base, bare] = [yield* create("refused"), yield* create("refused", Bare)]
    for (const [refused, text] of [
      [Status.set(Base, base, { unknown: "hunter2" }), "did not store status.unknown"],
      [Status.set(Json, base, { members: [{ name: "a", age: "hunter2" }] }), "did not store status.members[0].age"],
      [Status.set(Base, base, { sizes: { a: "hunter2" } }), "status.sizes.a"],
      [Status.set(Json, base, { phase: Number.NaN }), "status.phase"],
      [Status.set(Base, base, { conditions: { ...up("Ready"), reason: "two words" } }), "reason"],
      [Status.set(Base, base, undefined), "expected fields"],
      [Status.set(Bare, bare, { phase: "Running" }), "has no status subresource"],
    ]) {
      const error = yield* Effect.flip(refused)
      expect(error).toMatchObject({ _tag: "InvalidInput", message: expect.stringContaining(text) })
      expect(error.message).not.toContain("hunter2")
    }
  },

  *"a built-in kind is stamped, and a zero that it leaves out is neither pruned nor written again"() {
    const budget = yield* withClient((client) =>
      client.create(Kinds.PodDisruptionBudget, { metadata: { name: "built-in" }, spec: { minAvailable: 1 } }),
    )
    const set = Status.set(Kinds.PodDisruptionBudget, budget, { expectedPods: 2, currentHealthy: 0, disruptedPods: {} })
    const sent = record("built-in")
    yield* Effect.all([set, set])
    expect(sent()).toEqual(["get", "patch", "get"])
    expect(yield* statusOf(budget, Kinds.PodDisruptionBudget)).toMatchObject({ expectedPods: 2, observedGeneration: 1 })
  },

  *"in a reconcile it needs no read, works again with the same object, and does not wake its key"() {
    const base = yield* create("reconciled")
    const sent = record("reconciled")
    const runs = yield* Queue.unbounded()
    const reconcile = (object) =>
      Effect.gen(function* () {
        yield* Status.set(Base, object, { phase: "Running", conditions: up("A") })
        yield* Conditions.set(Base, object, up("B"))
        yield* Status.set(Base, object, { backup: { name: null }, conditions: up("C") })
        yield* Queue.offer(runs, [object.metadata.annotations?.poke, sent()])
      })
    const informer = Informer.make(Base, { labels: { name: "reconciled" } })
    const controller = yield* Effect.fork(Controller.run({ name: "status", for: informer, reconcile }))
    expect(yield* Queue.take(runs)).toEqual([undefined, ["patch", "patch", "patch"]])
    // The events of its own writes come before this one's, and so would a run that they had caused.
    yield* patch(base, { metadata: { annotations: { poke: "1" } } })
    // The one request is that edit.
    expect(yield* Queue.take(runs)).toEqual(["1", ["patch"]])
    yield* Fiber.interrupt(controller)
    expect(types((yield* statusOf(base)).conditions)).toEqual(["A", "B", "C"])
  },
}
