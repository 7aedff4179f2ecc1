import { describe, expect, it } from "@effect/vitest"
import { Cause, Clock, Effect, Redacted, Scope, Stream } from "effect"
import { Client, Controller, EventRecorder, Filter, Informer, Kinds, LeaderElection } from "effect-kube"
import { Simulation } from "effect-kube/testing"

const { ConfigMap, Lease, Secret } = Kinds
const withClient = (use) => Effect.flatMap(Client, use)
const merge = (body) => withClient((client) => client.patch(ConfigMap, { name: "a" }, { type: "merge", body }))

const controller = (reconcile, options) =>
  Controller.run({ name: "copier", for: Informer.make(ConfigMap), reconcile, ...options })
const copy = ({ data }) => (data.copy === data.source ? Effect.void : merge({ data: { copy: data.source } }))

/** A user's scenario: one field is to follow another. */
const copying = (changes) => ({
  setup: withClient((client) => client.create(ConfigMap, { metadata: { name: "a" }, data: { source: "0" } })),
  processes: { copier: controller(copy) },
  rivals: { editor: Effect.flatMap(Clock.currentTimeMillis, (now) => merge({ data: { source: String(now) } })) },
  faults: [],
  duration: "10 seconds",
  patience: "20 seconds",
  ...changes,
})
const run = (changes, seed = 1) => Simulation.run(copying(changes), { seed })

it.effect("a sound controller passes under every fault, whatever clock the caller has", () =>
  Effect.gen(function* () {
    const copied = Effect.map(
      withClient((client) => client.get(ConfigMap, { name: "a" })),
      ({ data }) => expect(data.copy).toBe(data.source),
    )
    for (const seed of [1, 2, 3]) {
      const { trace, faults } = yield* run(
        { faults: undefined, patience: undefined, duration: "30 seconds", eventually: { copied } },
        seed,
      )
      expect(Object.keys(faults)).not.toEqual([])
      expect(trace.join("\n")).toContain("reconcile copier default/a done")
    }
  }),
)

it.effect("only the faults that a scenario names are caused", () =>
  Effect.gen(function* () {
    const { faults } = yield* run({ faults: ["cut", "restart"], duration: "2 minutes", patience: undefined })
    expect(Object.keys(faults).sort()).toEqual(["cut", "restart"])
  }),
)

const slowly = () => Effect.sleep("1 second")
const leader = (work) => LeaderElection.run(work, { name: "lock" })
const thief = withClient((client) =>
  client.patch(Lease, { name: "lock" }, { type: "merge", body: { spec: { holderIdentity: "" } } }),
)
const unclosedWatch = Effect.flatMap(Scope.make(), (scope) =>
  withClient((client) => Scope.extend(client.request({ verb: "watch", resource: ConfigMap }), scope)),
)
const restless = (map) => merge({ data: { count: String(Number(map.data.count ?? 0) + 1) } })

const PASSWORD = "correct horse"
const withSecret = (a, password = PASSWORD) => ({
  setup: withClient((client) =>
    client.create(Secret, { metadata: { name: "database-main" }, stringData: { password } }),
  ),
  processes: { a },
  rivals: {},
})
const recordEvent = (note) =>
  withClient((client) => client.get(Secret, { name: "database-main" })).pipe(
    Effect.flatMap((secret) => EventRecorder.record(secret, { type: "Normal", reason: "Read", action: "Read", note })),
    Effect.provide(EventRecorder.layer({ reporter: "a" })),
  )

/** Reads an object, replaces it, and then writes. */
const afterReplacing = (write) =>
  Effect.gen(function* () {
    const client = yield* Client
    const old = yield* client.get(ConfigMap, { name: "a" })
    yield* client.delete(ConfigMap, old)
    yield* client.create(ConfigMap, { metadata: { name: "a" }, data: { source: "0" } })
    yield* write(client, old)
  })
const patchOld = afterReplacing((client, old) =>
  client.patch(ConfigMap, old, { type: "merge", body: { data: { b: "1" } } }),
)
const dropUid = {
  name: "drop-uid",
  aroundRequest: (request, next) =>
    next(request.verb === "patch" ? { ...request, body: { data: request.body.data } } : request),
}

