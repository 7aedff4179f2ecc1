// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"
import type * as CoreV1 from "./CoreV1.js"

/** `io.k8s.api.apps.v1.ControllerRevision` */
export interface ControllerRevision {
  apiVersion?: "apps/v1" | undefined
  data?: MetaV1.RawExtension | undefined
  kind?: "ControllerRevision" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  revision: number
}

/** `io.k8s.api.apps.v1.DaemonSet` */
export interface DaemonSet {
  apiVersion?: "apps/v1" | undefined
  kind?: "DaemonSet" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: DaemonSetSpec | undefined
  status?: DaemonSetStatus | undefined
}

/** `io.k8s.api.apps.v1.DaemonSetCondition` */
export interface DaemonSetCondition {
  lastTransitionTime?: MetaV1.Time | null | undefined
  message?: string | undefined
  reason?: string | undefined
  status: string
  type: string
}

/** `io.k8s.api.apps.v1.DaemonSetSpec` */
export interface DaemonSetSpec {
  minReadySeconds?: number | undefined
  revisionHistoryLimit?: number | undefined
  selector: MetaV1.LabelSelector
  template: CoreV1.PodTemplateSpec
  updateStrategy?: DaemonSetUpdateStrategy | undefined
}

/** `io.k8s.api.apps.v1.DaemonSetStatus` */
export interface DaemonSetStatus {
  collisionCount?: number | undefined
  conditions?: ReadonlyArray<DaemonSetCondition> | undefined
  currentNumberScheduled: number
  desiredNumberScheduled: number
  numberAvailable?: number | undefined
  numberMisscheduled: number
  numberReady: number
  numberUnavailable?: number | undefined
  observedGeneration?: number | undefined
  updatedNumberScheduled?: number | undefined
}

/** `io.k8s.api.apps.v1.DaemonSetUpdateStrategy` */
export interface DaemonSetUpdateStrategy {
  rollingUpdate?: RollingUpdateDaemonSet | undefined
  type?: string | undefined
}

/** `io.k8s.api.apps.v1.Deployment` */
export interface Deployment {
  apiVersion?: "apps/v1" | undefined
  kind?: "Deployment" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: DeploymentSpec | undefined
  status?: DeploymentStatus | undefined
}

/** `io.k8s.api.apps.v1.DeploymentCondition` */
export interface DeploymentCondition {
  lastTransitionTime?: MetaV1.Time | null | undefined
  lastUpdateTime?: MetaV1.Time | null | undefined
  message?: string | undefined
  reason?: string | undefined
  status: string
  type: string
}

/** `io.k8s.api.apps.v1.DeploymentSpec` */
export interface DeploymentSpec {
  minReadySeconds?: number | undefined
  paused?: boolean | undefined
  progressDeadlineSeconds?: number | undefined
  replicas?: number | undefined
  revisionHistoryLimit?: number | undefined
  selector: MetaV1.LabelSelector
  strategy?: DeploymentStrategy | undefined
  template: CoreV1.PodTemplateSpec
}

/** `io.k8s.api.apps.v1.DeploymentStatus` */
export interface DeploymentStatus {
  availableReplicas?: number | undefined
  collisionCount?: number | undefined
  conditions?: ReadonlyArray<DeploymentCondition> | undefined
  observedGeneration?: number | undefined
  readyReplicas?: number | undefined
  replicas?: number | undefined
  terminatingReplicas?: number | undefined
  unavailableReplicas?: number | undefined
  updatedReplicas?: number | undefined
}

/** `io.k8s.api.apps.v1.DeploymentStrategy` */
export interface DeploymentStrategy {
  rollingUpdate?: RollingUpdateDeployment | undefined
  type?: string | undefined
}

/** `io.k8s.api.apps.v1.ReplicaSet` */
export interface ReplicaSet {
  apiVersion?: "apps/v1" | undefined
  kind?: "ReplicaSet" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: ReplicaSetSpec | undefined
  status?: ReplicaSetStatus | undefined
}

