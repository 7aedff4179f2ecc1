// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"

/** `io.k8s.api.policy.v1.Eviction` */
export interface Eviction {
  apiVersion?: "policy/v1" | undefined
  deleteOptions?: MetaV1.DeleteOptions | undefined
  kind?: "Eviction" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
}

/** `io.k8s.api.policy.v1.PodDisruptionBudget` */
export interface PodDisruptionBudget {
  apiVersion?: "policy/v1" | undefined
  kind?: "PodDisruptionBudget" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: PodDisruptionBudgetSpec | undefined
  status?: PodDisruptionBudgetStatus | undefined
}

/** `io.k8s.api.policy.v1.PodDisruptionBudgetSpec` */
export interface PodDisruptionBudgetSpec {
  maxUnavailable?: MetaV1.IntOrString | undefined
  minAvailable?: MetaV1.IntOrString | undefined
  selector?: MetaV1.LabelSelector | undefined
  unhealthyPodEvictionPolicy?: string | undefined
}

/** `io.k8s.api.policy.v1.PodDisruptionBudgetStatus` */
export interface PodDisruptionBudgetStatus {
  conditions?: ReadonlyArray<MetaV1.Condition> | undefined
  currentHealthy: number
  desiredHealthy: number
  disruptedPods?: { [k: string]: MetaV1.Time } | undefined
  disruptionsAllowed: number
  expectedPods: number
  observedGeneration?: number | undefined
}
