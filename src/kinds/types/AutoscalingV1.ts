// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"

/** `io.k8s.api.autoscaling.v1.CrossVersionObjectReference` */
export interface CrossVersionObjectReference {
  apiVersion?: string | undefined
  kind: string
  name: string
}

/** `io.k8s.api.autoscaling.v1.HorizontalPodAutoscaler` */
export interface HorizontalPodAutoscaler {
  apiVersion?: "autoscaling/v1" | undefined
  kind?: "HorizontalPodAutoscaler" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: HorizontalPodAutoscalerSpec | undefined
  status?: HorizontalPodAutoscalerStatus | undefined
}

/** `io.k8s.api.autoscaling.v1.HorizontalPodAutoscalerSpec` */
export interface HorizontalPodAutoscalerSpec {
  maxReplicas: number
  minReplicas?: number | undefined
  scaleTargetRef: CrossVersionObjectReference
  targetCPUUtilizationPercentage?: number | undefined
}

/** `io.k8s.api.autoscaling.v1.HorizontalPodAutoscalerStatus` */
export interface HorizontalPodAutoscalerStatus {
  currentCPUUtilizationPercentage?: number | undefined
  currentReplicas: number
  desiredReplicas: number
  lastScaleTime?: MetaV1.Time | undefined
  observedGeneration?: number | undefined
}

/** `io.k8s.api.autoscaling.v1.Scale` */
export interface Scale {
  apiVersion?: "autoscaling/v1" | undefined
  kind?: "Scale" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: ScaleSpec | undefined
  status?: ScaleStatus | undefined
}

/** `io.k8s.api.autoscaling.v1.ScaleSpec` */
export interface ScaleSpec {
  replicas?: number | undefined
}

/** `io.k8s.api.autoscaling.v1.ScaleStatus` */
export interface ScaleStatus {
  replicas: number
  selector?: string | undefined
}
