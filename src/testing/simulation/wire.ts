import * as Effect from "effect/Effect"
import type { Exchange } from "../exchange.js"
import { type Head, Network } from "../network.js"
import type { LoggedRequest } from "../requests.js"
import type { Settings } from "../server/apiServer.js"
import type { Call } from "../server/call.js"
import type { Commit } from "../server/storage.js"
import type { Dice } from "./dice.js"
import type { Journal } from "./journal.js"
import type { Loop } from "./loop.js"

/** The client of `setup` and of the checks. It meets no fault and no latency. */
export const OBSERVER = "scenario"

const describe = ({ verb, resource, name, subresource, query, status }: LoggedRequest): string => {
  const path = [resource, name, subresource].filter((part) => part !== undefined).join("/")
  const from = query.resourceVersion ? ` from ${query.resourceVersion}` : query.continue ? " (next page)" : ""
  return `${verb} ${path}${from} -> ${status ?? "refused"}`
}

/** A network on which requests take time and clients can vanish, and which knows who wrote what. */
export class Wire extends Network {
  /** Each hears of every write, with the request that led to it. */
  readonly listeners: Array<(commit: Commit, request: LoggedRequest) => void> = []
  readonly #vanished = new Set<string>()
  readonly #severed = new WeakSet<Exchange>()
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
    if (exchange.request.client === OBSERVER) return super.carry(exchange, call)
    const travel = Effect.async<void, string>((resume) => {
      const arrive = (): void => resume(this.#isDown(exchange) ? Effect.fail("the connection was reset") : Effect.void)
      return Effect.sync(this.#loop.after(this.#dice.spread(1, 40), arrive))
    })
    return Effect.flatMap(travel, () => Effect.zipLeft(super.carry(exchange, call), travel))
  }

  protected override answer(exchange: Exchange, call: Call): Head | undefined {
    if (this.#isDown(exchange)) return undefined
    const { storage } = this.server
    const { request } = exchange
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

  #isDown(exchange: Exchange): boolean {
    return this.#severed.has(exchange) || this.#vanished.has(exchange.request.client)
  }
}
