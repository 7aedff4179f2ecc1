import { afterEach, expect, it, vi } from "@effect/vitest"
import { Effect } from "effect"
import { Client, Kinds } from "effect-kube"
import { Fault, Simulation } from "effect-kube/testing"
import { ChildCache } from "../../../../src/controller/children/cache.js"
import * as freshness from "../../../../src/controller/children/freshness.js"
import { Latecomers } from "../../../../src/controller/children/latecomers.js"
import * as membership from "../../../../src/controller/children/membership.js"
import { Postponements } from "../../../../src/controller/children/postponements.js"
import * as prune from "../../../../src/controller/children/prune.js"
import { RemoteChildren } from "../../../../src/controller/children/remote.js"
import * as childLabels from "../../../../src/model/childLabels.js"
import { CurrentWorld } from "../../../../src/testing/simulation/world.js"
import * as ownership from "../../../../src/writes/ownership.js"
import * as read from "../../../../src/writes/read.js"
import { BUILT, LEFT } from "./outcome.js"
import { FOREIGN, ORPHANED, REPLACED, WANTED } from "./referee.js"
import { HOLD } from "./rivals.js"
import { scenario } from "./scenario.js"
import { SET, Shop } from "./shops.js"

afterEach(() => vi.restoreAllMocks())

/** Replaces a function or a method by one that gets the original first. */
const around = (holder, name, replacement) => {
  const original = holder[name]
  vi.spyOn(holder, name).mockImplementation(function (...given) {
    return replacement.call(this, original.bind(this), ...given)
  })
}

const deletingWith = (keep) =>
  around(prune, "deleteMember", (original, client, ...rest) => {
    const remove = (resource, { name, namespace }, options) =>
      client.delete(resource, { name, namespace }, { ...options, preconditions: keep(options.preconditions) })
    return original({ ...client, delete: remove }, ...rest)
  })

const overlooking = (kind) =>
  around(Postponements.prototype, "isOver", (_, _key, outdated) => outdated.every(({ what }) => what.startsWith(kind)))

/** A process gets no events of a resource between these times. */
const stall = (client, resource, from, until) =>
  Effect.map(CurrentWorld, ({ wire, loop }) =>
    loop.after(from, () => {
      const injection = wire.inject(Fault.stall(), { client, resource, times: Number.POSITIVE_INFINITY })
      loop.after(until - from, () => wire.release(injection))
    }),
  )

const at = (millis, step) =>
  Effect.flatMap(Client, (client) => Effect.forkDaemon(Effect.delay(Effect.ignore(step(client)), millis)))
const patchAt = (millis, resource, name, body) =>
  at(millis, (client) => client.patch(resource, { name }, { type: "merge", body }))
const editAt = (millis, spec) => patchAt(millis, Shop, "a", { spec })
/** These steps take the place of the rivals, where chance would need many seeds. */
const staged =
  (...steps) =>
  ({ setup }) => ({ setup: Effect.all([setup, ...steps]), rivals: {} })
const closeShop = at(2000, (client) => client.delete(Shop, { name: "a" }))
const withStaleChildren = ({ setup }) => ({ setup: Effect.all([setup, stall("worker#1", Kinds.ConfigMap, 300, 9000)]) })

