// What binding a port gives. It names no type of Node's, so that a program can be checked without those.
import * as Data from "effect/Data"
import { describeThrown } from "../../internal/thrown.js"

/** A server could not listen, as when its port is in use. */
export class ListenError extends Data.TaggedError("ListenError")<{
  readonly port: number
  /** Defaults to "probes and metrics". */
  readonly serving?: string
  readonly cause: unknown
}> {
  override get message(): string {
    return `Cannot serve ${this.serving ?? "probes and metrics"} on port ${this.port}: ${describeThrown(this.cause)}`
  }
}

export interface Bound {
  readonly host: string
  readonly port: number
}
