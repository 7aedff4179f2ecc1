import * as Data from "effect/Data"
import * as Duration from "effect/Duration"
import type { ClientError } from "../model/KubeError.js"

/** An informer that the controller depends on did not sync in time, so no reconcile was started. */
export class SyncTimeout extends Data.TaggedError("SyncTimeout")<{
  readonly controller: string
  /** Such as `deployments.apps`. Absent if every informer had synced, and a mapper had not finished. */
  readonly resource?: string | undefined
  readonly after: Duration.Duration
  /** The informer's latest failure, if it has had one. */
  readonly cause?: ClientError | undefined
}> {
  override get message(): string {
    const why = this.cause === undefined ? "" : `: ${this.cause.message}`
    return `Controller ${this.controller} waited ${Duration.format(this.after)} for ${this.resource ?? "its sources"} to sync${why}`
  }
}

/** A reconcile ran past the controller's `timeout`, and was interrupted. */
export class ReconcileTimeout extends Data.TaggedError("ReconcileTimeout")<{
  readonly controller: string
  readonly key: string
  readonly after: Duration.Duration
}> {
  override get message(): string {
    return `Controller ${this.controller} gave up on ${this.key} after ${Duration.format(this.after)}`
  }
}

/** No controller of this name runs on the client's connection. */
export class UnknownController extends Data.TaggedError("UnknownController")<{
  readonly controller: string
  /** The names of those that do. */
  readonly running: ReadonlyArray<string>
}> {
  override get message(): string {
    const others =
      this.running.length > 0 ? `These do: ${this.running.join(", ")}` : "None does, as in a replica that waits to lead"
    return `No controller named ${this.controller} runs on this connection. ${others}`
  }
}
