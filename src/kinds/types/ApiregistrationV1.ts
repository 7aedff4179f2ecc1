// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"

/** `io.k8s.kube-aggregator.pkg.apis.apiregistration.v1.APIService` */
export interface APIService {
  apiVersion?: "apiregistration.k8s.io/v1" | undefined
  kind?: "APIService" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: APIServiceSpec | undefined
  status?: APIServiceStatus | undefined
}

/** `io.k8s.kube-aggregator.pkg.apis.apiregistration.v1.APIServiceCondition` */
export interface APIServiceCondition {
  lastTransitionTime?: MetaV1.Time | null | undefined
  message?: string | undefined
  reason?: string | undefined
  status: string
  type: string
}

/** `io.k8s.kube-aggregator.pkg.apis.apiregistration.v1.APIServiceSpec` */
export interface APIServiceSpec {
  caBundle?: string | undefined
  group?: string | undefined
  groupPriorityMinimum: number
  insecureSkipTLSVerify?: boolean | undefined
  service?: ServiceReference | undefined
  version?: string | undefined
  versionPriority: number
}

/** `io.k8s.kube-aggregator.pkg.apis.apiregistration.v1.APIServiceStatus` */
export interface APIServiceStatus {
  conditions?: ReadonlyArray<APIServiceCondition> | undefined
}

/** `io.k8s.kube-aggregator.pkg.apis.apiregistration.v1.ServiceReference` */
export interface ServiceReference {
  name?: string | undefined
  namespace?: string | undefined
  port?: number | undefined
}
