// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"

/** `io.k8s.api.autoscaling.v2.ContainerResourceMetricSource` */
export interface ContainerResourceMetricSource {
  container: string
  name: string
  target: MetricTarget
}

/** `io.k8s.api.autoscaling.v2.ContainerResourceMetricStatus` */
export interface ContainerResourceMetricStatus {
  container: string
  current: MetricValueStatus
  name: string
}

/** `io.k8s.api.autoscaling.v2.CrossVersionObjectReference` */
export interface CrossVersionObjectReference {
  apiVersion?: string | undefined
  kind: string
  name: string
}

/** `io.k8s.api.autoscaling.v2.ExternalMetricSource` */
export interface ExternalMetricSource {
  metric: MetricIdentifier
  target: MetricTarget
}

/** `io.k8s.api.autoscaling.v2.ExternalMetricStatus` */
export interface ExternalMetricStatus {
  current: MetricValueStatus
  metric: MetricIdentifier
}

/** `io.k8s.api.autoscaling.v2.HPAScalingPolicy` */
export interface HPAScalingPolicy {
  periodSeconds: number
  type: string
  value: number
}

/** `io.k8s.api.autoscaling.v2.HPAScalingRules` */
export interface HPAScalingRules {
  policies?: ReadonlyArray<HPAScalingPolicy> | undefined
  selectPolicy?: string | undefined
  stabilizationWindowSeconds?: number | undefined
  tolerance?: MetaV1.Quantity | undefined
}

/** `io.k8s.api.autoscaling.v2.HorizontalPodAutoscaler` */
export interface HorizontalPodAutoscaler {
  apiVersion?: "autoscaling/v2" | undefined
  kind?: "HorizontalPodAutoscaler" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: HorizontalPodAutoscalerSpec | undefined
  status?: HorizontalPodAutoscalerStatus | undefined
}

/** `io.k8s.api.autoscaling.v2.HorizontalPodAutoscalerBehavior` */
export interface HorizontalPodAutoscalerBehavior {
  scaleDown?: HPAScalingRules | undefined
  scaleUp?: HPAScalingRules | undefined
}

/** `io.k8s.api.autoscaling.v2.HorizontalPodAutoscalerCondition` */
export interface HorizontalPodAutoscalerCondition {
  lastTransitionTime?: MetaV1.Time | null | undefined
  message?: string | undefined
  reason?: string | undefined
  status: string
  type: string
}

/** `io.k8s.api.autoscaling.v2.HorizontalPodAutoscalerSpec` */
export interface HorizontalPodAutoscalerSpec {
  behavior?: HorizontalPodAutoscalerBehavior | undefined
  maxReplicas: number
  metrics?: ReadonlyArray<MetricSpec> | undefined
  minReplicas?: number | undefined
  scaleTargetRef: CrossVersionObjectReference
}

/** `io.k8s.api.autoscaling.v2.HorizontalPodAutoscalerStatus` */
export interface HorizontalPodAutoscalerStatus {
  conditions?: ReadonlyArray<HorizontalPodAutoscalerCondition> | undefined
  currentMetrics?: ReadonlyArray<MetricStatus> | null | undefined
  currentReplicas?: number | undefined
  desiredReplicas: number
  lastScaleTime?: MetaV1.Time | undefined
  observedGeneration?: number | undefined
}

/** `io.k8s.api.autoscaling.v2.MetricIdentifier` */
export interface MetricIdentifier {
  name: string
  selector?: MetaV1.LabelSelector | undefined
}

/** `io.k8s.api.autoscaling.v2.MetricSpec` */
export interface MetricSpec {
  containerResource?: ContainerResourceMetricSource | undefined
  external?: ExternalMetricSource | undefined
  object?: ObjectMetricSource | undefined
  pods?: PodsMetricSource | undefined
  resource?: ResourceMetricSource | undefined
  type: string
}

/** `io.k8s.api.autoscaling.v2.MetricStatus` */
export interface MetricStatus {
  containerResource?: ContainerResourceMetricStatus | undefined
  external?: ExternalMetricStatus | undefined
  object?: ObjectMetricStatus | undefined
  pods?: PodsMetricStatus | undefined
  resource?: ResourceMetricStatus | undefined
  type: string
}

/** `io.k8s.api.autoscaling.v2.MetricTarget` */
export interface MetricTarget {
  averageUtilization?: number | undefined
  averageValue?: MetaV1.Quantity | undefined
  type: string
  value?: MetaV1.Quantity | undefined
}

/** `io.k8s.api.autoscaling.v2.MetricValueStatus` */
export interface MetricValueStatus {
  averageUtilization?: number | undefined
  averageValue?: MetaV1.Quantity | undefined
  value?: MetaV1.Quantity | undefined
}

/** `io.k8s.api.autoscaling.v2.ObjectMetricSource` */
export interface ObjectMetricSource {
  describedObject: CrossVersionObjectReference
  metric: MetricIdentifier
  target: MetricTarget
}

/** `io.k8s.api.autoscaling.v2.ObjectMetricStatus` */
export interface ObjectMetricStatus {
  current: MetricValueStatus
  describedObject: CrossVersionObjectReference
  metric: MetricIdentifier
}

/** `io.k8s.api.autoscaling.v2.PodsMetricSource` */
export interface PodsMetricSource {
  metric: MetricIdentifier
  target: MetricTarget
}

/** `io.k8s.api.autoscaling.v2.PodsMetricStatus` */
export interface PodsMetricStatus {
  current: MetricValueStatus
  metric: MetricIdentifier
}

/** `io.k8s.api.autoscaling.v2.ResourceMetricSource` */
export interface ResourceMetricSource {
  name: string
  target: MetricTarget
}

/** `io.k8s.api.autoscaling.v2.ResourceMetricStatus` */
export interface ResourceMetricStatus {
  current: MetricValueStatus
  name: string
}
