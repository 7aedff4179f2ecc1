import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Option from "effect/Option"
import type { ClientService } from "../../client/service.js"
import { isRecord } from "../../internal/json.js"
import { remoteOwnerOf } from "../../model/childLabels.js"
import { type ClientError, type Invalid, InvalidInput } from "../../model/KubeError.js"
import type { ObjectMeta } from "../../model/MetaV1.js"
import { controllerOf } from "../../model/Owner.js"
import { isObject, type KubeObject, keyOf, type Live, splitKey } from "../../model/object.js"
import type { Resource } from "../../model/Resource.js"
import { asJson, resourceName } from "../../model/resources.js"
import { compare } from "../../model/Version.js"
import { readObject } from "../../writes/read.js"
import { type Given, type Run, Waiting } from "../run.js"
import { type ChildCache, orDieIfStopped } from "./cache.js"
import { type ChildSet, describeSet } from "./declaration.js"
import { waitIfStale } from "./freshness.js"
import { isOverImmutable, namingFields } from "./immutable.js"
import { asMember, byAge, hasLabelsOf, isMember, type Membership } from "./membership.js"
import { ATTEMPTS, deleteMember, forAll, readMetadata } from "./prune.js"
import { mayTake, take } from "./take.js"

/** A manifest with a member's labels and its namespace. */
interface Wanted {
  readonly key: string
  readonly manifest: KubeObject
  readonly given: Given
  /** The controller has deleted what had this key, and the cache may not show that yet. */
  readonly wasPruned: boolean
}

/** One owner's set of children, during one run. It deals in the server's JSON. */
export class Members implements Membership {
  readonly controller: string
  readonly set: ChildSet
  readonly owner: Live
  readonly #run: Run
  readonly #cache: ChildCache
  readonly #client: ClientService
  readonly #resource: Resource<KubeObject>

  constructor(run: Run, owner: Live, set: ChildSet, cache: ChildCache) {
    this.controller = run.controller.name
    this.set = set
    this.owner = owner
    this.#run = run
    this.#cache = cache
    this.#client = run.controller.client
    this.#resource = asJson(set.resource)
  }

