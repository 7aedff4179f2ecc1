// The end of an owner's remote children, which no garbage collector knows of.
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import { addScopedListener } from "../../informer/listener.js"
import { statesOf } from "../../model/change.js"
import {
  CONTROLLER_LABEL,
  hasOwnLabels,
  OWNER_ANNOTATION,
  OWNER_LABEL,
  remoteOwnerOf,
  SET_LABEL,
} from "../../model/childLabels.js"
import type { ClientError } from "../../model/KubeError.js"
import { controllerOf } from "../../model/Owner.js"
import type { Live } from "../../model/object.js"
import { metadataOnly } from "../../model/Resource.js"
import { isRequeue } from "../requeue.js"
import type { Handling } from "../run.js"
import type { ChildCache } from "./cache.js"
import { isRestored, Latecomers } from "./latecomers.js"
import { deleteMember, forAll, whileQualified } from "./prune.js"

interface Found {
  readonly cache: ChildCache
  readonly object: Live
}

const isOrphaning = ({ metadata }: Live): boolean =>
  Boolean(metadata.deletionTimestamp && metadata.finalizers?.includes("orphan"))

const isOf = (owner: string, child: Live): boolean => remoteOwnerOf(child)?.uid === owner && !controllerOf(child)

/** Where the remote members of a cache's sets can be. `undefined` stands for every namespace. */
const remoteNamespaces = ({ sets }: ChildCache): ReadonlyArray<string | undefined> =>
  sets.some(({ remote }) => remote === true)
    ? [undefined]
    : [...new Set(sets.flatMap(({ remote }) => (typeof remote === "object" ? remote : [])))]

/** Takes the labels off a member, which is then nobody's. */
const release: typeof deleteMember = (client, resource, member, isMember) =>
  whileQualified(client, resource, member, isMember, (served, latest) => {
    const labels = { [CONTROLLER_LABEL]: null, [SET_LABEL]: null, [OWNER_LABEL]: null }
    const { resourceVersion } = latest.metadata
    const metadata = { resourceVersion, labels, annotations: { [OWNER_ANNOTATION]: null } }
    return client.patch(metadataOnly(served), latest, { type: "merge", body: { metadata } })
  })

/** Deletes an owner's remote children after its cleanup, or lets go of them if its deletion orphans. */
export class RemoteChildren {
  readonly #controller: Handling
  /** The garbage collector removes the `orphan` finalizer within moments, often before the owner's key has its turn. */
  readonly #orphaning = new Set<string>()
  readonly #latecomers: Latecomers

  constructor(controller: Handling) {
    this.#controller = controller
    this.#latecomers = new Latecomers(controller)
  }

  /** Notes the deletions that orphan, and ends children that come late, for as long as the scope lasts. */
  listen(): Effect.Effect<unknown, never, Scope.Scope> {
    const noting = addScopedListener(this.#controller.primary, {
      onChange: (change) => {
        const { uid } = change.object.metadata
        if (change._tag === "Deleted") this.#orphaning.delete(uid)
        else if (change.object.metadata.deletionTimestamp && statesOf(change).some(isOrphaning))
          this.#orphaning.add(uid)
      },
    })
    return Effect.zipRight(noting, this.#latecomers.start())
  }

  /** Whether the controller has seen the deletion of an owner orphan. */
  sawOrphaning(owner: Live): boolean {
    return isOrphaning(owner) || this.#orphaning.has(owner.metadata.uid)
  }

  around<R>(owner: Live, cleanup: Effect.Effect<unknown, unknown, R>): Effect.Effect<unknown, unknown, R> {
    return Effect.gen(this, function* () {
      const { uid, namespace, deletionTimestamp } = owner.metadata
      let orphans = this.sawOrphaning(owner)
      // First, since a restart during a long cleanup would forget it.
      if (orphans) yield* this.#endAll(uid, yield* this.membersOf(uid), release)
      const result = yield* cleanup
      if (isRequeue(result)) return result
      const left = yield* this.membersOf(uid)
      orphans ||= (left.length > 0 && (yield* this.hasOrphans(uid, namespace))) || this.sawOrphaning(owner)
      yield* this.#endAll(uid, left, orphans ? release : deleteMember)
      // An owner that has only left the controller's selectors may come back.
      if (deletionTimestamp) this.#latecomers.expect(owner, this.#endLate(uid, namespace, orphans))
      return result
    })
  }

  /** The remote children of the owner with this uid, as the server has them. */
  membersOf(owner: string): Effect.Effect<Array<Found>, ClientError> {
    return Effect.map(this.#list(owner, remoteNamespaces), (all) => all.filter(({ object }) => isOf(owner, object)))
  }

  #endAll(owner: string, found: ReadonlyArray<Found>, end: typeof deleteMember): Effect.Effect<unknown, ClientError> {
    const { client, writer } = this.#controller
    for (const cache of new Set(found.map(({ cache }) => cache))) cache.sweep(writer.overlayOf(cache.source))
    return forAll(found, ({ cache, object }) =>
      cache.whilePruning(
        object,
        end(client, cache.source.resource, object, (latest) => isOf(owner, latest)),
      ),
    )
  }

  #endLate(owner: string, namespace: string | undefined, orphans: boolean): Effect.Effect<unknown, ClientError> {
    const { name, writer } = this.#controller
    const ending = Effect.gen(this, function* () {
      const late = (yield* this.membersOf(owner)).filter(({ object }) => !isRestored(name, object))
      const releases = orphans || (late.length > 0 && (yield* this.hasOrphans(owner, namespace)))
      yield* this.#endAll(owner, late, releases ? release : deleteMember)
    })
    return writer.runAs(undefined, ending)
  }

  /** A cache may lack a child that has just been made, and that would be left behind, so this asks the server. */
  #list(
    owner: string,
    namespacesOf: (cache: ChildCache) => ReadonlyArray<string | undefined>,
  ): Effect.Effect<Array<Found>, ClientError> {
    const { name, client, children } = this.#controller
    const labels = { [CONTROLLER_LABEL]: name, [OWNER_LABEL]: owner }
    const places = children.flatMap((cache) => namespacesOf(cache).map((namespace) => ({ cache, namespace })))
    return forAll(places, ({ cache, namespace }) =>
      Effect.map(client.list(metadataOnly(cache.source.resource), { namespace, labels }), ({ items }) =>
        items.map((object): Found => ({ cache, object })),
      ),
    ).pipe(Effect.map((lists) => lists.flat()))
  }

  /** A deletion that orphaned while the controller was down shows only in the owner references that it has removed. */
  hasOrphans(owner: string, namespace: string | undefined): Effect.Effect<boolean, ClientError> {
    const beside = ({ sets }: ChildCache): ReadonlyArray<string | undefined> =>
      sets.some(({ remote }) => !remote) ? [namespace] : []
    return Effect.map(this.#list(owner, beside), (found) =>
      found.some(({ object }) => hasOwnLabels(object) && !controllerOf(object) && !remoteOwnerOf(object)),
    )
  }
}
