import type * as Duration from "effect/Duration"
import type * as Effect from "effect/Effect"
import type { Spoke } from "../crd/versions.js"
import type { JsonRecord } from "../internal/json.js"
import type { Id } from "../model/Resource.js"
import type { Labels } from "../model/selectors.js"
import type { Declared } from "../operations/crd/manifest.js"

/** An `AdmissionReview` or `ConversionReview` whose `apiVersion`, `kind` and `request.uid` have been checked. */
export interface Review {
  readonly uid: string
  /** The review's `request`, with integers past 2^53 rounded. */
  readonly request: JsonRecord
  /** The whole body, which still has those integers' digits. */
  readonly text: string
}

/** What `Webhook.handler` needs of any hook. */
interface Endpoint<R> {
  /** The hook answers at `/<name>`. It must be a DNS name, and an admission hook's has at least three parts. */
  readonly name: string
  /** The resource that the hook is for. */
  readonly resource: Id
  /**
   * Gives the review's `response` without its `uid`, which is sent with status 200 and keeps the digits of each
   * `ExactInteger`. `MalformedReview` is sent as a 400. Any other failure is logged and sent as a 500.
   */
  readonly answer: (review: Review) => Effect.Effect<JsonRecord, unknown, R>
}

/** What a request does to an object. */
export type Operation = "CREATE" | "UPDATE" | "DELETE"

/** Which requests the API server sends to an admission hook, and how. */
export interface Rules {
  /** Defaults to create and update. */
  readonly operations?: ReadonlyArray<Operation> | undefined
  /**
   * Subresources to judge as well, such as `status`, `eviction` or `exec`, whatever the `operations`. Each request comes
   * as an update of the whole object. With `operations: []`, only these are judged.
   */
  readonly subresources?: ReadonlyArray<string> | undefined
  /**
   * A validating hook on updates also judges a scale, unless this is false. Give the path, such as `.spec.replicas`, for
   * a resource that is neither built in nor declared with its `scale`.
   */
  readonly scale?: false | { readonly specReplicasPath: string } | undefined
  /** Only requests of which all these CEL expressions are true. It takes Kubernetes 1.28. */
  readonly matchConditions?: ReadonlyArray<{ readonly name: string; readonly expression: string }> | undefined
  /** Only objects with these labels, before or after the change. */
  readonly labels?: Labels | undefined
  /** Only objects in namespaces with these labels. */
  readonly namespaceLabels?: Labels | undefined
  /** What the API server does if the hook fails or does not answer. Defaults to `"Fail"`. A denial stands under both. */
  readonly failurePolicy?: "Fail" | "Ignore" | undefined
  /** How long the API server waits, from 1 to 30 seconds. Defaults to 10 seconds. */
  readonly timeout?: Duration.DurationInput | undefined
  /** For a mutating hook: `"IfNeeded"` calls it again if a later hook changes the object. Defaults to `"Never"`. */
  readonly reinvocationPolicy?: "Never" | "IfNeeded" | undefined
}

/** A hook that answers `admission.k8s.io/v1` reviews. */
export interface AdmissionHook<R = never> extends Endpoint<R> {
  readonly type: "mutating" | "validating"
  readonly rules: Rules
  /** Set on the hook that a server derives for each subresource. */
  readonly subresource?: string | undefined
}

/** A hook that answers `apiextensions.k8s.io/v1` reviews. It needs no services. */
export interface ConversionHook extends Endpoint<never> {
  readonly type: "conversion"
  readonly resource: Declared & { readonly spokes: ReadonlyArray<Spoke> }
}

/** A hook of any type that needs the services `R`. */
export type Hook<R = never> = AdmissionHook<R> | ConversionHook

/** The services that a hook, or any of a union of hooks, needs. */
export type ServicesOf<H> = H extends { readonly answer: (review: Review) => Effect.Effect<unknown, unknown, infer R> }
  ? R
  : never

/** The failure of a hook whose review lacks something that the API server always sends. */
export class MalformedReview {
  readonly _tag = "MalformedReview"
  /** Sent to the caller. */
  readonly detail: string

  constructor(detail: string) {
    this.detail = detail
  }
}
