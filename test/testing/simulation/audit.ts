import { Context, Effect, Option, Stream } from "effect"
import { Controller, keyOf } from "effect-kube"
import { Simulation } from "effect-kube/testing"
import { SourceKey } from "../../../src/informer/service.js"
import { isExact } from "../../../src/internal/exactJson.js"
import { findAll } from "../../../src/internal/jsonPaths.js"
import { faultIn } from "./causes.js"

/**
 * Checks from outside that nothing fires without a reason: a key runs again only after a failure, trouble with a
 * watch, or a change that is not provably its own write. The proof is worked out here, from requests and responses.
 */
export class Audit extends Context.Tag("Audit")() {
  static make = (ownWrites, now) =>
    Effect.map(Effect.clock, (clock) => ({
      ownWrites,
      now: now ?? (() => clock.unsafeCurrentTimeMillis()),
      changes: [],
      writes: [],
      /** When each request was first sent. A write lasts through the client's retries. */
      firstSent: new WeakMap(),
      /** When each key's latest run began. */
      began: new Map(),
      /** When each key's latest run began, if it went well. */
      runs: new Map(),
      reruns: [],
      /** When each key's latest run of this term began, however it went. */
      attempts: new Map(),
      /** Each run, with what the controller said of it as it began. */
      explained: [],
      gaps: [],
      watchFailures: [],
      relists: [],
      broken: [],
    }))

  static newTerm = Effect.map(Audit, (audit) => {
    audit.runs.clear()
    audit.attempts.clear()
  })

  static follow = (informer) =>
    Effect.gen(function* () {
      const audit = yield* Audit
      const { changes } = yield* informer.subscription()
      // A Schema hides the fields that it does not know, and a cause names those too.
      const jsonOf = (state) => state && (informer[SourceKey].toServerJson(state) ?? state)
      const withJson = (change) => ({ ...change, states: [change.old, change.object].map(jsonOf) })
      const note = (change) => Effect.sync(() => audit.changes.push({ change: withJson(change), time: audit.now() }))
      yield* Effect.forkScoped(Stream.runForEach(changes, note))
    })
}

const withAudit = (use, otherwise) =>
  Effect.flatMap(Effect.serviceOption(Audit), Option.match({ onSome: use, onNone: () => otherwise }))

const shows = ({ object }, { kind, metadata }) =>
  kind === object.kind &&
  metadata.uid === object.metadata.uid &&
  metadata.resourceVersion === object.metadata.resourceVersion

const isEcho = (audit, { change, time }) =>
  !change.fromSnapshot &&
  audit.writes.some(
    ({ sent, answered, base, stamped, created, response }) =>
      sent <= time &&
      shows(change, response) &&
      (created ? change._tag === "Added" : change._tag === "Updated" && change.old.metadata.resourceVersion === base) &&
      // The controller changes no spec, so a new generation is a webhook's doing.
      change.object.metadata.generation === (change.old ?? change.object).metadata.generation &&
      (audit.ownWrites === "versions" || (audit.ownWrites === "annotation" && stamped)) &&
      // A broken watch or a relist may mean a restored server, and puts the writes around it in doubt.
      ![...audit.watchFailures, ...audit.relists].some(
        (failed) => failed >= sent && failed <= Math.max(time, answered),
      ),
  )

/** Whether a write never showed up in a watch that has since broken, as when a restore undoes it. */
const wentMissing = (audit, { sent, response }, until) =>
  audit.watchFailures.some((failed) => failed >= sent && failed <= until) &&
  !audit.changes.some(({ change, time }) => time >= sent && time <= until && shows(change, response))

/** Its own key, which is its owner's too for all but the painter's child. */
const keysOf = ({ key, object, old }) => [
  key,
  ...[object, old].flatMap((state) => state?.metadata.ownerReferences ?? []).map(({ name }) => `default/${name}`),
]

const hasReason = (audit, { key, since, began }) => {
  const between = (time) => time >= since && time <= began
  const concerns = (seen) =>
    seen.change.object.kind === "Service" || (keysOf(seen.change).includes(key) && !isEcho(audit, seen))
  return (
    audit.gaps.some(between) ||
    audit.broken.some((time) => time >= since) ||
    audit.changes.some((seen) => between(seen.time) && concerns(seen)) ||
    audit.writes.some((write) => keyOf(write.response) === key && wentMissing(audit, write, began))
  )
}

/** A write with an integer past 2^53 begins with a read of its digits, at some time since its reconcile began. */
const startOf = (audit, { name, namespace, body }) =>
  (findAll(body, isExact).length > 0 && audit.began.get(keyOf({ name, namespace }))) || audit.now()

