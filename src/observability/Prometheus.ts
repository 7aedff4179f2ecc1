import * as Effect from "effect/Effect"
import * as Metric from "effect/Metric"
import { collectors } from "../controller/metrics.js"
import { seriesOf } from "../edition/effect3/series.js"
import { format } from "./textFormat.js"

/** The `Content-Type` with which to serve {@link text}. */
export const contentType = "text/plain; version=0.0.4; charset=utf-8"

/**
 * Every Effect metric of this process, the SDK's and your own, in Prometheus's text format. Names are changed only as
 * far as the format demands, and a counter's ends in `_total`.
 */
export const text: Effect.Effect<string> = /* @__PURE__ */ Effect.suspend(() => {
  for (const collect of collectors) collect()
  return Effect.map(Metric.snapshot, (pairs) => format(pairs.flatMap(seriesOf)))
})
