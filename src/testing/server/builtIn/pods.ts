import { at, own, sameJson } from "../../../internal/json.js"
import { listOf, mapFields, recordOf } from "../document.js"
import { checkContainer, checkRelativePath } from "./containers.js"
import { checkAnnotations, checkLabels, LABEL, type Part, quantityOf, type Rules, SUBDOMAIN } from "./fields.js"
import { checkScheduling } from "./scheduling.js"
import { checkSecurityContext } from "./security.js"

/** The field that each of the common sources of a volume must have. */
const SOURCES = {
  configMap: "name",
  secret: "secretName",
  persistentVolumeClaim: "claimName",
  hostPath: "path",
  csi: "driver",
  nfs: "server",
  ephemeral: "volumeClaimTemplate",
}

const HOST_PATH_TYPES = [
  "DirectoryOrCreate",
  "Directory",
  "FileOrCreate",
  "File",
  "Socket",
  "CharDevice",
  "BlockDevice",
]

/** Gives the names of the volumes that are valid, since only those can be mounted. */
const checkVolumes = (volumes: Part): Set<unknown> => {
  const names = new Set<unknown>()
  for (const volume of volumes.items) {
    const [name, before] = [volume.at("name"), volume.causes.length]
    name.matches(LABEL)
    name.unique(new Set(names))
    const sources = volume.entries.map(([key]) => key).filter((key) => key !== "name")
    // A real server goes by the order of its own struct, and so may name the other one.
    for (const another of sources.slice(1))
      volume.at(another).refuse("Forbidden", "may not specify more than 1 volume type")
    const [kind = ""] = sources
    const [source, needed] = [volume.at(kind), own(SOURCES, kind)]
    if (needed !== undefined) {
      source.at(needed).required()
      source.at("defaultMode").between(0, 0o777)
      for (const item of source.at("items").items) {
        item.at("key").required()
        if (item.at("path").required()) checkRelativePath(item.at("path"))
      }
    }
    if (kind === "hostPath") source.at("type").oneOf(...HOST_PATH_TYPES)
    if (volume.causes.length === before) names.add(name.value)
  }
  return names
}

const ONLY_LONG_RUNNING = ["lifecycle", "livenessProbe", "readinessProbe", "startupProbe"]

/** `claims` are the volumes that a StatefulSet adds. */
const checkPodSpec = (spec: Part, claims: ReadonlyArray<unknown>): void => {
  const volumes = new Set([...checkVolumes(spec.at("volumes")), ...claims])
  const names = new Set<unknown>()
  spec.at("containers").required()
  for (const container of [...spec.at("containers").items, ...spec.at("initContainers").items])
    checkContainer(container, names, volumes)
  for (const container of spec.at("initContainers").items) {
    for (const field of container.at("restartPolicy").isSet ? [] : ONLY_LONG_RUNNING)
      if (container.at(field).isSet)
        container.at(field).refuse("Forbidden", "an init container needs restartPolicy: Always for it")
  }
  spec.at("restartPolicy").oneOf("Always", "OnFailure", "Never")
  spec.at("dnsPolicy").oneOf("ClusterFirstWithHostNet", "ClusterFirst", "Default", "None")
  spec.at("serviceAccountName").optional(SUBDOMAIN)
  spec.at("hostname").optional(LABEL)
  spec.at("subdomain").optional(LABEL)
  spec.at("priorityClassName").optional(SUBDOMAIN)
  if (spec.at("dnsPolicy").text === "None") {
    const config = spec.at("dnsConfig")
    if (config.isSet) config.at("nameservers").required()
    else config.required()
  }
  checkSecurityContext(spec.at("securityContext"))
  checkScheduling(spec)
}

export const checkPodTemplate = (template: Part, claims: ReadonlyArray<unknown> = []): void => {
  checkLabels(template.at("metadata.labels").as(`${template.path}.labels`))
  checkAnnotations(template.at("metadata.annotations").as(`${template.path}.annotations`))
  checkPodSpec(template.at("spec"), claims)
}

/** What a real server fills in, by the name of the field. None is stored here, so a comparison must overlook them. */
const DEFAULTS: Readonly<Record<string, unknown>> = {
  defaultMode: 0o644,
  dnsPolicy: "ClusterFirst",
  podManagementPolicy: "OrderedReady",
  protocol: "TCP",
  restartPolicy: "Always",
  schedulerName: "default-scheduler",
  terminationGracePeriodSeconds: 30,
  terminationMessagePath: "/dev/termination-log",
  terminationMessagePolicy: "File",
  volumeMode: "Filesystem",
}

const pullPolicyOf = (image: unknown): string => (/:(?!latest$)[^/]+$/.test(String(image)) ? "IfNotPresent" : "Always")

/** A spec without its defaults and empty structs, and with each quantity as its amount. */
const comparable = (value: unknown, name = ""): unknown => {
  if (Array.isArray(value)) return value.map((item) => comparable(item))
  if (typeof value !== "object") return value === own(DEFAULTS, name) || value === "" ? undefined : value
  const fields = mapFields(recordOf(value), (field, key) => {
    if (name === "requests" || name === "limits") return quantityOf(field)?.nanos
    return key === "imagePullPolicy" && field === pullPolicyOf(at(value, "image")) ? undefined : comparable(field, key)
  })
  return Object.keys(fields).length === 0 ? undefined : fields
}

/** Whether an update changes a part, once `fixed` has taken out of it what may change. */
export const differs = (part: Part, fixed: (value: unknown) => unknown = (value) => value): boolean =>
  part.hasChanged() && !sameJson(comparable(fixed(part.value)), comparable(fixed(part.old)))

export const except = (value: unknown, ...fields: ReadonlyArray<string>): Record<string, unknown> =>
  mapFields(recordOf(value), (field, key) => (fields.includes(key) ? undefined : field))

/** A Pod that a scheduling gate holds back may still be told where to run. */
const fixedInPod = (spec: unknown, isGated: boolean): unknown => {
  const withoutImages = (field: string): unknown => listOf(at(spec, field)).map((it) => except(it, "image"))
  return {
    ...except(
      spec,
      "activeDeadlineSeconds",
      "tolerations",
      "schedulingGates",
      ...(isGated ? ["nodeSelector", "affinity"] : []),
    ),
    containers: withoutImages("containers"),
    initContainers: withoutImages("initContainers"),
  }
}

export const POD_RULES: Rules = {
  pods: (pod) => {
    const spec = pod.at("spec")
    checkPodSpec(spec, [])
    const resized = [spec.at("containers"), spec.at("initContainers")].find(
      ({ value, old }) => pod.isUpdate && listOf(value).length !== listOf(old).length,
    )
    if (resized) resized.refuse("Forbidden", "pod updates may not add or remove containers")
    else if (differs(spec, (value) => fixedInPod(value, spec.at("schedulingGates").old !== undefined)))
      spec.refuse(
        "Forbidden",
        "pod updates may not change fields other than images, activeDeadlineSeconds and tolerations",
      )
  },
  podtemplates: (object) => checkPodTemplate(object.at("template")),
}
