// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"

/** `io.k8s.api.certificates.v1.CertificateSigningRequest` */
export interface CertificateSigningRequest {
  apiVersion?: "certificates.k8s.io/v1"
  kind?: "CertificateSigningRequest"
  metadata?: MetaV1.ObjectMeta
  spec: CertificateSigningRequestSpec
  status?: CertificateSigningRequestStatus
}

/** `io.k8s.api.certificates.v1.CertificateSigningRequestCondition` */
export interface CertificateSigningRequestCondition {
  lastTransitionTime?: MetaV1.Time | null
  lastUpdateTime?: MetaV1.Time | null
  message?: string
  reason?: string
  status: string
  type: string
}

/** `io.k8s.api.certificates.v1.CertificateSigningRequestSpec` */
export interface CertificateSigningRequestSpec {
  expirationSeconds?: number
  extra?: {
    [k: string]: string[]
  }
  groups?: string[]
  request: string
  signerName: string
  uid?: string
  usages?: string[]
  username?: string
}

/** `io.k8s.api.certificates.v1.CertificateSigningRequestStatus` */
export interface CertificateSigningRequestStatus {
  certificate?: string
  conditions?: CertificateSigningRequestCondition[]
}
