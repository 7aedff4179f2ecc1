import type { Exchange } from "../exchange.js"
import * as Fault from "../Fault.js"
import type { FaultTarget } from "../injections.js"
import { tooOld } from "../server/lists.js"
import type { Processes } from "./processes.js"
import type { Restores } from "./restores.js"
import { type FaultKind, KINDS } from "./scenario.js"
import type { World } from "./world.js"

/** Each of these hands a client an older state, which only the order of versions can reveal. */
const NEED_ORDER: ReadonlyArray<FaultKind> = ["reorder", "replay", "stale-list", "rollback"]

const GARBAGE: readonly [string, ...Array<string | Uint8Array>] = [
  "<html>502 Bad Gateway</html>\n",
  '{"type":"MODIFIED","object":{"metadata":{"name":"a"}}}\n',
  '{"type":"UNHEARD_OF","object":{}}\n',
  '{"type":"ADDED","object":{"metadata":{"na',
  "null\n",
  "\n",
  Uint8Array.of(0xff, 0xfe, 0, 10),
]

const describe = ({ _tag, ...rest }: Fault.Fault): string =>
  Object.keys(rest).length === 0 ? _tag : `${_tag} ${JSON.stringify(rest)}`

/** Turns throws of the dice into trouble. */
export class Faults {
  /** The kinds that this seed causes. A few kinds at a time reach states that all of them together would sweep away. */
  readonly #mix: ReadonlyArray<FaultKind>
  readonly #world: World
  readonly #processes: Processes
  readonly #restores: Restores
  readonly #rivals: ReadonlyArray<string>
  /** What `heal` has to undo. */
  readonly #remedies = new Set<() => void>()
  /** Watches that are collecting events to reorder, and those that will break or stall at some later byte. */
  readonly #shuffling = new WeakSet<Exchange>()
  readonly #doomed = new WeakSet<Exchange>()

