// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"
import type * as CoreV1 from "./CoreV1.js"

/** `io.k8s.api.events.v1.Event` */
export interface Event {
  action?: string
  apiVersion?: "events.k8s.io/v1"
  deprecatedCount?: number
  deprecatedFirstTimestamp?: MetaV1.Time | null
  deprecatedLastTimestamp?: MetaV1.Time | null
  deprecatedSource?: CoreV1.EventSource
  eventTime: MetaV1.MicroTime | null
  kind?: "Event"
  metadata?: MetaV1.ObjectMeta
  note?: string
  reason?: string
  regarding?: CoreV1.ObjectReference
  related?: CoreV1.ObjectReference
  reportingController?: string
  reportingInstance?: string
  series?: EventSeries
  type?: string
}

/** `io.k8s.api.events.v1.EventSeries` */
export interface EventSeries {
  count: number
  lastObservedTime: MetaV1.MicroTime | null
}
