// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"

/** `io.k8s.api.flowcontrol.v1.ExemptPriorityLevelConfiguration` */
export interface ExemptPriorityLevelConfiguration {
  lendablePercent?: number
  nominalConcurrencyShares?: number
}

/** `io.k8s.api.flowcontrol.v1.FlowDistinguisherMethod` */
export interface FlowDistinguisherMethod {
  type: string
}

/** `io.k8s.api.flowcontrol.v1.FlowSchema` */
export interface FlowSchema {
  apiVersion?: "flowcontrol.apiserver.k8s.io/v1"
  kind?: "FlowSchema"
  metadata?: MetaV1.ObjectMeta
  spec?: FlowSchemaSpec
  status?: FlowSchemaStatus
}

/** `io.k8s.api.flowcontrol.v1.FlowSchemaCondition` */
export interface FlowSchemaCondition {
  lastTransitionTime?: MetaV1.Time | null
  message?: string
  reason?: string
  status?: string
  type?: string
}

/** `io.k8s.api.flowcontrol.v1.FlowSchemaSpec` */
export interface FlowSchemaSpec {
  distinguisherMethod?: FlowDistinguisherMethod
  matchingPrecedence?: number
  priorityLevelConfiguration: PriorityLevelConfigurationReference
  rules?: PolicyRulesWithSubjects[]
}

/** `io.k8s.api.flowcontrol.v1.FlowSchemaStatus` */
export interface FlowSchemaStatus {
  conditions?: FlowSchemaCondition[]
}

/** `io.k8s.api.flowcontrol.v1.GroupSubject` */
export interface GroupSubject {
  name: string
}

/** `io.k8s.api.flowcontrol.v1.LimitResponse` */
export interface LimitResponse {
  queuing?: QueuingConfiguration
  type: string
}

/** `io.k8s.api.flowcontrol.v1.LimitedPriorityLevelConfiguration` */
export interface LimitedPriorityLevelConfiguration {
  borrowingLimitPercent?: number
  lendablePercent?: number
  limitResponse?: LimitResponse
  nominalConcurrencyShares?: number
}

/** `io.k8s.api.flowcontrol.v1.NonResourcePolicyRule` */
export interface NonResourcePolicyRule {
  nonResourceURLs: string[]
  verbs: string[]
}

/** `io.k8s.api.flowcontrol.v1.PolicyRulesWithSubjects` */
export interface PolicyRulesWithSubjects {
  nonResourceRules?: NonResourcePolicyRule[]
  resourceRules?: ResourcePolicyRule[]
  subjects: Subject[]
}

/** `io.k8s.api.flowcontrol.v1.PriorityLevelConfiguration` */
export interface PriorityLevelConfiguration {
  apiVersion?: "flowcontrol.apiserver.k8s.io/v1"
  kind?: "PriorityLevelConfiguration"
  metadata?: MetaV1.ObjectMeta
  spec?: PriorityLevelConfigurationSpec
  status?: PriorityLevelConfigurationStatus
}

/** `io.k8s.api.flowcontrol.v1.PriorityLevelConfigurationCondition` */
export interface PriorityLevelConfigurationCondition {
  lastTransitionTime?: MetaV1.Time | null
  message?: string
  reason?: string
  status?: string
  type?: string
}

/** `io.k8s.api.flowcontrol.v1.PriorityLevelConfigurationReference` */
export interface PriorityLevelConfigurationReference {
  name: string
}

/** `io.k8s.api.flowcontrol.v1.PriorityLevelConfigurationSpec` */
export interface PriorityLevelConfigurationSpec {
  exempt?: ExemptPriorityLevelConfiguration
  limited?: LimitedPriorityLevelConfiguration
  type: string
}

/** `io.k8s.api.flowcontrol.v1.PriorityLevelConfigurationStatus` */
export interface PriorityLevelConfigurationStatus {
  conditions?: PriorityLevelConfigurationCondition[]
}

/** `io.k8s.api.flowcontrol.v1.QueuingConfiguration` */
export interface QueuingConfiguration {
  handSize?: number
  queueLengthLimit?: number
  queues?: number
}

/** `io.k8s.api.flowcontrol.v1.ResourcePolicyRule` */
export interface ResourcePolicyRule {
  apiGroups: string[]
  clusterScope?: boolean
  namespaces?: string[] | null
  resources: string[]
  verbs: string[]
}

/** `io.k8s.api.flowcontrol.v1.ServiceAccountSubject` */
export interface ServiceAccountSubject {
  name: string
  namespace: string
}

/** `io.k8s.api.flowcontrol.v1.Subject` */
export interface Subject {
  group?: GroupSubject
  kind: string
  serviceAccount?: ServiceAccountSubject
  user?: UserSubject
}

/** `io.k8s.api.flowcontrol.v1.UserSubject` */
export interface UserSubject {
  name: string
}
