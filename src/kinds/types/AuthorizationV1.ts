// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"

/** `io.k8s.api.authorization.v1.FieldSelectorAttributes` */
export interface FieldSelectorAttributes {
  rawSelector?: string
  requirements?: MetaV1.FieldSelectorRequirement[]
}

/** `io.k8s.api.authorization.v1.LabelSelectorAttributes` */
export interface LabelSelectorAttributes {
  rawSelector?: string
  requirements?: MetaV1.LabelSelectorRequirement[]
}

/** `io.k8s.api.authorization.v1.LocalSubjectAccessReview` */
export interface LocalSubjectAccessReview {
  apiVersion?: "authorization.k8s.io/v1"
  kind?: "LocalSubjectAccessReview"
  metadata?: MetaV1.ObjectMeta
  spec: SubjectAccessReviewSpec
  status?: SubjectAccessReviewStatus
}

/** `io.k8s.api.authorization.v1.NonResourceAttributes` */
export interface NonResourceAttributes {
  path?: string
  verb?: string
}

/** `io.k8s.api.authorization.v1.NonResourceRule` */
export interface NonResourceRule {
  nonResourceURLs?: string[]
  verbs: string[]
}

/** `io.k8s.api.authorization.v1.ResourceAttributes` */
export interface ResourceAttributes {
  fieldSelector?: FieldSelectorAttributes
  group?: string
  labelSelector?: LabelSelectorAttributes
  name?: string
  namespace?: string
  resource?: string
  subresource?: string
  verb?: string
  version?: string
}

/** `io.k8s.api.authorization.v1.ResourceRule` */
export interface ResourceRule {
  apiGroups?: string[]
  resourceNames?: string[]
  resources?: string[]
  verbs: string[]
}

/** `io.k8s.api.authorization.v1.SelfSubjectAccessReview` */
export interface SelfSubjectAccessReview {
  apiVersion?: "authorization.k8s.io/v1"
  kind?: "SelfSubjectAccessReview"
  metadata?: MetaV1.ObjectMeta
  spec: SelfSubjectAccessReviewSpec
  status?: SubjectAccessReviewStatus
}

/** `io.k8s.api.authorization.v1.SelfSubjectAccessReviewSpec` */
export interface SelfSubjectAccessReviewSpec {
  nonResourceAttributes?: NonResourceAttributes
  resourceAttributes?: ResourceAttributes
}

/** `io.k8s.api.authorization.v1.SelfSubjectRulesReview` */
export interface SelfSubjectRulesReview {
  apiVersion?: "authorization.k8s.io/v1"
  kind?: "SelfSubjectRulesReview"
  metadata?: MetaV1.ObjectMeta
  spec: SelfSubjectRulesReviewSpec
  status?: SubjectRulesReviewStatus
}

/** `io.k8s.api.authorization.v1.SelfSubjectRulesReviewSpec` */
export interface SelfSubjectRulesReviewSpec {
  namespace?: string
}

/** `io.k8s.api.authorization.v1.SubjectAccessReview` */
export interface SubjectAccessReview {
  apiVersion?: "authorization.k8s.io/v1"
  kind?: "SubjectAccessReview"
  metadata?: MetaV1.ObjectMeta
  spec: SubjectAccessReviewSpec
  status?: SubjectAccessReviewStatus
}

/** `io.k8s.api.authorization.v1.SubjectAccessReviewSpec` */
export interface SubjectAccessReviewSpec {
  extra?: {
    [k: string]: string[]
  }
  groups?: string[]
  nonResourceAttributes?: NonResourceAttributes
  resourceAttributes?: ResourceAttributes
  uid?: string
  user?: string
}

/** `io.k8s.api.authorization.v1.SubjectAccessReviewStatus` */
export interface SubjectAccessReviewStatus {
  allowed: boolean
  denied?: boolean
  evaluationError?: string
  reason?: string
}

/** `io.k8s.api.authorization.v1.SubjectRulesReviewStatus` */
export interface SubjectRulesReviewStatus {
  evaluationError?: string
  incomplete: boolean
  nonResourceRules: NonResourceRule[] | null
  resourceRules: ResourceRule[] | null
}
