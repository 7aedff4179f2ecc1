// Whether a run may delete a member. What it was given comes from caches, and a later state may want the member.
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { sameJson } from "../../internal/json.js"
import { hasWrittenKey } from "../../model/childLabels.js"
import type { ClientError } from "../../model/KubeError.js"
import { type Live, splitKey } from "../../model/object.js"
import { metadataOf, readIfAllowed } from "../../writes/read.js"
import { without } from "../own/matcher.js"
import { STAMP } from "../own/stamp.js"
import { isAtOrPast } from "../own/versionQueue.js"
import { type Run, Waiting } from "../run.js"
import type { Outdated } from "./postponements.js"
import { readMetadata } from "./prune.js"

/** Labels and annotations steer a handler as a spec does, and change no generation. */
const haveSameMarks = (controller: string, owner: Live, cached: Live, live: Live): boolean =>
  (["labels", "annotations"] as const).every((part) => {
    const [given, now] = [owner.metadata[part] ?? {}, cached.metadata[part] ?? {}]
    return Object.keys({ ...given, ...now }).every(
      (key) => given[key] === now[key] || key === STAMP || hasWrittenKey(controller, live, part, key),
    )
  })

/** Whether the owner that a run was given is still what its author wants, going by the server's metadata. */
const isLatest = (controller: string, owner: Live, cached: Live, live: Live): boolean => {
  const { resourceVersion, generation } = live.metadata
  if (resourceVersion === owner.metadata.resourceVersion) return true
  // The run's own writes have moved the version too, and the cache shows those.
  if (!isAtOrPast(cached.metadata.resourceVersion, resourceVersion)) return false
  if (!haveSameMarks(controller, owner, cached, live)) return false
  const contentOf = (object: Live): unknown => without(object, ["metadata", "status"])
  return generation ? generation === owner.metadata.generation : sameJson(contentOf(owner), contentOf(cached))
}

/** The owner, unless the run has its latest state. */
export const outdatedOwner = (run: Run, owner: Live): Effect.Effect<Array<Outdated>, ClientError> => {
  const { name, client, primary, writer } = run.controller
  return Effect.map(readIfAllowed(client, metadataOf({ resource: primary.resource, ...splitKey(run.key) })), (live) => {
    if (live === "forbidden") return []
    const { uid, resourceVersion: given, deletionTimestamp } = owner.metadata
    const what = `${owner.kind} ${run.key}`
    if (live?.metadata.uid !== uid || Boolean(live.metadata.deletionTimestamp) !== Boolean(deletionTimestamp))
      return [{ what, given, latest: undefined }]
    const cached = writer.overlayOf(primary)?.get(run.key) ?? primary.get(run.key) ?? owner
    return isLatest(name, owner, cached, live) ? [] : [{ what, given, latest: live.metadata.resourceVersion }]
  })
}

/** The objects that have changed since `Controller.read` gave them to the run. */
export const outdatedReferences = (run: Run): Effect.Effect<Array<Outdated>, ClientError> =>
  Effect.gen(function* () {
    const { client, writer } = run.controller
    const outdated: Array<Outdated> = []
    for (const [{ resource, source }, versions] of run.read) {
      for (const [key, given] of versions) {
        const latest = (yield* readMetadata(client, resource, key))?.metadata.resourceVersion
        const written = writer.overlayOf(source)?.get(key)?.metadata.resourceVersion
        if (latest !== given && (latest === undefined || latest !== written))
          outdated.push({ what: `${resource.kind} ${key}`, given, latest })
      }
    }
    return outdated
  })

/** Ends a run whose owner or references have changed on the server, since the new state may want what the old does not. */
export const waitIfStale = (run: Run, owner: Live): Effect.Effect<void, ClientError> =>
  Effect.gen(function* () {
    const outdated = [...(yield* outdatedOwner(run, owner)), ...(yield* outdatedReferences(run))]
    const [first] = outdated
    if (first === undefined) return
    if (run.controller.postponements.isOver(run.key, outdated, yield* Clock.currentTimeMillis)) return
    // The change wakes the key unless a filter hides it.
    yield* Effect.die(new Waiting(undefined, `${first.what} has changed meanwhile`, "1 second"))
  })
