// Taking an object that exists as a member without applying a manifest to it.
import * as Effect from "effect/Effect"
import type { ClientService } from "../../client/service.js"
import { OWNER_LABEL, SET_LABEL } from "../../model/childLabels.js"
import type { ClientError } from "../../model/KubeError.js"
import * as Owner from "../../model/Owner.js"
import type { KubeObject, Live } from "../../model/object.js"
import { asJson } from "../../model/resources.js"
import { cachesOf } from "../../writes/caches.js"
import { withoutReference } from "../../writes/decide.js"
import { deletionOf, lookUpOwner } from "../../writes/owners.js"
import { decideOwnership, type OwnerState, type OwnershipDecision } from "../../writes/ownership.js"
import { asMember, hasLabelsOf, isMember, type Membership } from "./membership.js"

/** Fails unless an apply with this owner would be allowed to take the object. */
export const mayTake = (
  client: ClientService,
  { controller, set, owner }: Membership,
  stored: Live,
): Effect.Effect<OwnershipDecision, ClientError> =>
  Effect.gen(function* () {
    const { resource, adopt = false } = set
    const caches = yield* cachesOf(client)
    const deletion = deletionOf(caches, owner)
    const owned = { kind: resource.kind, owner, deletion, manager: controller, adopt, remote: Boolean(set.remote) }
    const states = new Map<string, OwnerState>()
    while (true) {
      const decision = decideOwnership(owned, stored, states)
      if (decision._tag === "Refuse") return yield* decision.error
      if (decision._tag !== "LookUp") return decision
      const request = { verb: "patch", resource, namespace: stored.metadata.namespace } as const
      states.set(decision.owner.uid, yield* lookUpOwner(client, caches, request, owner, decision.owner))
    }
  })

/**
 * Gives an object a member's labels and owner, and changes nothing else. It is a merge patch, since an apply would
 * remove whatever this controller has applied to it before, such as a password.
 */
export const take = (client: ClientService, membership: Membership, stored: Live): Effect.Effect<Live, ClientError> =>
  Effect.gen(function* () {
    const { set, owner } = membership
    const decision = yield* mayTake(client, membership, stored)
    if (decision._tag === "Orphan") return stored
    const free = withoutReference(stored, decision._tag === "Replace" ? decision.reference.uid : owner.metadata.uid)
    const { ownerReferences = [], uid } = (set.remote ? free : yield* Owner.set(free, owner)).metadata
    const metadata = asMember(membership, { ownerReferences })
    const patch = (before: Live, change: object): Effect.Effect<Live, ClientError> => {
      const body = { metadata: { ...change, uid, resourceVersion: before.metadata.resourceVersion } }
      return client.patch(asJson<KubeObject>(set.resource), before, { type: "merge", body })
    }
    const patched = yield* patch(stored, metadata)
    if (isMember(membership, patched) || !hasLabelsOf(membership, patched)) return patched
    // A patch gives its manager only the labels that it changes, and somebody else had written these.
    return yield* patch(yield* patch(patched, { labels: { [SET_LABEL]: null, [OWNER_LABEL]: null } }), metadata)
  })
