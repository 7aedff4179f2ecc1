// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"

/** `io.k8s.api.policy.v1.Eviction` */
export interface Eviction {
  apiVersion?: "policy/v1"
  deleteOptions?: MetaV1.DeleteOptions
  kind?: "Eviction"
  metadata?: MetaV1.ObjectMeta
}

/** `io.k8s.api.policy.v1.PodDisruptionBudget` */
export interface PodDisruptionBudget {
  apiVersion?: "policy/v1"
  kind?: "PodDisruptionBudget"
  metadata?: MetaV1.ObjectMeta
  spec?: PodDisruptionBudgetSpec
  status?: PodDisruptionBudgetStatus
}

/** `io.k8s.api.policy.v1.PodDisruptionBudgetSpec` */
export interface PodDisruptionBudgetSpec {
  maxUnavailable?: MetaV1.IntOrString
  minAvailable?: MetaV1.IntOrString
  selector?: MetaV1.LabelSelector
  unhealthyPodEvictionPolicy?: string
}

/** `io.k8s.api.policy.v1.PodDisruptionBudgetStatus` */
export interface PodDisruptionBudgetStatus {
  conditions?: MetaV1.Condition[]
  currentHealthy: number
  desiredHealthy: number
  disruptedPods?: {
    [k: string]: MetaV1.Time
  }
  disruptionsAllowed: number
  expectedPods: number
  observedGeneration?: number
}
