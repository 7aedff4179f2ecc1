// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"
import type * as CoreV1 from "./CoreV1.js"

/** `io.k8s.api.batch.v1.CronJob` */
export interface CronJob {
  apiVersion?: "batch/v1" | undefined
  kind?: "CronJob" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: CronJobSpec | undefined
  status?: CronJobStatus | undefined
}

/** `io.k8s.api.batch.v1.CronJobSpec` */
export interface CronJobSpec {
  concurrencyPolicy?: string | undefined
  failedJobsHistoryLimit?: number | undefined
  jobTemplate: JobTemplateSpec
  schedule: string
  startingDeadlineSeconds?: number | undefined
  successfulJobsHistoryLimit?: number | undefined
  suspend?: boolean | undefined
  timeZone?: string | undefined
}

/** `io.k8s.api.batch.v1.CronJobStatus` */
export interface CronJobStatus {
  active?: ReadonlyArray<CoreV1.ObjectReference> | undefined
  lastScheduleTime?: MetaV1.Time | undefined
  lastSuccessfulTime?: MetaV1.Time | undefined
}

/** `io.k8s.api.batch.v1.Job` */
export interface Job {
  apiVersion?: "batch/v1" | undefined
  kind?: "Job" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: JobSpec | undefined
  status?: JobStatus | undefined
}

/** `io.k8s.api.batch.v1.JobCondition` */
export interface JobCondition {
  lastProbeTime?: MetaV1.Time | null | undefined
  lastTransitionTime?: MetaV1.Time | null | undefined
  message?: string | undefined
  reason?: string | undefined
  status: string
  type: string
}

/** `io.k8s.api.batch.v1.JobSpec` */
export interface JobSpec {
  activeDeadlineSeconds?: number | undefined
  backoffLimit?: number | undefined
  backoffLimitPerIndex?: number | undefined
  completionMode?: string | undefined
  completions?: number | undefined
  managedBy?: string | undefined
  manualSelector?: boolean | undefined
  maxFailedIndexes?: number | undefined
  parallelism?: number | undefined
  podFailurePolicy?: PodFailurePolicy | undefined
  podReplacementPolicy?: string | undefined
  selector?: MetaV1.LabelSelector | undefined
  successPolicy?: SuccessPolicy | undefined
  suspend?: boolean | undefined
  template: CoreV1.PodTemplateSpec
  ttlSecondsAfterFinished?: number | undefined
}

/** `io.k8s.api.batch.v1.JobStatus` */
export interface JobStatus {
  active?: number | undefined
  completedIndexes?: string | undefined
  completionTime?: MetaV1.Time | undefined
  conditions?: ReadonlyArray<JobCondition> | undefined
  failed?: number | undefined
  failedIndexes?: string | undefined
  ready?: number | undefined
  startTime?: MetaV1.Time | undefined
  succeeded?: number | undefined
  terminating?: number | undefined
  uncountedTerminatedPods?: UncountedTerminatedPods | undefined
}

/** `io.k8s.api.batch.v1.JobTemplateSpec` */
export interface JobTemplateSpec {
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: JobSpec | undefined
}

/** `io.k8s.api.batch.v1.PodFailurePolicy` */
export interface PodFailurePolicy {
  rules: ReadonlyArray<PodFailurePolicyRule> | null
}

/** `io.k8s.api.batch.v1.PodFailurePolicyOnExitCodesRequirement` */
export interface PodFailurePolicyOnExitCodesRequirement {
  containerName?: string | null | undefined
  operator: string
  values: ReadonlyArray<number>
}

/** `io.k8s.api.batch.v1.PodFailurePolicyOnPodConditionsPattern` */
export interface PodFailurePolicyOnPodConditionsPattern {
  status: string
  type: string
}

/** `io.k8s.api.batch.v1.PodFailurePolicyRule` */
export interface PodFailurePolicyRule {
  action: string
  onExitCodes?: PodFailurePolicyOnExitCodesRequirement | null | undefined
  onPodConditions?: ReadonlyArray<PodFailurePolicyOnPodConditionsPattern> | null | undefined
}

/** `io.k8s.api.batch.v1.SuccessPolicy` */
export interface SuccessPolicy {
  rules: ReadonlyArray<SuccessPolicyRule>
}

/** `io.k8s.api.batch.v1.SuccessPolicyRule` */
export interface SuccessPolicyRule {
  succeededCount?: number | undefined
  succeededIndexes?: string | undefined
}

/** `io.k8s.api.batch.v1.UncountedTerminatedPods` */
export interface UncountedTerminatedPods {
  failed?: ReadonlyArray<string> | undefined
  succeeded?: ReadonlyArray<string> | undefined
}
