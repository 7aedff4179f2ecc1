import * as Either from "effect/Either"
import * as Redacted from "effect/Redacted"
import { digest } from "../../internal/fingerprint.js"
import { at } from "../../internal/json.js"
import type { Change } from "../../model/change.js"
import type { Cluster } from "../../model/cluster.js"
import { splitKey } from "../../model/object.js"
import { formatFields, formatLabels, parseFields, parseLabels } from "../../model/selectors.js"
import type { CheckpointSource, Source } from "../../model/source.js"
import { compare } from "../../model/Version.js"
import type { Identity, SeenObject, SourceState } from "./state.js"

// Compares a checkpoint with the informers of a controller that is starting.

/** What an informer selects, in a form that is the same however its options were spelled. */
const selectionOf = ({ resource, watch, namespaces }: CheckpointSource): ReadonlyArray<unknown> => [
  resource.apiVersion,
  resource.plural,
  watch.namespace ?? "",
  Either.getOrNull(Either.map(parseLabels(watch.labels), (labels) => labels.map((one) => formatLabels([one])).sort())),
  Either.getOrNull(Either.map(parseFields(watch.fields), (fields) => fields.map((one) => formatFields([one])).sort())),
  // Namespaces that join and leave show as objects that are new and gone.
  Array.isArray(namespaces) ? [...new Set(namespaces)].sort() : namespaces !== undefined,
]

/** `roles` says what each source is to the controller. One of an unknown cluster is taken to be of the `fallback`. */
export const identityOf = (
  name: string,
  revision: string,
  sources: ReadonlyArray<CheckpointSource>,
  roles: ReadonlyArray<string>,
  fallback: Cluster,
): Identity => {
  const clusters = [fallback, ...sources.map(({ cluster }) => cluster ?? fallback)]
  const servers = clusters.map(({ server, route }) => [server, Redacted.value(route)])
  return {
    revision,
    cluster: digest(JSON.stringify(servers)),
    sources: digest(JSON.stringify([name, roles, sources.map(selectionOf)])),
  }
}

/** A digest that two processes share only if they run the same code on the same versions of the same objects. */
export const viewOf = (identity: Identity | undefined, sources: ReadonlyArray<Source>): string => {
  const versionsIn = (source: Source): Array<string> => [
    ...source.keys().map((key) => `${key} ${source.versionOf(key)}`),
    ...source.undecodable.entries().map(([key, { json }]) => `${key} ${json.metadata.resourceVersion}`),
  ]
  return digest(JSON.stringify([identity, sources.map((source) => versionsIn(source).sort())]))
}

/** Says why a checkpoint was not made for this controller, if it was not. */
export const mismatchOf = (stored: Identity, own: Identity): string | undefined => {
  if (stored.revision !== own.revision)
    return `is of revision ${JSON.stringify(stored.revision)}, and not ${JSON.stringify(own.revision)}`
  if (stored.sources !== own.sources) return "is of another set of sources"
  return stored.cluster === own.cluster ? undefined : "is of another cluster"
}

/** The name of the watch that a key belongs to, as `SourceState.reached` has it. */
const watchOf = (source: CheckpointSource, key: string): string =>
  source.namespaces ? (splitKey(key).namespace ?? "") : ""

export const reachedBy = (source: CheckpointSource): Map<string, string> => {
  const watches = source.namespaces ? (source.health().namespaces ?? []).map(({ name }) => name) : [""]
  const reached = new Map<string, string>()
  for (const watch of watches) {
    const version = source.versionIn(watch)
    if (version !== undefined) reached.set(watch, version)
  }
  return reached
}

/** The version that one of an informer's watches has reached, unless it has not listed or no longer runs. */
const versionOfWatch = (source: CheckpointSource, watch: string): string | undefined =>
  source.namespaces && !source.watches(watch) ? undefined : source.versionIn(watch)

const isOlder = (version: string | undefined, other: string | undefined): boolean =>
  version !== undefined && other !== undefined && compare(version, other) === "older"

/** The highest version of a remembered object in each watch. It is past `reached` if an own write's event had not come. */
export const latestWrites = (source: CheckpointSource, { objects }: SourceState): Map<string, string> => {
  const latest = new Map<string, string>()
  for (const [key, { version }] of objects) {
    const watch = watchOf(source, key)
    const highest = latest.get(watch)
    if (!highest || isOlder(highest, version)) latest.set(watch, version)
  }
  return latest
}

/** The watches that have not reached these versions. */
export const behind = (
  source: CheckpointSource,
  versions: Iterable<readonly [watch: string, version: string]>,
): Array<readonly [watch: string, version: string]> =>
  [...versions].filter(([watch, version]) => isOlder(versionOfWatch(source, watch), version))

/**
 * Whether the objects show that the server has gone back in time, although its version has passed the checkpoint's:
 * one is older than it is remembered, or is unknown and yet old enough to have been seen.
 */
export const showsRestore = (source: CheckpointSource, { reached, objects }: SourceState): boolean => {
  let restored = false
  source.replay({
    onChange: (change) => {
      const seen = objects.get(change.key)
      const version = change.object.metadata.resourceVersion
      if (seen !== undefined) restored ||= isOlder(version, seen.version)
      else {
        const watch = watchOf(source, change.key)
        // A cache that is behind the checkpoint may still hold an object that has been deleted.
        restored ||= isOlder(version, reached.get(watch)) && !isOlder(versionOfWatch(source, watch), reached.get(watch))
      }
    },
  })
  return restored
}

/** An object that does not decode gets another digest, so that it counts as changed once it does. */
export const undecodableUid = (json: unknown): string => digest(`undecodable ${at(json, "metadata", "uid")}`)

export const isSame = (seen: SeenObject | undefined, uid: string, version: string): boolean =>
  seen !== undefined && version !== "" && seen.version === version && seen.uid === uid

/** How an informer's store differs from what is remembered of it. */
export interface Difference {
  /** An `Added` for each object that is new or has changed. */
  readonly changed: ReadonlyArray<Change>
  /** What is remembered of each object that has changed or is gone, by key. */
  readonly outdated: Map<string, SeenObject>
}

export const differenceOf = (source: CheckpointSource, { objects }: SourceState): Difference => {
  const changed: Array<Change> = []
  const outdated = new Map(objects)
  source.replay({
    onChange: (change) => {
      if (isSame(objects.get(change.key), digest(change.object.metadata.uid), change.object.metadata.resourceVersion))
        outdated.delete(change.key)
      else changed.push(change)
    },
  })
  return { changed, outdated }
}
