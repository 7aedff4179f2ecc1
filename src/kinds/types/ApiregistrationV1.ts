// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"

/** `io.k8s.kube-aggregator.pkg.apis.apiregistration.v1.APIService` */
export interface APIService {
  apiVersion?: "apiregistration.k8s.io/v1"
  kind?: "APIService"
  metadata?: MetaV1.ObjectMeta
  spec?: APIServiceSpec
  status?: APIServiceStatus
}

/** `io.k8s.kube-aggregator.pkg.apis.apiregistration.v1.APIServiceCondition` */
export interface APIServiceCondition {
  lastTransitionTime?: MetaV1.Time | null
  message?: string
  reason?: string
  status: string
  type: string
}

/** `io.k8s.kube-aggregator.pkg.apis.apiregistration.v1.APIServiceSpec` */
export interface APIServiceSpec {
  caBundle?: string
  group?: string
  groupPriorityMinimum: number
  insecureSkipTLSVerify?: boolean
  service?: ServiceReference
  version?: string
  versionPriority: number
}

/** `io.k8s.kube-aggregator.pkg.apis.apiregistration.v1.APIServiceStatus` */
export interface APIServiceStatus {
  conditions?: APIServiceCondition[]
}

/** `io.k8s.kube-aggregator.pkg.apis.apiregistration.v1.ServiceReference` */
export interface ServiceReference {
  name?: string
  namespace?: string
  port?: number
}
