// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"

/** `io.k8s.api.scheduling.v1.PriorityClass` */
export interface PriorityClass {
  apiVersion?: "scheduling.k8s.io/v1" | undefined
  description?: string | undefined
  globalDefault?: boolean | undefined
  kind?: "PriorityClass" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  preemptionPolicy?: string | undefined
  value: number
}
