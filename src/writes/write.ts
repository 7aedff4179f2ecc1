// The path of every write:
//
//   withWrites            writes/verbs.ts             completes the manifest; for an update, restores the fields that a Schema hid
//   write                 here                        runs `decide` until it says to send or to refuse
//   OwnWriter.intercept   controller/own/writer.ts    in a reconcile: skips a needless apply, and notes the write in the ledger
//   withDigits            here                        gives integers past 2^53 their stored digits
//   requestText           client/transport.ts         passes it through the plugins, and serialises it
//   execute               client/execute.ts           gives it to the `HttpClient`, which under a kubeconfig is in host/http
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as FiberRef from "effect/FiberRef"
import { clusterOf } from "../client/cluster.js"
import { isDryRun } from "../client/dryRun.js"
import type { Reader } from "../client/read.js"
import type { Answer, Send } from "../client/verbs.js"
import { parseExact } from "../internal/exactJson.js"
import { stringAt } from "../internal/json.js"
import type { ApiRequest } from "../model/api.js"
import type { ClientError } from "../model/KubeError.js"
import { isObject, type KubeObject, type Live } from "../model/object.js"
import { resourceName } from "../model/resources.js"
import { compare } from "../model/Version.js"
import { type Caches, cachesOf } from "./caches.js"
import { decide, deleteBody, type Facts, needsStored, type Plan, type Stored } from "./decide.js"
import { goneBy, type Identity, identityOf, isSubject } from "./identity.js"
import { exactBody, findRounded } from "./integers.js"
import { deletionOf, lookUpOwner } from "./owners.js"
import { metadataOf, readIfAllowed, readObject } from "./read.js"
import { checkValues } from "./values.js"
import { currentWriter, type Write, type WriteKind } from "./writer.js"

/** A write as its caller asks for it. */
export interface Intent {
  readonly kind: WriteKind
  /** Without the default `fieldManager` and `force`, which depend on who is writing. */
  readonly request: ApiRequest
  /** What named the object: a name, a manifest or an object that was read. */
  readonly ref: unknown
  readonly owner?: Live | undefined
  readonly adopt?: boolean | undefined
  readonly remote?: boolean | undefined
  readonly force?: boolean | undefined
  readonly claim?: boolean | undefined
  /** For a delete. */
  readonly preconditions?: { readonly uid?: string | undefined } | undefined
}

/** How often a write is sent while other writers keep changing the state that it was decided on. */
const MAX_ATTEMPTS = 10

/** A write without a rounded integer, which is nearly every one, needs no read. */
const withDigits = (client: Reader, request: ApiRequest): Effect.Effect<ApiRequest, ClientError> => {
  const target = { ...request, resource: { ...request.resource, metadataOnly: false } }
  const rewrites = request.verb === "update" || request.verb === "patch"
  const stored: Effect.Effect<unknown, ClientError> = rewrites
    ? readIfAllowed(client, target, { parse: parseExact, before: request })
    : Effect.void
  return Effect.flatMap(stored, (live) => Either.map(exactBody(request, live), (body) => ({ ...request, body })))
}

/** The state to decide on before anything has been read: the cached one, unless the caller's object is later. */
const firstGuess = (caches: Caches, { request, identity, owned }: Plan): Stored | undefined => {
  const cached = caches.find(request, request.body)
  if (owned !== undefined || identity?.resourceVersion === undefined) return cached
  const { uid, resourceVersion } = identity
  const isLater =
    typeof cached === "object" &&
    cached.metadata.uid === uid &&
    compare(cached.metadata.resourceVersion, resourceVersion) !== "older"
  const { apiVersion, kind } = request.resource
  return isLater ? cached : { apiVersion, kind, metadata: { name: request.name ?? "", uid, resourceVersion } }
}

/** Whether a write was refused because the object is no longer in the state that it was decided on. */
const isStale = (error: ClientError, request: ApiRequest): boolean =>
  (error._tag === "Conflict" && error.causes.length === 0) || goneBy(error, request) !== undefined

