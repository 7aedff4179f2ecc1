import * as Data from "effect/Data"
import * as Either from "effect/Either"
import type { ApiResource, DiscoverySnapshot, FailedGroup } from "../../model/discovery.js"
import { isBuiltIn } from "../../model/groups.js"
import type { ClientError } from "../../model/KubeError.js"
import { groupOf } from "../../model/references.js"
import { resourceName } from "../../model/resources.js"

/** The server has no resource of that name. */
export class UnknownResource extends Data.TaggedError("UnknownResource")<{
  /** What was asked for, such as `widgets` or `example.com/v1 Widget`. */
  readonly resource: string
  readonly detail: string
}> {
  override get message(): string {
    return `The server has no resource ${JSON.stringify(this.resource)}: ${this.detail}`
  }
}

/** Several groups have a resource of that name, and none of them is built in. */
export class AmbiguousResource extends Data.TaggedError("AmbiguousResource")<{
  /** What was asked for. */
  readonly resource: string
  /** The full names, such as `certificates.cert-manager.io`. */
  readonly candidates: ReadonlyArray<string>
}> {
  override get message(): string {
    return `The resource name ${JSON.stringify(this.resource)} is ambiguous: use ${this.candidates.join(" or ")}`
  }
}

export type Resolution = Either.Either<ApiResource, UnknownResource | AmbiguousResource | ClientError>

const CHECK_DEFINITION = "check the spelling, and that its CustomResourceDefinition is installed"

/** What follows the first dot of a name. An empty group or version stands for any. */
interface Qualifier {
  readonly group: string
  readonly version?: string
}

/** `a.b.c` is tried as version `b` of group `c`, and then as group `b.c`. */
const qualifiersOf = (parts: ReadonlyArray<string>): ReadonlyArray<Qualifier> => {
  const [version = "", ...group] = parts
  return [...(group.length > 0 ? [{ version, group: group.join(".") }] : []), { group: parts.join(".") }]
}

const withName = (resources: ReadonlyArray<ApiResource>, name: string): ReadonlyArray<ApiResource> => {
  const is = (other: string): boolean => other.toLowerCase() === name
  const named = [
    ...resources.filter(({ plural, singular }) => is(plural) || is(singular)),
    ...resources.filter(({ kind }) => is(kind)),
  ]
  return named.length > 0 ? named : resources.filter(({ shortNames }) => shortNames.some(is))
}

const USUAL_VERBS = ["get", "list", "watch", "patch", "delete"]

/**
 * The first version that has a kind may have it twice, as OpenShift's `templates` and `processedtemplates`, which can
 * only be posted to. Gives the resource that can best be read and applied.
 */
export const withKind = (resources: ReadonlyArray<ApiResource>, kind: string): ApiResource | undefined => {
  const all = resources.filter((resource) => resource.kind === kind)
  const usable = ({ verbs }: ApiResource): number => USUAL_VERBS.filter((verb) => verbs.includes(verb)).length
  return all.filter(({ apiVersion }) => apiVersion === all[0]?.apiVersion).sort((a, b) => usable(b) - usable(a))[0]
}

/** `matches` is in the server's order of preference. */
const choose = (asked: string, matches: ReadonlyArray<ApiResource>): Resolution | undefined => {
  const best = matches.find(({ group }) => isBuiltIn(group)) ?? matches[0]
  if (best === undefined) return undefined
  const inGroup = matches.filter(({ group }) => group === best.group)
  if (isBuiltIn(best.group) || inGroup.length === matches.length)
    return Either.right(withKind(inGroup, best.kind) ?? best)
  return Either.left(new AmbiguousResource({ resource: asked, candidates: [...new Set(matches.map(resourceName))] }))
}

const failureOf = (failed: FailedGroup | undefined): Resolution | undefined => failed && Either.left(failed.error)

/** Resolves a name such as `deploy`, `Deployment.apps` or `deployments.v1.apps`. */
export const resolveName = ({ resources, failed, stale }: DiscoverySnapshot, asked: string): Resolution => {
  const [name = "", ...rest] = asked.toLowerCase().split(".")
  const qualifiers = qualifiersOf(rest)
  // As in kubectl, the start of a group's name will do, as in `roles.rbac`, if the whole name finds nothing.
  for (const abbreviated of [false, true]) {
    for (const { group, version } of qualifiers) {
      const qualifies = ({ apiVersion }: { readonly apiVersion: string }): boolean =>
        (abbreviated || group === "" ? groupOf(apiVersion).startsWith(group) : groupOf(apiVersion) === group) &&
        (!version || apiVersion.split("/").at(-1) === version)
      // A name without a group is taken to be in a failed one if it was last seen there, or if that is a basic group.
      const mayHaveIt = ({ apiVersion }: FailedGroup): boolean =>
        group !== "" ||
        !groupOf(apiVersion).includes(".") ||
        withName(stale, name).some((resource) => resource.apiVersion === apiVersion)
      const found =
        choose(asked, withName(resources.filter(qualifies), name)) ??
        failureOf(failed.filter(qualifies).find(mayHaveIt))
      if (found) return found
    }
  }
  const unread = rest.length === 0 ? failed.map(({ apiVersion }) => apiVersion).join(", ") : ""
  const detail = unread ? `${CHECK_DEFINITION}. It may be in ${unread}, which could not be read` : CHECK_DEFINITION
  return Either.left(new UnknownResource({ resource: asked, detail }))
}

/** Resolves a manifest's `apiVersion` and `kind`, which the server takes only in their exact spelling. */
export const resolveKind = ({ resources, failed }: DiscoverySnapshot, apiVersion: string, kind: string): Resolution => {
  const found = withKind(
    resources.filter((resource) => resource.apiVersion === apiVersion),
    kind,
  )
  if (found) return Either.right(found)
  const similar = resources.filter((resource) => resource.kind.toLowerCase() === kind.toLowerCase())
  const detail =
    similar.length > 0 ? `it has ${similar.map((it) => `${it.apiVersion} ${it.kind}`).join(", ")}` : CHECK_DEFINITION
  return (
    failureOf(failed.find((group) => group.apiVersion === apiVersion)) ??
    Either.left(new UnknownResource({ resource: `${apiVersion} ${kind}`, detail }))
  )
}
