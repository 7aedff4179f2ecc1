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
  excludeResourceRules?: ReadonlyArray<NamedRuleWithOperations> | undefined
  matchPolicy?: string | undefined
  namespaceSelector?: MetaV1.LabelSelector | undefined
  objectSelector?: MetaV1.LabelSelector | undefined
  resourceRules?: ReadonlyArray<NamedRuleWithOperations> | undefined
}

/** `io.k8s.api.admissionregistration.v1.MutatingWebhook` */
export interface MutatingWebhook {
  admissionReviewVersions: ReadonlyArray<string>
  clientConfig: WebhookClientConfig
  failurePolicy?: string | undefined
  matchConditions?: ReadonlyArray<MatchCondition> | undefined
  matchPolicy?: string | undefined
  name: string
  namespaceSelector?: MetaV1.LabelSelector | undefined
  objectSelector?: MetaV1.LabelSelector | undefined
  reinvocationPolicy?: string | undefined
  rules?: ReadonlyArray<RuleWithOperations> | undefined
  sideEffects: string
  timeoutSeconds?: number | undefined
}

/** `io.k8s.api.admissionregistration.v1.MutatingWebhookConfiguration` */
export interface MutatingWebhookConfiguration {
  apiVersion?: "admissionregistration.k8s.io/v1" | undefined
  kind?: "MutatingWebhookConfiguration" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  webhooks?: ReadonlyArray<MutatingWebhook> | undefined
}

/** `io.k8s.api.admissionregistration.v1.NamedRuleWithOperations` */
export interface NamedRuleWithOperations {
  apiGroups?: ReadonlyArray<string> | undefined
  apiVersions?: ReadonlyArray<string> | undefined
  operations?: ReadonlyArray<string> | undefined
  resourceNames?: ReadonlyArray<string> | undefined
  resources?: ReadonlyArray<string> | undefined
  scope?: string | undefined
}

/** `io.k8s.api.admissionregistration.v1.ParamKind` */
export interface ParamKind {
  apiVersion?: string | undefined
  kind?: string | undefined
}

/** `io.k8s.api.admissionregistration.v1.ParamRef` */
export interface ParamRef {
  name?: string | undefined
  namespace?: string | undefined
  parameterNotFoundAction?: string | undefined
  selector?: MetaV1.LabelSelector | undefined
}

/** `io.k8s.api.admissionregistration.v1.RuleWithOperations` */
export interface RuleWithOperations {
  apiGroups?: ReadonlyArray<string> | undefined
  apiVersions?: ReadonlyArray<string> | undefined
  operations?: ReadonlyArray<string> | undefined
  resources?: ReadonlyArray<string> | undefined
  scope?: string | undefined
}

/** `io.k8s.api.admissionregistration.v1.ServiceReference` */
export interface ServiceReference {
  name: string
  namespace: string
  path?: string | undefined
  port?: number | undefined
}

/** `io.k8s.api.admissionregistration.v1.TypeChecking` */
export interface TypeChecking {
  expressionWarnings?: ReadonlyArray<ExpressionWarning> | undefined
}

/** `io.k8s.api.admissionregistration.v1.ValidatingAdmissionPolicy` */
export interface ValidatingAdmissionPolicy {
  apiVersion?: "admissionregistration.k8s.io/v1" | undefined
  kind?: "ValidatingAdmissionPolicy" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: ValidatingAdmissionPolicySpec | undefined
  status?: ValidatingAdmissionPolicyStatus | undefined
}

/** `io.k8s.api.admissionregistration.v1.ValidatingAdmissionPolicyBinding` */
export interface ValidatingAdmissionPolicyBinding {
  apiVersion?: "admissionregistration.k8s.io/v1" | undefined
  kind?: "ValidatingAdmissionPolicyBinding" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: ValidatingAdmissionPolicyBindingSpec | undefined
}

/** `io.k8s.api.admissionregistration.v1.ValidatingAdmissionPolicyBindingSpec` */
export interface ValidatingAdmissionPolicyBindingSpec {
  matchResources?: MatchResources | undefined
  paramRef?: ParamRef | undefined
  policyName?: string | undefined
  validationActions?: ReadonlyArray<string> | undefined
}

/** `io.k8s.api.admissionregistration.v1.ValidatingAdmissionPolicySpec` */
export interface ValidatingAdmissionPolicySpec {
  auditAnnotations?: ReadonlyArray<AuditAnnotation> | undefined
  failurePolicy?: string | undefined
  matchConditions?: ReadonlyArray<MatchCondition> | undefined
  matchConstraints?: MatchResources | undefined
  paramKind?: ParamKind | undefined
  validations?: ReadonlyArray<Validation> | undefined
  variables?: ReadonlyArray<Variable> | undefined
}

/** `io.k8s.api.admissionregistration.v1.ValidatingAdmissionPolicyStatus` */
export interface ValidatingAdmissionPolicyStatus {
  conditions?: ReadonlyArray<MetaV1.Condition> | undefined
  observedGeneration?: number | undefined
  typeChecking?: TypeChecking | undefined
}

/** `io.k8s.api.admissionregistration.v1.ValidatingWebhook` */
export interface ValidatingWebhook {
  admissionReviewVersions: ReadonlyArray<string>
  clientConfig: WebhookClientConfig
  failurePolicy?: string | undefined
  matchConditions?: ReadonlyArray<MatchCondition> | undefined
  matchPolicy?: string | undefined
  name: string
  namespaceSelector?: MetaV1.LabelSelector | undefined
  objectSelector?: MetaV1.LabelSelector | undefined
  rules?: ReadonlyArray<RuleWithOperations> | undefined
  sideEffects: string
  timeoutSeconds?: number | undefined
}

/** `io.k8s.api.admissionregistration.v1.ValidatingWebhookConfiguration` */
export interface ValidatingWebhookConfiguration {
  apiVersion?: "admissionregistration.k8s.io/v1" | undefined
  kind?: "ValidatingWebhookConfiguration" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  webhooks?: ReadonlyArray<ValidatingWebhook> | undefined
}

/** `io.k8s.api.admissionregistration.v1.Validation` */
export interface Validation {
  expression: string
  message?: string | undefined
  messageExpression?: string | undefined
  reason?: string | undefined
}

/** `io.k8s.api.admissionregistration.v1.Variable` */
export interface Variable {
  expression: string
  name: string
}

/** `io.k8s.api.admissionregistration.v1.WebhookClientConfig` */
export interface WebhookClientConfig {
  caBundle?: string | undefined
  service?: ServiceReference | undefined
  url?: string | undefined
}
