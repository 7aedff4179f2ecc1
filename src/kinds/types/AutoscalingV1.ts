// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"

/** `io.k8s.api.autoscaling.v1.CrossVersionObjectReference` */
export interface CrossVersionObjectReference {
  apiVersion?: string
  kind: string
  name: string
}

/** `io.k8s.api.autoscaling.v1.HorizontalPodAutoscaler` */
export interface HorizontalPodAutoscaler {
  apiVersion?: "autoscaling/v1"
  kind?: "HorizontalPodAutoscaler"
  metadata?: MetaV1.ObjectMeta
  spec?: HorizontalPodAutoscalerSpec
  status?: HorizontalPodAutoscalerStatus
}

/** `io.k8s.api.autoscaling.v1.HorizontalPodAutoscalerSpec` */
export interface HorizontalPodAutoscalerSpec {
  maxReplicas: number
  minReplicas?: number
  scaleTargetRef: CrossVersionObjectReference
  targetCPUUtilizationPercentage?: number
}

/** `io.k8s.api.autoscaling.v1.HorizontalPodAutoscalerStatus` */
export interface HorizontalPodAutoscalerStatus {
  currentCPUUtilizationPercentage?: number
  currentReplicas: number
  desiredReplicas: number
  lastScaleTime?: MetaV1.Time
  observedGeneration?: number
}

/** `io.k8s.api.autoscaling.v1.Scale` */
export interface Scale {
  apiVersion?: "autoscaling/v1"
  kind?: "Scale"
  metadata?: MetaV1.ObjectMeta
  spec?: ScaleSpec
  status?: ScaleStatus
}

/** `io.k8s.api.autoscaling.v1.ScaleSpec` */
export interface ScaleSpec {
  replicas?: number
}

/** `io.k8s.api.autoscaling.v1.ScaleStatus` */
export interface ScaleStatus {
  replicas: number
  selector?: string
}