  /** Oldest first, with what this run has written, and without what the controller has deleted. */
  list(): Effect.Effect<Array<Live>, ClientError> {
    return Effect.map(this.#cached(), (cached) => {
      const members = new Map(cached.map((member) => [keyOf(member), member]))
      for (const { set, stored } of this.#run.given.values()) {
        if (set !== this.set.name || stored === undefined) continue
        const version = members.get(keyOf(stored))?.metadata.resourceVersion ?? ""
        if (compare(version, stored.metadata.resourceVersion) !== "newer") members.set(keyOf(stored), stored)
      }
      for (const member of members.values()) this.#run.noteValues(this.#resource, member)
      return [...members.values()].sort(byAge)
    })
  }

  /** Applies the manifests, and then deletes every other member. */
  replace(manifests: ReadonlyArray<unknown>): Effect.Effect<Array<Live>, ClientError> {
    return Effect.gen(this, function* () {
      const earlier = [...this.#run.given].filter(([, { set }]) => set === this.set.name).map(([id]) => id)
      const wanted = yield* Either.all(manifests.map((manifest) => this.#want(manifest)))
      const keys = new Set(wanted.map(({ key }) => key))
      if (keys.size < wanted.length) {
        const twice = wanted.find(({ key }) => !keys.delete(key))
        return yield* this.#refusal(`was given two manifests for ${twice?.key}`)
      }
      const dropped = earlier.map((id) => id.slice(id.indexOf(" ") + 1)).find((key) => !keys.has(key))
      if (dropped !== undefined) return yield* this.#refuseToDrop(dropped)
      this.#run.replaced.set(this.set.name, keys)
      const stored = yield* forAll(wanted, (one) => this.#noting(one, this.#apply(one)))
      // One that this run has moved to another set is still in this one's cache in a plan, or with `ownWrites` off.
      const others = (yield* this.#cached()).filter((member) => !this.#run.given.has(this.#idOf(keyOf(member))))
      if (others.length > 0) yield* this.#prune(others)
      return stored
    })
  }

  once(manifest: unknown): Effect.Effect<Live, ClientError> {
    return Effect.gen(this, function* () {
      const wanted = yield* this.#want(manifest)
      const { informer, source } = this.#cache
      const cached = Option.getOrUndefined(yield* orDieIfStopped(informer.get(splitKey(wanted.key))))
      const json = cached && !wanted.wasPruned && isMember(this, cached) ? source.toServerJson(cached) : undefined
      return yield* this.#noting(wanted, json ? Effect.succeed(json) : this.#readOrCreate(wanted, ATTEMPTS))
    })
  }

  /** Deletes those of these objects that are members. */
  remove(objects: ReadonlyArray<Live>): Effect.Effect<void, ClientError> {
    return Effect.gen(this, function* () {
      const uids = new Set(objects.map(({ metadata }) => metadata.uid))
      const members = uids.size === 0 ? [] : (yield* this.list()).filter(({ metadata }) => uids.has(metadata.uid))
      const given = members.find((member) => this.#run.given.has(this.#idOf(keyOf(member))))
      if (given !== undefined) return yield* this.#refuseToDrop(keyOf(given))
      if (members.length > 0) yield* this.#prune(members)
    })
  }

  #idOf(key: string): string {
    return `${resourceName(this.#resource)} ${key}`
  }

  #refusal(detail: string): InvalidInput {
    return new InvalidInput({ field: "child", detail: `${describeSet(this.set)} ${detail}` })
  }

  /** Each run would make the object and delete it again. */
  #refuseToDrop(key: string): InvalidInput {
    return this.#refusal(
      `would lose ${key}, which another call of this run asks for. Give all members to one Child.set, or give each its own Child`,
    )
  }

  #faultIn({ name, namespace }: ObjectMeta): string | undefined {
    if (!name) return "needs a metadata.name, by which each run finds the same object"
    if (!this.#resource.namespaced) return undefined
    if (namespace === undefined) return `needs a metadata.namespace for ${name}, since its owner has none`
    const home = this.owner.metadata.namespace
    if (!this.set.remote)
      return home && namespace !== home ? `needs the option remote for ${name} to be in ${namespace}` : undefined
    const { remote } = this.set
    return remote === true || remote.includes(namespace)
      ? undefined
      : `cannot put ${name} in ${namespace}, which its option remote does not list`
  }

  #want(manifest: unknown): Either.Either<Wanted, InvalidInput> {
    if (!isRecord(manifest) || !isObject<KubeObject>(manifest))
      return Either.left(this.#refusal("needs a manifest with a metadata.name"))
    const { namespace: named, ...rest }: ObjectMeta = manifest.metadata
    const namespace = this.#resource.namespaced ? named || this.owner.metadata.namespace : undefined
    const metadata = asMember(this, namespace === undefined ? rest : { ...rest, namespace })
    const fault = this.#faultIn(metadata)
    if (fault !== undefined) return Either.left(this.#refusal(fault))
    const key = keyOf({ name: manifest.metadata.name, namespace })
    const given = this.#run.given.get(this.#idOf(key)) ?? { set: this.set.name }
    if (given.set !== this.set.name)
      return Either.left(this.#refusal(`and Child ${JSON.stringify(given.set)} both want ${this.#idOf(key)}`))
    if (this.#run.replaced.get(this.set.name)?.has(key) === false) return Either.left(this.#refuseToDrop(key))
    this.#run.given.set(this.#idOf(key), given)
    this.#run.noteValues(this.#resource, manifest)
    return Either.right({ key, manifest: { ...manifest, metadata }, given, wasPruned: this.#cache.want(key) })
  }

  #noting({ given }: Wanted, write: Effect.Effect<Live, ClientError>): Effect.Effect<Live, ClientError> {
    return Effect.map(write, (stored) => {
      given.stored = stored
      this.#run.noteValues(this.#resource, stored)
      return stored
    })
  }

  #cached(): Effect.Effect<Array<Live>, ClientError> {
    return Effect.flatMap(this.#cache.labelledFor(this.owner), (labelled) => {
      const candidates = labelled.filter((object) => hasLabelsOf(this, object) && !this.#cache.isPruned(object))
      return candidates.every((object) => isMember(this, object))
        ? Effect.succeed(candidates)
        : Effect.filter(candidates, (object) => this.#verify(object))
    })
  }

  /** Where a transform may have cut the field managers or the owner references, the server is asked, once a version. */
  #verify(cached: Live): Effect.Effect<boolean, ClientError> {
    const { source, verdicts } = this.#cache
    const known = isMember(this, cached) || (source.toServerJson(cached) ? false : verdicts.get(cached))
    if (known !== undefined) return Effect.succeed(known)
    return Effect.map(readMetadata(this.#client, this.#resource, keyOf(cached)), (live) => {
      const verdict = live?.metadata.uid === cached.metadata.uid && isMember(this, live)
      verdicts.set(cached, verdict)
      return verdict
    })
  }

  #prune(members: ReadonlyArray<Live>): Effect.Effect<unknown, ClientError> {
    return Effect.gen(this, function* () {
      const cache = this.#cache
      cache.sweep(this.#run.controller.writer.overlayOf(cache.source))
      const confirm = waitIfStale(this.#run, this.owner)
      if (members.some(({ metadata }) => !metadata.deletionTimestamp)) yield* confirm
      const isStillMember = (latest: Live): boolean => isMember(this, latest)
      yield* forAll(members, (member) =>
        cache.whilePruning(member, deleteMember(this.#client, this.#resource, member, isStillMember, confirm)),
      )
    })
  }

  get #ownership(): { readonly owner: Live; readonly remote: boolean } {
    return { owner: this.owner, remote: Boolean(this.set.remote) }
  }

  #read(key: string): Effect.Effect<Live | undefined, ClientError> {
    return readObject(this.#client, { resource: this.#resource, ...splitKey(key) })
  }

  #readOrCreate(wanted: Wanted, attempts: number): Effect.Effect<Live, ClientError> {
    return Effect.flatMap(this.#read(wanted.key), (stored) => {
      if (stored === undefined) return this.#client.create(this.#resource, wanted.manifest, this.#ownership)
      if (isMember(this, stored)) return Effect.succeed(stored)
      return stored.metadata.deletionTimestamp ? this.#waitUntilGone(wanted) : take(this.#client, this, stored)
    }).pipe(
      // Another replica came first, or an earlier write of ours whose answer was lost.
      Effect.catchIf(
        ({ _tag }) => attempts > 1 && (_tag === "AlreadyExists" || _tag === "Conflict"),
        () => this.#readOrCreate(wanted, attempts - 1),
      ),
    )
  }

  #send({ manifest }: Wanted): Effect.Effect<Live, ClientError> {
    return this.#client.apply(this.#resource, manifest, { ...this.#ownership, adopt: this.set.adopt })
  }

  #apply(wanted: Wanted): Effect.Effect<Live, ClientError> {
    return Effect.catchIf(this.#send(wanted), isOverImmutable, (refusal) =>
      Effect.flatMap(this.#read(wanted.key), (stored) => {
        if (stored === undefined) return this.#send(wanted)
        if (stored.metadata.deletionTimestamp) return this.#waitUntilGone(wanted)
        if (!this.set.recreate) return this.#explain(refusal, wanted, stored)
        // The refusal may have been over an earlier object, which another replica has made again since.
        return Effect.catchIf(this.#send(wanted), isOverImmutable, () => this.#recreate(wanted, stored))
      }),
    )
  }

  #explain(refusal: Invalid, { manifest }: Wanted, stored: Live): Invalid {
    const advice = `Undo the change, delete the ${stored.kind}, or give ${describeSet(this.set)} the option recreate`
    return namingFields(refusal, manifest, stored, advice)
  }

  /** One that is outside the cache, or not this owner's, does not wake it by going. */
  #waitUntilGone({ key }: Wanted): Effect.Effect<never> {
    const message = `${this.#resource.kind} ${key} is being deleted, and will be made again`
    const cached = this.#cache.source.get(key)
    const wakes = cached !== undefined && this.#cache.ownerOf(cached)?.uid === this.owner.metadata.uid
    return Effect.die(new Waiting("Recreating", message, wakes ? undefined : "5 seconds"))
  }

  #recreate(wanted: Wanted, stored: Live): Effect.Effect<Live, ClientError> {
    return Effect.gen(this, function* () {
      const client = this.#client
      yield* mayTake(client, this, stored)
      // The server validates a new object before it finds the name taken. A port or an address is the old object's.
      yield* Effect.catchIf(
        client.create(this.#resource, wanted.manifest, { ...this.#ownership, dryRun: true }),
        (error) => error._tag === "AlreadyExists" || /already allocated|exceeded quota/.test(error.message),
        () => Effect.void,
      )
      const confirm = waitIfStale(this.#run, this.owner)
      yield* confirm
      const ownerOf = (object: Live): string | undefined => (controllerOf(object) ?? remoteOwnerOf(object))?.uid
      const hasSameOwner = (latest: Live): boolean => ownerOf(latest) === ownerOf(stored)
      yield* deleteMember(client, this.#resource, stored, hasSameOwner, confirm)
      return yield* Effect.catchIf(this.#send(wanted), isOverImmutable, () => this.#waitUntilGone(wanted))
    })
  }
}
