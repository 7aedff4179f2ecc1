// Each subresource that a hook judges has a registration and a path of its own. A Scale has no labels for a selector to
// match, and during a rollout a replica that does not know the subresource must not be called for it.
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Option from "effect/Option"
import { getIfExists } from "../client/read.js"
import { at, isRecord, type JsonRecord, stringAt } from "../internal/json.js"
import { InvalidInput } from "../model/KubeError.js"
import { isObject, type KubeObject } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { asJson, resourceName } from "../model/resources.js"
import { matchesLabels, parseLabels } from "../model/selectors.js"
import { Client } from "../writes/Client.js"
import { type AdmissionHook, type Hook, MalformedReview, type Review } from "./hook.js"

const SCALABLE = ["deployments.apps", "replicasets.apps", "statefulsets.apps", "replicationcontrollers"]

/** The reviews of these hold the whole object. Those of any other hold a kind of their own, such as Scale. */
const WHOLE = ["status", "ephemeralcontainers", "resize", "finalize", "approval"]

/** Whether the hook has to read the object, because its reviews do not hold it. */
export const readsObject = ({ subresource }: AdmissionHook<unknown>): boolean =>
  subresource !== undefined && !WHOLE.includes(subresource)

/** Where a scale puts the replicas, if the resource is known to have that subresource. */
export const replicasPathOf = ({ resource, rules }: AdmissionHook<unknown>): string | undefined =>
  stringAt(rules.scale, "specReplicasPath") ??
  stringAt(resource, "definition", "scale", "specReplicasPath") ??
  (SCALABLE.includes(resourceName(resource)) ? ".spec.replicas" : undefined)

const subresourcesOf = (hook: AdmissionHook<unknown>): Array<string> => {
  const { operations = ["UPDATE"], subresources = [], scale } = hook.rules
  const judgesScale =
    hook.type === "validating" && operations.includes("UPDATE") && scale !== false && replicasPathOf(hook) !== undefined
  return [...new Set([...subresources, ...(judgesScale ? ["scale"] : [])])]
}

const withValue = (json: unknown, [key, ...rest]: ReadonlyArray<string>, value: unknown): unknown =>
  key === undefined ? value : { ...(isRecord(json) && json), [key]: withValue(at(json, key), rest, value) }

const readObject = (resource: Id, request: JsonRecord): Effect.Effect<KubeObject | undefined, unknown> =>
  Effect.gen(function* () {
    const name = stringAt(request, "name")
    if (!name) return yield* Effect.fail(new MalformedReview("request.name is missing"))
    const client = yield* Effect.serviceOption(Client)
    if (Option.isNone(client)) {
      return yield* new InvalidInput({ field: "Client", detail: "a hook needs one to read a subresource's object" })
    }
    const ref = { name, namespace: stringAt(request, "namespace") }
    return yield* getIfExists(client.value, asJson<KubeObject>({ ...resource, metadataOnly: false }), ref)
  })

/** Puts a review of another kind to the hook as an update of the whole object. */
const answerAsUpdate = <R>(
  hook: AdmissionHook<R>,
  subresource: string,
  review: Review,
): Effect.Effect<JsonRecord, unknown, R> =>
  Effect.gen(function* () {
    const { request } = review
    // The in-memory server sends the whole object.
    const { oldObject } = request
    const isWhole = isObject<KubeObject>(oldObject) && oldObject.kind === hook.resource.kind
    const stored = isWhole ? oldObject : yield* readObject(hook.resource, request)
    const selector = Either.getOrElse(parseLabels(hook.rules.labels), () => [])
    if (stored === undefined || !matchesLabels(selector, stored.metadata?.labels)) return { allowed: true }
    if (isWhole) return yield* hook.answer(review)
    const path = (replicasPathOf(hook) ?? "").split(".").slice(1)
    // A Scale leaves out a 0.
    const object =
      subresource === "scale" ? withValue(stored, path, at(request.object, "spec", "replicas") ?? 0) : stored
    const update = { ...request, operation: "UPDATE", object, oldObject: stored, subresourceObject: request.object }
    return yield* hook.answer({ ...review, request: update })
  })

const forSubresource = <R>(hook: AdmissionHook<R>, subresource: string): AdmissionHook<R> => ({
  ...hook,
  name: `${subresource}.${hook.name}`,
  subresource,
  answer: (given) => {
    const review = { ...given, request: { ...given.request, subResource: subresource } }
    return WHOLE.includes(subresource) ? hook.answer(review) : answerAsUpdate(hook, subresource, review)
  },
})

/** What is registered for a hook: itself, unless it has no operations, and one more for each subresource. */
export const withSubresources = <R>(hook: AdmissionHook<R>): Array<AdmissionHook<R>> => [
  ...(hook.rules.operations?.length === 0 ? [] : [hook]),
  ...subresourcesOf(hook).map((subresource) => forSubresource(hook, subresource)),
]

/** Everything that has a path on a server of these hooks. */
export const endpointsOf = <R>(hooks: ReadonlyArray<Hook<R>>): Array<Hook<R>> =>
  hooks.flatMap((hook): Array<Hook<R>> => (hook.type === "conversion" ? [hook] : withSubresources(hook)))
