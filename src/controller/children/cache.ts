import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Informer from "../../informer/Informer.js"
import { CONTROLLER_LABEL, labelledOwnerOf, OWNER_LABEL } from "../../model/childLabels.js"
import type { InformerStopped } from "../../model/informerErrors.js"
import type { ClientError } from "../../model/KubeError.js"
import { controllerOf } from "../../model/Owner.js"
import { keyOf, type Live } from "../../model/object.js"
import type { Id } from "../../model/Resource.js"
import type { OwnerName } from "../../model/references.js"
import { asJson, resourceName } from "../../model/resources.js"
import type { Source } from "../../model/source.js"
import { type Primary, placeBeside } from "../places.js"
import { type ControllerSubscription, subscribeTo } from "../subscribe.js"
import type { ChildSet } from "./declaration.js"

const BY_OWNER = "owner"

/** A member that was released and not deleted may come back as another owner's. */
const idOf = ({ metadata }: Live): string => `${metadata.uid} ${metadata.labels?.[OWNER_LABEL]}`

/**
 * The objects of one kind that have a controller's label, for the sets that share a watch. It holds the server's JSON,
 * so a member that its Schema refuses can still be applied and pruned.
 */
export class ChildCache {
  readonly sets: ReadonlyArray<ChildSet>
  readonly informer: Informer.Informer
  readonly subscription: ControllerSubscription
  readonly source: Source
  /** What the server said of cached objects from which a transform may have cut the proof of membership. */
  readonly verdicts = new WeakMap<Live, boolean>()
  /** The members that the controller has deleted, by key, until the watch has shown that. Their events wake nobody. */
  readonly #pruned = new Map<string, { readonly id: string; isAnswered: boolean }>()

  constructor(sets: ReadonlyArray<ChildSet>, informer: Informer.Informer, subscription: ControllerSubscription) {
    this.sets = sets
    this.informer = informer
    this.subscription = subscription
    this.source = subscription.source
    // A restore of the server may have brought a member back.
    this.source.addListener({ onChange: () => {}, onSnapshot: () => this.#pruned.clear() })
  }

  /** The owner that a change of this object wakes. */
  readonly ownerOf = (child: Live): OwnerName | undefined =>
    this.isPruned(child) ? undefined : (controllerOf(child) ?? labelledOwnerOf(child))

  /** The objects that have an owner's label, in any set, under the controller's own writes. */
  labelledFor(owner: Live): Effect.Effect<ReadonlyArray<Live>, ClientError> {
    return orDieIfStopped(this.informer.byIndex(BY_OWNER, owner.metadata.uid))
  }

  /** Whether an object that the controller has not deleted or released names this uid as its remote owner. */
  hasRemoteChild(owner: string): Effect.Effect<boolean, ClientError> {
    if (!this.sets.some(({ remote }) => remote)) return Effect.succeed(false)
    return this.informer.byIndex(BY_OWNER, owner).pipe(
      Effect.map((all) => all.some((child) => labelledOwnerOf(child) !== undefined && !this.isPruned(child))),
      Effect.catchTag("InformerStopped", () => Effect.succeed(false)),
    )
  }

  isPruned(child: Live): boolean {
    return this.#pruned.size > 0 && this.#pruned.get(keyOf(child))?.id === idOf(child)
  }

  /** Runs the deletion of a member, which says whether that is going. */
  whilePruning<E>(member: Live, deletion: Effect.Effect<boolean, E>): Effect.Effect<boolean, E> {
    return Effect.suspend(() => {
      const mark = { id: idOf(member), isAnswered: false }
      this.#pruned.set(keyOf(member), mark)
      return Effect.onExit(deletion, (exit) =>
        Effect.sync(() => {
          if (exit._tag === "Success" && exit.value) mark.isAnswered = true
          else this.#pruned.delete(keyOf(member))
        }),
      )
    })
  }

  /** An owner wants this key, so the going of what was pruned there is news again. Says whether anything was. */
  want(key: string): boolean {
    return this.#pruned.delete(key)
  }

  /** Forgets the pruned members that have left the cache. */
  sweep(overlay: ReadonlyMap<string, Live> | undefined): void {
    for (const [key, { isAnswered }] of this.#pruned)
      if (isAnswered && this.source.versionOf(key) === undefined && !overlay?.has(key)) this.#pruned.delete(key)
  }
}

/** An informer that stops ends its controller, so a handler need not be ready for that. */
export const orDieIfStopped = <A>(
  read: Effect.Effect<A, ClientError | InformerStopped>,
): Effect.Effect<A, ClientError> => Effect.catchTag(read, "InformerStopped", Effect.die)

const isSameKind = (one: Id, other: Id): boolean => one.apiVersion === other.apiVersion && one.plural === other.plural

/** Starts one watch for each kind among the sets, and one more for each list of remote namespaces. */
export const startChildCaches = (
  controller: string,
  primary: Primary,
  sets: ReadonlyArray<ChildSet>,
): Effect.Effect<Array<ChildCache>, ClientError | InformerStopped, Informer.Requirements | Scope.Scope> => {
  const reachOf = ({ resource, remote }: ChildSet): ChildSet["remote"] =>
    sets.some((set) => set.remote === true && isSameKind(set.resource, resource)) || (remote ?? false)
  const sharesWatch = (one: ChildSet, other: ChildSet): boolean =>
    isSameKind(one.resource, other.resource) && JSON.stringify(reachOf(one)) === JSON.stringify(reachOf(other))
  const firsts = sets.filter((set) => set === sets.find((other) => sharesWatch(set, other)))
  return Effect.forEach(firsts, (first) =>
    Effect.gen(function* () {
      const reach = reachOf(first)
      const informer = yield* Informer.make(asJson(first.resource), {
        ...(reach ? reach !== true && { namespaces: reach } : placeBeside(primary, first.resource)),
        name: `${controller}/children/${typeof reach === "object" ? first.name : resourceName(first.resource)}`,
        labels: { [CONTROLLER_LABEL]: controller },
        indexes: { [BY_OWNER]: ({ metadata }) => [metadata.labels?.[OWNER_LABEL] ?? ""] },
        wait: false,
      })
      const sharing = sets.filter((set) => sharesWatch(set, first))
      // The owners' own resync is enough.
      return new ChildCache(sharing, informer, yield* subscribeTo(informer, "children", 0))
    }),
  )
}
