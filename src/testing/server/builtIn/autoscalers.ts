import { own } from "../../../internal/json.js"
import type { Part } from "./fields.js"

/** By the type of a metric: the field that describes it, and those of which its target needs one. */
const METRICS: Readonly<Record<string, readonly [source: string, target: string, alternative?: string]>> = {
  ContainerResource: ["containerResource", "averageUtilization", "averageValue"],
  External: ["external", "averageValue", "value"],
  Object: ["object", "averageValue", "value"],
  Pods: ["pods", "averageValue"],
  Resource: ["resource", "averageUtilization", "averageValue"],
}

const checkMetric = (metric: Part): void => {
  metric.at("type").mustBe(...Object.keys(METRICS))
  const fields = own(METRICS, metric.at("type").text)
  if (fields === undefined) return
  const [field, amount, alternative = amount] = fields
  const source = metric.at(field)
  if (!source.required()) return
  source.at(amount === "averageUtilization" ? "name" : "metric.name").required()
  const target = source.at("target")
  target.at("type").mustBe("Utilization", "Value", "AverageValue")
  target.at("averageUtilization").atLeast(1)
  if (!target.at(alternative).isSet) target.at(amount).required()
}

const checkBehavior = (rules: Part): void => {
  rules.at("stabilizationWindowSeconds").between(0, 3600)
  rules.at("selectPolicy").oneOf("Max", "Min", "Disabled")
  for (const policy of rules.at("policies").items) {
    policy.at("type").mustBe("Pods", "Percent")
    policy.at("value").between(1, 2 ** 31 - 1)
    policy.at("periodSeconds").between(1, 1800)
  }
}

export const checkAutoscaler = (object: Part): void => {
  const spec = object.at("spec")
  spec.at("minReplicas").atLeast(1)
  spec.at("maxReplicas").between(Math.max(1, Number(spec.at("minReplicas").value ?? 1)), 2 ** 31 - 1)
  spec.at("scaleTargetRef.kind").required()
  spec.at("scaleTargetRef.name").required()
  for (const metric of spec.at("metrics").items) checkMetric(metric)
  checkBehavior(spec.at("behavior.scaleUp"))
  checkBehavior(spec.at("behavior.scaleDown"))
}
