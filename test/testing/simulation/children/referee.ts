import { Effect } from "effect"
import { Simulation } from "effect-kube/testing"
import { OBSERVER } from "../../../../src/testing/simulation/wire.js"
import { CurrentWorld, currentActor } from "../../../../src/testing/simulation/world.js"
import {
  FAR,
  flavourOf,
  keyOf,
  OWNER,
  planFor,
  RESOURCES,
  resourceOfSet,
  SECRETS,
  SERVERS,
  SET,
  SHOPS,
  THEMES,
} from "./shops.js"

export const WANTED = "a wanted child is never deleted"
export const FOREIGN = "somebody else's object is left alone"
export const ORPHANED = "an orphaned child is never deleted"
export const REPLACED = "nothing is pruned before what replaces it is there"
export const PASSWORD = "a password never changes"

/** Sends a write that its process has given up on. */
export const PROXY = "proxy"

const ownerOf = (object) => object.metadata.labels?.[OWNER]
const controllerOf = (object) => object.metadata.ownerReferences?.find(({ controller }) => controller)?.uid
const isRemote = (object) => object.metadata.namespace === FAR

/** Two Deployments of one name differ by their flavour, and two adverts by their shop. */
const wishOf = (resource, object, owner) =>
  `${resource} ${keyOf(object)} ${isRemote(object) ? owner : (flavourOf(object) ?? "")}`

/** Follows every write on the server, and judges those of the operator as they land. */
export class Referee {
  /** The uids of objects that are somebody else's. */
  foreign = new Set()
  /** The uids of children whose labels somebody has changed since the operator last wrote them. */
  relabelled = new Set()
  /** By the uid of a shop whose deletion orphans: the uids of the children that it then had. */
  orphans = new Map()
  /** By the uid of a shop: the controller that has last listed its remote children. */
  #cleaners = new Map()
  /** The uids of remote children that were written after that, by a run that had asked for their shop. */
  #late = new Set()
  /** By actor: its latest controller, with the orphaning deletions that this has seen. */
  #controllers = new Map()
  /** By actor and shop: the latest run, with the server's version when it last asked for the shop. */
  #runs = new Map()
  /** The version since which each child has been wanted without a break. */
  #wantedSince = new Map()
  #shops = new Map()
  #keys = new Map()
  #theme
  #children = new Map()
  #made = new Set()
  #passwords = new Map()
  #world

