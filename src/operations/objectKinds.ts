import * as Effect from "effect/Effect"
import type { ApiResource } from "../model/discovery.js"
import type { ClientError } from "../model/KubeError.js"
import type { KubeObject } from "../model/object.js"
import { groupOf } from "../model/references.js"
import type { Client } from "../writes/Client.js"
import * as Discovery from "./Discovery.js"
import { BUILT_IN } from "./discoveryNames.js"

/** Why an object's `apiVersion` and `kind` give no resource. */
export type ResolveError = Discovery.UnknownResource | Discovery.AmbiguousResource | ClientError

type Resolve<E, R> = (object: KubeObject) => Effect.Effect<ApiResource, E, R>

/** Resolves each kind only once, since every miss makes discovery ask the server again. */
export const oncePerKind = <E, R>(resolve: Resolve<E, R>): Effect.Effect<Resolve<E, R>> =>
  Effect.cachedFunction(resolve, (a, b) => a.apiVersion === b.apiVersion && a.kind === b.kind)

/**
 * Gives `undefined` for a custom kind that is served in no version, since its objects went with its definition.
 * Any other unknown kind is a mistake in the manifest, and the object that was meant may still be there.
 */
export const unlessRemoved = (
  { apiVersion = "", kind = "" }: KubeObject,
  resolved: Effect.Effect<ApiResource, ResolveError, Client>,
): Effect.Effect<ApiResource | undefined, ResolveError, Client> =>
  Effect.catchTag(resolved, "UnknownResource", (error) =>
    Effect.flatMap(Discovery.list, ({ resources, failed }) => {
      const group = groupOf(apiVersion)
      const mayExist =
        BUILT_IN.test(group) ||
        failed.some((other) => groupOf(other.apiVersion) === group) ||
        resources.some((other) => other.group === group && other.kind.toLowerCase() === kind.toLowerCase())
      return mayExist ? Effect.fail(error) : Effect.succeed(undefined)
    }),
  )
