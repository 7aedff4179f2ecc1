// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"
import type * as CoreV1 from "./CoreV1.js"

/** `io.k8s.api.apps.v1.ControllerRevision` */
export interface ControllerRevision {
  apiVersion?: "apps/v1"
  data?: MetaV1.RawExtension
  kind?: "ControllerRevision"
  metadata?: MetaV1.ObjectMeta
  revision: number
}

/** `io.k8s.api.apps.v1.DaemonSet` */
export interface DaemonSet {
  apiVersion?: "apps/v1"
  kind?: "DaemonSet"
  metadata?: MetaV1.ObjectMeta
  spec?: DaemonSetSpec
  status?: DaemonSetStatus
}

/** `io.k8s.api.apps.v1.DaemonSetCondition` */
export interface DaemonSetCondition {
  lastTransitionTime?: MetaV1.Time | null
  message?: string
  reason?: string
  status: string
  type: string
}

/** `io.k8s.api.apps.v1.DaemonSetSpec` */
export interface DaemonSetSpec {
  minReadySeconds?: number
  revisionHistoryLimit?: number
  selector: MetaV1.LabelSelector
  template: CoreV1.PodTemplateSpec
  updateStrategy?: DaemonSetUpdateStrategy
}

/** `io.k8s.api.apps.v1.DaemonSetStatus` */
export interface DaemonSetStatus {
  collisionCount?: number
  conditions?: DaemonSetCondition[]
  currentNumberScheduled: number
  desiredNumberScheduled: number
  numberAvailable?: number
  numberMisscheduled: number
  numberReady: number
  numberUnavailable?: number
  observedGeneration?: number
  updatedNumberScheduled?: number
}

/** `io.k8s.api.apps.v1.DaemonSetUpdateStrategy` */
export interface DaemonSetUpdateStrategy {
  rollingUpdate?: RollingUpdateDaemonSet
  type?: string
}

/** `io.k8s.api.apps.v1.Deployment` */
export interface Deployment {
  apiVersion?: "apps/v1"
  kind?: "Deployment"
  metadata?: MetaV1.ObjectMeta
  spec?: DeploymentSpec
  status?: DeploymentStatus
}

/** `io.k8s.api.apps.v1.DeploymentCondition` */
export interface DeploymentCondition {
  lastTransitionTime?: MetaV1.Time | null
  lastUpdateTime?: MetaV1.Time | null
  message?: string
  reason?: string
  status: string
  type: string
}

/** `io.k8s.api.apps.v1.DeploymentSpec` */
export interface DeploymentSpec {
  minReadySeconds?: number
  paused?: boolean
  progressDeadlineSeconds?: number
  replicas?: number
  revisionHistoryLimit?: number
  selector: MetaV1.LabelSelector
  strategy?: DeploymentStrategy
  template: CoreV1.PodTemplateSpec
}

/** `io.k8s.api.apps.v1.DeploymentStatus` */
export interface DeploymentStatus {
  availableReplicas?: number
  collisionCount?: number
  conditions?: DeploymentCondition[]
  observedGeneration?: number
  readyReplicas?: number
  replicas?: number
  terminatingReplicas?: number
  unavailableReplicas?: number
  updatedReplicas?: number
}

/** `io.k8s.api.apps.v1.DeploymentStrategy` */
export interface DeploymentStrategy {
  rollingUpdate?: RollingUpdateDeployment
  type?: string
}

/** `io.k8s.api.apps.v1.ReplicaSet` */
export interface ReplicaSet {
  apiVersion?: "apps/v1"
  kind?: "ReplicaSet"
  metadata?: MetaV1.ObjectMeta
  spec?: ReplicaSetSpec
  status?: ReplicaSetStatus
}

/** `io.k8s.api.apps.v1.ReplicaSetCondition` */
export interface ReplicaSetCondition {
  lastTransitionTime?: MetaV1.Time | null
  message?: string
  reason?: string
  status: string
  type: string
}

/** `io.k8s.api.apps.v1.ReplicaSetSpec` */
export interface ReplicaSetSpec {
  minReadySeconds?: number
  replicas?: number
  selector: MetaV1.LabelSelector
  template?: CoreV1.PodTemplateSpec
}

/** `io.k8s.api.apps.v1.ReplicaSetStatus` */
export interface ReplicaSetStatus {
  availableReplicas?: number
  conditions?: ReplicaSetCondition[]
  fullyLabeledReplicas?: number
  observedGeneration?: number
  readyReplicas?: number
  replicas: number
  terminatingReplicas?: number
}

/** `io.k8s.api.apps.v1.RollingUpdateDaemonSet` */
export interface RollingUpdateDaemonSet {
  maxSurge?: MetaV1.IntOrString
  maxUnavailable?: MetaV1.IntOrString
}

/** `io.k8s.api.apps.v1.RollingUpdateDeployment` */
export interface RollingUpdateDeployment {
  maxSurge?: MetaV1.IntOrString
  maxUnavailable?: MetaV1.IntOrString
}

/** `io.k8s.api.apps.v1.RollingUpdateStatefulSetStrategy` */
export interface RollingUpdateStatefulSetStrategy {
  maxUnavailable?: MetaV1.IntOrString
  partition?: number
}

/** `io.k8s.api.apps.v1.StatefulSet` */
export interface StatefulSet {
  apiVersion?: "apps/v1"
  kind?: "StatefulSet"
  metadata?: MetaV1.ObjectMeta
  spec?: StatefulSetSpec
  status?: StatefulSetStatus
}

/** `io.k8s.api.apps.v1.StatefulSetCondition` */
export interface StatefulSetCondition {
  lastTransitionTime?: MetaV1.Time | null
  message?: string
  reason?: string
  status: string
  type: string
}

/** `io.k8s.api.apps.v1.StatefulSetOrdinals` */
export interface StatefulSetOrdinals {
  start?: number
}

/** `io.k8s.api.apps.v1.StatefulSetPersistentVolumeClaimRetentionPolicy` */
export interface StatefulSetPersistentVolumeClaimRetentionPolicy {
  whenDeleted?: string
  whenScaled?: string
}

/** `io.k8s.api.apps.v1.StatefulSetSpec` */
export interface StatefulSetSpec {
  minReadySeconds?: number
  ordinals?: StatefulSetOrdinals
  persistentVolumeClaimRetentionPolicy?: StatefulSetPersistentVolumeClaimRetentionPolicy
  podManagementPolicy?: string
  replicas?: number
  revisionHistoryLimit?: number
  selector: MetaV1.LabelSelector
  serviceName?: string
  template: CoreV1.PodTemplateSpec
  updateStrategy?: StatefulSetUpdateStrategy
  volumeClaimTemplates?: CoreV1.PersistentVolumeClaim[]
}

/** `io.k8s.api.apps.v1.StatefulSetStatus` */
export interface StatefulSetStatus {
  availableReplicas?: number
  collisionCount?: number
  conditions?: StatefulSetCondition[]
  currentReplicas?: number
  currentRevision?: string
  observedGeneration?: number
  readyReplicas?: number
  replicas: number
  updateRevision?: string
  updatedReplicas?: number
}

/** `io.k8s.api.apps.v1.StatefulSetUpdateStrategy` */
export interface StatefulSetUpdateStrategy {
  rollingUpdate?: RollingUpdateStatefulSetStrategy
  type?: string
}
