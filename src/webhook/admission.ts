import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Encoding from "effect/Encoding"
import type * as Scope from "effect/Scope"
import { withDryRun } from "../client/dryRun.js"
import { stringifyExact } from "../internal/exactJson.js"
import { at, cloneJson, isRecord, type JsonRecord, stringAt } from "../internal/json.js"
import type { UserInfo } from "../kinds/types/AuthenticationV1.js"
import { guardedCodec } from "../model/guardedCodec.js"
import type { ObjectMeta } from "../model/MetaV1.js"
import { isObject, type KubeObject, type Live } from "../model/object.js"
import type { Id, Resource } from "../model/Resource.js"
import { type Denial, denialOfDecoding, denialOfDeleting, denialsIn, statusOf } from "./denial.js"
import { changesOnlyMetadata, differInDigits, onlyRemovesFinalizers } from "./exemptions.js"
import { type AdmissionHook, MalformedReview, type Operation, type Review, type Rules } from "./hook.js"
import { patchOf } from "./patch.js"
import { withoutSecretValues } from "./secrets.js"

/** An object under review. One that is being created has no version yet, and may have no uid and no name. */
export type Reviewed<A> = A & { readonly apiVersion: string; readonly kind: string; readonly metadata: ObjectMeta }

/** What a hook knows of a request besides its object. */
export interface AdmissionRequest<A> {
  /** Identifies this call of the hook. */
  readonly uid: string
  readonly operation: Operation
  /** Absent on a create with `generateName`, until the mutating hooks have run. */
  readonly name: string | undefined
  readonly namespace: string | undefined
  /** The stored object. Absent on a create, and if it fails the Schema. */
  readonly oldObject: Live<A> | undefined
  /** Such as `scale` or `eviction`. Absent for a request to the object itself. */
  readonly subresource: string | undefined
  /** What was sent to a subresource that has a kind of its own, such as an Eviction or a PodExecOptions. */
  readonly subresourceObject: unknown
  /** Who made the request. */
  readonly user: UserInfo
  /** Nothing will be stored. The hook's writes through a `Client` are then dry runs too, and it records no Events. */
  readonly dryRun: boolean
  /** Shows a line to whoever made the request, whether it is allowed or denied. */
  readonly warn: (text: string) => Effect.Effect<void>
}

/** What a hook on deletes may add. */
export interface DeleteOptions<A, R> {
  /**
   * Runs in place of `handle`, with the server's JSON, on the delete of an object that fails the Schema. Without it,
   * that delete is denied until the object is mended.
   */
  readonly handleUndecodable?:
    | ((json: Live, request: AdmissionRequest<A>) => Effect.Effect<unknown, unknown, R>)
    | undefined
}

/** Options for {@link validate}. */
export interface ValidateOptions<A extends KubeObject, I extends KubeObject, R, R2 = R>
  extends Omit<Rules, "reinvocationPolicy">,
    DeleteOptions<A, R2> {
  /** A DNS name of at least three parts, such as `rules.example.com`. The hook answers at `/<name>`. */
  readonly name: string
  readonly for: Resource<A, I>
  /** Allows the request by succeeding, and refuses it with `Webhook.deny`. On a delete it gets the stored object. */
  readonly handle: (object: Reviewed<A>, request: AdmissionRequest<A>) => Effect.Effect<unknown, unknown, R>
}

/** Options for {@link mutate}. */
export interface MutateOptions<A extends KubeObject, I extends KubeObject, R, R2 = R>
  extends Omit<Rules, "scale">,
    DeleteOptions<A, R2> {
  /** A DNS name of at least three parts, such as `defaults.example.com`. The hook answers at `/<name>`. */
  readonly name: string
  readonly for: Resource<A, I>
  /** Gives the object as it should be stored, or refuses it with `Webhook.deny`. On a delete the result is ignored. */
  readonly handle: (object: Reviewed<A>, request: AdmissionRequest<A>) => Effect.Effect<NoInfer<A>, unknown, R>
}

/** The server's JSON that a review is about. On a delete both are the stored object. */
interface Subject<I> {
  readonly operation: Operation
  readonly json: Live<I>
  readonly old: Live<I> | undefined
}

const subjectOf = <I extends KubeObject>(resource: Id, request: JsonRecord): Subject<I> | MalformedReview => {
  const { operation, oldObject } = request
  if (operation !== "CREATE" && operation !== "UPDATE" && operation !== "DELETE") {
    return new MalformedReview("request.operation must be CREATE, UPDATE or DELETE")
  }
  const field = operation === "DELETE" ? "oldObject" : "object"
  const json = request[field]
  if (!isObject<I>(json)) return new MalformedReview(`request.${field} must be an object with metadata`)
  const { apiVersion = resource.apiVersion, kind = resource.kind } = json
  if (apiVersion !== resource.apiVersion || kind !== resource.kind) {
    return new MalformedReview(`This hook is for the kind ${resource.kind} of ${resource.apiVersion}`)
  }
  return { operation, json, old: operation !== "CREATE" && isObject<I>(oldObject) ? oldObject : undefined }
}

/** Like the object, this is taken on the API server's word. */
const isUser = (value: unknown): value is UserInfo => isRecord(value)

const ALLOWED: Effect.Effect<JsonRecord> = /* @__PURE__ */ Effect.succeed({ allowed: true })

