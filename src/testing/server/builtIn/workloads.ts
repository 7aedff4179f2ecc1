import { at } from "../../../internal/json.js"
import { listOf, recordOf, selects } from "../document.js"
import { checkAutoscaler } from "./autoscalers.js"
import { checkLabels, checkSelector, checkShare, LABEL, LABEL_VALUE, type Part, type Rules } from "./fields.js"
import { checkPodTemplate, differs, except } from "./pods.js"
import { SCHEDULE, TIME_ZONE } from "./schedules.js"
import { checkClaimSpec } from "./storage.js"
import { checkDaemonSetStrategy, checkDeploymentStrategy, checkStatefulSetStrategy } from "./strategies.js"

const checkMatch = (spec: Part, selector: unknown): void => {
  const labels = spec.at("template.metadata.labels")
  if (!selects(selector, labels.value)) labels.refuse("Invalid", "`selector` does not match template `labels`")
}

const checkLongRunning = (spec: Part, claims?: ReadonlyArray<unknown>): void => {
  spec.at("replicas").atLeast(0)
  spec.at("minReadySeconds").atLeast(0)
  checkPodTemplate(spec.at("template"), claims)
  spec.at("template.spec.restartPolicy").oneOf("Always")
  const deadline = spec.at("template.spec.activeDeadlineSeconds")
  if (deadline.isSet) deadline.refuse("Forbidden", "it is not supported in this kind")
}

const checkSelection = (spec: Part): void => {
  const [selector, before] = [spec.at("selector"), spec.causes.length]
  checkSelector(selector)
  const isMalformed = spec.causes.length > before
  if (isMalformed) selector.refuse("Invalid", "invalid label selector")
  else if (!selector.isSet) selector.required()
  else if (selector.isEmpty) selector.refuse("Invalid", "an empty selector is invalid")
  if (!isMalformed) checkMatch(spec, selector.value)
}

const checkReplicated = (object: Part): void => {
  const spec = object.at("spec")
  checkSelection(spec)
  checkLongRunning(spec)
  spec.at("selector").immutable()
}

const MUTABLE_IN_STATEFUL_SET = [
  "replicas",
  "ordinals",
  "template",
  "updateStrategy",
  "revisionHistoryLimit",
  "persistentVolumeClaimRetentionPolicy",
  "minReadySeconds",
]

const fixedInStatefulSet = (spec: unknown): unknown => ({
  ...except(spec, ...MUTABLE_IN_STATEFUL_SET),
  volumeClaimTemplates: listOf(at(spec, "volumeClaimTemplates")).map((it) =>
    except(it, "apiVersion", "kind", "status"),
  ),
})

const checkJobSpec = (spec: Part): void => {
  for (const field of [
    "parallelism",
    "completions",
    "backoffLimit",
    "activeDeadlineSeconds",
    "ttlSecondsAfterFinished",
  ])
    spec.at(field).atLeast(0)
  spec.at("completionMode").oneOf("NonIndexed", "Indexed")
  checkPodTemplate(spec.at("template"))
  const policy = spec.at("template.spec.restartPolicy")
  if (policy.isEmpty || policy.text === "Always") policy.refuse("Required", 'valid values: "OnFailure", "Never"')
  else if (policy.text !== "Never" && spec.at("podFailurePolicy").isSet)
    policy.refuse("Invalid", 'must be "Never" when there is a podFailurePolicy')
  if (spec.at("completionMode").text === "Indexed" && spec.at("parallelism").isSet) spec.at("completions").required()
}

/** A Job that is suspended and has never started may still be told where to run. */
const fixedInSuspendedJob = (template: unknown): unknown => ({
  ...except(at(template, "spec"), "nodeSelector", "tolerations", "schedulingGates", "affinity"),
  affinity: except(at(template, "spec", "affinity"), "nodeAffinity"),
})