  readonly #causes: Readonly<Record<FaultKind, () => void>> = {
    reorder: () => this.#reorder(),
    replay: () => this.#onWatch("replay", () => Fault.replay(this.#world.dice.between(1, 6))),
    cut: () => this.#cut(),
    lag: () => this.#delay("lag", this.#world.dice.spread(20, 5000)),
    silence: () => this.#delay("silence", this.#world.dice.spread(5000, 120_000)),
    garbage: () => this.#garbage(),
    expiry: () => this.#expire(),
    throttle: () => this.#refuse("throttle", 429, this.#world.dice.pick([undefined, 1, 3])),
    "server-error": () =>
      this.#refuse(
        "server-error",
        this.#world.dice.pick([500, 502, 503, 504]),
        this.#world.dice.pick([undefined, undefined, 1]),
      ),
    "lost-response": () => this.#onRequests("lost-response", Fault.loseResponse(), { verb: "write" }),
    "stale-list": () => this.#staleList(),
    rollback: () => this.#rollBack(this.#restores.backUp()),
    restart: () => this.#restart(),
    "slow-subscriber": () => this.#slowSubscriber(),
  }

  constructor(world: World, processes: Processes, restores: Restores) {
    const { scenario, dice } = world
    this.#world = world
    this.#processes = processes
    this.#restores = restores
    this.#rivals = Object.keys(scenario.rivals ?? {})
    const allowed = (scenario.faults ?? KINDS).filter(
      (kind) => !(scenario.cluster?.opaqueVersions && NEED_ORDER.includes(kind)),
    )
    this.#mix = dice
      .shuffle(allowed)
      .slice(0, dice.between(Math.min(2, allowed.length), allowed.length))
      // These come to nothing unless the right events follow.
      .flatMap((kind) =>
        kind === "reorder" || kind === "rollback" || kind === "lost-response" ? [kind, kind] : [kind],
      )
  }

  /** Causes one fault. Call this when no fiber can run. */
  strike(): void {
    const kind = this.#world.dice.pick(this.#mix)
    if (kind !== undefined) this.#causes[kind]()
  }

  /** Ends all trouble, except that a watch which has gone silent for good stays so. */
  heal(): void {
    for (const remedy of this.#remedies) remedy()
    this.#remedies.clear()
  }

  /** Does something later, unless faults have stopped by then. */
  #later(millis: number, act: () => void): void {
    this.#remedies.add(this.#world.loop.after(millis, act))
  }

  #until(millis: number, remedy: () => void): void {
    this.#remedies.add(remedy)
    this.#later(millis, () => this.#remedies.delete(remedy) && remedy())
  }

  #victim(): string | undefined {
    const { dice } = this.#world
    const actors = this.#processes.lives.map(({ actor }) => actor)
    return dice.pick(this.#rivals.length > 0 && dice.chance(0.15) ? this.#rivals : actors)
  }

  #someWatch(): Exchange | undefined {
    const { wire, dice } = this.#world
    return dice.pick([...wire.open].filter(({ watcher, pipe }) => watcher && !pipe.closed))
  }

  /** Arms a fault against one client's next requests: mostly one or two, and now and then all for a while. */
  #onRequests(kind: FaultKind, fault: Fault.Fault, target: FaultTarget = {}, millis?: number): void {
    const { wire, dice, journal } = this.#world
    const client = target.client ?? this.#victim()
    if (client === undefined) return
    const outage = target.times === undefined && dice.chance(0.15)
    const injection = wire.inject(fault, { times: outage ? 8 : dice.between(1, 2), ...target, client, skipOpen: true })
    const release = (): void => wire.release(injection)
    this.#remedies.add(release)
    injection.onReach = () => {
      injection.onReach = undefined
      journal.struck(kind, client, describe(fault))
      this.#until(millis ?? 20_000, release)
    }
  }

  /** Strikes one open watch, and gives it. Without `millis`, what the fault holds is never let go. */
  #onWatch(
    kind: FaultKind,
    faultFor: (watch: Exchange) => Fault.Fault | undefined,
    millis?: number,
    done?: (watch: Exchange) => void,
  ): Exchange | undefined {
    const { journal } = this.#world
    const watch = this.#someWatch()
    const fault = watch && faultFor(watch)
    if (watch === undefined || fault === undefined) return undefined
    let reached = false
    const reach = (): void => {
      if (!reached) journal.struck(kind, watch.request.client, `${describe(fault)} on ${watch.request.resource}`)
      reached = true
    }
    const strike = { fault, name: undefined, reach }
    watch.suffer(strike)
    if (millis !== undefined) {
      this.#until(millis, () => {
        watch.release(strike)
        done?.(watch)
      })
    }
    return watch
  }

  // A connection that ends between a newer event and the older one that it overtook has lost that one without a trace.
  // So a watch has one shuffle at a time, and never a shuffle and a fault that waits for a certain byte.

  #reorder(): void {
    const { dice } = this.#world
    const shuffle = (watch: Exchange): Fault.Fault | undefined => {
      if (this.#shuffling.has(watch) || this.#doomed.has(watch)) return undefined
      this.#shuffling.add(watch)
      const positions = [0, 1, 2, 3].slice(0, dice.between(2, 4))
      return Fault.reorder(dice.chance(0.5) ? positions.reverse() : dice.shuffle(positions))
    }
    this.#onWatch("reorder", shuffle, dice.spread(2000, 20_000), (watch) => this.#shuffling.delete(watch))
  }

  #someByte(watch: Exchange): number {
    const { dice } = this.#world
    if (this.#shuffling.has(watch) || dice.chance(0.3)) return 0
    this.#doomed.add(watch)
    return dice.between(1, 2500)
  }

  #cut(): void {
    const { dice } = this.#world
    const clean = dice.chance(0.3)
    if (dice.chance(0.3)) {
      const fault = Fault.cut({ afterBytes: dice.spread(1, 1500), clean })
      this.#onRequests("cut", fault, { verb: dice.pick(["list", "get", "write"] as const) })
    } else if (dice.chance(0.2)) this.#onWatch("cut", () => Fault.split(dice.between(60, 400)))
    else this.#onWatch("cut", (watch) => Fault.cut({ afterBytes: this.#someByte(watch), clean }))
  }

  #delay(kind: "lag" | "silence", millis: number): void {
    const { dice } = this.#world
    if (dice.chance(0.5)) {
      this.#onRequests(kind, dice.pick([Fault.holdRequest(), Fault.holdResponse()]), {}, millis)
      return
    }
    const forGood = kind === "silence" && dice.chance(0.1)
    const stall = (watch: Exchange): Fault.Fault => Fault.stall({ afterBytes: this.#someByte(watch) })
    this.#onWatch(kind, stall, forGood ? undefined : millis)
  }

  #garbage(): void {
    const { dice } = this.#world
    if (dice.chance(0.25)) this.#onRequests("garbage", Fault.respond(200, "<html>Sign in</html>"))
    else if (dice.chance(0.3)) this.#corrupt()
    else this.#onWatch("garbage", () => Fault.raw(dice.pick(GARBAGE)))
  }

  /** Breaks the next event near its end, so that a reader who only peeks at its head takes it for good. */
  #corrupt(): void {
    const watch = this.#someWatch()
    if (watch === undefined) return
    const mend = (): void => {
      watch.tamper = undefined
    }
    this.#remedies.add(mend)
    watch.tamper = (line) => {
      mend()
      this.#world.journal.struck("garbage", watch.request.client, `a broken event on ${watch.request.resource}`)
      return `${line.slice(0, -3)},}}\n`
    }
  }

  #expire(): void {
    const { dice, wire, journal } = this.#world
    const { storage } = wire.server
    if (dice.chance(0.5)) {
      storage.compacted = storage.version
      journal.struck("expiry", "server", `compacted up to @${storage.format(storage.version)}`)
    } else if (dice.chance(0.3)) {
      this.#onRequests("expiry", Fault.expire(), {
        where: ({ verb, query }) => verb === "watch" || "continue" in query,
      })
    }
    this.#onWatch("expiry", () => Fault.expire({ inStream: true }))
  }

  #refuse(kind: FaultKind, code: number, retryAfterSeconds: number | undefined): void {
    const { dice } = this.#world
    if (dice.chance(0.3)) this.#onWatch(kind, () => Fault.fail(code, { retryAfterSeconds, inStream: true }))
    else this.#onRequests(kind, code === 502 ? Fault.refuse() : Fault.fail(code, { retryAfterSeconds }))
  }

  /** Lists are rare, so one is provoked. */
  #staleList(): void {
    const { dice, wire } = this.#world
    const { storage } = wire.server
    const watch = this.#someWatch()
    watch?.fail(tooOld("a stale list is to follow"))
    const fault = Fault.staleList(storage.format(Math.max(1, storage.version - dice.spread(1, 30))))
    const where: FaultTarget["where"] = watch && (({ resource }) => resource === watch.request.resource)
    this.#onRequests("stale-list", fault, { client: watch?.request.client, times: dice.between(1, 3), where })
  }

  #rollBack(restore: () => boolean): void {
    this.#later(this.#world.dice.spread(100, 5000), () => restore() || this.#rollBack(restore))
  }

  #restart(): void {
    const { dice, journal } = this.#world
    const life = dice.pick(this.#processes.lives)
    if (life === undefined) return
    const killed = dice.chance(0.5)
    journal.struck("restart", life.actor, killed ? "killed" : "told to stop")
    if (killed) life.crash()
    else life.stop()
  }

  #slowSubscriber(): void {
    const { dice, journal } = this.#world
    const life = dice.pick(this.#processes.lives)
    const witness = dice.pick(life?.witnesses ?? [])
    if (life === undefined || witness === undefined) return
    journal.struck("slow-subscriber", life.actor, `stops reading ${witness.source.resourceName}`)
    witness.attentive.unsafeClose()
    this.#until(dice.spread(1000, 60_000), () => witness.attentive.unsafeOpen())
  }
}
