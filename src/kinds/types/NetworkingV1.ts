// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"
import type * as CoreV1 from "./CoreV1.js"

/** `io.k8s.api.networking.v1.HTTPIngressPath` */
export interface HTTPIngressPath {
  backend: IngressBackend
  path?: string | undefined
  pathType: string
}

/** `io.k8s.api.networking.v1.HTTPIngressRuleValue` */
export interface HTTPIngressRuleValue {
  paths: ReadonlyArray<HTTPIngressPath>
}

/** `io.k8s.api.networking.v1.IPAddress` */
export interface IPAddress {
  apiVersion?: "networking.k8s.io/v1" | undefined
  kind?: "IPAddress" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: IPAddressSpec | undefined
}

/** `io.k8s.api.networking.v1.IPAddressSpec` */
export interface IPAddressSpec {
  parentRef: ParentReference
}

/** `io.k8s.api.networking.v1.IPBlock` */
export interface IPBlock {
  cidr: string
  except?: ReadonlyArray<string> | undefined
}

/** `io.k8s.api.networking.v1.Ingress` */
export interface Ingress {
  apiVersion?: "networking.k8s.io/v1" | undefined
  kind?: "Ingress" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: IngressSpec | undefined
  status?: IngressStatus | undefined
}

/** `io.k8s.api.networking.v1.IngressBackend` */
export interface IngressBackend {
  resource?: CoreV1.TypedLocalObjectReference | undefined
  service?: IngressServiceBackend | undefined
}

/** `io.k8s.api.networking.v1.IngressClass` */
export interface IngressClass {
  apiVersion?: "networking.k8s.io/v1" | undefined
  kind?: "IngressClass" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: IngressClassSpec | undefined
}

/** `io.k8s.api.networking.v1.IngressClassParametersReference` */
export interface IngressClassParametersReference {
  apiGroup?: string | undefined
  kind: string
  name: string
  namespace?: string | undefined
  scope?: string | undefined
}

/** `io.k8s.api.networking.v1.IngressClassSpec` */
export interface IngressClassSpec {
  controller?: string | undefined
  parameters?: IngressClassParametersReference | undefined
}

/** `io.k8s.api.networking.v1.IngressLoadBalancerIngress` */
export interface IngressLoadBalancerIngress {
  hostname?: string | undefined
  ip?: string | undefined
  ports?: ReadonlyArray<IngressPortStatus> | undefined
}

/** `io.k8s.api.networking.v1.IngressLoadBalancerStatus` */
export interface IngressLoadBalancerStatus {
  ingress?: ReadonlyArray<IngressLoadBalancerIngress> | undefined
}

/** `io.k8s.api.networking.v1.IngressPortStatus` */
export interface IngressPortStatus {
  error?: string | undefined
  port: number
  protocol: string
}

/** `io.k8s.api.networking.v1.IngressRule` */
export interface IngressRule {
  host?: string | undefined
  http?: HTTPIngressRuleValue | undefined
}

/** `io.k8s.api.networking.v1.IngressServiceBackend` */
export interface IngressServiceBackend {
  name: string
  port?: ServiceBackendPort | undefined
}

/** `io.k8s.api.networking.v1.IngressSpec` */
export interface IngressSpec {
  defaultBackend?: IngressBackend | undefined
  ingressClassName?: string | undefined
  rules?: ReadonlyArray<IngressRule> | undefined
  tls?: ReadonlyArray<IngressTLS> | undefined
}

/** `io.k8s.api.networking.v1.IngressStatus` */
export interface IngressStatus {
  loadBalancer?: IngressLoadBalancerStatus | undefined
}

/** `io.k8s.api.networking.v1.IngressTLS` */
export interface IngressTLS {
  hosts?: ReadonlyArray<string> | undefined
  secretName?: string | undefined
}

/** `io.k8s.api.networking.v1.NetworkPolicy` */
export interface NetworkPolicy {
  apiVersion?: "networking.k8s.io/v1" | undefined
  kind?: "NetworkPolicy" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: NetworkPolicySpec | undefined
}

/** `io.k8s.api.networking.v1.NetworkPolicyEgressRule` */
export interface NetworkPolicyEgressRule {
  ports?: ReadonlyArray<NetworkPolicyPort> | undefined
  to?: ReadonlyArray<NetworkPolicyPeer> | undefined
}

/** `io.k8s.api.networking.v1.NetworkPolicyIngressRule` */
export interface NetworkPolicyIngressRule {
  from?: ReadonlyArray<NetworkPolicyPeer> | undefined
  ports?: ReadonlyArray<NetworkPolicyPort> | undefined
}

/** `io.k8s.api.networking.v1.NetworkPolicyPeer` */
export interface NetworkPolicyPeer {
  ipBlock?: IPBlock | undefined
  namespaceSelector?: MetaV1.LabelSelector | undefined
  podSelector?: MetaV1.LabelSelector | undefined
}

/** `io.k8s.api.networking.v1.NetworkPolicyPort` */
export interface NetworkPolicyPort {
  endPort?: number | undefined
  port?: MetaV1.IntOrString | undefined
  protocol?: string | undefined
}

/** `io.k8s.api.networking.v1.NetworkPolicySpec` */
export interface NetworkPolicySpec {
  egress?: ReadonlyArray<NetworkPolicyEgressRule> | undefined
  ingress?: ReadonlyArray<NetworkPolicyIngressRule> | undefined
  podSelector?: MetaV1.LabelSelector | undefined
  policyTypes?: ReadonlyArray<string> | undefined
}

/** `io.k8s.api.networking.v1.ParentReference` */
export interface ParentReference {
  group?: string | undefined
  name: string
  namespace?: string | undefined
  resource: string
}

/** `io.k8s.api.networking.v1.ServiceBackendPort` */
export interface ServiceBackendPort {
  name?: string | undefined
  number?: number | undefined
}

/** `io.k8s.api.networking.v1.ServiceCIDR` */
export interface ServiceCIDR {
  apiVersion?: "networking.k8s.io/v1" | undefined
  kind?: "ServiceCIDR" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  spec?: ServiceCIDRSpec | undefined
  status?: ServiceCIDRStatus | undefined
}

/** `io.k8s.api.networking.v1.ServiceCIDRSpec` */
export interface ServiceCIDRSpec {
  cidrs?: ReadonlyArray<string> | undefined
}

/** `io.k8s.api.networking.v1.ServiceCIDRStatus` */
export interface ServiceCIDRStatus {
  conditions?: ReadonlyArray<MetaV1.Condition> | undefined
}
