// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"

/** `io.k8s.api.admissionregistration.v1.AuditAnnotation` */
export interface AuditAnnotation {
  key: string
  valueExpression: string
}

/** `io.k8s.api.admissionregistration.v1.ExpressionWarning` */
export interface ExpressionWarning {
  fieldRef: string
  warning: string
}

/** `io.k8s.api.admissionregistration.v1.MatchCondition` */
export interface MatchCondition {
  expression: string
  name: string
}

/** `io.k8s.api.admissionregistration.v1.MatchResources` */
export interface MatchResources {
  excludeResourceRules?: NamedRuleWithOperations[]
  matchPolicy?: string
  namespaceSelector?: MetaV1.LabelSelector
  objectSelector?: MetaV1.LabelSelector
  resourceRules?: NamedRuleWithOperations[]
}

/** `io.k8s.api.admissionregistration.v1.MutatingWebhook` */
export interface MutatingWebhook {
  admissionReviewVersions: string[]
  clientConfig: WebhookClientConfig
  failurePolicy?: string
  matchConditions?: MatchCondition[]
  matchPolicy?: string
  name: string
  namespaceSelector?: MetaV1.LabelSelector
  objectSelector?: MetaV1.LabelSelector
  reinvocationPolicy?: string
  rules?: RuleWithOperations[]
  sideEffects: string
  timeoutSeconds?: number
}

/** `io.k8s.api.admissionregistration.v1.MutatingWebhookConfiguration` */
export interface MutatingWebhookConfiguration {
  apiVersion?: "admissionregistration.k8s.io/v1"
  kind?: "MutatingWebhookConfiguration"
  metadata?: MetaV1.ObjectMeta
  webhooks?: MutatingWebhook[]
}

/** `io.k8s.api.admissionregistration.v1.NamedRuleWithOperations` */
export interface NamedRuleWithOperations {
  apiGroups?: string[]
  apiVersions?: string[]
  operations?: string[]
  resourceNames?: string[]
  resources?: string[]
  scope?: string
}

/** `io.k8s.api.admissionregistration.v1.ParamKind` */
export interface ParamKind {
  apiVersion?: string
  kind?: string
}

/** `io.k8s.api.admissionregistration.v1.ParamRef` */
export interface ParamRef {
  name?: string
  namespace?: string
  parameterNotFoundAction?: string
  selector?: MetaV1.LabelSelector
}

/** `io.k8s.api.admissionregistration.v1.RuleWithOperations` */
export interface RuleWithOperations {
  apiGroups?: string[]
  apiVersions?: string[]
  operations?: string[]
  resources?: string[]
  scope?: string
}

/** `io.k8s.api.admissionregistration.v1.ServiceReference` */
export interface ServiceReference {
  name: string
  namespace: string
  path?: string
  port?: number
}

/** `io.k8s.api.admissionregistration.v1.TypeChecking` */
export interface TypeChecking {
  expressionWarnings?: ExpressionWarning[]
}

/** `io.k8s.api.admissionregistration.v1.ValidatingAdmissionPolicy` */
export interface ValidatingAdmissionPolicy {
  apiVersion?: "admissionregistration.k8s.io/v1"
  kind?: "ValidatingAdmissionPolicy"
  metadata?: MetaV1.ObjectMeta
  spec?: ValidatingAdmissionPolicySpec
  status?: ValidatingAdmissionPolicyStatus
}

/** `io.k8s.api.admissionregistration.v1.ValidatingAdmissionPolicyBinding` */
export interface ValidatingAdmissionPolicyBinding {
  apiVersion?: "admissionregistration.k8s.io/v1"
  kind?: "ValidatingAdmissionPolicyBinding"
  metadata?: MetaV1.ObjectMeta
  spec?: ValidatingAdmissionPolicyBindingSpec
}

/** `io.k8s.api.admissionregistration.v1.ValidatingAdmissionPolicyBindingSpec` */
export interface ValidatingAdmissionPolicyBindingSpec {
  matchResources?: MatchResources
  paramRef?: ParamRef
  policyName?: string
  validationActions?: string[]
}

/** `io.k8s.api.admissionregistration.v1.ValidatingAdmissionPolicySpec` */
export interface ValidatingAdmissionPolicySpec {
  auditAnnotations?: AuditAnnotation[]
  failurePolicy?: string
  matchConditions?: MatchCondition[]
  matchConstraints?: MatchResources
  paramKind?: ParamKind
  validations?: Validation[]
  variables?: Variable[]
}

/** `io.k8s.api.admissionregistration.v1.ValidatingAdmissionPolicyStatus` */
export interface ValidatingAdmissionPolicyStatus {
  conditions?: MetaV1.Condition[]
  observedGeneration?: number
  typeChecking?: TypeChecking
}

/** `io.k8s.api.admissionregistration.v1.ValidatingWebhook` */
export interface ValidatingWebhook {
  admissionReviewVersions: string[]
  clientConfig: WebhookClientConfig
  failurePolicy?: string
  matchConditions?: MatchCondition[]
  matchPolicy?: string
  name: string
  namespaceSelector?: MetaV1.LabelSelector
  objectSelector?: MetaV1.LabelSelector
  rules?: RuleWithOperations[]
  sideEffects: string
  timeoutSeconds?: number
}

/** `io.k8s.api.admissionregistration.v1.ValidatingWebhookConfiguration` */
export interface ValidatingWebhookConfiguration {
  apiVersion?: "admissionregistration.k8s.io/v1"
  kind?: "ValidatingWebhookConfiguration"
  metadata?: MetaV1.ObjectMeta
  webhooks?: ValidatingWebhook[]
}

/** `io.k8s.api.admissionregistration.v1.Validation` */
export interface Validation {
  expression: string
  message?: string
  messageExpression?: string
  reason?: string
}

/** `io.k8s.api.admissionregistration.v1.Variable` */
export interface Variable {
  expression: string
  name: string
}

/** `io.k8s.api.admissionregistration.v1.WebhookClientConfig` */
export interface WebhookClientConfig {
  caBundle?: string
  service?: ServiceReference
  url?: string
}
