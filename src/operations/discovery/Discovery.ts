import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { at } from "../../internal/json.js"
import type { ApiResource, ApiResources, DiscoverySnapshot } from "../../model/discovery.js"
import { refuse } from "../../model/input.js"
import type { ClientError, InvalidInput } from "../../model/KubeError.js"
import { Client } from "../../writes/Client.js"
import { readDiscovery, readsStarted } from "./cache.js"
import { type AmbiguousResource, resolveKind, resolveName, type UnknownResource } from "./names.js"

export type { ApiResource, ApiResources, FailedGroup, Unstructured } from "../../model/discovery.js"
export { AmbiguousResource, UnknownResource } from "./names.js"

const MAX_NAME = 1024

const toResult = ({ resources, failed }: DiscoverySnapshot): ApiResources => ({ resources, failed })

/**
 * What the cluster serves. A group that cannot be read is in `failed`, and hides nothing else.
 * The answer is cached for 10 minutes, or until this connection writes a CustomResourceDefinition or an APIService.
 */
export const list: Effect.Effect<ApiResources, ClientError, Client> = /* @__PURE__ */ Effect.flatMap(Client, (client) =>
  Effect.map(readDiscovery(client, 0), toResult),
)

/** Like {@link list}, but always asks the server, and renews the cache. */
export const refresh: Effect.Effect<ApiResources, ClientError, Client> = /* @__PURE__ */ Effect.flatMap(
  Client,
  (client) => Effect.map(readDiscovery(client, readsStarted(client)), toResult),
)

const checkName = (field: string, text: unknown): Either.Either<string, InvalidInput> => {
  if (typeof text !== "string" || text === "") return refuse(field, "it is missing or empty")
  return text.length > MAX_NAME ? refuse(field, `it is longer than ${MAX_NAME} characters`) : Either.right(text)
}

/**
 * Finds a resource by any name that kubectl takes, such as `deploy`, `Deployment.apps` or `deployments.v1.apps`, or by
 * a manifest's `apiVersion` and `kind`. If the cache has no answer, discovery is read again once.
 * A name in a group that cannot be read fails with that group's error.
 *
 * A plural, singular or kind wins over a short name, and then a built-in group wins over any other. Without a version,
 * it gives the most preferred one. Of two resources with one kind, it gives the one that can be read and applied.
 */
export const resolve = (
  name: string | { readonly apiVersion?: string | undefined; readonly kind?: string | undefined },
): Effect.Effect<ApiResource, UnknownResource | AmbiguousResource | ClientError, Client> =>
  Effect.gen(function* () {
    const asked =
      typeof name === "string"
        ? yield* checkName("name", name)
        : yield* Either.all([checkName("apiVersion", at(name, "apiVersion")), checkName("kind", at(name, "kind"))])
    const lookUp = (snapshot: DiscoverySnapshot) =>
      typeof asked === "string" ? resolveName(snapshot, asked) : resolveKind(snapshot, ...asked)
    const client = yield* Client
    const before = readsStarted(client)
    const cached = lookUp(yield* readDiscovery(client, 0))
    return Either.isRight(cached) ? cached.right : yield* lookUp(yield* readDiscovery(client, before))
  })
