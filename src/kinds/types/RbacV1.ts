// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"

/** `io.k8s.api.rbac.v1.AggregationRule` */
export interface AggregationRule {
  clusterRoleSelectors?: ReadonlyArray<MetaV1.LabelSelector> | undefined
}

/** `io.k8s.api.rbac.v1.ClusterRole` */
export interface ClusterRole {
  aggregationRule?: AggregationRule | undefined
  apiVersion?: "rbac.authorization.k8s.io/v1" | undefined
  kind?: "ClusterRole" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  rules?: ReadonlyArray<PolicyRule> | null | undefined
}

/** `io.k8s.api.rbac.v1.ClusterRoleBinding` */
export interface ClusterRoleBinding {
  apiVersion?: "rbac.authorization.k8s.io/v1" | undefined
  kind?: "ClusterRoleBinding" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  roleRef: RoleRef
  subjects?: ReadonlyArray<Subject> | undefined
}

/** `io.k8s.api.rbac.v1.PolicyRule` */
export interface PolicyRule {
  apiGroups?: ReadonlyArray<string> | undefined
  nonResourceURLs?: ReadonlyArray<string> | undefined
  resourceNames?: ReadonlyArray<string> | undefined
  resources?: ReadonlyArray<string> | undefined
  verbs: ReadonlyArray<string>
}

/** `io.k8s.api.rbac.v1.Role` */
export interface Role {
  apiVersion?: "rbac.authorization.k8s.io/v1" | undefined
  kind?: "Role" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  rules?: ReadonlyArray<PolicyRule> | null | undefined
}

/** `io.k8s.api.rbac.v1.RoleBinding` */
export interface RoleBinding {
  apiVersion?: "rbac.authorization.k8s.io/v1" | undefined
  kind?: "RoleBinding" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  roleRef: RoleRef
  subjects?: ReadonlyArray<Subject> | undefined
}

/** `io.k8s.api.rbac.v1.RoleRef` */
export interface RoleRef {
  apiGroup: string
  kind: string
  name: string
}

/** `io.k8s.api.rbac.v1.Subject` */
export interface Subject {
  apiGroup?: string | undefined
  kind: string
  name: string
  namespace?: string | undefined
}
