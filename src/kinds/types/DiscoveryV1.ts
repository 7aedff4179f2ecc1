// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"
import type * as CoreV1 from "./CoreV1.js"

/** `io.k8s.api.discovery.v1.Endpoint` */
export interface Endpoint {
  addresses: string[]
  conditions?: EndpointConditions
  deprecatedTopology?: {
    [k: string]: string
  }
  hints?: EndpointHints
  hostname?: string
  nodeName?: string
  targetRef?: CoreV1.ObjectReference
  zone?: string
}

/** `io.k8s.api.discovery.v1.EndpointConditions` */
export interface EndpointConditions {
  ready?: boolean
  serving?: boolean
  terminating?: boolean
}

/** `io.k8s.api.discovery.v1.EndpointHints` */
export interface EndpointHints {
  forNodes?: ForNode[]
  forZones?: ForZone[]
}

/** `io.k8s.api.discovery.v1.EndpointPort` */
export interface EndpointPort {
  appProtocol?: string
  name?: string
  port?: number
  protocol?: string
}

/** `io.k8s.api.discovery.v1.EndpointSlice` */
export interface EndpointSlice {
  addressType: string
  apiVersion?: "discovery.k8s.io/v1"
  endpoints: Endpoint[] | null
  kind?: "EndpointSlice"
  metadata?: MetaV1.ObjectMeta
  ports?: EndpointPort[] | null
}

/** `io.k8s.api.discovery.v1.ForNode` */
export interface ForNode {
  name: string
}

/** `io.k8s.api.discovery.v1.ForZone` */
export interface ForZone {
  name: string
}
