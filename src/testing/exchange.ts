import type { Fault } from "./Fault.js"
import { Pipe } from "./pipe.js"
import type { LoggedRequest } from "./requests.js"
import type { LogReader } from "./server/logs.js"
import { Refusal } from "./server/refusals.js"
import type { WatchEvent, Watcher } from "./server/watcher.js"
import { eventLine } from "./server/wire.js"

/** A fault as one exchange sees it. */
export interface Strike {
  readonly fault: Fault
  /** The object whose events are to be held. */
  readonly name: string | undefined
  readonly reach: () => void
}

/** Stands between a watch and its pipe, and may keep events back. */
interface Gate {
  /** Gives the events that go on. */
  readonly pass: (event: WatchEvent) => ReadonlyArray<WatchEvent>
  readonly held: Array<WatchEvent>
}

export const refusalOf = ({ code, options }: Extract<Fault, { readonly code: number }>): Refusal =>
  new Refusal(code, options.message ?? "a fault was injected", options)

/** One request and its answer, for as long as the client has it open. */
export class Exchange {
  readonly pipe = new Pipe()
  watcher: Watcher | undefined
  log: LogReader | undefined
  /** Rewrites each event's line on its way into the pipe. */
  tamper: ((line: string) => string) | undefined
  private readonly gates: Array<Gate> = []
  /** What to do when each fault that is still acting on this exchange is released. */
  private readonly undo = new Map<Strike, () => void>()

  constructor(readonly request: Omit<LoggedRequest, "status"> & { status: number | undefined }) {}

  send(events: ReadonlyArray<WatchEvent>, firstGate = 0): void {
    let passing = events
    for (const gate of this.gates.slice(firstGate)) passing = passing.flatMap(gate.pass)
    for (const { line } of passing) this.pipe.write(this.tamper?.(line) ?? line)
  }

  sendLog(): void {
    if (this.log === undefined) return
    this.pipe.write(this.log.read())
    if (this.log.ended) this.pipe.end()
  }

  fail(refusal: Refusal): void {
    this.pipe.write(eventLine("ERROR", refusal.status))
    this.pipe.end()
  }

  suffer(strike: Strike): void {
    const { pipe } = this
    const { fault } = strike
    if (fault._tag === "HoldEvents") this.hold(strike)
    else if (fault._tag === "Reorder") this.reorder(strike, fault.order)
    else {
      if (fault._tag === "ErrorEvent") this.fail(refusalOf(fault))
      if (fault._tag === "Cut") pipe.cut(fault.afterBytes, fault.clean ? "end" : "broken")
      if (fault._tag === "Stall") this.undo.set(strike, pipe.stall(fault.afterBytes))
      if (fault._tag === "Split") pipe.chunkSize = fault.bytes
      if (fault._tag === "Raw") pipe.write(fault.data)
      if (fault._tag === "Replay") this.send(this.watcher?.recent(fault.count) ?? [])
      strike.reach()
    }
  }

  release(strike: Strike): void {
    this.undo.get(strike)?.()
    this.undo.delete(strike)
  }

  private hold(strike: Strike): void {
    this.addGate(strike, (event, held) => {
      if (held.length === 0 && strike.name !== undefined && event.name !== strike.name) return [event]
      held.push(event)
      strike.reach()
      return []
    })
  }

  private reorder(strike: Strike, order: ReadonlyArray<number>): void {
    const count = Math.max(...order) + 1
    let done = false
    this.addGate(strike, (event, held) => {
      if (done) return [event]
      if (held.push(event) < count) return []
      done = true
      strike.reach()
      const events = held.splice(0)
      return order.flatMap((position) => events[position] ?? [])
    })
  }

  private addGate(strike: Strike, pass: (event: WatchEvent, held: Gate["held"]) => ReadonlyArray<WatchEvent>): void {
    const gate: Gate = { held: [], pass: (event) => pass(event, gate.held) }
    this.gates.push(gate)
    this.undo.set(strike, () => {
      const position = this.gates.indexOf(gate)
      this.gates.splice(position, 1)
      this.send(gate.held, position)
    })
  }
}
