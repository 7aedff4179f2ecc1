import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import type { ConnectionService } from "../../client/Connection.js"
import { clusterOf } from "../../client/cluster.js"
import { firstToEnd } from "../../internal/race.js"
import { currentForcedStop } from "../../internal/stopping.js"
import type { RunningController } from "../../model/cluster.js"
import type { Source } from "../../model/source.js"
import type { Plugin } from "../../plugin/Plugin.js"
import { Client } from "../../writes/Client.js"
import type { Contender, Exclusion } from "./exclusion.js"
import type { Program } from "./scenario.js"
import { Witness } from "./witness.js"
import { currentActor, noteFailure, servicesOf, type World } from "./world.js"

/** One process from its start to its end. */
export class Life implements Contender {
  readonly actor: string
  state: Contender["state"] = "running"
  /** When one of its informers last replaced its cache by a list. */
  relistedAt = -1
  readonly #world: World
  readonly #witnesses = new Map<Source, Witness>()
  readonly #told = Effect.unsafeMakeLatch()
  readonly #crashed = Effect.unsafeMakeLatch()
  #connection: ConnectionService | undefined

  constructor(world: World, actor: string) {
    this.#world = world
    this.actor = actor
  }

  /** One for each of its running informers. */
  get witnesses(): ReadonlyArray<Witness> {
    return [...this.#witnesses.values()].filter(({ source }) => source.exit === undefined)
  }

  /** Its controllers whose workers run. */
  get controllers(): ReadonlyArray<RunningController> {
    return this.#connection
      ? [...clusterOf(this.#connection).controllers].filter((one) => one.health().state === "running")
      : []
  }

  /** Interrupts it, as SIGTERM does. */
  stop(): void {
    if (this.state === "running") this.state = "stopping"
    this.#told.unsafeOpen()
  }

  /** Ends it as SIGKILL does. Its finalizers still have to run here, but the cluster hears nothing of them. */
  crash(): void {
    this.state = "crashed"
    this.#world.wire.vanish(this.actor)
    for (const witness of this.#witnesses.values()) witness.dismiss()
    this.#crashed.unsafeOpen()
    this.#told.unsafeOpen()
  }

  /** Says whether the program needs starting again. */
  run(program: Program, exclusion: Exclusion): Effect.Effect<boolean> {
    const world = this.#world
    world.wire.operators.add(this.actor)
    const listeners: Array<Fiber.Fiber<void>> = []
    // Nothing announces a new informer, but its first request follows at once.
    const enlist = Effect.suspend(() =>
      Effect.forEach(this.#newcomers(), (witness) =>
        Effect.map(Effect.forkDaemon(Effect.interruptible(witness.subscribe())), (fiber) => listeners.push(fiber)),
      ),
    )
    const watchful: Plugin = {
      name: "simulation/witness",
      aroundRequest: (request, next) =>
        request.verb === "list" || request.verb === "watch" ? Effect.zipRight(enlist, next(request)) : next(request),
      onLifecycle: (event) =>
        Effect.sync(() => {
          if (event._tag === "Relisted") {
            this.relistedAt = world.loop.elapsed
            world.journal.note(this.actor, `relisted ${event.resource} (${event.cause})`)
          }
          if (event._tag !== "Dropped") return
          world.journal.note(this.actor, `dropped ${event.count} of ${event.resource} (${event.reason})`)
        }),
    }
    const plugins = [exclusion.plugin(this), watchful, ...(world.scenario.plugins ?? [])]
    const work = Effect.flatMap(Client, ({ connection }) => {
      this.#connection = connection
      return Effect.scoped(program)
    }).pipe(
      Effect.provide(servicesOf(world, plugins)),
      Effect.locally(currentActor, this.actor),
      Effect.locally(currentForcedStop, this.#crashed.await),
    )

    return Effect.gen(this, function* () {
      world.journal.note(this.actor, "starts")
      const fiber = yield* Effect.fork(work)
      fiber.addObserver(() => this.#told.unsafeOpen())
      yield* this.#told.await
      const exit = yield* Fiber.interrupt(fiber)
      yield* Fiber.interruptAll(listeners)
      if (Exit.isFailure(exit)) yield* noteFailure(world, this.actor, exit.cause)
      world.journal.note(this.actor, "has ended")
      return Exit.isFailure(exit)
    })
  }

  #newcomers(): ReadonlyArray<Witness> {
    const { wire, journal } = this.#world
    if (this.#connection === undefined || this.state === "crashed") return []
    return [...clusterOf(this.#connection).informers]
      .filter((source) => !this.#witnesses.has(source))
      .map((source) => {
        const witness = new Witness(source, this.actor, wire.server, journal)
        this.#witnesses.set(source, witness)
        return witness
      })
  }
}

/** Keeps the scenario's processes running. */
export class Processes {
  /** When one last ended and had to be started again. */
  lastExit = Number.NEGATIVE_INFINITY
  readonly #world: World
  readonly #exclusion: Exclusion
  readonly #lives = new Set<Life>()
  readonly #closing = Effect.unsafeMakeLatch()
  #closed = false

  constructor(world: World, exclusion: Exclusion) {
    this.#world = world
    this.#exclusion = exclusion
  }

  /** Those that have started, and have neither ended nor crashed. */
  get lives(): ReadonlyArray<Life> {
    return [...this.#lives].filter(({ state }) => state !== "crashed")
  }

  /** Ends once every process has, which `close` brings about. */
  get run(): Effect.Effect<void> {
    const entries = Object.entries(this.#world.scenario.processes)
    return Effect.forEach(entries, ([name, program]) => this.#keep(name, program), { concurrency: "unbounded" })
  }

  close(): void {
    this.#closed = true
    this.#closing.unsafeOpen()
    for (const life of this.#lives) life.stop()
  }

  #keep(name: string, program: Program): Effect.Effect<void> {
    const { dice, loop } = this.#world
    return Effect.gen(this, function* () {
      for (let count = 1; !this.#closed; count++) {
        const life = new Life(this.#world, `${name}#${count}`)
        this.#lives.add(life)
        const again = yield* life.run(program, this.#exclusion)
        this.#lives.delete(life)
        if (!again) return
        this.lastExit = loop.elapsed
        yield* firstToEnd(Effect.sleep(dice.spread(100, 10_000)), this.#closing.await)
      }
    })
  }
}
