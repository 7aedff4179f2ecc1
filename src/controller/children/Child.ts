import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { DeepPartial } from "../../client/options.js"
import { decode } from "../../client/verbs.js"
import { cloneJson } from "../../internal/json.js"
import { type ClientError, type DecodeError, InvalidInput } from "../../model/KubeError.js"
import { type KubeObject, keyOf, type Live } from "../../model/object.js"
import type { Id, Resource } from "../../model/Resource.js"
import { readiness } from "../../operations/waiting/readiness.js"
import { inHandler, Waiting } from "../run.js"
import { type ChildSet, describeSet, type Listed, type Options } from "./declaration.js"
import { Members } from "./members.js"

export type { ChildSet, Listed, Options } from "./declaration.js"

/**
 * Declares one set of an owner's children, all of one kind. List it in a controller's `children`, and that controller
 * watches the members and wakes their owner when one changes. Only the objects that it has labelled are cached.
 *
 * `name` is stored in a label, so members that a renamed set no longer asks for stay until their owner goes.
 */
export const make = <const Name extends string, R extends Id>(
  name: Name,
  resource: R,
  options?: Options,
): ChildSet<Name, R> => ({ ...options, _tag: "Child", name, resource })

const withMembers = <A>(
  child: ChildSet,
  use: (members: Members) => Effect.Effect<A, ClientError>,
): Effect.Effect<A, ClientError> =>
  inHandler(describeSet(child), (run, owner) => {
    for (const cache of run.controller.children) {
      const { apiVersion, plural } = cache.source.resource
      if (apiVersion !== child.resource.apiVersion || plural !== child.resource.plural) continue
      const listed = cache.sets.find(({ name }) => name === child.name)
      if (listed !== undefined) return use(new Members(run, owner, listed, cache))
    }
    const detail = `${describeSet(child)} (${child.resource.kind}) is not among the children of controller ${run.controller.name}`
    return new InvalidInput({ field: "children", detail })
  })

/** A Schema may change the JSON that it decodes, which the cache shares. */
const decoded = <A extends KubeObject, I extends KubeObject>(
  resource: Resource<A, I>,
  json: Live | undefined,
): Either.Either<Live<A>, DecodeError> => decode(resource, resource.codec.identity ? json : cloneJson(json))

const allDecoded = <A extends KubeObject, I extends KubeObject>(
  resource: Resource<A, I>,
  all: Effect.Effect<ReadonlyArray<Live>, ClientError>,
): Effect.Effect<ReadonlyArray<Live<A>>, ClientError> =>
  Effect.flatMap(all, (all) => Either.all(all.map((json) => decoded(resource, json))))

/**
 * Makes these manifests the set's members: applies each, then deletes the others, and gives what the server holds.
 * If an apply fails, nothing is deleted. A set that a run does not reach is left as it is.
 *
 * A namespace defaults to the owner's. An apply is skipped when the cache proves that it changes nothing, which needs
 * `ownWrites` on. It writes through the `Client` that the controller started with, even if the handler provides another.
 */
export const set = <Name extends string, A extends KubeObject, I extends KubeObject>(
  child: ChildSet<Name, Resource<A, I>>,
  manifests: ReadonlyArray<DeepPartial<NoInfer<I>>>,
): Effect.Effect<ReadonlyArray<Live<A>>, ClientError, Listed<Name>> =>
  withMembers(child, (members) => allDecoded(child.resource, members.replace([...manifests])))

/** {@link set}, for a set of one. When its name changes, the object with the old name is deleted. */
export const apply = <Name extends string, A extends KubeObject, I extends KubeObject>(
  child: ChildSet<Name, Resource<A, I>>,
  manifest: DeepPartial<NoInfer<I>>,
): Effect.Effect<Live<A>, ClientError, Listed<Name>> =>
  withMembers(child, (members) =>
    Effect.flatMap(members.replace([manifest]), ([json]) => decoded(child.resource, json)),
  )

/**
 * Creates a member unless an object has its name, and gives the stored one, whose content it never changes. That suits a
 * password or a Job. It deletes no other member, and makes the object again if somebody has deleted it.
 */
export const once = <Name extends string, A extends KubeObject, I extends KubeObject>(
  child: ChildSet<Name, Resource<A, I>>,
  manifest: DeepPartial<NoInfer<I>>,
): Effect.Effect<Live<A>, ClientError, Listed<Name>> =>
  withMembers(child, (members) => Effect.flatMap(members.once(manifest), (json) => decoded(child.resource, json)))

/** The set's members from the cache, oldest first, as this controller's own writes have left them. */
export const list = <Name extends string, A extends KubeObject, I extends KubeObject>(
  child: ChildSet<Name, Resource<A, I>>,
): Effect.Effect<ReadonlyArray<Live<A>>, ClientError, Listed<Name>> =>
  withMembers(child, (members) => allDecoded(child.resource, members.list()))

/** Deletes these members, such as the oldest that {@link list} gave. An object that is no member is left alone. */
export const remove = <Name extends string>(
  child: ChildSet<Name>,
  objects: ReadonlyArray<Live>,
): Effect.Effect<void, ClientError, Listed<Name>> => withMembers(child, (members) => members.remove(objects))

/**
 * Ends the run here unless every member is ready, by the rules of `Wait.ready`. That is no failure: nothing is logged
 * or retried, and the member's next change wakes the owner. In `cleanup`, the finalizer stays.
 *
 * `whileWaiting` runs first if the run is to end. A status such as `phase: "Starting"` belongs there: set before this
 * call, it would be written and replaced again by every run.
 */
export const ready = <Name extends string, E = never, R = never>(
  child: ChildSet<Name>,
  options?: { readonly whileWaiting?: Effect.Effect<unknown, E, R> | undefined },
): Effect.Effect<void, ClientError | E, Listed<Name> | R> =>
  Effect.flatMap(
    withMembers(child, (members) => members.list()),
    (all) => {
      const unready = all.map((member) => ({ member, ...readiness(child.resource, member) }))
      const first = unready.find(({ state }) => state === "Failed") ?? unready.find(({ state }) => state !== "Ready")
      if (first === undefined) return Effect.void
      const waiting = new Waiting(first.reason, `${child.resource.kind} ${keyOf(first.member)}: ${first.message}`)
      return Effect.zipRight(options?.whileWaiting ?? Effect.void, Effect.die(waiting))
    },
  )