/** The loop. `planWith` gives the plan as of the caches' present state. */
const run = (
  client: Reader,
  planWith: (caches: Caches) => Plan,
  send: (write: Pick<Write, "kind" | "request" | "guardedBy">) => Effect.Effect<Answer, ClientError>,
): Effect.Effect<Answer, ClientError> =>
  Effect.gen(function* () {
    const caches = yield* cachesOf(client)
    const first = planWith(caches)
    const { request } = first
    let facts: Facts = {
      stored: needsStored(first) ? firstGuess(caches, first) : undefined,
      fresh: false,
      owners: new Map(),
    }
    for (let plan = first, attempts = 0; ; plan = planWith(caches)) {
      const step = decide(plan, facts)
      if (step._tag === "Refuse") return yield* Effect.fail(step.error)
      if (step._tag === "Read") {
        const stored = yield* readObject(client, metadataOf(request), { before: request })
        facts = { ...facts, stored: stored ?? "absent", fresh: true }
      } else if (step._tag === "LookUp") {
        const state = plan.owned ? yield* lookUpOwner(client, caches, request, plan.owned.owner, step.owner) : "unknown"
        facts = { ...facts, owners: new Map(facts.owners).set(step.owner.uid, state) }
      } else {
        const isLast = ++attempts >= MAX_ATTEMPTS
        const sent = yield* Effect.either(send(step))
        if (Either.isRight(sent) && step._tag === "Send") return sent.right
        if (Either.isLeft(sent) && (isLast || step.guardedBy === undefined || !isStale(sent.left, request)))
          return yield* Effect.fail(sent.left)
        // A webhook that keeps putting the old controller back is left to the server's refusal of two.
        if (isLast) return yield* send(plan)
        const json = Either.isRight(sent) ? sent.right.json : undefined
        facts = { stored: isObject<KubeObject>(json) ? json : undefined, fresh: true, owners: new Map() }
      }
    }
  })

const withDefaults = (
  { kind, request, force, preconditions }: Intent,
  writer: string | undefined,
  identity?: Identity,
): ApiRequest => {
  if (kind === "delete") {
    const all = identity === undefined ? preconditions : { ...preconditions, uid: identity.uid }
    return all === undefined ? request : { ...request, body: deleteBody(request, all) }
  }
  const fieldManager = request.query?.fieldManager ?? writer ?? "effect-kube"
  const forced = kind === "apply" && (force ?? writer !== undefined)
  return { ...request, query: { ...request.query, fieldManager, force: forced ? "true" : undefined } }
}

/** Sends a write if it is allowed, and only to the object that it is for. */
export const write = (client: Reader, sendAsIs: Send, intent: Intent): Effect.Effect<Answer, ClientError> =>
  Effect.gen(function* () {
    const { kind, owner, adopt = false, remote = false, claim = false } = intent
    const cluster = clusterOf(client.connection)
    const writer = yield* FiberRef.get(currentWriter)
    const subject = writer?.subject
    const ownUid = intent.preconditions?.uid ?? stringAt(intent.request.body, "metadata", "uid")
    const identity = identityOf(kind, intent.request, ownUid ? { uid: ownUid } : intent.ref, cluster, subject)
    const request = withDefaults(intent, writer?.name, identity)
    // The other bodies have been checked before they were taken apart.
    if (kind === "delete") yield* checkValues(request.body)
    const isRounded = findRounded(request) !== undefined
    const dryRun = request.query?.dryRun !== undefined || (yield* isDryRun)

    const sendExactly: Send = (request) =>
      isRounded && request.body !== undefined
        ? Effect.flatMap(withDigits(client, request), sendAsIs)
        : sendAsIs(request)
    const send = ({ kind, request, guardedBy }: Pick<Write, "kind" | "request" | "guardedBy">) =>
      writer === undefined || dryRun
        ? sendExactly(request)
        : writer.intercept({ cluster, kind, request, claim, guardedBy }, sendExactly)

    // A delete has its uid among its preconditions already.
    const plan: Plan = { kind, request, identity: kind === "delete" ? undefined : identity, owned: undefined, dryRun }
    const manager = request.query?.fieldManager
    const planWith = (caches: Caches): Plan =>
      owner === undefined
        ? plan
        : {
            ...plan,
            owned: { kind: request.resource.kind, owner, deletion: deletionOf(caches, owner), manager, adopt, remote },
          }
    const loop = run(client, planWith, send)
    // Writes that each rest on the object's version would otherwise keep making each other conflict.
    const takesTurns = kind === "apply" ? owner !== undefined || needsStored(plan) : needsStored(plan)
    const key = `${resourceName(request.resource)}/${request.namespace}/${request.name}`
    // The server's own refusal stands where the caller has set the precondition, as an update does with its version.
    const isOurs = identity !== undefined && kind !== "update" && !ownUid
    const answer = yield* Effect.mapError(takesTurns ? cluster.writes.withLock(key, loop) : loop, (error) =>
      isOurs ? (goneBy(error, request) ?? error) : error,
    )

    if (
      subject !== undefined &&
      !dryRun &&
      (kind === "delete" || answer.created) &&
      isSubject(subject, cluster, request)
    ) {
      subject.deleted = kind === "delete"
      if (!subject.deleted && isObject<KubeObject>(answer.json)) subject.recreatedAs = answer.json.metadata.uid
    }
    return answer
  })
