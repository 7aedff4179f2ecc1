// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"

/** `io.k8s.api.authentication.v1.BoundObjectReference` */
export interface BoundObjectReference {
  apiVersion?: string | undefined
  kind?: string | undefined
  name?: string | undefined
  uid?: string | undefined
}

/** `io.k8s.api.authentication.v1.SelfSubjectReview` */
export interface SelfSubjectReview {
  apiVersion?: "authentication.k8s.io/v1" | undefined
  kind?: "SelfSubjectReview" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  status?: SelfSubjectReviewStatus | undefined
}

/** `io.k8s.api.authentication.v1.SelfSubjectReviewStatus` */
export interface SelfSubjectReviewStatus {
  userInfo?: UserInfo | undefined
}

/** `io.k8s.api.authentication.v1.TokenRequest` */
export interface TokenRequest {
  apiVersion?: "authentication.k8s.io/v1" | undefined
  kind?: "TokenRequest" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec: TokenRequestSpec
  status?: TokenRequestStatus | undefined
}

/** `io.k8s.api.authentication.v1.TokenRequestSpec` */
export interface TokenRequestSpec {
  audiences: ReadonlyArray<string>
  boundObjectRef?: BoundObjectReference | null | undefined
  expirationSeconds?: number | undefined
}

/** `io.k8s.api.authentication.v1.TokenRequestStatus` */
export interface TokenRequestStatus {
  expirationTimestamp: MetaV1.Time
  token: string
}

/** `io.k8s.api.authentication.v1.TokenReview` */
export interface TokenReview {
  apiVersion?: "authentication.k8s.io/v1" | undefined
  kind?: "TokenReview" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec: TokenReviewSpec
  status?: TokenReviewStatus | undefined
}

/** `io.k8s.api.authentication.v1.TokenReviewSpec` */
export interface TokenReviewSpec {
  audiences?: ReadonlyArray<string> | undefined
  token?: string | undefined
}

/** `io.k8s.api.authentication.v1.TokenReviewStatus` */
export interface TokenReviewStatus {
  audiences?: ReadonlyArray<string> | undefined
  authenticated?: boolean | undefined
  error?: string | undefined
  user?: UserInfo | undefined
}

/** `io.k8s.api.authentication.v1.UserInfo` */
export interface UserInfo {
  extra?: { [k: string]: ReadonlyArray<string> } | undefined
  groups?: ReadonlyArray<string> | undefined
  uid?: string | undefined
  username?: string | undefined
}
