// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"

/** `io.k8s.api.authorization.v1.FieldSelectorAttributes` */
export interface FieldSelectorAttributes {
  rawSelector?: string | undefined
  requirements?: ReadonlyArray<MetaV1.FieldSelectorRequirement> | undefined
}

/** `io.k8s.api.authorization.v1.LabelSelectorAttributes` */
export interface LabelSelectorAttributes {
  rawSelector?: string | undefined
  requirements?: ReadonlyArray<MetaV1.LabelSelectorRequirement> | undefined
}

/** `io.k8s.api.authorization.v1.LocalSubjectAccessReview` */
export interface LocalSubjectAccessReview {
  apiVersion?: "authorization.k8s.io/v1" | undefined
  kind?: "LocalSubjectAccessReview" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec: SubjectAccessReviewSpec
  status?: SubjectAccessReviewStatus | undefined
}

/** `io.k8s.api.authorization.v1.NonResourceAttributes` */
export interface NonResourceAttributes {
  path?: string | undefined
  verb?: string | undefined
}

/** `io.k8s.api.authorization.v1.NonResourceRule` */
export interface NonResourceRule {
  nonResourceURLs?: ReadonlyArray<string> | undefined
  verbs: ReadonlyArray<string>
}

/** `io.k8s.api.authorization.v1.ResourceAttributes` */
export interface ResourceAttributes {
  fieldSelector?: FieldSelectorAttributes | undefined
  group?: string | undefined
  labelSelector?: LabelSelectorAttributes | undefined
  name?: string | undefined
  namespace?: string | undefined
  resource?: string | undefined
  subresource?: string | undefined
  verb?: string | undefined
  version?: string | undefined
}

/** `io.k8s.api.authorization.v1.ResourceRule` */
export interface ResourceRule {
  apiGroups?: ReadonlyArray<string> | undefined
  resourceNames?: ReadonlyArray<string> | undefined
  resources?: ReadonlyArray<string> | undefined
  verbs: ReadonlyArray<string>
}

/** `io.k8s.api.authorization.v1.SelfSubjectAccessReview` */
export interface SelfSubjectAccessReview {
  apiVersion?: "authorization.k8s.io/v1" | undefined
  kind?: "SelfSubjectAccessReview" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec: SelfSubjectAccessReviewSpec
  status?: SubjectAccessReviewStatus | undefined
}

/** `io.k8s.api.authorization.v1.SelfSubjectAccessReviewSpec` */
export interface SelfSubjectAccessReviewSpec {
  nonResourceAttributes?: NonResourceAttributes | undefined
  resourceAttributes?: ResourceAttributes | undefined
}

/** `io.k8s.api.authorization.v1.SelfSubjectRulesReview` */
export interface SelfSubjectRulesReview {
  apiVersion?: "authorization.k8s.io/v1" | undefined
  kind?: "SelfSubjectRulesReview" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec: SelfSubjectRulesReviewSpec
  status?: SubjectRulesReviewStatus | undefined
}

/** `io.k8s.api.authorization.v1.SelfSubjectRulesReviewSpec` */
export interface SelfSubjectRulesReviewSpec {
  namespace?: string | undefined
}

/** `io.k8s.api.authorization.v1.SubjectAccessReview` */
export interface SubjectAccessReview {
  apiVersion?: "authorization.k8s.io/v1" | undefined
  kind?: "SubjectAccessReview" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec: SubjectAccessReviewSpec
  status?: SubjectAccessReviewStatus | undefined
}

/** `io.k8s.api.authorization.v1.SubjectAccessReviewSpec` */
export interface SubjectAccessReviewSpec {
  extra?: { [k: string]: ReadonlyArray<string> } | undefined
  groups?: ReadonlyArray<string> | undefined
  nonResourceAttributes?: NonResourceAttributes | undefined
  resourceAttributes?: ResourceAttributes | undefined
  uid?: string | undefined
  user?: string | undefined
}

/** `io.k8s.api.authorization.v1.SubjectAccessReviewStatus` */
export interface SubjectAccessReviewStatus {
  allowed: boolean
  denied?: boolean | undefined
  evaluationError?: string | undefined
  reason?: string | undefined
}

/** `io.k8s.api.authorization.v1.SubjectRulesReviewStatus` */
export interface SubjectRulesReviewStatus {
  evaluationError?: string | undefined
  incomplete: boolean
  nonResourceRules: ReadonlyArray<NonResourceRule> | null
  resourceRules: ReadonlyArray<ResourceRule> | null
}