  setup = Effect.map(CurrentWorld, (world) => {
    this.#world = world
    world.wire.arrivals.push((request) => this.#onRequest(request))
    world.wire.listeners.push((commit, request) => this.#onCommit(commit, request))
  })

  /** Notes that a controller runs in this process until the scope ends. */
  enlist = Effect.flatMap(currentActor, (actor) => {
    const controller = { sawOrphaning: new Set(), hasEnded: false }
    this.#controllers.set(actor, controller)
    return Effect.acquireRelease(Effect.succeed(controller), () => Effect.sync(() => (controller.hasEnded = true)))
  })

  begin = (shop) =>
    Effect.map(currentActor, (actor) => {
      const run = { uid: shop.metadata.uid, askedAt: undefined, deletes: new Map(), plan: undefined }
      this.#runs.set(`${actor} ${keyOf(shop)}`, run)
      return run
    })

  isGiven = ({ metadata, data }) =>
    Simulation.check(
      PASSWORD,
      this.#passwords.get(metadata.uid) === data.password,
      `${metadata.name} was given another`,
    )

  /** A known limit: a remote child that lands after its owner's cleanup needs the controller that ran the cleanup. */
  cameTooLate = (child) => this.#late.has(child.metadata.uid) && this.#cleaners.get(ownerOf(child)).hasEnded

  #onRequest({ client, verb, resource, namespace, name, query }) {
    if (verb !== "get" && verb !== "list") return
    const asked = name ?? query.fieldSelector?.split("=")[1]
    const run = resource === SHOPS && this.#runs.get(`${client} ${namespace}/${asked}`)
    if (run) run.askedAt = this.#world.wire.server.storage.version
    const cleaned = query.labelSelector?.split(`${OWNER}=`)[1]?.split(",")[0]
    if (cleaned) this.#cleaners.set(cleaned, this.#controllers.get(client))
    // A run reads a child again when its delete has met a later version, and then has to ask for the shop again too.
    if (resource in RESOURCES && asked)
      for (const [id, { deletes }] of this.#runs)
        if (id.startsWith(`${client} `))
          deletes.set(`${resource} ${namespace}/${asked}`, this.#world.wire.server.storage.version)
  }

  #onCommit(commit, request) {
    const { resource, key, before, after, version } = commit
    if (resource in RESOURCES) return this.#onChild(commit, request)
    if (resource === THEMES) this.#theme = after?.object
    else if (resource !== SHOPS) return
    else if (after === undefined || after.object.metadata.deletionTimestamp) this.#shops.delete(key)
    else this.#shops.set(key, after.object)

    if (resource === SHOPS && after && !before) this.#keys.set(after.uid, key)
    if (after?.object.metadata.finalizers?.includes("orphan") && !this.orphans.has(after.uid)) {
      // A second deletion may orphan when the cleanup after the first is under way, which is too late for remote children.
      const isFirst = !before.object.metadata.deletionTimestamp
      const isIts = (child) => (isRemote(child) ? isFirst && ownerOf(child) : controllerOf(child)) === after.uid
      const children = [...this.#children.values()].filter((child) => isIts(child) && !child.metadata.deletionTimestamp)
      this.orphans.set(after.uid, new Set(children.map(({ metadata }) => metadata.uid)))
    }
    const wishes = [...this.#shops.values()].flatMap((shop) =>
      Object.entries(planFor(shop, this.#theme)).flatMap(([set, manifests]) =>
        manifests.map((manifest) => wishOf(resourceOfSet(set), manifest, shop.metadata.uid)),
      ),
    )
    this.#wantedSince = new Map(wishes.map((wish) => [wish, this.#wantedSince.get(wish) ?? version]))
  }

  #onChild({ resource, key, before, after }, request) {
    const { uid, object } = before ?? after
    const isDirect = request.resource === resource && `${request.namespace}/${request.name}` === key
    const isOperators = isDirect && request.client !== OBSERVER
    const fail = (invariant, what) =>
      this.#world.journal.violate(invariant, `${request.client} ${what} ${resource} ${key}`)
    if (after) this.#children.set(uid, after.object)
    else this.#children.delete(uid)

    if (isOperators && this.foreign.has(uid)) fail(FOREIGN, after ? "changed" : "deleted")
    if (resource === SECRETS && after) {
      if (!before) this.#passwords.set(uid, object.data?.password)
      if (this.#passwords.get(uid) !== after.object.data?.password) fail(PASSWORD, "changed")
    }
    if (isOperators && after && request.verb !== "delete" && ownerOf(after.object)) {
      this.relabelled.delete(uid)
      this.#made.add(`${ownerOf(after.object)} ${resource} ${key}`)
      const run = this.#runs.get(`${request.client} ${this.#keys.get(ownerOf(after.object))}`)
      const hasAsked = request.client === PROXY || run?.askedAt !== undefined
      if (hasAsked && this.#cleaners.has(ownerOf(after.object))) this.#late.add(uid)
    }
    const isDeleted = !object.metadata.deletionTimestamp && (!after || after.object.metadata.deletionTimestamp)
    if (!isDeleted) return
    if (!isDirect && this.orphans.get(controllerOf(object))?.has(uid))
      fail(ORPHANED, "had the garbage collector delete")
    // The garbage collector may delete an object within the request that has made it.
    if (isOperators && request.verb === "delete") this.#judgeDeletion(resource, object, request.client, fail)
  }

  #judgeDeletion(resource, child, actor, fail) {
    const owner = ownerOf(child)
    if (isRemote(child) && this.orphans.get(owner)?.has(child.metadata.uid) && this.#couldKnow(actor, owner)) {
      // A prune that was decided before the deletion may land after it.
      const run = this.#runs.get(`${actor} ${this.#keys.get(owner)}`)
      const isPruned = run?.uid === owner && run.plan?.advert[0]?.metadata.name !== child.metadata.name
      if (this.#cleaners.has(owner) && !isPruned) fail(ORPHANED, "deleted")
    }
    const run = this.#runs.get(`${actor} ${resource === SERVERS ? keyOf(child) : this.#keys.get(owner)}`)
    const since = this.#wantedSince.get(wishOf(resource, child, owner))
    const askedAt = Math.max(run?.askedAt ?? Infinity, run?.deletes.get(`${resource} ${keyOf(child)}`) ?? 0)
    if (since !== undefined && since <= askedAt) fail(WANTED, "deleted")
    if (resource === SERVERS || run?.uid !== owner || this.#cleaners.has(owner)) return
    for (const manifest of run.plan?.[child.metadata.labels[SET]] ?? [])
      if (!this.#made.has(`${owner} ${resource} ${keyOf(manifest)}`))
        fail(REPLACED, `lacks ${keyOf(manifest)}, and deleted`)
  }

  /** A known limit: a deletion that orphaned unseen shows only in the children that had owner references. */
  #couldKnow(actor, owner) {
    const isEvidence = (child) =>
      ownerOf(child) === owner &&
      !isRemote(child) &&
      this.orphans.get(owner).has(child.metadata.uid) &&
      !this.foreign.has(child.metadata.uid) &&
      !this.relabelled.has(child.metadata.uid)
    return this.#controllers.get(actor).sawOrphaning.has(owner) || [...this.#children.values()].some(isEvidence)
  }
}