/** `seed` is one that is known to fail. Those after it are tried too, since any change to the SDK moves the dice. */
const SABOTAGE = [
  {
    what: "the field manager's proof",
    seed: 1,
    invariant: FOREIGN,
    options: { rivals: ["copier"] },
    apply: () => vi.spyOn(membership, "isMember").mockImplementation(membership.hasLabelsOf),
  },
  {
    what: "the proof of the set's label",
    seed: 1,
    invariant: WANTED,
    options: { shops: 1 },
    adjust: staged(
      patchAt(0, Kinds.Service, "theme", { metadata: { labels: { active: "true" } } }),
      patchAt(2000, Kinds.ConfigMap, "a-banner", { metadata: { labels: { [SET]: "items" } } }),
    ),
    apply: () =>
      around(
        childLabels,
        "hasWrittenKey",
        (original, ...given) => given[3] === childLabels.SET_LABEL || original(...given),
      ),
  },
  {
    what: "the uid and version on a delete",
    seed: 2,
    invariant: FOREIGN,
    options: { shops: 1, rivals: ["replacer"] },
    adjust: withStaleChildren,
    apply: () => deletingWith(() => undefined),
  },
  {
    what: "the version on a delete",
    seed: 9,
    invariant: FOREIGN,
    options: { shops: 1, rivals: ["thief"] },
    adjust: withStaleChildren,
    apply: () => deletingWith(({ uid }) => ({ uid })),
  },
  {
    what: "the check of the owner before a prune",
    seed: 1,
    invariant: WANTED,
    options: { shops: 1 },
    adjust: staged(editAt(0, { items: ["x"] }), editAt(2000, { items: [] }), editAt(2001, { items: ["x"] })),
    apply: () => overlooking("Shop"),
  },
  {
    what: "the check of references before a prune",
    seed: 3,
    invariant: WANTED,
    options: { rivals: ["designer", "designer", "designer"] },
    apply: () => overlooking("Service"),
  },
  {
    what: "the check before a child is made again",
    seed: 1,
    invariant: WANTED,
    options: { shops: 1 },
    adjust: staged(editAt(0, { flavour: "mild" }), editAt(3000, { flavour: "hot" }), editAt(3001, { flavour: "mild" })),
    apply: () =>
      around(freshness, "waitIfStale", (original, run, owner) =>
        run.given.has(`deployments.apps ${run.key}`) ? Effect.void : original(run, owner),
      ),
  },
  {
    what: "the stop after a failed apply",
    seed: 1,
    invariant: REPLACED,
    options: { shops: 1 },
    adjust: staged(
      editAt(0, { items: ["x"] }),
      at(0, (client) => client.create(Kinds.ConfigMap, { metadata: { name: "a-y" } })),
      editAt(2000, { items: ["y"] }),
      at(4000, (client) => client.delete(Kinds.ConfigMap, { name: "a-y" })),
    ),
    apply: () =>
      around(prune, "forAll", (original, items, each) =>
        original(items, (item) =>
          "manifest" in item && item.manifest.data
            ? Effect.catchAll(each(item), () => Effect.succeed(item.manifest))
            : each(item),
        ),
      ),
  },
  {
    what: "the read before a child is made once",
    seed: 1,
    invariant: BUILT,
    options: { rivals: ["closer"] },
    apply: () =>
      around(read, "readObject", (original, client, target, options) =>
        target.resource.kind === "Secret" ? Effect.void : original(client, target, options),
      ),
  },
  {
    what: "the look at the owner before a remote create",
    seed: 1,
    invariant: LEFT,
    // The leader cleans up and leaves, and the standby comes to lead with a cache that still has the shop.
    options: { mode: "elected", shops: 1, seconds: 12 },
    adjust: ({ setup, processes: { worker1, worker2 } }) => ({
      setup: Effect.all([setup, stall("worker2#1", Shop, 1000, 12_000), closeShop]),
      processes: { worker1: Effect.timeoutOption(worker1, 3000), worker2: Effect.delay(worker2, 500) },
      rivals: {},
    }),
    apply: () =>
      around(ownership, "decideOwnership", (original, owned, child, states) =>
        original(owned, child, new Map(states).set(owned.owner.metadata.uid, "live")),
      ),
  },
  {
    what: "the server's list in the remote cleanup",
    seed: 1,
    invariant: LEFT,
    // The controller stops before its cache has shown the child.
    options: { shops: 1 },
    adjust: ({ setup, processes: { worker } }) => ({
      setup: Effect.all([setup, stall("worker#1", Kinds.ConfigMap, 0, 4000), closeShop]),
      processes: { worker: Effect.zipRight(Effect.timeoutOption(Effect.scoped(worker), 3000), worker) },
      rivals: {},
    }),
    apply: () =>
      around(RemoteChildren.prototype, "membersOf", (original, owner) =>
        Effect.map(original(owner), (found) =>
          found.filter(({ cache, object }) => cache.source.get(`far/${object.metadata.name}`)),
        ),
      ),
  },
  {
    what: "the end of a remote child that comes late",
    seed: 1,
    invariant: LEFT,
    options: { shops: 1, proxy: true },
    adjust: staged(editAt(0, { advert: null }), editAt(1800, { advert: "a" }), closeShop),
    apply: () => vi.spyOn(Latecomers.prototype, "expect").mockReturnValue(undefined),
  },
  {
    what: "the memory of a deletion that orphans",
    seed: 2,
    invariant: ORPHANED,
    options: { rivals: ["closer", "vandal"] },
    apply: () => {
      vi.spyOn(RemoteChildren.prototype, "sawOrphaning").mockReturnValue(false)
      vi.spyOn(RemoteChildren.prototype, "hasOrphans").mockReturnValue(Effect.succeed(false))
    },
  },
  {
    what: "the look for orphans after a pause",
    seed: 9,
    invariant: ORPHANED,
    options: { mode: "passes", rivals: ["closer"] },
    apply: () => vi.spyOn(RemoteChildren.prototype, "hasOrphans").mockReturnValue(Effect.succeed(false)),
  },
  {
    what: "the end of a prune's mark once its member is wanted",
    seed: 1,
    invariant: BUILT,
    options: { shops: 1 },
    adjust: ({ setup }) => ({
      setup: Effect.all([
        setup,
        ...[["x"], [], ["x"]].map((items, step) => patchAt(2000 * step, Shop, "a", { spec: { items } })),
        patchAt(1500, Kinds.ConfigMap, "a-x", { metadata: { finalizers: [HOLD] } }),
      ]),
      rivals: {},
    }),
    apply: () => vi.spyOn(ChildCache.prototype, "want").mockReturnValue(false),
  },
]

const PLAIN = {
  mode: "run",
  shops: 2,
  ownWrites: "versions",
  opaqueVersions: false,
  checkpoint: false,
  proxy: false,
  faults: [],
}

for (const { what, seed, invariant, options, adjust, apply } of SABOTAGE)
  it.live(`a seed fails without ${what}, and is clean with it`, () =>
    Effect.gen(function* () {
      const drawn = scenario({ ...PLAIN, namespaces: false, everywhere: true, ...options })
      const cast = Effect.map(drawn, (cast) => ({ ...cast, ...adjust?.(cast), patience: "1 minute" }))
      apply()
      const failure = yield* Effect.flip(
        Effect.forEach(Array(40).keys(), (at) => Simulation.run(cast, { seed: seed + at }), { discard: true }),
      )
      vi.restoreAllMocks()
      yield* Simulation.run(cast, { seed: failure.seed })
      expect(failure.invariant, failure.message).toBe(invariant)
    }),
  )