describe("a run fails on", () => {
  for (const [what, invariant, detail, changes] of [
    [
      "a filter that loses changes",
      "changes-reconciled",
      "one more reconcile",
      { processes: { copier: controller(copy, { filter: Filter.labelsChanged }) } },
    ],
    ["a process that keeps failing", "changes-reconciled", "keeps failing", { processes: { a: Effect.fail("no") } }],
    ["a controller that wakes itself", "writes-cease", "wrote configmaps", { processes: { a: controller(restless) } }],
    ["a loop that lets no time pass", "writes-cease", "loop", { processes: { a: Effect.forever(Effect.void) } }],
    [
      "replicas without an election",
      "one-run-per-key",
      "default/a",
      { processes: { a: controller(slowly), b: controller(slowly) } },
    ],
    [
      "a Lease that is freed behind its holder's back",
      "one-leader",
      "both lead default/lock",
      { processes: { a: leader(Effect.never), b: leader(Effect.never) }, rivals: { thief }, duration: "2 minutes" },
    ],
    [
      "a plugin that drops a write's uid",
      "no-write-to-successor",
      "a#1 changed configmaps default/a",
      { processes: { a: patchOld }, plugins: [dropUid] },
    ],
    ...[
      ["in a log", "a#1 logged", Effect.log(`it is ${PASSWORD}`)],
      ["in base64, inside a logged object", "a#1 logged", Effect.log({ data: { password: btoa(PASSWORD) } })],
      ["in a log's annotation", "a#1 logged", Effect.annotateLogs(Effect.log("hello"), { password: PASSWORD })],
      [
        "in a span's attribute",
        'the span "s" holds',
        Effect.withSpan(Effect.void, "s", { attributes: { p: PASSWORD } }),
      ],
      ["in a span's failure", 'the span "s" holds', Effect.ignore(Effect.withSpan(Effect.fail(PASSWORD), "s"))],
      ["in an error's cause", "an error that holds", Effect.fail(new Error("no", { cause: { password: PASSWORD } }))],
      ["in an Event", "a#1 sent an Event with", recordEvent(PASSWORD)],
    ].map(([where, lead, a]) => [
      `a Secret's value ${where}`,
      "no-secret-told",
      `${lead} the value of password in Secret database-main`,
      withSecret(a),
    ]),
    [
      "a log with one of the scenario's secrets",
      "no-secret-told",
      "secrets[0]",
      { processes: { a: Effect.log("pin 4711") }, secrets: ["4711"] },
    ],
    ["a reconcile that throws", "no-defects", "oops", { processes: { a: controller(() => Effect.die("oops")) } }],
    ["a rival that throws", "no-defects", "oops", { rivals: { a: Effect.die("oops") }, duration: "1 minute" }],
    ["a fiber left behind", "no-leaks", "outlived", { processes: { a: Effect.forkDaemon(Effect.never) } }],
    ["a request left open", "no-leaks", "left a watch of configmaps open", { processes: { a: unclosedWatch } }],
    ["a process that cannot stop", "no-leaks", "a#1", { processes: { a: Effect.uninterruptible(Effect.never) } }],
    ["a check that never succeeds", "done", "not yet", { eventually: { done: Effect.fail("not yet") } }],
    ["a setup that fails", "setup", "404", { setup: merge({}) }],
    ["a setup that waits for a promise", "setup", "outside", { setup: Effect.promise(async () => {}) }],
    [
      "a check inside a process",
      "no updates",
      "got Updated",
      {
        processes: {
          a: Effect.flatMap(Informer.make(ConfigMap), (maps) =>
            Stream.runForEach(maps.subscribe(), ({ _tag }) =>
              Simulation.check("no updates", _tag !== "Updated", `got ${_tag}`),
            ),
          ),
        },
        duration: "1 minute",
      },
    ],
  ]) {
    it.effect(what, () =>
      Effect.gen(function* () {
        const failure = yield* Effect.flip(run(changes))
        expect(failure).toMatchObject({ invariant, detail: expect.stringContaining(detail) })
      }),
    )
  }
})

describe("a run passes with", () => {
  const once = (write) => ({ processes: { a: afterReplacing(write) }, rivals: {} })
  const replaceOwn = ({ data }) =>
    data.source === "new"
      ? Effect.void
      : withClient((client) =>
          Effect.zipRight(
            client.delete(ConfigMap, { name: "a" }),
            client.apply(ConfigMap, { metadata: { name: "a" }, data: { source: "new" } }),
          ),
        )
  for (const [what, changes, shown] of [
    ["a write to a successor by its bare name", once(() => merge({ data: { b: "1" } })), "changed configmaps"],
    [
      "a write that the server keeps from a successor",
      { processes: { a: Effect.ignore(patchOld) }, rivals: {} },
      "patch configmaps/a -> 4",
    ],
    [
      "a handler that replaces its own object",
      { processes: { a: controller(replaceOwn) }, rivals: {} },
      "patch configmaps/a -> 201",
    ],
    ["a Redacted value in a log", withSecret(Effect.log("it is", Redacted.make(PASSWORD))), "it is"],
    ["a Secret's value that is an ordinary word", withSecret(Effect.log("hello admin"), "admin"), "hello admin"],
    [
      "a Secret's value that is an object's name",
      withSecret(Effect.log("database-main"), "database-main"),
      "INFO database-main",
    ],
  ]) {
    it.effect(what, () => Effect.map(run(changes), ({ trace }) => expect(trace.join("\n")).toContain(shown)))
  }
})

