// Finds a child that a run has written, and whose changes and deletion would wake nobody.
import * as Either from "effect/Either"
import { formatPath } from "../../internal/jsonPaths.js"
import { labelledOwnerOf } from "../../model/childLabels.js"
import { controllerOf } from "../../model/Owner.js"
import { keyOf, type Live, splitKey } from "../../model/object.js"
import { resourceName } from "../../model/resources.js"
import { formatLabels, matchesLabels, parseLabels } from "../../model/selectors.js"
import type { Source } from "../../model/source.js"
import type { Write } from "../../writes/writer.js"
import { ownerKey } from "../eventHandlers.js"
import type { ReferenceCache } from "../references/cache.js"
import type { Finding } from "./warnings.js"

/** The informers that wake a controller. The one that it is for comes first. */
export interface Sight {
  readonly sources: ReadonlyArray<Source>
  readonly references: ReadonlyArray<ReferenceCache>
}

/** Which of an informer's options leaves an object out. */
const reasonOf = (source: Source, stored: Live): { readonly path?: string; readonly why: string } => {
  const { namespace, labels } = stored.metadata
  const informer = `the informer ${source.health().name}`
  if (!source.watches(namespace)) return { path: "metadata.namespace", why: `${informer} does not watch ${namespace}` }
  const terms = Either.getOrElse(parseLabels(source.watch.labels), () => [])
  const unmet = terms.find((term) => !matchesLabels([term], labels))
  if (unmet === undefined) return { why: `it does not match the field selector of ${informer}` }
  const path = formatPath(["metadata", "labels", unmet.key])
  return { path, why: `its ${path} does not match the label selector of ${informer}, ${formatLabels([unmet])}` }
}

export const unseenWrite = (
  { sources, references }: Sight,
  key: string,
  { kind, request, cluster }: Write,
  stored: Live,
): Finding | undefined => {
  const [primary] = sources
  if (primary === undefined || kind === "delete" || request.subresource !== undefined) return undefined
  if (ownerKey(primary.resource, stored, controllerOf(stored) ?? labelledOwnerOf(stored)) !== key) return undefined
  // Neither an object that is going nor a namespace that has left needs a watch.
  if (stored.metadata.deletionTimestamp || !primary.watches(splitKey(key).namespace)) return undefined
  const object = { resource: resourceName(request.resource), key: keyOf(stored) }
  const candidates = sources.filter(
    (source) =>
      source.resourceName === object.resource &&
      source.cluster?.isSameServer(cluster) !== false &&
      references
        .find((cache) => cache.source === source)
        ?.dependencies.readersOf(object.key)
        .has(key) !== false,
  )
  if (candidates.some((source) => source.selects(stored))) return undefined
  const nearest = candidates.find((source) => source !== primary) ?? candidates[0]
  const { path, why } = nearest
    ? reasonOf(nearest, stored)
    : { path: undefined, why: `add ${request.resource.kind} to the controller's children or owns` }
  return {
    type: "unseen-write",
    key,
    object,
    ...(path !== undefined && { path }),
    message:
      `${key} wrote its child ${object.resource} ${object.key}, which none of the controller's informers can see, ` +
      `so a change to it or its deletion wakes nothing: ${why}`,
  }
}
