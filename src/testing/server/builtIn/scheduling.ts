// What a Pod says about where it may run.
import { checkLabels, checkSelector, LABEL_VALUE, type Part, QUALIFIED_NAME } from "./fields.js"

const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
const PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"

const checkNodeTerm = (term: Part): void => {
  for (const expression of term.at("matchExpressions").items) {
    const [key, operator, values] = [expression.at("key"), expression.at("operator"), expression.at("values")]
    if (operator.text === "In" || operator.text === "NotIn") values.required()
    else if (operator.text === "Gt" || operator.text === "Lt") {
      if (values.items.length !== 1) values.refuse("Required", "must be a single value for this operator")
    } else if (operator.text !== "Exists" && operator.text !== "DoesNotExist")
      operator.refuse("Invalid", "not a valid selector operator")
    else if (!values.isEmpty) values.refuse("Forbidden", "may not be specified for this operator")
    key.check(key.text, QUALIFIED_NAME)
  }
}

const checkPodTerm = (term: Part): void => {
  term.at("topologyKey").matches(QUALIFIED_NAME)
  checkSelector(term.at("labelSelector"))
  checkSelector(term.at("namespaceSelector"))
}

const checkAffinity = (affinity: Part): void => {
  if (!affinity.isSet) return
  const preferred = (kind: string, field: string, check: (term: Part) => void): void => {
    for (const term of affinity.at(`${kind}.${PREFERRED}`).items) {
      term.at("weight").between(1, 100)
      check(term.at(field))
    }
  }
  const nodes = affinity.at(`nodeAffinity.${REQUIRED}`)
  if (nodes.isSet) nodes.at("nodeSelectorTerms").required()
  for (const term of nodes.at("nodeSelectorTerms").items) checkNodeTerm(term)
  preferred("nodeAffinity", "preference", checkNodeTerm)
  for (const kind of ["podAffinity", "podAntiAffinity"]) {
    for (const term of affinity.at(`${kind}.${REQUIRED}`).items) checkPodTerm(term)
    preferred(kind, "podAffinityTerm", checkPodTerm)
  }
}

const checkSpread = (constraints: ReadonlyArray<Part>): void => {
  const pairOf = (it: Part): string => `${it.at("topologyKey").text}, ${it.at("whenUnsatisfiable").text}`
  for (const [index, constraint] of constraints.entries()) {
    constraint.at("maxSkew").between(1, 2 ** 31 - 1)
    constraint.at("topologyKey").required()
    constraint.at("whenUnsatisfiable").mustBe("DoNotSchedule", "ScheduleAnyway")
    checkSelector(constraint.at("labelSelector"))
    const later = new Set(constraints.slice(index + 1).map(pairOf))
    constraint.at("{topologyKey, whenUnsatisfiable}").unique(later, pairOf(constraint))
  }
}

const checkToleration = (toleration: Part): void => {
  const [key, operator, effect] = [toleration.at("key"), toleration.at("operator"), toleration.at("effect")]
  const value = toleration.at("value").as(operator.path)
  key.optional(QUALIFIED_NAME)
  operator.oneOf("Equal", "Exists")
  if (operator.text === "Exists" ? !value.isEmpty : key.isEmpty)
    operator.refuse("Invalid", "must be Exists if the key is empty, and then the value must be empty")
  else value.optional(LABEL_VALUE)
  effect.oneOf("NoSchedule", "PreferNoSchedule", "NoExecute")
  if (toleration.at("tolerationSeconds").isSet && effect.text !== "NoExecute")
    effect.refuse("Invalid", "must be NoExecute when `tolerationSeconds` is set")
}

export const checkScheduling = (spec: Part): void => {
  checkLabels(spec.at("nodeSelector"))
  checkAffinity(spec.at("affinity"))
  checkSpread(spec.at("topologySpreadConstraints").items)
  for (const toleration of spec.at("tolerations").items) checkToleration(toleration)
}