it.effect("a failure gives its seed and the end of its trace, and replays exactly", () =>
  Effect.gen(function* () {
    const failing = Effect.flip(run({ processes: { a: controller(restless) }, faults: undefined }, 42))
    const failure = yield* failing
    const [headline, note, ...lines] = failure.message.split("\n")
    expect(headline).toMatch(/^Seed 42 broke writes-cease: a#\d+ wrote configmaps default\/a/)
    expect(note).toContain(`${failure.trace.length - 60} more lines`)
    expect(lines).toHaveLength(60)
    expect(lines.at(-1)).toBe(failure.trace.at(-1))
    expect((yield* failing).trace).toEqual(failure.trace)
  }),
)

it.effect("a failure shows what happened to the object that it names, however long ago, and no Lease renewals", () =>
  Effect.gen(function* () {
    const create = (name) => Effect.flatMap(Client, (client) => client.create(Kinds.ConfigMap, { metadata: { name } }))
    const others = Array.from({ length: 80 }, (_, index) => `other-${index}`)
    const scenario = {
      setup: Effect.forEach(["culprit", ...others], create),
      processes: { a: LeaderElection.run(Effect.never, { name: "culprit" }) },
      eventually: { labelled: Effect.fail(new Error("culprit has no label")) },
      faults: [],
      patience: "5 minutes",
    }
    const { message, trace } = yield* Effect.flip(Simulation.run(scenario, { seed: 1 }))
    expect(trace.slice(-60).filter((line) => line.includes("leases")).length).toBeGreaterThan(50)
    expect(message).toContain("created configmaps default/culprit")
    expect(message).not.toContain("leases")
  }),
)

it.effect("the processes have the cluster's permissions, and the scenario may do anything", () =>
  Effect.gen(function* () {
    const create = (name) => Effect.flatMap(Client, (client) => client.create(Kinds.ConfigMap, { metadata: { name } }))
    const { trace } = yield* Simulation.run(
      {
        cluster: { permissions: { gets: [Kinds.ConfigMap] } },
        setup: create("allowed"),
        processes: { a: Effect.zipRight(Effect.ignore(create("refused")), Effect.never) },
        faults: [],
      },
      { seed: 1 },
    )
    expect(trace.join("\n")).toMatch(/create configmaps\/allowed -> 201.*create configmaps\/refused -> 403/s)
  }),
)

it.effect("a run that fails still ends its processes", () =>
  Effect.gen(function* () {
    const ended = []
    const a = Effect.onInterrupt(Effect.never, () => Effect.sync(() => ended.push("a")))
    const b = Effect.delay(Simulation.check("sane", false), "1 second")
    expect((yield* Effect.flip(run({ processes: { a, b } }))).invariant).toBe("sane")
    expect(ended).toEqual(["a"])
  }),
)

it.effect("an invariant can be left unchecked", () =>
  Effect.gen(function* () {
    const processes = { a: controller(slowly), b: controller(slowly) }
    const { trace } = yield* run({ processes, unchecked: ["one-run-per-key"] })
    expect(trace.join("\n")).toMatch(/a#1 +reconcile[^$]*b#1 +reconcile/)
  }),
)

it.effect("a check that fails outside a simulation is a defect", () =>
  Effect.gen(function* () {
    yield* Simulation.check("sane", true)
    const cause = yield* Effect.flip(Effect.sandbox(Simulation.check("sane", false, "it is not")))
    expect(Cause.isDie(cause) && Cause.squash(cause).message).toBe("sane: it is not")
  }),
)

it.effect("bad options are refused by name", () =>
  Effect.gen(function* () {
    for (const [field, attempt] of [
      ["seed", run({}, -1)],
      ["seed", run({}, 1.5)],
      ["faults", run({ faults: ["gremlins"] })],
      ["duration", run({ duration: Number.POSITIVE_INFINITY })],
    ]) {
      expect(yield* Effect.flip(attempt)).toMatchObject({ _tag: "InvalidInput", field })
    }
  }),
)
