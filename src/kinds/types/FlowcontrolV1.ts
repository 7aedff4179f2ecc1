// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"

/** `io.k8s.api.flowcontrol.v1.ExemptPriorityLevelConfiguration` */
export interface ExemptPriorityLevelConfiguration {
  lendablePercent?: number | undefined
  nominalConcurrencyShares?: number | undefined
}

/** `io.k8s.api.flowcontrol.v1.FlowDistinguisherMethod` */
export interface FlowDistinguisherMethod {
  type: string
}

/** `io.k8s.api.flowcontrol.v1.FlowSchema` */
export interface FlowSchema {
  apiVersion?: "flowcontrol.apiserver.k8s.io/v1" | undefined
  kind?: "FlowSchema" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: FlowSchemaSpec | undefined
  status?: FlowSchemaStatus | undefined
}

/** `io.k8s.api.flowcontrol.v1.FlowSchemaCondition` */
export interface FlowSchemaCondition {
  lastTransitionTime?: MetaV1.Time | null | undefined
  message?: string | undefined
  reason?: string | undefined
  status?: string | undefined
  type?: string | undefined
}

/** `io.k8s.api.flowcontrol.v1.FlowSchemaSpec` */
export interface FlowSchemaSpec {
  distinguisherMethod?: FlowDistinguisherMethod | undefined
  matchingPrecedence?: number | undefined
  priorityLevelConfiguration: PriorityLevelConfigurationReference
  rules?: ReadonlyArray<PolicyRulesWithSubjects> | undefined
}

/** `io.k8s.api.flowcontrol.v1.FlowSchemaStatus` */
export interface FlowSchemaStatus {
  conditions?: ReadonlyArray<FlowSchemaCondition> | undefined
}

/** `io.k8s.api.flowcontrol.v1.GroupSubject` */
export interface GroupSubject {
  name: string
}

/** `io.k8s.api.flowcontrol.v1.LimitResponse` */
export interface LimitResponse {
  queuing?: QueuingConfiguration | undefined
  type: string
}

/** `io.k8s.api.flowcontrol.v1.LimitedPriorityLevelConfiguration` */
export interface LimitedPriorityLevelConfiguration {
  borrowingLimitPercent?: number | undefined
  lendablePercent?: number | undefined
  limitResponse?: LimitResponse | undefined
  nominalConcurrencyShares?: number | undefined
}

/** `io.k8s.api.flowcontrol.v1.NonResourcePolicyRule` */
export interface NonResourcePolicyRule {
  nonResourceURLs: ReadonlyArray<string>
  verbs: ReadonlyArray<string>
}

/** `io.k8s.api.flowcontrol.v1.PolicyRulesWithSubjects` */
export interface PolicyRulesWithSubjects {
  nonResourceRules?: ReadonlyArray<NonResourcePolicyRule> | undefined
  resourceRules?: ReadonlyArray<ResourcePolicyRule> | undefined
  subjects: ReadonlyArray<Subject>
}

/** `io.k8s.api.flowcontrol.v1.PriorityLevelConfiguration` */
export interface PriorityLevelConfiguration {
  apiVersion?: "flowcontrol.apiserver.k8s.io/v1" | undefined
  kind?: "PriorityLevelConfiguration" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: PriorityLevelConfigurationSpec | undefined
  status?: PriorityLevelConfigurationStatus | undefined
}

/** `io.k8s.api.flowcontrol.v1.PriorityLevelConfigurationCondition` */
export interface PriorityLevelConfigurationCondition {
  lastTransitionTime?: MetaV1.Time | null | undefined
  message?: string | undefined
  reason?: string | undefined
  status?: string | undefined
  type?: string | undefined
}

/** `io.k8s.api.flowcontrol.v1.PriorityLevelConfigurationReference` */
export interface PriorityLevelConfigurationReference {
  name: string
}

/** `io.k8s.api.flowcontrol.v1.PriorityLevelConfigurationSpec` */
export interface PriorityLevelConfigurationSpec {
  exempt?: ExemptPriorityLevelConfiguration | undefined
  limited?: LimitedPriorityLevelConfiguration | undefined
  type: string
}

/** `io.k8s.api.flowcontrol.v1.PriorityLevelConfigurationStatus` */
export interface PriorityLevelConfigurationStatus {
  conditions?: ReadonlyArray<PriorityLevelConfigurationCondition> | undefined
}

/** `io.k8s.api.flowcontrol.v1.QueuingConfiguration` */
export interface QueuingConfiguration {
  handSize?: number | undefined
  queueLengthLimit?: number | undefined
  queues?: number | undefined
}

/** `io.k8s.api.flowcontrol.v1.ResourcePolicyRule` */
export interface ResourcePolicyRule {
  apiGroups: ReadonlyArray<string>
  clusterScope?: boolean | undefined
  namespaces?: ReadonlyArray<string> | null | undefined
  resources: ReadonlyArray<string>
  verbs: ReadonlyArray<string>
}

/** `io.k8s.api.flowcontrol.v1.ServiceAccountSubject` */
export interface ServiceAccountSubject {
  name: string
  namespace: string
}

/** `io.k8s.api.flowcontrol.v1.Subject` */
export interface Subject {
  group?: GroupSubject | undefined
  kind: string
  serviceAccount?: ServiceAccountSubject | undefined
  user?: UserSubject | undefined
}

/** `io.k8s.api.flowcontrol.v1.UserSubject` */
export interface UserSubject {
  name: string
}