export const WORKLOAD_RULES: Rules = {
  "deployments.apps": (object) => {
    checkReplicated(object)
    checkDeploymentStrategy(object.at("spec.strategy"))
    object.at("spec.revisionHistoryLimit").atLeast(0)
    const deadline = object.at("spec.progressDeadlineSeconds")
    if (Number(deadline.value ?? 600) <= Number(object.at("spec.minReadySeconds").value ?? 0))
      deadline.refuse("Invalid", "must be greater than minReadySeconds, and defaults to 600")
  },
  "replicasets.apps": checkReplicated,
  "daemonsets.apps": (object) => {
    checkReplicated(object)
    checkDaemonSetStrategy(object.at("spec.updateStrategy"))
  },
  replicationcontrollers: (object) => {
    const spec = object.at("spec")
    checkLabels(spec.at("selector"))
    checkMatch(spec, { matchLabels: recordOf(spec.at("selector").value) })
    checkLongRunning(spec)
  },
  "statefulsets.apps": (object) => {
    const spec = object.at("spec")
    const claims = spec.at("volumeClaimTemplates").items
    checkSelection(spec)
    checkLongRunning(
      spec,
      claims.map((claim) => claim.at("metadata.name").value),
    )
    checkStatefulSetStrategy(spec.at("updateStrategy"))
    spec.at("podManagementPolicy").oneOf("OrderedReady", "Parallel")
    for (const [when, policy] of spec.at("persistentVolumeClaimRetentionPolicy").entries)
      policy.as(`spec.persistentVolumeClaimRetentionPolicy.${when}`).oneOf("Retain", "Delete")
    if (differs(spec, fixedInStatefulSet))
      spec.refuse("Forbidden", `updates to fields other than '${MUTABLE_IN_STATEFUL_SET.join("', '")}' are forbidden`)
    if (object.isUpdate) return
    spec.at("serviceName").optional(LABEL)
    for (const claim of claims) checkClaimSpec(claim.at("spec"))
  },
  "jobs.batch": (job) => {
    const spec = job.at("spec")
    const [selector, template] = [spec.at("selector"), spec.at("template")]
    checkJobSpec(spec)
    if (spec.at("manualSelector").value) {
      if (selector.required()) checkMatch(spec, selector.value)
    } else if (!job.isUpdate) {
      // The Job's name becomes a label of its Pods, and a Job without labels takes theirs.
      const [name, labels] = [job.at("metadata.name").text, job.at("metadata.labels")]
      if (labels.isEmpty && template.at("metadata.labels").isSet) labels.check(name, LABEL_VALUE)
      template.at("labels").check(name, LABEL_VALUE)
      if (!selector.isEmpty) selector.refuse("Invalid", "`selector` is generated, unless `manualSelector` is true")
    }
    selector.immutable()
    spec.at("completionMode").immutable("NonIndexed")
    if (spec.at("completionMode").text !== "Indexed")
      spec.at("completions").immutable(spec.at("parallelism").old === undefined ? 1 : undefined)
    const isWaiting = spec.at("suspend").old === true && job.at("status.startTime").old === undefined
    if (differs(template, isWaiting ? fixedInSuspendedJob : undefined)) template.refuse("Invalid", "field is immutable")
  },
  "cronjobs.batch": (object) => {
    const spec = object.at("spec")
    spec.at("schedule").matches(SCHEDULE)
    const zone = spec.at("timeZone")
    if (zone.isSet && zone.value !== zone.old) zone.check(zone.text, TIME_ZONE)
    for (const field of ["startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit"])
      spec.at(field).atLeast(0)
    spec.at("concurrencyPolicy").oneOf("Allow", "Forbid", "Replace")
    checkJobSpec(spec.at("jobTemplate.spec"))
  },
  "poddisruptionbudgets.policy": (object) => {
    const spec = object.at("spec")
    const limits = [spec.at("minAvailable"), spec.at("maxUnavailable")]
    if (limits.every(({ isSet }) => isSet)) spec.refuse("Invalid", "minAvailable and maxUnavailable cannot be both set")
    for (const limit of limits) checkShare(limit)
    spec.at("unhealthyPodEvictionPolicy").oneOf("AlwaysAllow", "IfHealthyBudget")
    checkSelector(spec.at("selector"))
  },
  "horizontalpodautoscalers.autoscaling": checkAutoscaler,
}
