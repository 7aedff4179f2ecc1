// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"
import type * as CoreV1 from "./CoreV1.js"

/** `io.k8s.api.discovery.v1.Endpoint` */
export interface Endpoint {
  addresses: ReadonlyArray<string>
  conditions?: EndpointConditions | undefined
  deprecatedTopology?: { [k: string]: string } | undefined
  hints?: EndpointHints | undefined
  hostname?: string | undefined
  nodeName?: string | undefined
  targetRef?: CoreV1.ObjectReference | undefined
  zone?: string | undefined
}

/** `io.k8s.api.discovery.v1.EndpointConditions` */
export interface EndpointConditions {
  ready?: boolean | undefined
  serving?: boolean | undefined
  terminating?: boolean | undefined
}

/** `io.k8s.api.discovery.v1.EndpointHints` */
export interface EndpointHints {
  forNodes?: ReadonlyArray<ForNode> | undefined
  forZones?: ReadonlyArray<ForZone> | undefined
}

/** `io.k8s.api.discovery.v1.EndpointPort` */
export interface EndpointPort {
  appProtocol?: string | undefined
  name?: string | undefined
  port?: number | undefined
  protocol?: string | undefined
}

/** `io.k8s.api.discovery.v1.EndpointSlice` */
export interface EndpointSlice {
  addressType: string
  apiVersion?: "discovery.k8s.io/v1" | undefined
  endpoints: ReadonlyArray<Endpoint> | null
  kind?: "EndpointSlice" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  ports?: ReadonlyArray<EndpointPort> | null | undefined
}

/** `io.k8s.api.discovery.v1.ForNode` */
export interface ForNode {
  name: string
}

/** `io.k8s.api.discovery.v1.ForZone` */
export interface ForZone {
  name: string
}
