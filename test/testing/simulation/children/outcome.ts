import { deepStrictEqual } from "node:assert"
import { Effect, FiberRef } from "effect"
import { Conditions } from "effect-kube"
import { Simulation } from "effect-kube/testing"
import { isRead } from "../../../../src/testing/requests.js"
import { CurrentWorld, currentActor } from "../../../../src/testing/simulation/world.js"
import { currentWriter } from "../../../../src/writes/writer.js"
import { BROKEN, FAR, flavourOf, keyOf, OWNER, planFor, RESOURCES, resourceOfSet, SET, SHOPS, THEMES } from "./shops.js"

/** What the server must hold once all is at rest. */

export const BUILT = "each child and condition match the spec"
export const LEFT = "nothing is left behind"
export const QUIET = "at rest a run sends no request"

export const stored = ({ wire }, resource) => wire.server.storage.list(resource).map(({ object }) => object)

const wantedIn = (world) =>
  stored(world, SHOPS).flatMap((shop) =>
    Object.entries(planFor(shop, stored(world, THEMES)[0])).flatMap(([set, manifests]) =>
      manifests.map((manifest) => {
        const child = world.wire.server.storage.get(resourceOfSet(set), keyOf(manifest))?.object
        return { shop, set, manifest, child }
      }),
    ),
  )

export const shopsAreBuilt = Effect.map(CurrentWorld, (world) => {
  for (const shop of stored(world, SHOPS)) {
    const { status, reason, observedGeneration } = Conditions.get(shop, "Ready") ?? {}
    const state = shop.spec.flavour === BROKEN ? ["False", "GenerationNotObserved"] : ["True", "Reconciled"]
    deepStrictEqual(
      [keyOf(shop), shop.metadata.deletionTimestamp, status, reason, observedGeneration],
      [keyOf(shop), undefined, ...state, shop.metadata.generation],
    )
  }
  for (const { shop, set, manifest, child } of wantedIn(world)) {
    const { uid } = shop.metadata
    const { labels, ownerReferences = [] } = child?.metadata ?? {}
    const content = (object) => object && set !== "password" && (flavourOf(object) ?? { ...object.data })
    deepStrictEqual(
      [keyOf(manifest), labels?.[SET], labels?.[OWNER], ownerReferences.map(({ uid }) => uid), content(child)],
      [keyOf(manifest), set, uid, manifest.metadata.namespace === FAR ? [] : [uid], content(manifest)],
    )
  }
})

/** What has been orphaned stays, and so does what somebody has taken the labels from. */
export const nothingIsLeft = (referee) =>
  Effect.map(CurrentWorld, (world) => {
    const wanted = new Set(wantedIn(world).map(({ child }) => child))
    const isOrphan = ({ metadata: { namespace, labels, ownerReferences } }) =>
      namespace === FAR ? labels?.[OWNER] === undefined : !ownerReferences?.length
    const isExcused = (child) =>
      referee.foreign.has(child.metadata.uid) ||
      referee.relabelled.has(child.metadata.uid) ||
      (referee.orphans.size > 0 && isOrphan(child)) ||
      referee.cameTooLate(child)
    const all = Object.keys(RESOURCES).flatMap((resource) => stored(world, resource))
    deepStrictEqual(all.filter((child) => !wanted.has(child) && !isExcused(child)).map(keyOf), [])
  })

/** Checks the last round of reconciles, which begins once every other check has succeeded. */
export const lastRound = ({ ownWrites, checkpoint, mode }) => {
  let begun = false
  /** A cut may have hit the body of any answer. */
  let wasCut = false
  /** A controller that has just started, or has skipped every key, has yet to fetch the referenced object. */
  const mayFetch = checkpoint || mode.endsWith("passes")
  /** A process does not trust its cache for an object whose last write had no whole answer, since that may yet land. */
  const unanswered = new Set()
  const noting = (id, send) => {
    const wasUnanswered = unanswered.has(id)
    unanswered.add(id)
    return Effect.map(send, (response) => {
      const { status, headers } = response
      const isAnswer = status < 500 && headers["content-type"] === "application/json"
      if (isAnswer && (status < 300 || !wasUnanswered)) unanswered.delete(id)
      return response
    })
  }
  const aroundRequest = (request, next) =>
    Effect.flatMap(Effect.zip(FiberRef.get(currentWriter), currentActor), ([writer, actor]) => {
      const { verb, resource, name = request.query?.fieldSelector?.split("=")[1] } = request
      if (writer === undefined) return next(request)
      const id = `${actor} ${resource.kind} ${request.namespace}/${name}`
      if (!begun) return isRead(verb) || request.query?.dryRun ? next(request) : noting(id, next(request))
      const isExcused = ownWrites === "off" || wasCut || unanswered.has(id) || (mayFetch && resource.kind === "Service")
      return Effect.zipRight(Simulation.check(QUIET, isExcused, `${verb} by ${id}`), next(request))
    })
  const begin = Effect.map(CurrentWorld, ({ journal }) => {
    begun = true
    wasCut = journal.trace.some((line) => /FAULT cut: Cut \S+$/.test(line))
  })
  return { plugin: { name: "last-round", aroundRequest }, begin }
}
