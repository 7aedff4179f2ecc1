import { Option } from "effect"
import type { Conditions, Kinds } from "effect-kube"
import type { Backup, Database } from "./resource.js"

/** On a Namespace: the namespaces, separated by commas, whose Databases may put a copy of their password there. */
export const ACCEPTS = "example.com/accepts-databases-from"

/**
 * The operator may write Secrets everywhere, and the author of a Database may not. So the namespace that would get the
 * copy has to agree, and only those who may edit that Namespace can say so.
 */
export const accepts = (target: Option.Option<Kinds.Namespace>, db: Database): boolean => {
  const sources = Option.getOrUndefined(target)?.metadata?.annotations?.[ACCEPTS]?.split(",") ?? []
  return sources.some((source) => source.trim() === db.metadata.namespace)
}

/** It does not tell a namespace that refuses from one that does not exist. */
export const sharedCondition = ({ metadata, spec }: Database, isShared: boolean): Conditions.Input => {
  if (isShared) return { type: "Shared", status: "True", reason: "Copied" }
  if (spec.shareWith === undefined) return { type: "Shared", status: "False", reason: "NotRequested" }
  const message = `Namespace ${spec.shareWith} does not list ${metadata.namespace} in its annotation ${ACCEPTS}`
  return { type: "Shared", status: "False", reason: "NotAccepted", message }
}

/** When the latest backup was due and when the next is. They count from its creation, which spreads the load. */
export const scheduleOf = (db: Database, { intervalSeconds }: Backup, now: number) => {
  const created = Date.parse(db.metadata.creationTimestamp ?? "")
  const interval = intervalSeconds * 1000
  const due = created + Math.floor(Math.max(0, now - created) / interval) * interval
  return { due, next: due + interval }
}
