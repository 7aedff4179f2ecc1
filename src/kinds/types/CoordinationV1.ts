// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"

/** `io.k8s.api.coordination.v1.Lease` */
export interface Lease {
  apiVersion?: "coordination.k8s.io/v1" | undefined
  kind?: "Lease" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: LeaseSpec | undefined
}

/** `io.k8s.api.coordination.v1.LeaseSpec` */
export interface LeaseSpec {
  acquireTime?: MetaV1.MicroTime | undefined
  holderIdentity?: string | undefined
  leaseDurationSeconds?: number | undefined
  leaseTransitions?: number | undefined
  preferredHolder?: string | undefined
  renewTime?: MetaV1.MicroTime | undefined
  strategy?: string | undefined
}
