// The read that comes before a write. Its caller never asked for one, so it goes by whichever right the program has.
import * as Effect from "effect/Effect"
import { orAbsent, unlessGone } from "../client/absent.js"
import { parseJson } from "../client/body.js"
import { clusterOf } from "../client/cluster.js"
import { operationOf } from "../client/paths.js"
import { fetchText, type Reader, type Target } from "../client/read.js"
import { listAt, stringAt } from "../internal/json.js"
import type { ApiRequest } from "../model/api.js"
import type { ReadVerb } from "../model/cluster.js"
import { type ClientError, NotFound } from "../model/KubeError.js"
import type { Live } from "../model/object.js"
import { fillInKind, resourceName } from "../model/resources.js"
import { formatFields } from "../model/selectors.js"
import { cachesOf } from "./caches.js"

const MOST_REMEMBERED = 10_000

export interface ReadOptions {
  readonly parse?: ((text: string) => unknown) | undefined
  /** The write that is to follow. If it is a patch, the right to send that is enough for the read. */
  readonly before?: ApiRequest | undefined
}

const requestFor = (verb: ReadVerb, { resource, namespace, name = "" }: Target, subresource?: string): ApiRequest => {
  if (verb === "get") return { verb, resource, namespace, name }
  const fieldSelector = formatFields([{ path: "metadata.name", equal: true, value: name }])
  if (verb === "list") return { verb, resource, namespace, query: { fieldSelector } }
  return {
    verb,
    resource: { ...resource, metadataOnly: false },
    namespace,
    name,
    subresource,
    headers: { "content-type": "application/merge-patch+json" },
    query: { dryRun: "All" },
    body: {},
  }
}

/**
 * Reads one object in the version of its resource, or fails with `Forbidden` if no verb is allowed.
 * Each refusal is a line in the cluster's audit log. So `list` comes first where an informer has shown it to be allowed,
 * and a verb that has worked after a refusal comes first from then on.
 */
const readInVersion = (
  client: Reader,
  target: Target,
  { parse, before }: ReadOptions,
): Effect.Effect<Live | undefined, ClientError> =>
  Effect.flatMap(cachesOf(client), (caches) => {
    const { resource, namespace, name } = target
    const { allowedReads } = clusterOf(client.connection).writes
    const place = `${resourceName(resource)}/${namespace}`
    const verbs: Array<ReadVerb> = caches.hasListed(target) ? ["list", "get"] : ["get", "list"]
    if (before?.verb === "patch") verbs.push("patch")
    const allowed = allowedReads.get(place)

    const readBy = (verb: ReadVerb): Effect.Effect<Live | undefined, ClientError> =>
      fetchText(client, requestFor(verb, target, before?.subresource)).pipe(
        Effect.flatMap((text) => parseJson(text, resourceName(resource), parse)),
        orAbsent,
        Effect.map((json) => {
          // An aggregated API may ignore the field selector.
          const isIt = (item: unknown): boolean => stringAt(item, "metadata", "name") === name
          return fillInKind<Live>(resource, verb === "list" ? listAt(json, "items").find(isIt) : json)
        }),
      )
    const remember = (verb: ReadVerb): void => {
      if (allowedReads.size >= MOST_REMEMBERED) allowedReads.clear()
      allowedReads.set(place, verb)
    }
    const [first = "get", ...others] = verbs.toSorted((a, b) => Number(b === allowed) - Number(a === allowed))
    return others.reduce(
      (earlier, verb) =>
        Effect.catchTag(earlier, "Forbidden", () => Effect.tap(readBy(verb), () => Effect.sync(() => remember(verb)))),
      readBy(first),
    )
  })

/**
 * Reads one object, or fails with `Forbidden` if no verb is allowed. Gives `undefined` only if the object is proved to be
 * gone. Before a write, a version that is not served is `NotFound`, as it would be for the write.
 */
export const readObject = (
  client: Reader,
  target: Target,
  options: ReadOptions = {},
): Effect.Effect<Live | undefined, ClientError> =>
  Effect.gen(function* () {
    if (options.before !== undefined) return yield* readInVersion(client, target, options)
    const found = yield* unlessGone(client, target.resource, (resource) =>
      Effect.map(readInVersion(client, { ...target, resource }, options), (live) => live && { live, resource }),
    )
    // Another version can say whether the object exists, but only its metadata has the shape that was asked for.
    if (found === undefined || found.resource.metadataOnly || found.resource.version === target.resource.version)
      return found?.live
    const operation = operationOf({ ...target, verb: "get" })
    const detail = `it exists, and is served as ${found.resource.version} but not as ${target.resource.version}`
    return yield* new NotFound({ operation, code: 404, reason: "NotServed", detail, causes: [] })
  })

/** {@link readObject}, for a caller that can do without the object. */
export const readIfAllowed = (
  client: Reader,
  target: Target,
  options?: ReadOptions,
): Effect.Effect<Live | undefined | "forbidden", ClientError> =>
  Effect.catchTag(readObject(client, target, options), "Forbidden", () => Effect.succeed("forbidden" as const))

export const metadataOf = ({ resource, namespace, name }: Target): Target => ({
  resource: { ...resource, metadataOnly: true },
  namespace,
  name,
})
