import type * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { splitKey } from "../model/object.js"
import { Exchange, refusalOf } from "./exchange.js"
import type { Fault } from "./Fault.js"
import { DISTORTIONS, ENDINGS, type FaultTarget, Injection } from "./injections.js"
import type { LoggedRequest } from "./requests.js"
import { ApiServer, type Settings } from "./server/apiServer.js"
import type { Call } from "./server/call.js"
import { LogReader } from "./server/logs.js"
import { Refusal } from "./server/refusals.js"
import { Watcher } from "./server/watcher.js"
import { toText } from "./server/wire.js"
import type { Scripts } from "./sockets.js"

export interface Head {
  readonly status: number
  readonly headers: Readonly<Record<string, string>>
}

/** The name of the client that may do anything, whatever the operator's permissions. */
export const ADMINISTRATOR = "admin"

const LOG_SIZE = 10_000
const JSON_HEADERS = { "content-type": "application/json" }

const withWarnings = (head: Head, { reviews }: Call): Head => {
  const warning = reviews?.warnings.map((text) => `299 - "${text.replace(/["\\]/g, "\\$&")}"`).join(", ")
  return warning ? { ...head, headers: { ...head.headers, warning } } : head
}

const audienceOf = (resource: string, namespace: string | undefined): string => `${resource} ${namespace ?? ""}`

/** Everything between the clients and the server: open requests, the log, and faults. */
export class Network {
  readonly server: ApiServer
  readonly open = new Set<Exchange>()
  /** Opens, and is replaced, when a request next arrives or is answered. */
  activity = Effect.unsafeMakeLatch()
  /** Asks the admission hooks about a call, and goes on with their answers in the same step. Absent until a test serves some. */
  review:
    | (<A, E>(call: Call, client: string, proceed: (call: Call) => Effect.Effect<A, E>) => Effect.Effect<A, E>)
    | undefined
  /** Called for each request that is refused. */
  onRefusal: ((request: LoggedRequest, refusal: Refusal) => void) | undefined
  /** The open watches, by their resource and namespace, so that a write costs nothing for those of others. */
  private readonly watches = new Map<string, Set<Exchange>>()
  private readonly followedLogs = new Set<Exchange>()
  private catalogGeneration = 0
  readonly scripts: Scripts = {}
  private log: Array<LoggedRequest> = []
  /** Those that may still meet a request, or be holding something, in the order of injection. */
  private readonly injections = new Set<Injection>()

  constructor(
    settings: Settings,
    readonly clock: Clock.Clock,
  ) {
    this.server = new ApiServer(settings, (commit) => {
      for (const namespace of new Set([undefined, splitKey(commit.key).namespace]))
        for (const exchange of this.watches.get(audienceOf(commit.resource, namespace)) ?? [])
          if (exchange.watcher) exchange.send(exchange.watcher.live(commit))
    })
  }

  get requests(): ReadonlyArray<LoggedRequest> {
    return this.log.slice(-LOG_SIZE)
  }

  clearRequests(): void {
    this.log = []
  }

  inject(fault: Fault, target: FaultTarget): Injection {
    const injection = new Injection(fault, target)
    this.injections.add(injection)
    if (!injection.onStream || target.skipOpen) return injection
    const struck = [...this.open].filter(
      ({ watcher, log, pipe, request }) => (watcher || log) && !pipe.closed && injection.meets(request),
    )
    for (const exchange of struck) exchange.suffer(injection)
    if (struck.length > 0) injection.left--
    return injection
  }

  release(injection: Injection): void {
    this.injections.delete(injection)
    injection.released.unsafeOpen()
    for (const exchange of this.open) exchange.release(injection)
  }

  heal(): void {
    for (const injection of this.injections) this.release(injection)
  }

  bookmark(): void {
    for (const exchange of this.open) if (exchange.watcher) exchange.send(exchange.watcher.bookmark())
  }

  /** Sends new lines to the requests that follow a log, and ends those whose container or Pod is gone. */
  sendLogs(): void {
    for (const exchange of this.followedLogs) exchange.sendLog()
  }

  breakWatches(): void {
    for (const { watcher, pipe } of this.open) if (watcher) pipe.cut(0, "broken")
  }

  begin(request: LoggedRequest): Exchange {
    const exchange = new Exchange(request)
    this.open.add(exchange)
    if (this.log.push(request) === 2 * LOG_SIZE) this.log = this.log.slice(LOG_SIZE)
    this.announce()
    return exchange
  }

  /** The client has let go of a request. */
  end(exchange: Exchange): void {
    this.open.delete(exchange)
    this.followedLogs.delete(exchange)
    if (exchange.watcher === undefined) return
    const audience = audienceOf(exchange.watcher.view.served.name, exchange.watcher.namespace)
    const watches = this.watches.get(audience)
    if (watches?.delete(exchange) && watches.size === 0) this.watches.delete(audience)
  }

