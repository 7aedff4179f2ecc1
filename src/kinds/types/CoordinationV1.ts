// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"

/** `io.k8s.api.coordination.v1.Lease` */
export interface Lease {
  apiVersion?: "coordination.k8s.io/v1"
  kind?: "Lease"
  metadata?: MetaV1.ObjectMeta
  spec?: LeaseSpec
}

/** `io.k8s.api.coordination.v1.LeaseSpec` */
export interface LeaseSpec {
  acquireTime?: MetaV1.MicroTime
  holderIdentity?: string
  leaseDurationSeconds?: number
  leaseTransitions?: number
  preferredHolder?: string
  renewTime?: MetaV1.MicroTime
  strategy?: string
}
