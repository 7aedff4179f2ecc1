import * as Data from "effect/Data"
import type { ClientError } from "./KubeError.js"

/** The informer's watch has ended for good, so its cache is no longer kept current. */
export class InformerStopped extends Data.TaggedError("InformerStopped")<{
  readonly resource: string
  /** What ended the watch. Absent if its scope was closed. */
  readonly cause?: ClientError | undefined
}> {
  override get message(): string {
    return `The informer for ${this.resource} has stopped${this.cause ? `: ${this.cause.message}` : ""}`
  }
}

/** A subscriber fell so far behind that merging its changes by key no longer bounded them. Subscribe again. */
export class SubscriberOverflow extends Data.TaggedError("SubscriberOverflow")<{
  readonly resource: string
  readonly waiting: number
}> {
  override get message(): string {
    return `A subscriber to ${this.resource} has ${this.waiting} changes waiting, even after merging them by key`
  }
}
