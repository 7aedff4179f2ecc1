import { mkdtempSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { KeyValueStore } from "@effect/platform"
import { NodeFileSystem, NodePath } from "@effect/platform-node"
import { expect, layer } from "@effect/vitest"
import { Effect, Layer } from "effect"
import { Controller, Informer, Kinds } from "effect-kube"
import { ControlPlane } from "effect-kube/control-plane"
import { observed, onRealServer, realServer } from "../../support/realServer.js"
import { until } from "../../support/until.js"
import { applyChild, ConfigMap, KEY, Secret, withClient } from "./stage.js"

const NAMES = ["a", "b", "c"]

const folder = Effect.acquireRelease(
  Effect.sync(() => mkdtempSync(join(tmpdir(), "effect-kube-checkpoint-"))),
  (path) => Effect.sync(() => rmSync(path, { recursive: true })),
)

const populate = (namespace) =>
  withClient((client) =>
    Effect.all([
      client.create(Kinds.Namespace, { metadata: { name: namespace } }),
      ...NAMES.map((name) => client.create(ConfigMap, { metadata: { namespace, name }, data: { value: "1" } })),
    ]),
  )

const edit = (namespace, name, value) =>
  withClient((client) => client.patch(ConfigMap, { namespace, name }, { type: "merge", body: { data: { value } } }))

/** One pass with services of its own and a checkpoint in a file. Gives the names that ran, its writes and its log. */
const passOf = (namespace, path, overrides) =>
  Effect.suspend(() =>
    observed(function* ({ requests, log }) {
      const { reconciled, failed, left } = yield* Controller.once({
        name: "tester",
        for: Informer.make(ConfigMap, { namespace }),
        owns: [Informer.make(Secret, { namespace })],
        reconcile: applyChild,
        onGone: () => Effect.die("onGone ran"),
        checkpoint: Controller.checkpoint({ revision: "1" }),
        ...overrides,
      })
      expect({ failed, left }).toEqual({ failed: [], left: [] })
      const ran = reconciled.map((key) => key.split("/")[1]).sort()
      return { ran, writes: requests.filter(({ verb }) => verb !== "get").length, log }
    }),
  ).pipe(Effect.provide(Layer.provide(KeyValueStore.layerFileSystem(path), [NodeFileSystem.layer, NodePath.layer])))

const NOTHING = { ran: [], writes: 0, log: [] }

const expectFullPass = (pass, line, writes = 0) =>
  Effect.gen(function* () {
    expect(yield* pass).toEqual({ ran: NAMES, writes, log: [expect.stringMatching(line)] })
    expect(yield* pass).toEqual(NOTHING)
  })

layer(realServer(), onRealServer)("a checkpoint in a file, on a real server", (it) => {
  it.scoped("makes a pass run only what has changed", () =>
    Effect.gen(function* () {
      const path = yield* folder
      const pass = passOf("changes", path)
      yield* populate("changes")
      yield* expectFullPass(pass, /^INFO .* is missing/, 3)
      yield* edit("changes", "a", "2")
      yield* withClient((client) => client.delete(Secret, { namespace: "changes", name: "c" }))
      expect(yield* pass).toEqual({ ran: ["a", "c"], writes: 2, log: [] })
      expect([yield* pass, readdirSync(path)]).toEqual([NOTHING, [KEY, `${KEY}.mark`]])
    }),
  )

  it.scoped("serves informers that were running before it was taken", () =>
    Effect.gen(function* () {
      const [path, namespace] = [yield* folder, "standby"]
      yield* populate(namespace)
      const [maps, secrets] = [
        yield* Informer.make(ConfigMap, { namespace }),
        yield* Informer.make(Secret, { namespace }),
      ]
      yield* withClient((client) => client.create(Kinds.Namespace, { metadata: { name: "unrelated" } }))
      yield* passOf(namespace, path)
      expect(yield* passOf(namespace, path, { for: Effect.succeed(maps), owns: [Effect.succeed(secrets)] })).toEqual(
        NOTHING,
      )
    }),
  )

  it.scoped("costs one full pass and a log line if it is cut short or corrupt", () =>
    Effect.gen(function* () {
      const path = yield* folder
      const [pass, file] = [passOf("damaged", path), join(path, KEY)]
      yield* Effect.all([populate("damaged"), pass])
      truncateSync(file, 200)
      yield* expectFullPass(pass, /^WARN .* is damaged/)
      writeFileSync(file, readFileSync(file).fill(0xff, 150, 160))
      yield* expectFullPass(pass, /^WARN .* is damaged/)
    }),
  )

  it.scoped("costs the same if it is from another cluster", () =>
    Effect.gen(function* () {
      const pass = passOf("twin", yield* folder)
      yield* Effect.all([populate("twin"), passOf("twin", yield* folder)])
      yield* Effect.provide(Effect.all([populate("twin"), pass]), Layer.fresh(realServer()))
      yield* expectFullPass(pass, /^WARN .* is of another cluster/)
    }),
  )

  it.scoped("costs the same if it is from before a restore of etcd, whether or not the server has overtaken it", () =>
    Effect.gen(function* () {
      const namespace = "restored"
      const [early, late] = [passOf(namespace, yield* folder), passOf(namespace, yield* folder)]
      const version = withClient((client) =>
        Effect.map(client.list(ConfigMap, { namespace }), (list) => Number(list.resourceVersion)),
      )
      yield* Effect.all([populate(namespace), early])
      const backup = yield* (yield* ControlPlane).snapshot
      for (let value = 2; value < 40; value++) yield* edit(namespace, "a", String(value))
      yield* Effect.all([early, late])
      const undone = yield* version
      yield* backup.rollBack
      expect(yield* until("the server answers", version)).toBeLessThan(undone)
      yield* expectFullPass(early, /^WARN .* is ahead of the server/)

      const other = (n) => withClient((client) => client.create(ConfigMap, { metadata: { name: `other-${n}` } }))
      for (let n = 0; n < 50; n++) yield* other(n)
      expect(yield* version).toBeGreaterThan(undone)
      yield* expectFullPass(late, /^WARN .* is ahead of the server/)
    }),
  )
})
