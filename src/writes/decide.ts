// The next step of one write, from what is known of the object. It joins the decisions on identity and on ownership.
import * as Either from "effect/Either"
import type { ApiRequest } from "../model/api.js"
import { remoteOwnerOf } from "../model/childLabels.js"
import type { ClientError } from "../model/KubeError.js"
import * as Owner from "../model/Owner.js"
import { isObject, type KubeObject, type Live } from "../model/object.js"
import { versionIn, withPreconditions } from "./body.js"
import { deleted, type Identity, ignoresUid, replaced } from "./identity.js"
import { decideOwnership, type OwnedWrite, type OwnerState, type OwnershipDecision } from "./ownership.js"
import type { Write, WriteKind } from "./writer.js"

export interface Plan {
  readonly kind: WriteKind
  /** As the caller gave it, with the owner's reference if there is one. */
  readonly request: ApiRequest
  readonly identity: Identity | undefined
  readonly owned: OwnedWrite | undefined
  readonly dryRun: boolean
}

/** The part of an object that a decision can rest on. */
export type Stored = Live | "absent"

export interface Facts {
  /** `undefined` if nothing is known. */
  readonly stored: Stored | undefined
  /** `stored` has just come from the server, and not from a cache. */
  readonly fresh: boolean
  readonly owners: ReadonlyMap<string, OwnerState>
}

/** A request to send. It fails with a conflict unless the object is still in the state that allowed it. */
export interface SendStep extends Pick<Write, "kind" | "request" | "guardedBy"> {
  /** After `"Prepare"`, the write is decided again on the answer. */
  readonly _tag: "Send" | "Prepare"
}

export type Step =
  | SendStep
  | { readonly _tag: "Read" }
  | { readonly _tag: "Refuse"; readonly error: ClientError }
  | Extract<OwnershipDecision, { readonly _tag: "LookUp" }>

/** A version that no object has. An apply that carries it creates a missing object, and conflicts with any other. */
const ONLY_IF_ABSENT = "1"

/** Whether the server cannot check by itself that the write is allowed, so that it rests on a known state. */
export const needsStored = ({ kind, request, identity, owned }: Plan): boolean =>
  (owned !== undefined && kind === "apply") ||
  (identity !== undefined && ignoresUid(request) && versionIn(kind, request.body) === undefined)

/** Node's fetch closes the connection after a DELETE with a body, so only preconditions get one. */
export const deleteBody = ({ query = {} }: ApiRequest, preconditions: object): object => ({
  apiVersion: "v1",
  kind: "DeleteOptions",
  preconditions,
  // The server ignores the query of a delete that has a body.
  propagationPolicy: query.propagationPolicy,
  gracePeriodSeconds: query.gracePeriodSeconds === undefined ? undefined : Number(query.gracePeriodSeconds),
  dryRun: query.dryRun === undefined ? undefined : [query.dryRun],
})

const send = ({ kind, request, identity }: Plan, body: unknown, stored: Stored | undefined): SendStep => {
  const uid = identity?.uid
  if (stored === undefined || versionIn(kind, body) !== undefined)
    return { _tag: "Send", kind, request: { ...request, body: withPreconditions(kind, body, { uid }) } }
  // An apply with a version alone would create an object that has been deleted.
  const preconditions = stored === "absent" ? { resourceVersion: ONLY_IF_ABSENT } : stored.metadata
  return {
    _tag: "Send",
    kind,
    request: { ...request, body: withPreconditions(kind, body, preconditions) },
    guardedBy: stored === "absent" ? "absence" : stored,
  }
}

export const withoutReference = <A extends KubeObject>(object: A, uid: string): A => {
  const { ownerReferences = [], ...metadata } = object.metadata ?? {}
  const others = ownerReferences.filter((reference) => reference.uid !== uid)
  return { ...object, metadata: others.length > 0 ? { ...metadata, ownerReferences: others } : metadata }
}

/** One merge patch puts the new controller in the old one's place, so the child is never without one. */
const replaceController = ({ request }: Plan, child: Live, uid: string, owner: Live): Step =>
  Either.match(Owner.set(withoutReference(child, uid), owner), {
    onLeft: (error): Step => ({ _tag: "Refuse", error }),
    onRight: ({ metadata }): Step => ({
      _tag: "Prepare",
      kind: "merge",
      request: {
        ...request,
        subresource: undefined,
        headers: { "content-type": "application/merge-patch+json" },
        query: { fieldManager: request.query?.fieldManager },
        body: withPreconditions("merge", { metadata: { ownerReferences: metadata.ownerReferences } }, metadata),
      },
      guardedBy: child,
    }),
  })

/** Whether a cached state is enough to decide on. A version guards the write, so being stale costs only a conflict. */
const isUsable = ({ kind, request, identity, owned }: Plan, stored: Stored): boolean => {
  const metadata = stored === "absent" ? undefined : stored.metadata
  const version = versionIn(kind, request.body)
  if (identity !== undefined && metadata?.uid !== identity.uid) return false
  if (version !== undefined && metadata?.resourceVersion !== version) return false
  // A transform may have cut the owner references, and the record of who has written the object.
  return (
    owned === undefined || stored === "absent" || (Owner.controllerOf(stored) ?? remoteOwnerOf(stored)) !== undefined
  )
}

export const decide = (plan: Plan, { stored, fresh, owners }: Facts): Step => {
  const { request, identity, owned } = plan
  const { body } = request
  if (needsStored(plan) && (stored === undefined || !(fresh || isUsable(plan, stored)))) return { _tag: "Read" }
  const child = stored === "absent" ? undefined : stored
  if (identity !== undefined && stored !== undefined && child?.metadata.uid !== identity.uid)
    return { _tag: "Refuse", error: child === undefined ? deleted(request) : replaced(request) }
  if (owned === undefined || !isObject<KubeObject>(body)) return send(plan, body, stored)

  const decision = decideOwnership(owned, child, owners)
  if (decision._tag === "LookUp" || decision._tag === "Refuse") return decision
  if (decision._tag === "Send") return send(plan, body, stored)
  // A dry run stores no patch, so its apply would meet the old controller.
  if (decision._tag === "Replace" && child !== undefined && !plan.dryRun)
    return replaceController(plan, child, decision.reference.uid, owned.owner)
  return send(plan, withoutReference(body, owned.owner.metadata.uid), stored)
}
