import * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import * as Kinds from "../../kinds/Kinds.js"
import { resourceName } from "../../model/resources.js"
import type { Exchange } from "../exchange.js"
import { type Head, Network } from "../network.js"
import { isRead, type LoggedRequest } from "../requests.js"
import type { Settings } from "../server/apiServer.js"
import type { Call } from "../server/call.js"
import type { Commit } from "../server/storage.js"
import { type Aim, currentAim } from "./aims.js"
import type { Dice } from "./dice.js"
import type { Journal } from "./journal.js"
import type { Loop } from "./loop.js"

/** The client of `setup` and of the checks. It meets no fault and no latency. */
export const OBSERVER = "scenario"

export const LEASES = resourceName(Kinds.Lease)

const describe = ({ verb, resource, name, subresource, query, status }: LoggedRequest): string => {
  const path = [resource, name, subresource].filter((part) => part !== undefined).join("/")
  const from = query.resourceVersion ? ` from ${query.resourceVersion}` : query.continue ? " (next page)" : ""
  return `${verb} ${path}${from} -> ${status ?? "refused"}`
}

/** A network on which requests take time and clients can vanish, and which knows who wrote what. */
export class Wire extends Network {
  /** Each is called for every write, with the request that led to it. */
  readonly listeners: Array<(commit: Commit, request: LoggedRequest) => void> = []
  /** Each is called for every request that reaches the server, before it is answered. */
  readonly arrivals: Array<(request: LoggedRequest) => void> = []
  /** Which object each write was meant for. */
  readonly aims = new WeakMap<LoggedRequest, Aim>()
  /** The clients that are processes of the operator, and so have only its permissions. */
  readonly operators = new Set<string>()
  readonly #vanished = new Set<string>()
  readonly #severed = new WeakSet<Exchange>()
  readonly #streaks = new Map<string, { readonly length: number; readonly until: number }>()
  readonly #loop: Loop
  readonly #dice: Dice
  readonly #journal: Journal

  constructor(settings: Settings, loop: Loop, dice: Dice, journal: Journal) {
    super(settings, loop)
    this.#loop = loop
    this.#dice = dice
    this.#journal = journal
  }

  /** Breaks a connection. What has not reached the other side never will. */
  sever(exchange: Exchange): void {
    this.#severed.add(exchange)
    exchange.pipe.cut(0, "broken")
  }

  /** Nothing passes between this client and the server any more. */
  vanish(client: string): void {
    this.#vanished.add(client)
    for (const exchange of this.open) if (exchange.request.client === client) this.sever(exchange)
  }

  override carry(exchange: Exchange, call: Call): Effect.Effect<Head, string> {
    if (isRead(exchange.request.verb)) return this.#roundTrip(exchange, call)
    return Effect.flatMap(FiberRef.get(currentAim), (aim) => {
      if (aim !== undefined) this.aims.set(exchange.request, aim)
      return this.#roundTrip(exchange, call)
    })
  }

  #roundTrip(exchange: Exchange, call: Call): Effect.Effect<Head, string> {
    if (exchange.request.client === OBSERVER) return super.carry(exchange, call)
    const travel = (delay: number): Effect.Effect<void, string> =>
      Effect.async((resume) => {
        const arrive = (): void =>
          resume(this.#isDown(exchange) ? Effect.fail("the connection was reset") : Effect.void)
        return Effect.sync(this.#loop.after(delay + this.#dice.spread(1, 40), arrive))
      })
    return Effect.flatMap(travel(this.#brake(exchange.request)), () =>
      Effect.zipLeft(super.carry(exchange, call), travel(0)),
    )
  }

  /**
   * Slows a client that writes one object over and over, as flow control would. A controller with a stale cache can
   * rightly do that for minutes, against the garbage collector, and thousands of rounds show no more than ten.
   */
  #brake({ client, verb, resource, namespace, name }: LoggedRequest): number {
    if (isRead(verb) || resource === LEASES) return 0
    const key = `${client} ${resource} ${namespace} ${name}`
    const { elapsed } = this.#loop
    const last = this.#streaks.get(key)
    const length = last !== undefined && elapsed < last.until ? last.length + 1 : 1
    const delay = length < 6 ? 0 : Math.min(4 ** (length - 3), 8000)
    this.#streaks.set(key, { length, until: elapsed + delay + 500 })
    return delay
  }

  protected override answer(exchange: Exchange, call: Call): Head | undefined {
    if (this.#isDown(exchange)) return undefined
    const { storage } = this.server
    const { request } = exchange
    for (const arrival of this.arrivals) arrival(request)
    const before = storage.version
    const head = super.answer(exchange, call)
    this.#journal.note(request.client, describe({ ...request, status: head?.status }))
    for (const commit of storage.since(before)) {
      const what = commit.after ? (commit.before ? "changed" : "created") : "deleted"
      this.#journal.note("server", `${what} ${commit.resource} ${commit.key} @${storage.format(commit.version)}`)
      for (const listener of this.listeners) listener(commit, request)
    }
    return head
  }

  protected override isAdministrator(client: string): boolean {
    return !this.operators.has(client)
  }

  #isDown(exchange: Exchange): boolean {
    return this.#severed.has(exchange) || this.#vanished.has(exchange.request.client)
  }
}
