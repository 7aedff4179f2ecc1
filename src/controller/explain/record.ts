import * as Cause from "effect/Cause"
import type * as Exit from "effect/Exit"
import type { Answer } from "../../client/verbs.js"
import { stringAt } from "../../internal/json.js"
import type { ApiRequest } from "../../model/api.js"
import type { RunOutcome, RunWrite } from "../../model/explanation.js"
import { isObject, type KubeObject, keyOf, type Live } from "../../model/object.js"
import type { Id } from "../../model/Resource.js"
import type { Write, WriteKind } from "../../writes/writer.js"
import type { WriteLog } from "../own/outcome.js"
import { describeWakes, type Wakes } from "./wake.js"

/** How many writes a run keeps. Those that were sent push out those that were skipped. */
const MOST_WRITES = 32

export interface WriteRecord {
  readonly verb: RunWrite["verb"]
  readonly resource: Id
  key: string
  readonly subresource: string | undefined
  readonly manager: string | undefined
  outcome: RunWrite["outcome"]
  error: string | undefined
  /** The version in the answer. */
  version: string | undefined
}

const NO_WRITES: ReadonlyArray<WriteRecord> = []

/** Hears of each object that a run has stored. */
export type OnStored = (key: string, write: Write, stored: Live) => void

/** One run of a key, as it is remembered. It holds no object. */
export class RunRecord implements WriteLog {
  readonly key: string
  causes: Wakes
  readonly waited: number
  /** On the wall clock, and on the dispatcher's. */
  startedAt = 0
  started = 0
  duration = 0
  outcome: RunOutcome = "running"
  /** Its error, or what it waits for. */
  detail: string | undefined
  requeueAfter: number | undefined
  writes: ReadonlyArray<WriteRecord> = NO_WRITES
  moreWrites = 0
  weight = 0
  readonly #onStored: OnStored

  constructor(key: string, causes: Wakes, waited: number, onStored: OnStored) {
    this.key = key
    this.causes = causes
    this.waited = waited
    this.#onStored = onStored
  }

  onSkipped(kind: WriteKind, request: ApiRequest): void {
    this.#add(kind, request, "skipped")
  }

  onSent(write: Write): (exit: Exit.Exit<Answer, unknown>) => void {
    const record = this.#add(write.kind, write.request, "pending")
    return (exit) => {
      if (exit._tag === "Failure") {
        record.outcome = "failed"
        record.error = stringAt(Cause.squash(exit.cause), "_tag")
        return
      }
      record.outcome = "sent"
      const { json } = exit.value
      if (!isObject<KubeObject>(json) || typeof json.metadata.name !== "string") return
      if (write.kind === "create" && record.subresource === undefined) record.key = keyOf(json)
      record.version = json.metadata.resourceVersion
      this.#onStored(this.key, write, json)
    }
  }

  #add(kind: WriteKind, request: ApiRequest, outcome: RunWrite["outcome"]): WriteRecord {
    const { resource, namespace, subresource } = request
    const name = request.name ?? stringAt(request.body, "metadata", "name") ?? "*"
    const record: WriteRecord = {
      verb: kind === "merge" || kind === "strategic" || kind === "json" ? "patch" : kind,
      resource,
      key: keyOf({ name, namespace }),
      subresource,
      manager: request.query?.fieldManager,
      outcome,
      error: undefined,
      version: undefined,
    }
    // A fiber that outlives the run must not make its record grow.
    if (this.outcome !== "running") return record
    if (this.writes.length < MOST_WRITES) this.writes = [...this.writes, record]
    else {
      this.moreWrites++
      const skipped = outcome === "skipped" ? undefined : this.writes.find(({ outcome }) => outcome === "skipped")
      if (skipped) this.writes = [...this.writes.filter((other) => other !== skipped), record]
    }
    return record
  }

  /** For the debug line. */
  describe(): string {
    const count = (wanted: RunWrite["outcome"]): number =>
      this.writes.filter(({ outcome }) => outcome === wanted).length
    const writes = `${count("sent")} sent, ${count("skipped")} skipped, ${count("failed")} failed`
    const more = this.moreWrites > 0 ? `, ${this.moreWrites} more` : ""
    const { outcome, detail } = this
    const ended = outcome === "running" ? "interrupted" : `${outcome} after ${Math.round(this.duration)} ms`
    return `${ended}${outcome === "waiting" ? ` (${detail})` : ""}. Causes: ${describeWakes(this.causes)}. Writes: ${writes}${more}`
  }
}
