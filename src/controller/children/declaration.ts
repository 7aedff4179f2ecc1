import * as Either from "effect/Either"
import { InvalidInput } from "../../model/KubeError.js"
import type { Id } from "../../model/Resource.js"
import { isQualifiedName } from "../../model/selectors.js"

/** How the members of a set are kept. */
export interface Options {
  /**
   * Its members may be in other namespaces than their owner, or cluster-scoped, where an owner reference cannot reach.
   * The controller's finalizer deletes them with their owner. `true` watches every namespace, and a list only those.
   */
  readonly remote?: boolean | ReadonlyArray<string> | undefined
  /** Deletes a member and makes it again when an immutable field has to change. Whatever it holds is lost. */
  readonly recreate?: boolean | undefined
  /** Takes an object that has a member's name, has no controller, and was made by somebody else. */
  readonly adopt?: boolean | undefined
}

/** An entry of `children`: the result of `Child.make`. */
export interface ChildSet<Name extends string = string, R extends Id = Id> extends Options {
  readonly _tag: "Child"
  /** It is stored in a label of each member. */
  readonly name: Name
  readonly resource: R
}

/** What an Effect that uses a set needs: to run in a handler of a controller that has the set among its `children`. */
export interface Listed<Name extends string> {
  /** Only the type has this member. */
  readonly listedChild: Name
}

/** What a controller with these sets gives its handlers. */
export type ListedIn<Set> = Set extends ChildSet<infer Name> ? Listed<Name> : never

export const describeSet = ({ name }: ChildSet): string => `Child ${JSON.stringify(name)}`

const faultIn = (set: ChildSet, all: ReadonlyArray<ChildSet>, owner: Id): string | undefined => {
  const { name, resource, remote } = set
  if (typeof name !== "string" || name.includes("/") || !isQualifiedName(name))
    return 'needs a name of at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end'
  if (all.some((other) => other !== set && other.name === name)) return "has the name of another set"
  if (typeof resource?.plural !== "string" || resource.metadataOnly) return "needs a resource, such as Kinds.Secret"
  if (owner.metadataOnly) return "needs whole objects as its owners, and `for` gives only their metadata"
  if (owner.namespaced && !resource.namespaced && remote !== true)
    return `is cluster-scoped, so a ${owner.kind} can own it only with remote: true`
  return undefined
}

export const checkSets = (sets: ReadonlyArray<ChildSet>, owner: Id): Either.Either<void, InvalidInput> => {
  const refuse = (detail: string) => Either.left(new InvalidInput({ field: "children", detail }))
  if (!Array.isArray(sets) || sets.some((set) => set?._tag !== "Child"))
    return refuse("expected a list of what Child.make gives")
  for (const set of sets) {
    const fault = faultIn(set, sets, owner)
    if (fault !== undefined) return refuse(`${describeSet(set)} ${fault}`)
  }
  return Either.void
}
