// Which object a write is for. A name can pass from a deleted object to a successor, and only the uid tells them apart.
import { operationOf } from "../client/paths.js"
import type { Target } from "../client/read.js"
import { stringAt } from "../internal/json.js"
import type { ApiRequest } from "../model/api.js"
import type { Cluster } from "../model/cluster.js"
import { type ClientError, NotFound } from "../model/KubeError.js"
import { keyOf, type Live } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { groupOf } from "../model/references.js"
import { resourceName } from "../model/resources.js"
import type { WriteKind } from "./writer.js"

/** The object that a handler was called for. */
export interface Subject {
  readonly cluster: Cluster
  readonly resource: Id
  readonly object: Live
  /** The handler has deleted the object itself, so a manifest of that name is meant to make it anew. */
  deleted: boolean
  /** The uid of the object that the handler has made in its place. */
  recreatedAs: string | undefined
  /** The types of its conditions that the handler has set or removed. */
  readonly conditionTypes: Set<string>
}

/** One object, whatever has its name by now. */
export interface Identity {
  readonly uid: string
  /** A version that it has had, if one is known. */
  readonly resourceVersion: string | undefined
}

/** The kinds whose metadata is that of another kind's object. */
const STAND_INS = ["PartialObjectMetadata", "Scale"]

/** The identity in an object, a manifest or their metadata. An object of another kind only lends its name. */
export const identityIn = (resource: Id, ref: unknown): Identity | undefined => {
  const [kind = resource.kind, apiVersion = resource.apiVersion] = [stringAt(ref, "kind"), stringAt(ref, "apiVersion")]
  if (!STAND_INS.includes(kind) && (kind !== resource.kind || groupOf(apiVersion) !== resource.group)) return undefined
  const field = (name: string): string | undefined =>
    stringAt(ref, "metadata", name) || stringAt(ref, name) || undefined
  const uid = field("uid")
  return uid === undefined ? undefined : { uid, resourceVersion: field("resourceVersion") }
}

export const isSubject = (subject: Subject, cluster: Cluster, { resource, namespace, name = "" }: Target): boolean =>
  keyOf({ namespace, name }) === keyOf(subject.object) &&
  resourceName(resource) === resourceName(subject.resource) &&
  cluster.isSameServer(subject.cluster)

/** The object that a write must go to, or `undefined` if it is for whatever has the name. `ref` is what named it. */
export const identityOf = (
  kind: WriteKind,
  request: ApiRequest,
  ref: unknown,
  cluster: Cluster,
  subject: Subject | undefined,
): Identity | undefined => {
  if (kind === "create") return undefined
  const named = identityIn(request.resource, ref)
  if (subject === undefined) return named
  // A handler may name a child, or a copy in another cluster, by its own object.
  if (!isSubject(subject, cluster, request)) return named?.uid === subject.object.metadata.uid ? undefined : named
  if (named !== undefined) return named
  if (subject.recreatedAs !== undefined && !subject.deleted)
    return { uid: subject.recreatedAs, resourceVersion: undefined }
  return subject.deleted && kind === "apply" && request.subresource === undefined ? undefined : subject.object.metadata
}

/**
 * Whether the server would ignore the uid in a patch, as it does for the status and scale of a custom resource. Only a
 * version can then keep the write from a successor. A group with a dot may be a custom resource's.
 */
export const ignoresUid = ({ verb, resource, subresource }: ApiRequest): boolean =>
  verb === "patch" && subresource !== undefined && resource.group.includes(".")

export const replaced = (request: ApiRequest): NotFound =>
  new NotFound({
    operation: operationOf(request),
    code: 404,
    reason: "Replaced",
    detail: "it was deleted, and another object now has its name",
    causes: [],
  })

export const deleted = (request: ApiRequest): NotFound =>
  new NotFound({ operation: operationOf(request), code: 404, reason: "NotFound", detail: "it was deleted", causes: [] })

/** The server has four ways to say that a request's uid is not the object's. Gives the one error for them. */
export const goneBy = (error: ClientError, request: ApiRequest): NotFound | undefined => {
  if (error._tag === "Invalid" && error.causes.some(({ field }) => field === "metadata.uid")) return replaced(request)
  if (error._tag !== "Conflict" || error.causes.length > 0) return undefined
  if (error.detail.includes("uid mismatch")) return deleted(request)
  return /UID in (?:the )?precondition/.test(error.detail) ? replaced(request) : undefined
}
