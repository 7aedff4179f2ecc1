import * as Cause from "effect/Cause"
import type * as Exit from "effect/Exit"
import type { Answer } from "../../client/verbs.js"
import type { ApiRequest } from "../../model/api.js"
import type { ClientError } from "../../model/KubeError.js"
import { isObject, type KubeObject, keyOf, type Live } from "../../model/object.js"
import { fromServerJson, type OwnWriteSource } from "../../model/source.js"
import { versionIn } from "../../writes/body.js"
import type { Write, WriteKind } from "../../writes/writer.js"
import type { Claim } from "./claims.js"
import { isOnlyWhatWasSent } from "./echo.js"
import type { Outcome } from "./ledger.js"
import { stampOf } from "./stamp.js"

// Turns the end of a write into what the ledger records: the object for the overlay, and the claim on its echo.

/** How a controller recognizes its own writes. */
export type Mode = "versions" | "annotation" | "off"

/** Hears of the writes of one reconcile. */
export interface WriteLog {
  onSkipped(kind: WriteKind, request: ApiRequest): void
  /** Gives the function that hears how the write has ended. */
  onSent(write: Write): (exit: Exit.Exit<Answer, unknown>) => void
}

/** The reconcile that a fiber works for. Fibers that it forks share this value. */
export interface RunningReconcile {
  /** The key being reconciled. Cleared when the reconcile ends. */
  key: string | undefined
  readonly log?: WriteLog | undefined
}

/** A write as it is sent, with what is known of it beforehand. */
export interface Attempt {
  readonly write: Write
  readonly mode: Mode
  readonly key: string | undefined
  /** The version that it is based on: its precondition, or else the cached one. */
  readonly base: string | undefined
  readonly stamp: string | undefined
  readonly reconcile: RunningReconcile
}

/** The version without which the server would refuse the write. */
export const preconditionOf = ({ kind, request }: Write): string | undefined => versionIn(kind, request.body)

/** A 4xx proves that nothing was written. After a 5xx, a lost connection or an interruption, it may have been. */
export const outcomeOfFailure = (cause: Cause.Cause<ClientError>): "refused" | "unknown" => {
  const [error, ...others] = Cause.failures(cause)
  const isAlone = others.length === 0 && !Cause.isDie(cause) && !Cause.isInterrupted(cause)
  return isAlone && error !== undefined && "code" in error && error.code < 500 ? "refused" : "unknown"
}

/** What a successful write means to one informer: `"unknown"` if the response cannot stand in for the cached object. */
export const outcomeOf = (
  attempt: Attempt,
  answer: Answer,
  source: OwnWriteSource,
): Outcome<KubeObject> | "unknown" => {
  const { json } = answer
  const { kind, request } = attempt.write
  // A Scale has its parent's name, uid and version, but is not the parent.
  if (kind === "delete" || (request.subresource ?? "status") !== "status") return "unknown"
  if (!isObject<KubeObject>(json) || typeof json.metadata.resourceVersion !== "string") return "unknown"
  const { deletionTimestamp, finalizers, resourceVersion } = json.metadata
  // Removing the last finalizer deletes the object, and is answered with the version before.
  if (deletionTimestamp && (!finalizers?.length || resourceVersion === preconditionOf(attempt.write))) {
    return "unknown"
  }
  const key = keyOf(json)
  // Where an informer's cluster is unknown, only the uid can prove that the write went there.
  if (source.cluster === undefined && source.get(key)?.metadata.uid !== json.metadata.uid) return "unknown"
  // An echo that has beaten the response is decoded already.
  const echoed = source.versionOf(key) === resourceVersion ? source.get(key) : undefined
  const object = source.selects(json) ? (echoed ?? fromServerJson(source, json)) : undefined
  if (object === undefined) return "unknown"
  const claim = claimOf(attempt, json, answer.created)
  const isAllOurs = (old: Live, now: Live): boolean => {
    const [before, after] = [source.toServerJson(old), source.toServerJson(now)]
    return before && after
      ? isOnlyWhatWasSent(attempt.write, before, after, true)
      : isOnlyWhatWasSent(attempt.write, old, now, false)
  }
  return { object, claim: claim && { ...claim, isAllOurs } }
}

/**
 * A write that changes nothing is answered with the current version, which may be somebody else's. So a version is
 * claimed only with proof: the write created the object, had a precondition, or left its stamp.
 */
const claimOf = (
  { write, mode, base, stamp, reconcile: { key: writtenByKey } }: Attempt,
  json: Live,
  created: boolean,
): Claim | undefined => {
  if (writtenByKey === undefined) return undefined
  // `decide` adds a version to a patch of a custom resource's status or scale, because the server ignores its uid. That
  // version earns no claim, so a patch that its caller left unconditional wakes the key.
  const isConditional =
    preconditionOf(write) !== undefined &&
    (write.guardedBy === undefined || write.kind === "apply" || write.request.subresource === undefined)
  const proven =
    mode === "annotation"
      ? stamp !== undefined && stampOf(json) === stamp && created === (base === undefined)
      : created || isConditional
  if (proven && (created || base === undefined)) return { writtenByKey, follows: "nothing" }
  if (proven && base !== undefined) {
    return json.metadata.resourceVersion === base ? undefined : { writtenByKey, follows: { version: base } }
  }
  return write.claim ? { writtenByKey, follows: "anything" } : undefined
}
