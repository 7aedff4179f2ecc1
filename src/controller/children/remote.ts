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
import { deleteMember, forAll, whileQualified } from "./prune.js"

interface Found {
  readonly cache: ChildCache
  readonly object: Live
}

const isOrphaning = ({ metadata }: Live): boolean =>
  Boolean(metadata.deletionTimestamp && metadata.finalizers?.includes("orphan"))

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

  constructor(controller: Handling) {
    this.#controller = controller
  }

  /** Notes the deletions that orphan, for as long as the scope lasts. */
  listen(): Effect.Effect<unknown, never, Scope.Scope> {
    return addScopedListener(this.#controller.primary, {
      onChange: (change) => {
        const { uid } = change.object.metadata
        if (change._tag === "Deleted") this.#orphaning.delete(uid)
        else if (change.object.metadata.deletionTimestamp && statesOf(change).some(isOrphaning))
          this.#orphaning.add(uid)
      },
    })
  }

  around<R>(owner: Live, cleanup: Effect.Effect<unknown, unknown, R>): Effect.Effect<unknown, unknown, R> {
    return Effect.gen(this, function* () {
      const { client, writer } = this.#controller
      const sawOrphaning = (): boolean => isOrphaning(owner) || this.#orphaning.has(owner.metadata.uid)
      const isOurs = (object: Live): boolean =>
        remoteOwnerOf(object)?.uid === owner.metadata.uid && !controllerOf(object)
      const members = Effect.map(this.#list(owner, remoteNamespaces), (all) =>
        all.filter(({ object }) => isOurs(object)),
      )
      const endAll = (found: ReadonlyArray<Found>, end: typeof deleteMember): Effect.Effect<unknown, ClientError> => {
        for (const cache of new Set(found.map(({ cache }) => cache))) cache.sweep(writer.overlayOf(cache.source))
        return forAll(found, ({ cache, object }) =>
          cache.whilePruning(object, end(client, cache.source.resource, object, isOurs)),
        )
      }

      // First, since a restart during a long cleanup would forget it.
      if (sawOrphaning()) yield* endAll(yield* members, release)
      const result = yield* cleanup
      if (isRequeue(result)) return result
      const left = yield* members
      const orphans = left.length > 0 && ((yield* this.#hasOrphans(owner)) || sawOrphaning())
      yield* endAll(left, orphans ? release : deleteMember)
      return result
    })
  }

  /** A cache may lack a child that has just been made, and that would be left behind, so this asks the server. */
  #list(
    owner: Live,
    namespacesOf: (cache: ChildCache) => ReadonlyArray<string | undefined>,
  ): Effect.Effect<Array<Found>, ClientError> {
    const { name, client, children } = this.#controller
    const labels = { [CONTROLLER_LABEL]: name, [OWNER_LABEL]: owner.metadata.uid }
    const places = children.flatMap((cache) => namespacesOf(cache).map((namespace) => ({ cache, namespace })))
    return forAll(places, ({ cache, namespace }) =>
      Effect.map(client.list(metadataOnly(cache.source.resource), { namespace, labels }), ({ items }) =>
        items.map((object): Found => ({ cache, object })),
      ),
    ).pipe(Effect.map((lists) => lists.flat()))
  }

  /** A deletion that orphaned while the controller was down shows only in the owner references that it has removed. */
  #hasOrphans(owner: Live): Effect.Effect<boolean, ClientError> {
    const beside = ({ sets }: ChildCache): ReadonlyArray<string | undefined> =>
      sets.some(({ remote }) => !remote) ? [owner.metadata.namespace] : []
    return Effect.map(this.#list(owner, beside), (found) =>
      found.some(({ object }) => hasOwnLabels(object) && !controllerOf(object) && !remoteOwnerOf(object)),
    )
  }
}
