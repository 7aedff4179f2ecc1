// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"
import type * as CoreV1 from "./CoreV1.js"

/** `io.k8s.api.networking.v1.HTTPIngressPath` */
export interface HTTPIngressPath {
  backend: IngressBackend
  path?: string
  pathType: string
}

/** `io.k8s.api.networking.v1.HTTPIngressRuleValue` */
export interface HTTPIngressRuleValue {
  paths: HTTPIngressPath[]
}

/** `io.k8s.api.networking.v1.IPAddress` */
export interface IPAddress {
  apiVersion?: "networking.k8s.io/v1"
  kind?: "IPAddress"
  metadata?: MetaV1.ObjectMeta
  spec?: IPAddressSpec
}

/** `io.k8s.api.networking.v1.IPAddressSpec` */
export interface IPAddressSpec {
  parentRef: ParentReference
}

/** `io.k8s.api.networking.v1.IPBlock` */
export interface IPBlock {
  cidr: string
  except?: string[]
}

/** `io.k8s.api.networking.v1.Ingress` */
export interface Ingress {
  apiVersion?: "networking.k8s.io/v1"
  kind?: "Ingress"
  metadata?: MetaV1.ObjectMeta
  spec?: IngressSpec
  status?: IngressStatus
}

/** `io.k8s.api.networking.v1.IngressBackend` */
export interface IngressBackend {
  resource?: CoreV1.TypedLocalObjectReference
  service?: IngressServiceBackend
}

/** `io.k8s.api.networking.v1.IngressClass` */
export interface IngressClass {
  apiVersion?: "networking.k8s.io/v1"
  kind?: "IngressClass"
  metadata?: MetaV1.ObjectMeta
  spec?: IngressClassSpec
}

/** `io.k8s.api.networking.v1.IngressClassParametersReference` */
export interface IngressClassParametersReference {
  apiGroup?: string
  kind: string
  name: string
  namespace?: string
  scope?: string
}

/** `io.k8s.api.networking.v1.IngressClassSpec` */
export interface IngressClassSpec {
  controller?: string
  parameters?: IngressClassParametersReference
}

/** `io.k8s.api.networking.v1.IngressLoadBalancerIngress` */
export interface IngressLoadBalancerIngress {
  hostname?: string
  ip?: string
  ports?: IngressPortStatus[]
}

/** `io.k8s.api.networking.v1.IngressLoadBalancerStatus` */
export interface IngressLoadBalancerStatus {
  ingress?: IngressLoadBalancerIngress[]
}

/** `io.k8s.api.networking.v1.IngressPortStatus` */
export interface IngressPortStatus {
  error?: string
  port: number
  protocol: string
}

/** `io.k8s.api.networking.v1.IngressRule` */
export interface IngressRule {
  host?: string
  http?: HTTPIngressRuleValue
}

/** `io.k8s.api.networking.v1.IngressServiceBackend` */
export interface IngressServiceBackend {
  name: string
  port?: ServiceBackendPort
}

/** `io.k8s.api.networking.v1.IngressSpec` */
export interface IngressSpec {
  defaultBackend?: IngressBackend
  ingressClassName?: string
  rules?: IngressRule[]
  tls?: IngressTLS[]
}

/** `io.k8s.api.networking.v1.IngressStatus` */
export interface IngressStatus {
  loadBalancer?: IngressLoadBalancerStatus
}

/** `io.k8s.api.networking.v1.IngressTLS` */
export interface IngressTLS {
  hosts?: string[]
  secretName?: string
}

/** `io.k8s.api.networking.v1.NetworkPolicy` */
export interface NetworkPolicy {
  apiVersion?: "networking.k8s.io/v1"
  kind?: "NetworkPolicy"
  metadata?: MetaV1.ObjectMeta
  spec?: NetworkPolicySpec
}

/** `io.k8s.api.networking.v1.NetworkPolicyEgressRule` */
export interface NetworkPolicyEgressRule {
  ports?: NetworkPolicyPort[]
  to?: NetworkPolicyPeer[]
}

/** `io.k8s.api.networking.v1.NetworkPolicyIngressRule` */
export interface NetworkPolicyIngressRule {
  from?: NetworkPolicyPeer[]
  ports?: NetworkPolicyPort[]
}

/** `io.k8s.api.networking.v1.NetworkPolicyPeer` */
export interface NetworkPolicyPeer {
  ipBlock?: IPBlock
  namespaceSelector?: MetaV1.LabelSelector
  podSelector?: MetaV1.LabelSelector
}

/** `io.k8s.api.networking.v1.NetworkPolicyPort` */
export interface NetworkPolicyPort {
  endPort?: number
  port?: MetaV1.IntOrString
  protocol?: string
}

/** `io.k8s.api.networking.v1.NetworkPolicySpec` */
export interface NetworkPolicySpec {
  egress?: NetworkPolicyEgressRule[]
  ingress?: NetworkPolicyIngressRule[]
  podSelector?: MetaV1.LabelSelector
  policyTypes?: string[]
}

/** `io.k8s.api.networking.v1.ParentReference` */
export interface ParentReference {
  group?: string
  name: string
  namespace?: string
  resource: string
}

/** `io.k8s.api.networking.v1.ServiceBackendPort` */
export interface ServiceBackendPort {
  name?: string
  number?: number
}

/** `io.k8s.api.networking.v1.ServiceCIDR` */
export interface ServiceCIDR {
  apiVersion?: "networking.k8s.io/v1"
  kind?: "ServiceCIDR"
  metadata?: MetaV1.ObjectMeta
  spec?: ServiceCIDRSpec
  status?: ServiceCIDRStatus
}

/** `io.k8s.api.networking.v1.ServiceCIDRSpec` */
export interface ServiceCIDRSpec {
  cidrs?: string[]
}

/** `io.k8s.api.networking.v1.ServiceCIDRStatus` */
export interface ServiceCIDRStatus {
  conditions?: MetaV1.Condition[]
}