/** `io.k8s.api.apps.v1.ReplicaSetCondition` */
export interface ReplicaSetCondition {
  lastTransitionTime?: MetaV1.Time | null | undefined
  message?: string | undefined
  reason?: string | undefined
  status: string
  type: string
}

/** `io.k8s.api.apps.v1.ReplicaSetSpec` */
export interface ReplicaSetSpec {
  minReadySeconds?: number | undefined
  replicas?: number | undefined
  selector: MetaV1.LabelSelector
  template?: CoreV1.PodTemplateSpec | undefined
}

/** `io.k8s.api.apps.v1.ReplicaSetStatus` */
export interface ReplicaSetStatus {
  availableReplicas?: number | undefined
  conditions?: ReadonlyArray<ReplicaSetCondition> | undefined
  fullyLabeledReplicas?: number | undefined
  observedGeneration?: number | undefined
  readyReplicas?: number | undefined
  replicas: number
  terminatingReplicas?: number | undefined
}

/** `io.k8s.api.apps.v1.RollingUpdateDaemonSet` */
export interface RollingUpdateDaemonSet {
  maxSurge?: MetaV1.IntOrString | undefined
  maxUnavailable?: MetaV1.IntOrString | undefined
}

/** `io.k8s.api.apps.v1.RollingUpdateDeployment` */
export interface RollingUpdateDeployment {
  maxSurge?: MetaV1.IntOrString | undefined
  maxUnavailable?: MetaV1.IntOrString | undefined
}

/** `io.k8s.api.apps.v1.RollingUpdateStatefulSetStrategy` */
export interface RollingUpdateStatefulSetStrategy {
  maxUnavailable?: MetaV1.IntOrString | undefined
  partition?: number | undefined
}

/** `io.k8s.api.apps.v1.StatefulSet` */
export interface StatefulSet {
  apiVersion?: "apps/v1" | undefined
  kind?: "StatefulSet" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: StatefulSetSpec | undefined
  status?: StatefulSetStatus | undefined
}

/** `io.k8s.api.apps.v1.StatefulSetCondition` */
export interface StatefulSetCondition {
  lastTransitionTime?: MetaV1.Time | null | undefined
  message?: string | undefined
  reason?: string | undefined
  status: string
  type: string
}

/** `io.k8s.api.apps.v1.StatefulSetOrdinals` */
export interface StatefulSetOrdinals {
  start?: number | undefined
}

/** `io.k8s.api.apps.v1.StatefulSetPersistentVolumeClaimRetentionPolicy` */
export interface StatefulSetPersistentVolumeClaimRetentionPolicy {
  whenDeleted?: string | undefined
  whenScaled?: string | undefined
}

/** `io.k8s.api.apps.v1.StatefulSetSpec` */
export interface StatefulSetSpec {
  minReadySeconds?: number | undefined
  ordinals?: StatefulSetOrdinals | undefined
  persistentVolumeClaimRetentionPolicy?: StatefulSetPersistentVolumeClaimRetentionPolicy | undefined
  podManagementPolicy?: string | undefined
  replicas?: number | undefined
  revisionHistoryLimit?: number | undefined
  selector: MetaV1.LabelSelector
  serviceName?: string | undefined
  template: CoreV1.PodTemplateSpec
  updateStrategy?: StatefulSetUpdateStrategy | undefined
  volumeClaimTemplates?: ReadonlyArray<CoreV1.PersistentVolumeClaim> | undefined
}

/** `io.k8s.api.apps.v1.StatefulSetStatus` */
export interface StatefulSetStatus {
  availableReplicas?: number | undefined
  collisionCount?: number | undefined
  conditions?: ReadonlyArray<StatefulSetCondition> | undefined
  currentReplicas?: number | undefined
  currentRevision?: string | undefined
  observedGeneration?: number | undefined
  readyReplicas?: number | undefined
  replicas: number
  updateRevision?: string | undefined
  updatedReplicas?: number | undefined
}

/** `io.k8s.api.apps.v1.StatefulSetUpdateStrategy` */
export interface StatefulSetUpdateStrategy {
  rollingUpdate?: RollingUpdateStatefulSetStrategy | undefined
  type?: string | undefined
}
