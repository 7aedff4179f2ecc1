// Generated from a Kubernetes 1.34 API server by `npm run generate`. Do not edit.

import type * as MetaV1 from "../../model/MetaV1.js"
import type * as CoreV1 from "./CoreV1.js"

/** `io.k8s.api.events.v1.Event` */
export interface Event {
  action?: string | undefined
  apiVersion?: "events.k8s.io/v1" | undefined
  deprecatedCount?: number | undefined
  deprecatedFirstTimestamp?: MetaV1.Time | null | undefined
  deprecatedLastTimestamp?: MetaV1.Time | null | undefined
  deprecatedSource?: CoreV1.EventSource | undefined
  eventTime: MetaV1.MicroTime | null
  kind?: "Event" | undefined
  metadata?: MetaV1.ObjectMeta | undefined
  note?: string | undefined
  reason?: string | undefined
  regarding?: CoreV1.ObjectReference | undefined
  related?: CoreV1.ObjectReference | undefined
  reportingController?: string | undefined
  reportingInstance?: string | undefined
  series?: EventSeries | undefined
  type?: string | undefined
}

/** `io.k8s.api.events.v1.EventSeries` */
export interface EventSeries {
  count: number
  lastObservedTime: MetaV1.MicroTime | null
}