  private addWatch(exchange: Exchange, watcher: Watcher): void {
    exchange.watcher = watcher
    if (!this.open.has(exchange)) return
    const audience = audienceOf(watcher.view.served.name, watcher.namespace)
    this.watches.set(audience, (this.watches.get(audience) ?? new Set<Exchange>()).add(exchange))
  }

  /** Takes a request to the server and back. It fails with what became of the connection. */
  carry(exchange: Exchange, anonymous: Call): Effect.Effect<Head, string> {
    const { request } = exchange
    const user = this.isAdministrator(request.client) ? undefined : this.server.access.account?.user
    const call = user ? { ...anonymous, user } : anonymous
    const held = (tag: "HoldRequest" | "HoldResponse"): Effect.Effect<void> => {
      const injection = this.take(request, [tag])
      injection?.reach()
      return injection?.released.await ?? Effect.void
    }
    const proceed = (reviewed: Call): Effect.Effect<Head, string> => {
      const head = this.answer(exchange, reviewed)
      request.status = head?.status
      this.announce()
      if (head === undefined) return Effect.fail("the connection was refused")
      return Effect.flatMap(held("HoldResponse"), () => {
        const lost = this.take(request, ["LoseResponse"])
        lost?.reach()
        return lost ? Effect.fail("the connection was reset") : Effect.succeed(withWarnings(head, reviewed))
      })
    }
    return Effect.flatMap(held("HoldRequest"), () => this.review?.(call, request.client, proceed) ?? proceed(call))
  }

  protected isAdministrator(client: string): boolean {
    return client === ADMINISTRATOR
  }

  private announce(): void {
    this.activity.unsafeOpen()
    this.activity = Effect.unsafeMakeLatch()
  }

  private take(request: LoggedRequest, tags: ReadonlyArray<Fault["_tag"]>): Injection | undefined {
    for (const injection of this.injections) {
      if (!tags.includes(injection.fault._tag) || !injection.meets(request)) continue
      injection.left--
      return injection
    }
    return undefined
  }

  /** Gives `undefined` for a refused connection. */
  protected answer(exchange: Exchange, call: Call): Head | undefined {
    const { request } = exchange
    const firstPage = call.verb === "list" && !call.query.continue
    const injection = this.take(request, ["Refuse", "Fail", "Respond", ...(firstPage ? (["StaleList"] as const) : [])])
    injection?.reach()
    const fault = injection?.fault
    if (fault?._tag === "Refuse") return undefined
    if (fault?._tag === "Respond") return this.reply(exchange, fault, fault.body)
    const stale = fault?._tag === "StaleList" ? fault.version : undefined
    const answer =
      fault?._tag === "Fail" ? refusalOf(fault) : this.server.handle(call, this.clock.unsafeCurrentTimeMillis(), stale)
    if (answer instanceof Refusal) {
      if (fault === undefined) this.onRefusal?.(request, answer)
      return this.refuse(exchange, answer)
    }

    if (answer instanceof Watcher) this.addWatch(exchange, answer)
    for (const distortion of this.injections) {
      if (!DISTORTIONS.includes(distortion.fault._tag) || !distortion.meets(request)) continue
      distortion.left--
      exchange.suffer(distortion)
    }
    const ending = this.take(request, ENDINGS)
    if (ending) exchange.suffer(ending)

    if (answer instanceof Watcher) {
      const opening = answer.opening()
      if (opening instanceof Refusal) exchange.fail(opening)
      else exchange.send(opening)
      return { status: 200, headers: JSON_HEADERS }
    }
    if (answer instanceof LogReader) {
      exchange.log = answer
      if (this.open.has(exchange)) this.followedLogs.add(exchange)
      exchange.sendLog()
      return { status: 200, headers: { "content-type": "text/plain" } }
    }
    if (call.verb !== "get" && call.verb !== "list") this.endUnserved()
    return this.reply(exchange, { status: answer.status, headers: JSON_HEADERS }, `${toText(answer.json)}\n`)
  }

  private refuse(exchange: Exchange, refusal: Refusal): Head {
    const wait = refusal.particulars.retryAfterSeconds
    const headers = wait === undefined ? JSON_HEADERS : { ...JSON_HEADERS, "retry-after": String(wait) }
    return this.reply(exchange, { status: refusal.code, headers }, `${toText(refusal.status)}\n`)
  }

  private reply({ pipe }: Exchange, head: Head, body: string): Head {
    pipe.write(body)
    pipe.end()
    return head
  }

  /** A write may have taken a custom resource or a Pod away. */
  private endUnserved(): void {
    if (this.catalogGeneration !== this.server.catalogGeneration)
      for (const { watcher, pipe } of this.open) if (watcher && !this.server.serves(watcher.view.served)) pipe.end()
    this.catalogGeneration = this.server.catalogGeneration
    this.sendLogs()
  }
}
