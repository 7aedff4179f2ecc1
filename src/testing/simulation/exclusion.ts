import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as FiberRef from "effect/FiberRef"
import { currentMakeGate } from "../../controller/gate.js"
import { at } from "../../internal/json.js"
import type { Plugin } from "../../plugin/Plugin.js"
import { LEASES } from "./wire.js"
import type { World } from "./world.js"

/** One life of a process, as far as exclusion cares. */
export interface Contender {
  readonly actor: string
  /** A process that is stopping keeps its Lease but may have ended its work. One that has crashed does nothing. */
  readonly state: "running" | "stopping" | "crashed"
}

interface Run {
  readonly by: Contender
  readonly controller: string
  readonly key: string
  readonly began: number
  /** Under sharding, replicas rightly work at the same time, on different keys. */
  readonly sharded: boolean
}

/** Checks that no key runs twice at once, and that no two leaders work at once. */
export class Exclusion {
  readonly #world: World
  readonly #runs = new Set<Run>()
  /** By Lease: who believes that it leads. */
  readonly #leaders = new Map<string, Set<Contender>>()
  readonly #elected = new WeakSet<Contender>()
  /** By Lease: how long it lasts, in milliseconds. */
  readonly #durations = new Map<string, number>()
  #excusedUntil = -1

  constructor(world: World) {
    this.#world = world
    world.wire.listeners.push(({ resource, key, after }, { client }) => {
      if (resource !== LEASES) return
      const seconds = Number(at(after?.object, "spec", "leaseDurationSeconds") ?? 0)
      this.#durations.set(key, Math.max(this.#durations.get(key) ?? 0, seconds * 1000))
      if (at(after?.object, "spec", "holderIdentity")) return
      // A leader that frees its Lease hears of that only later.
      const leaders = this.#leaders.get(key)
      for (const leader of leaders ?? []) if (leader.actor === client) leaders?.delete(leader)
      // The Lease of a shard that no longer exists is not waiting for a leader.
      if (after === undefined && ![...(leaders ?? [])].some(({ state }) => state === "running"))
        this.#leaders.delete(key)
    })
  }

  /** Whether some election has had a leader, and has none now. */
  get vacant(): boolean {
    return [...this.#leaders.values()].some((leaders) => ![...leaders].some(({ state }) => state === "running"))
  }

  /**
   * A restore puts an old Lease back, which a rival may take while its holder still works. Since versions are used
   * again, that holder may then overwrite the rival once. Each finds out within one lease duration.
   */
  restored(): void {
    this.#excusedUntil = this.#world.loop.elapsed + 2 * Math.max(0, ...this.#durations.values())
  }

  get #excused(): boolean {
    return this.#world.loop.elapsed < this.#excusedUntil
  }

  /** Call this when no fiber can run, since a process reports its leadership a moment after the fact. */
  checkLeaders(): void {
    if (this.#excused) return
    for (const [lease, leaders] of this.#leaders) {
      const working = leaders.size > 1 ? [...leaders].filter(({ state }) => state === "running") : []
      if (working.length < 2) continue
      this.#world.journal.violate("one-leader", `${working.map(({ actor }) => actor).join(" and ")} both lead ${lease}`)
    }
  }

  /** Whether a reconcile that began by this time is still running in that process. */
  isRunningSince(contender: Contender, time: number): boolean {
    return [...this.#runs].some(({ by, began }) => by === contender && began <= time)
  }

  plugin(contender: Contender): Plugin {
    const { journal, loop } = this.#world
    return {
      name: "simulation/exclusion",
      aroundReconcile: ({ controller, key }, next) =>
        Effect.acquireUseRelease(
          Effect.map(FiberRef.get(currentMakeGate), (makeGate) =>
            this.#begin({ by: contender, controller, key, began: loop.elapsed, sharded: makeGate !== undefined }),
          ),
          () => next,
          (run, exit) =>
            Effect.sync(() => {
              this.#runs.delete(run)
              const ending = Exit.isSuccess(exit) ? "done" : Exit.isInterrupted(exit) ? "interrupted" : "failed"
              journal.note(contender.actor, `reconcile ${controller} ${key} ${ending}`)
            }),
        ),
      onLifecycle: (event) =>
        Effect.sync(() => {
          if (event._tag !== "Leadership" || event.state === "observed") return
          const leaders = this.#leaders.get(event.lease) ?? new Set()
          this.#leaders.set(event.lease, leaders)
          this.#elected.add(contender)
          if (event.state === "acquired") leaders.add(contender)
          else leaders.delete(contender)
        }),
    }
  }

  #begin(run: Run): Run {
    const { journal } = this.#world
    const { by, controller, key } = run
    journal.note(by.actor, `reconcile ${controller} ${key}`)
    for (const other of by.state === "crashed" ? [] : this.#runs) {
      if (other.controller !== controller || other.by.state === "crashed") continue
      const rivals = other.by !== by && this.#elected.has(other.by) && this.#elected.has(by)
      if (rivals && this.#excused) continue
      const detail = `${by.actor} began ${controller} ${key} while ${other.by.actor} was running ${other.key}`
      if (rivals && !run.sharded) journal.violate("one-leader", detail)
      if (other.key === key) journal.violate("one-run-per-key", detail)
    }
    this.#runs.add(run)
    return run
  }
}
