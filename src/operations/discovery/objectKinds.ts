import * as Effect from "effect/Effect"
import { DEFINITIONS, explainingRefusal, isEstablished, readDefinition } from "../../client/absent.js"
import type { ClientService } from "../../client/service.js"
import { at, listAt, stringAt } from "../../internal/json.js"
import type { ApiResource } from "../../model/discovery.js"
import { isBuiltIn } from "../../model/groups.js"
import type { ClientError } from "../../model/KubeError.js"
import type { KubeObject } from "../../model/object.js"
import { type Id, make, metadataOnly } from "../../model/Resource.js"
import { groupOf } from "../../model/references.js"
import { Client } from "../../writes/Client.js"
import { resourcesOf } from "./cache.js"
import * as Discovery from "./Discovery.js"
import { withKind } from "./names.js"

/** Why an object's `apiVersion` and `kind` give no resource. */
export type ResolveError = Discovery.UnknownResource | Discovery.AmbiguousResource | ClientError

type Resolve<A, E, R> = (object: KubeObject) => Effect.Effect<A, E, R>

/** Resolves each kind only once, since every miss makes discovery ask the server again. */
export const oncePerKind = <A, E, R>(resolve: Resolve<A, E, R>): Effect.Effect<Resolve<A, E, R>> =>
  Effect.cachedFunction(resolve, (a, b) => a.apiVersion === b.apiVersion && a.kind === b.kind)

/**
 * The resource of an object. A server that is starting leaves custom groups out of discovery without a word, so a miss
 * is checked against the group version's own document, which answers 503 and is retried until the server knows.
 */
export const resourceOf = (object: KubeObject): Effect.Effect<ApiResource, ResolveError, Client> =>
  Effect.catchTag(Discovery.resolve(object), "UnknownResource", (error) => {
    const { apiVersion = "", kind = "" } = object
    const group = groupOf(apiVersion)
    if (isBuiltIn(group)) return Effect.fail(error)
    return Effect.flatMap(Client, (client) =>
      resourcesOf(client, { group, version: apiVersion.slice(group.length + 1) }),
    ).pipe(
      Effect.catchTags({ NotFound: () => Effect.succeed([]), InvalidInput: () => error }),
      Effect.flatMap((resources) => {
        const found = withKind(resources, kind)
        return found ? Effect.succeed(found) : Effect.fail(error)
      }),
    )
  })

/** The definition that may hold objects of a kind. Its name has the plural, which a manifest does not give. */
const definitionOf = (client: ClientService, group: string, kind: string): Effect.Effect<unknown, ClientError> =>
  Effect.gen(function* () {
    for (const { metadata } of (yield* client.list(metadataOnly(DEFINITIONS))).items) {
      if (metadata.name.slice(metadata.name.indexOf(".") + 1) !== group) continue
      const definition = yield* readDefinition(client, metadata.name)
      const isIt = stringAt(definition, "spec", "names", "kind")?.toLowerCase() === kind.toLowerCase()
      if (isIt && isEstablished(definition)) return definition
    }
    return undefined
  })

const servedBy = (definition: unknown, group: string, kind: string): Id | undefined => {
  const spec = at(definition, "spec")
  const served = listAt(spec, "versions").find((version) => at(version, "served") === true)
  const [version, plural] = [stringAt(served, "name"), stringAt(spec, "names", "plural")]
  if (version === undefined || plural === undefined || at(spec, "names", "kind") !== kind) return undefined
  return make({ group, version, kind, plural, scope: at(spec, "scope") === "Cluster" ? "Cluster" : "Namespaced" })
}

/**
 * The resource through which an object can be deleted: its own version, or else any that is served. Gives `undefined`
 * for a custom kind that has no definition, since its objects went with that. Any other unknown kind is a mistake in the
 * manifest, and the object that was meant may still be there.
 */
export const resourceUnlessRemoved = (object: KubeObject): Effect.Effect<Id | undefined, ResolveError, Client> =>
  Effect.catchTag(resourceOf(object), "UnknownResource", (error) =>
    Effect.gen(function* () {
      const { apiVersion = "", kind = "" } = object
      const group = groupOf(apiVersion)
      // The core group has only ever had one version, so another is a mistake, such as `apps` for `apps/v1`.
      if (group === "") return yield* error
      const { resources, failed } = yield* Discovery.list
      const inGroup = resources.filter((other) => other.group === group)
      const inOtherVersion = withKind(inGroup, kind)
      if (inOtherVersion !== undefined) return inOtherVersion
      const mayExist =
        isBuiltIn(group) ||
        failed.some((other) => groupOf(other.apiVersion) === group) ||
        inGroup.some((other) => other.kind.toLowerCase() === kind.toLowerCase())
      if (mayExist) return yield* error
      const definition = yield* explainingRefusal(kind, definitionOf(yield* Client, group, kind))
      if (definition === undefined) return undefined
      const detail = "its definition exists, so its objects may too, but it serves no version of that kind"
      return servedBy(definition, group, kind) ?? (yield* new Discovery.UnknownResource({ ...error, detail }))
    }),
  )
