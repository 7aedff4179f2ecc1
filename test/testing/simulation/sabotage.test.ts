import { afterEach, describe, expect, it, vi } from "@effect/vitest"
import { Effect } from "effect"
import { Simulation } from "effect-kube/testing"
import { Ledger } from "../../../src/controller/own/ledger.js"
import { MemoryStore } from "../../../src/store/memory.js"
import { Mark } from "../../../src/watch/mark.js"
import { scenario } from "./scenario.js"

afterEach(() => vi.restoreAllMocks())

/** Sends status patches without the version that they were merged against. */
const blindMerge = {
  name: "blind-merge",
  aroundRequest: (request, next) =>
    next(request.subresource === "status" ? { ...request, body: { status: request.body.status } } : request),
}

const SABOTAGE = [
  {
    what: "the time-travel guard",
    invariant: "no-time-travel",
    options: { faults: ["reorder", "replay"], opaqueVersions: false },
    // Every event passes, whatever its version.
    apply: () => vi.spyOn(Mark.prototype, "accept").mockReturnValue(true),
  },
  {
    what: "the relist diff",
    invariant: "faithful-changes",
    options: { faults: ["expiry", "garbage"] },
    // A list starts from an empty store, so all that it holds is news.
    apply: () => {
      const { apply } = MemoryStore.prototype
      vi.spyOn(MemoryStore.prototype, "apply").mockImplementation(function (event, emit) {
        if (event._tag === "SnapshotStart") for (const { key } of this.replay()) this.remove(key)
        apply.call(this, event, emit)
      })
    },
  },
  {
    what: "the relist diff's deletions",
    invariant: "caches-converge",
    adjust: () => ({ unchecked: ["faithful-changes"] }),
    options: { faults: ["expiry", "garbage"] },
    apply: () => {
      const { apply } = MemoryStore.prototype
      vi.spyOn(MemoryStore.prototype, "apply").mockImplementation(function (event, emit) {
        apply.call(this, event, (change) => (change._tag === "Deleted" && change.fromSnapshot) || emit(change))
      })
    },
  },
  {
    what: "the own-write window",
    invariant: "a reason for each reconcile",
    options: { faults: ["lag"], ownWrites: "versions", opaqueVersions: false },
    // A write still claims its version, but no event waits for its response.
    apply: () => {
      const { begin } = Ledger.prototype
      vi.spyOn(Ledger.prototype, "begin").mockImplementation(function (key, base) {
        const ticket = begin.call(this, key, base)
        this.end(ticket, undefined)
        return ticket
      })
    },
  },
  {
    what: "the merge's precondition",
    invariant: "conditions-kept",
    options: { faults: ["lag"] },
    adjust: ({ rivals: { auditor, prober } }) => ({ rivals: { auditor, prober } }),
    plugins: [blindMerge],
  },
]

const firstFailure = (cast, from) =>
  Effect.flip(Effect.forEach(Array(200).keys(), (at) => Simulation.run(cast, { seed: from + at })))

describe.each(SABOTAGE)("without $what", ({ invariant, options, apply, adjust, plugins = [] }) => {
  const drawn = scenario({ ...options, replicas: 1, members: 0, seconds: 15 })
  const sound = Effect.map(drawn, (cast) => ({ ...cast, ...adjust?.(cast) }))
  const sabotaged = Effect.map(sound, (cast) => ({ ...cast, plugins: [...cast.plugins, ...plugins] }))

  it.live(`a seed soon breaks "${invariant}", and the same seed is clean with it`, () =>
    Effect.gen(function* () {
      for (const from of [1, 1001]) {
        apply?.()
        const failure = yield* firstFailure(sabotaged, from)
        vi.restoreAllMocks()
        yield* Simulation.run(sound, { seed: failure.seed })
        expect(failure.invariant, failure.message).toBe(invariant)
      }
    }),
  )
})
