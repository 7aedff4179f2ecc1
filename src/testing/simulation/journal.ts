import * as Context from "effect/Context"
import type { FaultKind, Invariant } from "./scenario.js"

export interface Violation {
  readonly invariant: string
  readonly detail: string
}

/** The record of one run. It ends with the first violation. */
export class Journal {
  readonly trace: Array<string> = []
  readonly faults: Partial<Record<FaultKind, number>> = {}
  violation: Violation | undefined
  readonly #elapsed: () => number
  readonly #unchecked: ReadonlyArray<string>

  constructor(elapsed: () => number, unchecked: ReadonlyArray<Invariant>) {
    this.#elapsed = elapsed
    this.#unchecked = unchecked
  }

  note(actor: string, text: string): void {
    if (this.violation !== undefined) return
    this.trace.push(`${(this.#elapsed() / 1000).toFixed(3).padStart(8)}  ${actor.padEnd(12)} ${text}`)
  }

  struck(kind: FaultKind, actor: string, text: string): void {
    this.faults[kind] = (this.faults[kind] ?? 0) + 1
    this.note(actor, `FAULT ${kind}: ${text}`)
  }

  checks(invariant: string): boolean {
    return !this.#unchecked.includes(invariant)
  }

  violate(invariant: Invariant | (string & {}), detail: string): void {
    if (this.checks(invariant)) this.abort(invariant, detail)
  }

  /** A violation after which the run cannot go on, checked or not. */
  abort(invariant: Invariant | (string & {}), detail: string): void {
    this.note("simulation", `BROKEN ${invariant}: ${detail}`)
    this.violation ??= { invariant, detail }
  }
}

/** Called when a check of the user's own has failed. Only a simulation provides it. */
export class Referee extends Context.Tag("effect-kube/Simulation/Referee")<Referee, (violation: Violation) => void>() {}
