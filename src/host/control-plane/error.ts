import * as Data from "effect/Data"

/** A program of the control plane is missing, or did not do what was asked. */
export class ControlPlaneError extends Data.TaggedError("ControlPlaneError")<{
  readonly detail: string
  /** The last lines that the program wrote. */
  readonly log?: string | undefined
}> {
  override get message(): string {
    return `Local control plane: ${this.detail}${this.log ? `\n${this.log}` : ""}`
  }
}
