// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"
import type * as CoreV1 from "./CoreV1.js"

/** `io.k8s.api.node.v1.Overhead` */
export interface Overhead {
  podFixed?: { [k: string]: MetaV1.Quantity } | undefined
}

/** `io.k8s.api.node.v1.RuntimeClass` */
export interface RuntimeClass {
  apiVersion?: "node.k8s.io/v1" | undefined
  handler: string
  kind?: "RuntimeClass" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  overhead?: Overhead | undefined
  scheduling?: Scheduling | undefined
}

/** `io.k8s.api.node.v1.Scheduling` */
export interface Scheduling {
  nodeSelector?: { [k: string]: string } | undefined
  tolerations?: ReadonlyArray<CoreV1.Toleration> | undefined
}
