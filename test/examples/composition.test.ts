import { mkdtempSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { expect, it, onTestFinished, vi } from "@effect/vitest"
import { Effect } from "effect"
import { Informer } from "effect-kube"
import { Fault } from "effect-kube/testing"
import { countingStore } from "../../docs/examples/counting-store/countingStore.js"
import { recordTo, replayFrom } from "../../docs/examples/record-replay/recording.js"
import { advance, ConfigMap, create, edit, onCluster, remove } from "../support/watching.js"

it.each([
  ["counting-store", ["default: 2", "kube-system: 1"]],
  [
    "record-replay",
    [
      "recorded: Added default/a",
      "recorded: Deleted default/a",
      "replayed: Added default/a",
      "replayed: Deleted default/a",
    ],
  ],
  [
    "two-clusters",
    ['target: Added default/settings {"colour":"blue"}', 'target: Deleted default/settings {"colour":"blue"}'],
  ],
])("the %s example runs", async (folder, expected) => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {})
  onTestFinished(() => log.mockRestore())
  await import(`../../docs/examples/${folder}/main.ts`)
  expect(log.mock.calls.flat().filter((line) => !line.includes("level=INFO"))).toEqual(expected)
})

it.effect(
  "the counting store follows live events and a relist",
  onCluster(function* ({ cluster }) {
    const counts = new Map()
    yield* create("a")
    yield* Effect.provide(Informer.make(ConfigMap), countingStore(counts))
    yield* Effect.all([create("b"), edit("b", 1), advance()])
    expect([...counts]).toEqual([["default", 2]])
    yield* cluster.inject(Fault.cut())
    yield* Effect.all([remove("a"), remove("b"), create("c", { metadata: { namespace: "kube-system" } })])
    yield* Effect.zipRight(cluster.compact, advance("10 seconds"))
    expect([...counts]).toEqual([["kube-system", 1]])
  }),
)

it.effect(
  "a recording of an informer holds whole objects",
  onCluster(function* () {
    const folder = mkdtempSync(join(tmpdir(), "recording-"))
    yield* Effect.addFinalizer(() => Effect.sync(() => rmSync(folder, { recursive: true })))
    const created = yield* create("a", { data: { value: "1" } })
    yield* Effect.scoped(Effect.provide(Informer.make(ConfigMap), recordTo(folder)))
    const replayed = yield* Effect.provide(Informer.make(ConfigMap), replayFrom(folder))
    expect(yield* replayed.list).toEqual([created])
  }),
)