const makeHook = <A extends KubeObject, I extends KubeObject, Result, R>(
  type: AdmissionHook["type"],
  options: Omit<MutateOptions<A, I, R>, "handle"> & Rules,
  handle: (object: Reviewed<A>, request: AdmissionRequest<A>) => Effect.Effect<Result, unknown, R>,
  verdictOf: (result: Result, subject: Subject<I>, review: Review) => Effect.Effect<JsonRecord, unknown>,
): AdmissionHook<Exclude<R, Scope.Scope>> => {
  const { name, for: resource, operations, labels, namespaceLabels, failurePolicy, timeout } = options
  const { handleUndecodable } = options
  const codec = guardedCodec(resource.codec)

  const answer = (review: Review): Effect.Effect<JsonRecord, unknown, Exclude<R, Scope.Scope>> => {
    const subject = subjectOf<I>(resource, review.request)
    if (subject instanceof MalformedReview) return Effect.fail(subject)
    const { operation, json, old } = subject
    const updated = operation === "UPDATE" ? old : undefined
    const isExempt = (exemption: (object: Live, old: Live) => boolean): boolean =>
      updated !== undefined && exemption(json, updated) && !differInDigits(review.text)
    if (isExempt(onlyRemovesFinalizers)) return ALLOWED

    const objectName = stringAt(json, "metadata", "name") || undefined
    const refuse = (denials: ReadonlyArray<Denial>): Effect.Effect<JsonRecord> =>
      Effect.succeed({ allowed: false, status: statusOf(resource, objectName ?? "", denials) })
    // A mutating hook may change its argument in place, and the patch is made against the JSON as it came.
    const decoded = codec.decode(type === "mutating" ? cloneJson(json) : json)
    if (Either.isLeft(decoded) && operation !== "DELETE") {
      return isExempt(changesOnlyMetadata) ? ALLOWED : refuse([denialOfDecoding(decoded.left)])
    }

    const warnings: Array<string> = []
    const user = at(review.request, "userInfo")
    const request: AdmissionRequest<A> = {
      uid: review.uid,
      operation,
      name: objectName,
      namespace: resource.namespaced ? (stringAt(review.request, "namespace") ?? json.metadata.namespace) : undefined,
      oldObject: old && Either.getOrUndefined(codec.decode(old)),
      subresource: stringAt(review.request, "subResource") || undefined,
      subresourceObject: review.request.subresourceObject,
      user: isUser(user) ? user : {},
      dryRun: review.request.dryRun === true,
      // The server drops a warning that holds a control character.
      warn: (text) => Effect.sync(() => void warnings.push(text.replace(/\p{Cc}+/gu, " "))),
    }
    const judge = (): Effect.Effect<JsonRecord, unknown, R> => {
      if (Either.isRight(decoded))
        return Effect.flatMap(handle(decoded.right, request), (result) => verdictOf(result, subject, review))
      return handleUndecodable === undefined
        ? refuse([denialOfDeleting(decoded.left)])
        : Effect.zipRight(handleUndecodable(json, request), ALLOWED)
    }
    const judged = Effect.scoped(Effect.suspend(judge))
    const verdict = Effect.catchAllCause(request.dryRun ? withDryRun(judged) : judged, (cause) => {
      const { denials, failedOtherwise } = denialsIn(cause)
      if (denials.length > 0 && !failedOtherwise) return refuse(denials)
      const failure = withoutSecretValues(cause, resource, [json, old])
      if (denials.length === 0) return Effect.failCause(failure)
      return Effect.zipRight(Effect.logError(`The hook ${name} denied a request, and failed`, failure), refuse(denials))
    })
    return Effect.map(verdict, (response) => (warnings.length > 0 ? { ...response, warnings } : response))
  }

  const { reinvocationPolicy, subresources, scale, matchConditions } = options
  const rules = {
    operations,
    subresources,
    scale,
    matchConditions,
    labels,
    namespaceLabels,
    failurePolicy,
    timeout,
    reinvocationPolicy,
  }
  return { type, name, resource, rules, answer }
}

/**
 * Declares a validating hook. An object that fails the resource's Schema is denied before `handle` sees it.
 *
 * @example
 * Webhook.validate({
 *   name: "rules.example.com",
 *   for: Website,
 *   handle: (site) => (site.spec.replicas > 9 ? Webhook.deny("at most 9", { field: "spec.replicas" }) : Effect.void),
 * })
 */
export const validate = <A extends KubeObject, I extends KubeObject, R = never, R2 = never>(
  options: ValidateOptions<A, I, R, R2>,
): AdmissionHook<Exclude<R | R2, Scope.Scope>> =>
  makeHook<A, I, unknown, R | R2>("validating", options, options.handle, () => ALLOWED)

/**
 * Declares a mutating hook. The patch that it sends holds only what `handle` has changed: a Schema's defaults and
 * spellings are no changes, and an integer past 2^53 keeps its digits.
 */
export const mutate = <A extends KubeObject, I extends KubeObject, R = never, R2 = never>(
  options: MutateOptions<A, I, R, R2>,
): AdmissionHook<Exclude<R | R2, Scope.Scope>> =>
  makeHook<A, I, A, R | R2>("mutating", options, options.handle, (result, { operation, json }, { text }) =>
    operation === "DELETE"
      ? ALLOWED
      : Either.map(patchOf(guardedCodec(options.for.codec), text, json, result), (patch) =>
          patch.length === 0
            ? { allowed: true }
            : { allowed: true, patchType: "JSONPatch", patch: Encoding.encodeBase64(stringifyExact(patch)) },
        ),
  )