export const auditor = {
  name: "audit",
  aroundRequest: (request, next) =>
    !["create", "update", "patch"].includes(request.verb) ||
    request.resource.kind === "Lease" ||
    request.query.fieldManager === "painter" ||
    request.query.dryRun
      ? next(request)
      : withAudit((audit) => {
          const { metadata } = request.body
          const stamp = metadata?.annotations?.["effect-kube/previous"]?.split(",")
          const base = metadata?.resourceVersion
          const sent = audit.firstSent.get(request) ?? startOf(audit, request)
          audit.firstSent.set(request, sent)
          const write = { sent, base, stamped: stamp !== undefined && stamp[1] === base }
          return Effect.map(next(request), (response) => {
            let text = ""
            const read = (bytes) => {
              text += new TextDecoder().decode(bytes)
              if (!text.endsWith("}\n")) return bytes
              const created = response.status === 201
              audit.writes.push({ ...write, created, answered: audit.now(), response: JSON.parse(text) })
              return bytes
            }
            return { ...response, body: Stream.map(response.body, read) }
          })
        }, next(request)),
  aroundReconcile: ({ controller, key }, next) =>
    withAudit((audit) => {
      if (controller !== "widget") return next
      const began = audit.now()
      if (audit.runs.has(key)) audit.reruns.push({ key, since: audit.runs.get(key), began })
      const before = { since: audit.attempts.get(key), hasFailed: audit.attempts.has(key) && !audit.runs.has(key) }
      audit.attempts.set(key, began)
      audit.runs.delete(key)
      audit.began.set(key, began)
      return Controller.explain(controller, key).pipe(
        Effect.map(({ runs, ignored }) =>
          audit.explained.push({ key, began, ...before, causes: runs.at(-1).causes, ignored }),
        ),
        Effect.orDie,
        Effect.zipRight(Effect.tap(next, () => audit.runs.set(key, began))),
      )
    }, next),
  onLifecycle: (event) =>
    withAudit((audit) => {
      if (event._tag === "Relisted") audit.relists.push(audit.now())
      if (event._tag === "WatchFailed") audit.watchFailures.push(audit.now())
      // A broken event wakes a controller, though no subscriber hears of it. It may be reported much later.
      if (event.error?._tag === "DecodeError") audit.broken.push(audit.now())
      // Either may show that something the controller wrote has come and gone unseen.
      if (event._tag === "Relisted" || event.reason === "old") audit.gaps.push(audit.now())
      return Effect.void
    }, Effect.void),
}

/** The audit's own account of why a key ran, in the terms of `faultIn`. */
const groundsFor = (audit, { key, since, began, hasFailed, ignored }, isFiltered) => {
  const between = (time) => time >= (since ?? 0) && time <= began
  const seen = audit.changes.filter(
    ({ change, time }) => between(time) && (change.object.kind === "Service" || keysOf(change).includes(key)),
  )
  // Where the key's turn found nothing to do, that has used up its causes.
  const isUsedUp = ignored.some(({ reason }) => !/own-write|filter/.test(reason))
  const mustWake = ({ change, time }) =>
    !isUsedUp &&
    time > (since ?? began) &&
    time < began &&
    !change.initial &&
    !audit.writes.some(({ response }) => shows(change, response)) &&
    (change.object.kind !== "ConfigMap" || change.object.metadata.ownerReferences?.[0]?.name === key.split("/")[1]) &&
    (change.object.kind !== "Widget" ||
      !isFiltered ||
      change.old?.metadata.generation !== change.object.metadata.generation)
  const hasMissed = audit.gaps.some(between) || audit.writes.some((write) => wentMissing(audit, write, began))
  const allows = ({ type, at }) =>
    (type === "start" && since === undefined) ||
    (type === "unselected" && since === undefined) ||
    (type === "undecodable" && audit.broken.length > 0) ||
    (type === "rollback" && at === undefined && audit.relists.some(between)) ||
    // A write that the watch went past is told as its undoing.
    ((type === "rollback" || type === "deleted") && hasMissed)
  const changesOf = (all) => all.map(({ change }) => change)
  const possible = changesOf(seen.filter((one) => !isEcho(audit, one)))
  return { possible, certain: changesOf(seen.filter(mustWake)), allows, hasFailed }
}

export const checkCauses = (audit, { filtered }) =>
  Effect.forEach(audit.explained.splice(0), (run) => {
    const fault = faultIn(run.causes, groundsFor(audit, run, filtered))
    const detail = `${run.key} ran at ${(run.began / 1000).toFixed(3)}, and ${fault}`
    return Simulation.check("the causes of each reconcile", fault === undefined, detail)
  })

export const checkReasons = (audit) =>
  Effect.forEach(audit.reruns.splice(0), (rerun) =>
    Simulation.check(
      "a reason for each reconcile",
      hasReason(audit, rerun),
      `${rerun.key} ran again at ${(rerun.began / 1000).toFixed(3)}, woken by its own write or by nothing`,
    ),
  )
