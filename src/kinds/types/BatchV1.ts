// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"
import type * as CoreV1 from "./CoreV1.js"

/** `io.k8s.api.batch.v1.CronJob` */
export interface CronJob {
  apiVersion?: "batch/v1"
  kind?: "CronJob"
  metadata?: MetaV1.ObjectMeta
  spec?: CronJobSpec
  status?: CronJobStatus
}

/** `io.k8s.api.batch.v1.CronJobSpec` */
export interface CronJobSpec {
  concurrencyPolicy?: string
  failedJobsHistoryLimit?: number
  jobTemplate: JobTemplateSpec
  schedule: string
  startingDeadlineSeconds?: number
  successfulJobsHistoryLimit?: number
  suspend?: boolean
  timeZone?: string
}

/** `io.k8s.api.batch.v1.CronJobStatus` */
export interface CronJobStatus {
  active?: CoreV1.ObjectReference[]
  lastScheduleTime?: MetaV1.Time
  lastSuccessfulTime?: MetaV1.Time
}

/** `io.k8s.api.batch.v1.Job` */
export interface Job {
  apiVersion?: "batch/v1"
  kind?: "Job"
  metadata?: MetaV1.ObjectMeta
  spec?: JobSpec
  status?: JobStatus
}

/** `io.k8s.api.batch.v1.JobCondition` */
export interface JobCondition {
  lastProbeTime?: MetaV1.Time | null
  lastTransitionTime?: MetaV1.Time | null
  message?: string
  reason?: string
  status: string
  type: string
}

/** `io.k8s.api.batch.v1.JobSpec` */
export interface JobSpec {
  activeDeadlineSeconds?: number
  backoffLimit?: number
  backoffLimitPerIndex?: number
  completionMode?: string
  completions?: number
  managedBy?: string
  manualSelector?: boolean
  maxFailedIndexes?: number
  parallelism?: number
  podFailurePolicy?: PodFailurePolicy
  podReplacementPolicy?: string
  selector?: MetaV1.LabelSelector
  successPolicy?: SuccessPolicy
  suspend?: boolean
  template: CoreV1.PodTemplateSpec
  ttlSecondsAfterFinished?: number
}

/** `io.k8s.api.batch.v1.JobStatus` */
export interface JobStatus {
  active?: number
  completedIndexes?: string
  completionTime?: MetaV1.Time
  conditions?: JobCondition[]
  failed?: number
  failedIndexes?: string
  ready?: number
  startTime?: MetaV1.Time
  succeeded?: number
  terminating?: number
  uncountedTerminatedPods?: UncountedTerminatedPods
}

/** `io.k8s.api.batch.v1.JobTemplateSpec` */
export interface JobTemplateSpec {
  metadata?: MetaV1.ObjectMeta
  spec?: JobSpec
}

/** `io.k8s.api.batch.v1.PodFailurePolicy` */
export interface PodFailurePolicy {
  rules: PodFailurePolicyRule[] | null
}

/** `io.k8s.api.batch.v1.PodFailurePolicyOnExitCodesRequirement` */
export interface PodFailurePolicyOnExitCodesRequirement {
  containerName?: string | null
  operator: string
  values: number[]
}

/** `io.k8s.api.batch.v1.PodFailurePolicyOnPodConditionsPattern` */
export interface PodFailurePolicyOnPodConditionsPattern {
  status: string
  type: string
}

/** `io.k8s.api.batch.v1.PodFailurePolicyRule` */
export interface PodFailurePolicyRule {
  action: string
  onExitCodes?: PodFailurePolicyOnExitCodesRequirement | null
  onPodConditions?: PodFailurePolicyOnPodConditionsPattern[] | null
}

/** `io.k8s.api.batch.v1.SuccessPolicy` */
export interface SuccessPolicy {
  rules: SuccessPolicyRule[]
}

/** `io.k8s.api.batch.v1.SuccessPolicyRule` */
export interface SuccessPolicyRule {
  succeededCount?: number
  succeededIndexes?: string
}

/** `io.k8s.api.batch.v1.UncountedTerminatedPods` */
export interface UncountedTerminatedPods {
  failed?: string[]
  succeeded?: string[]
}
