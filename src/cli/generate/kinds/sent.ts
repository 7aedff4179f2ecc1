// Where the JSON that a server sends differs from what its OpenAPI documents say.
import type { ApiSchema, ApiSchemas } from "./server.js"

type FieldsByType = Readonly<Record<string, ReadonlyArray<string>>>

const EXTENSIONS = "io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1"

const string = { type: "string" }
const props = { $ref: `${EXTENSIONS}.JSONSchemaProps` }

const REPLACED: ApiSchemas = {
  // A server also takes a number, and always answers with a string.
  "io.k8s.apimachinery.pkg.api.resource.Quantity": string,
  // The documents give these no shape.
  [`${EXTENSIONS}.JSONSchemaPropsOrArray`]: { oneOf: [props, { type: "array", items: props }] },
  [`${EXTENSIONS}.JSONSchemaPropsOrBool`]: { oneOf: [props, { type: "boolean" }] },
  [`${EXTENSIONS}.JSONSchemaPropsOrStringArray`]: { oneOf: [props, { type: "array", items: string }] },
}

// Go writes `null` for an empty slice or a nil pointer whose tag lacks `omitempty`, and for a zero time that is not a
// pointer, whatever its tag. The documents mark none of these as nullable. So a field is nullable here if it is a required
// list, the time of a condition, or in NULLABLE. The lists follow the Go types of Kubernetes 1.25 to 1.34.

/** Required lists that a server never leaves empty: it refuses that, or fills them in. */
const NEVER_EMPTY: FieldsByType = {
  "admissionregistration.v1.MutatingWebhook": ["admissionReviewVersions"],
  "admissionregistration.v1.ValidatingWebhook": ["admissionReviewVersions"],
  "apiextensions.v1.CustomResourceDefinitionSpec": ["versions"],
  "apiextensions.v1.WebhookConversion": ["conversionReviewVersions"],
  "authentication.v1.TokenRequestSpec": ["audiences"],
  "authorization.v1.NonResourceRule": ["verbs"],
  "authorization.v1.ResourceRule": ["verbs"],
  "batch.v1.PodFailurePolicyOnExitCodesRequirement": ["values"],
  "batch.v1.SuccessPolicy": ["rules"],
  "core.v1.CephFSPersistentVolumeSource": ["monitors"],
  "core.v1.CephFSVolumeSource": ["monitors"],
  "core.v1.NodeSelector": ["nodeSelectorTerms"],
  "core.v1.PodSpec": ["containers"],
  "core.v1.RBDPersistentVolumeSource": ["monitors"],
  "core.v1.RBDVolumeSource": ["monitors"],
  "core.v1.TopologySelectorLabelRequirement": ["values"],
  "discovery.v1.Endpoint": ["addresses"],
  "flowcontrol.v1.NonResourcePolicyRule": ["nonResourceURLs", "verbs"],
  "flowcontrol.v1.PolicyRulesWithSubjects": ["subjects"],
  "flowcontrol.v1.ResourcePolicyRule": ["apiGroups", "resources", "verbs"],
  "networking.v1.HTTPIngressRuleValue": ["paths"],
  "rbac.v1.PolicyRule": ["verbs"],
}

const NULLABLE: FieldsByType = {
  "apiextensions.v1.CustomResourceDefinitionStatus": ["conditions", "storedVersions"],
  "authentication.v1.TokenRequestSpec": ["boundObjectRef"],
  "autoscaling.v2.HorizontalPodAutoscalerStatus": ["currentMetrics"],
  // These three fields only on older servers.
  "batch.v1.PodFailurePolicyOnExitCodesRequirement": ["containerName"],
  "batch.v1.PodFailurePolicyRule": ["onExitCodes", "onPodConditions"],
  "core.v1.AzureFilePersistentVolumeSource": ["secretNamespace"],
  "core.v1.ContainerImage": ["names"],
  "core.v1.ContainerStateRunning": ["startedAt"],
  "core.v1.ContainerStateTerminated": ["finishedAt", "startedAt"],
  "core.v1.Event": ["eventTime", "firstTimestamp", "lastTimestamp"],
  "core.v1.EventSeries": ["lastObservedTime"],
  "core.v1.GRPCAction": ["service"],
  "core.v1.ProjectedVolumeSource": ["sources"],
  "core.v1.ScaleIOPersistentVolumeSource": ["secretRef"],
  "core.v1.ScaleIOVolumeSource": ["secretRef"],
  "core.v1.TypedLocalObjectReference": ["apiGroup"],
  "core.v1.TypedObjectReference": ["apiGroup"],
  "discovery.v1.EndpointSlice": ["ports"],
  "events.v1.Event": ["deprecatedFirstTimestamp", "deprecatedLastTimestamp", "eventTime"],
  "events.v1.EventSeries": ["lastObservedTime"],
  "flowcontrol.v1.ResourcePolicyRule": ["namespaces"],
  // Before 1.34, in a template, in a review, and in an object that a webhook sees before its creation.
  "meta.v1.ObjectMeta": ["creationTimestamp"],
  "rbac.v1.ClusterRole": ["rules"],
  "rbac.v1.Role": ["rules"],
  "resource.v1.AllocatedDeviceStatus": ["conditions"],
  "resource.v1.CapacityRequestPolicy": ["default"],
  "resource.v1.DeviceClaim": ["requests"],
  "resource.v1.ResourceSliceSpec": ["devices"],
  "storage.v1.CSINodeDriver": ["topologyKeys"],
  "storage.v1.VolumeError": ["time"],
}

const isNullable = (
  type: string,
  { required = [] }: ApiSchema,
  field: string,
  { type: fieldType }: ApiSchema,
): boolean =>
  NULLABLE[type]?.includes(field) ||
  (fieldType === "array" && required.includes(field) && !NEVER_EMPTY[type]?.includes(field)) ||
  // The time of `meta.v1.Condition` is validated, and those of each kind's own conditions are not.
  (/\w+Condition$/.test(type) && /^last\w+Time$/.test(field))

/** The server's schemas by name, as they describe what it sends. */
export const asSent = (schemas: ApiSchemas): ApiSchemas => {
  const adjusted = { ...structuredClone(schemas), ...REPLACED }
  const byType = new Map(
    Object.entries(adjusted).map(([name, schema]) => [name.split(".").slice(-3).join("."), schema]),
  )
  for (const [type, fields] of [...Object.entries(NEVER_EMPTY), ...Object.entries(NULLABLE)]) {
    const unknown = fields.find((field) => byType.get(type)?.properties?.[field] === undefined)
    if (unknown) throw new Error(`The server has no field ${unknown} in ${type}.`)
  }
  for (const [type, schema] of byType) {
    for (const [field, child] of Object.entries(schema.properties ?? {})) {
      if (isNullable(type, schema, field, child)) child.nullable = true
    }
  }
  // No server sends this field.
  Object.assign(byType.get("core.v1.Secret")?.properties?.stringData?.additionalProperties ?? {}, { redactable: true })
  return adjusted
}
