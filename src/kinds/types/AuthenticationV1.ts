// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"

/** `io.k8s.api.authentication.v1.BoundObjectReference` */
export interface BoundObjectReference {
  apiVersion?: string
  kind?: string
  name?: string
  uid?: string
}

/** `io.k8s.api.authentication.v1.SelfSubjectReview` */
export interface SelfSubjectReview {
  apiVersion?: "authentication.k8s.io/v1"
  kind?: "SelfSubjectReview"
  metadata?: MetaV1.ObjectMeta
  status?: SelfSubjectReviewStatus
}

/** `io.k8s.api.authentication.v1.SelfSubjectReviewStatus` */
export interface SelfSubjectReviewStatus {
  userInfo?: UserInfo
}

/** `io.k8s.api.authentication.v1.TokenRequest` */
export interface TokenRequest {
  apiVersion?: "authentication.k8s.io/v1"
  kind?: "TokenRequest"
  metadata?: MetaV1.ObjectMeta
  spec: TokenRequestSpec
  status?: TokenRequestStatus
}

/** `io.k8s.api.authentication.v1.TokenRequestSpec` */
export interface TokenRequestSpec {
  audiences: string[]
  boundObjectRef?: BoundObjectReference | null
  expirationSeconds?: number
}

/** `io.k8s.api.authentication.v1.TokenRequestStatus` */
export interface TokenRequestStatus {
  expirationTimestamp: MetaV1.Time
  token: string
}

/** `io.k8s.api.authentication.v1.TokenReview` */
export interface TokenReview {
  apiVersion?: "authentication.k8s.io/v1"
  kind?: "TokenReview"
  metadata?: MetaV1.ObjectMeta
  spec: TokenReviewSpec
  status?: TokenReviewStatus
}

/** `io.k8s.api.authentication.v1.TokenReviewSpec` */
export interface TokenReviewSpec {
  audiences?: string[]
  token?: string
}

/** `io.k8s.api.authentication.v1.TokenReviewStatus` */
export interface TokenReviewStatus {
  audiences?: string[]
  authenticated?: boolean
  error?: string
  user?: UserInfo
}

/** `io.k8s.api.authentication.v1.UserInfo` */
export interface UserInfo {
  extra?: {
    [k: string]: string[]
  }
  groups?: string[]
  uid?: string
  username?: string
}
