// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"

/** `io.k8s.api.certificates.v1.CertificateSigningRequest` */
export interface CertificateSigningRequest {
  apiVersion?: "certificates.k8s.io/v1" | undefined
  kind?: "CertificateSigningRequest" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec: CertificateSigningRequestSpec
  status?: CertificateSigningRequestStatus | undefined
}

/** `io.k8s.api.certificates.v1.CertificateSigningRequestCondition` */
export interface CertificateSigningRequestCondition {
  lastTransitionTime?: MetaV1.Time | null | undefined
  lastUpdateTime?: MetaV1.Time | null | undefined
  message?: string | undefined
  reason?: string | undefined
  status: string
  type: string
}

/** `io.k8s.api.certificates.v1.CertificateSigningRequestSpec` */
export interface CertificateSigningRequestSpec {
  expirationSeconds?: number | undefined
  extra?: { [k: string]: ReadonlyArray<string> } | undefined
  groups?: ReadonlyArray<string> | undefined
  request: string
  signerName: string
  uid?: string | undefined
  usages?: ReadonlyArray<string> | undefined
  username?: string | undefined
}

/** `io.k8s.api.certificates.v1.CertificateSigningRequestStatus` */
export interface CertificateSigningRequestStatus {
  certificate?: string | undefined
  conditions?: ReadonlyArray<CertificateSigningRequestCondition> | undefined
}
