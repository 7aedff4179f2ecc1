// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"

/** `io.k8s.api.rbac.v1.AggregationRule` */
export interface AggregationRule {
  clusterRoleSelectors?: MetaV1.LabelSelector[]
}

/** `io.k8s.api.rbac.v1.ClusterRole` */
export interface ClusterRole {
  aggregationRule?: AggregationRule
  apiVersion?: "rbac.authorization.k8s.io/v1"
  kind?: "ClusterRole"
  metadata?: MetaV1.ObjectMeta
  rules?: PolicyRule[] | null
}

/** `io.k8s.api.rbac.v1.ClusterRoleBinding` */
export interface ClusterRoleBinding {
  apiVersion?: "rbac.authorization.k8s.io/v1"
  kind?: "ClusterRoleBinding"
  metadata?: MetaV1.ObjectMeta
  roleRef: RoleRef
  subjects?: Subject[]
}

/** `io.k8s.api.rbac.v1.PolicyRule` */
export interface PolicyRule {
  apiGroups?: string[]
  nonResourceURLs?: string[]
  resourceNames?: string[]
  resources?: string[]
  verbs: string[]
}

/** `io.k8s.api.rbac.v1.Role` */
export interface Role {
  apiVersion?: "rbac.authorization.k8s.io/v1"
  kind?: "Role"
  metadata?: MetaV1.ObjectMeta
  rules?: PolicyRule[] | null
}

/** `io.k8s.api.rbac.v1.RoleBinding` */
export interface RoleBinding {
  apiVersion?: "rbac.authorization.k8s.io/v1"
  kind?: "RoleBinding"
  metadata?: MetaV1.ObjectMeta
  roleRef: RoleRef
  subjects?: Subject[]
}

/** `io.k8s.api.rbac.v1.RoleRef` */
export interface RoleRef {
  apiGroup: string
  kind: string
  name: string
}

/** `io.k8s.api.rbac.v1.Subject` */
export interface Subject {
  apiGroup?: string
  kind: string
  name: string
  namespace?: string
}
