// Release 0.1.0 took its types from `kubernetes-types` 1.30. Values of those types stay assignable to and from the
// generated ones, so the generated ones depart from the server's documents in the ways that are listed here.

const CORE = "io.k8s.api.core.v1"
const EXTENSIONS = "io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1"

const string = { type: "string" }
const ref = (name) => ({ $ref: name })
const props = ref(`${EXTENSIONS}.JSONSchemaProps`)

/** Whether a field is required, where the two differ. A server still sends the two that became optional. */
const REQUIRED = {
  [`${CORE}.HostAlias`]: { ip: false },
  [`${CORE}.HostIP`]: { ip: false },
  [`${CORE}.PodIP`]: { ip: false },
  "io.k8s.api.apps.v1.StatefulSetSpec": { serviceName: true },
  "io.k8s.api.authorization.v1.ResourceRule": { verbs: false },
  "io.k8s.api.networking.v1.NetworkPolicySpec": { podSelector: true },
}

/** Fields that were removed after 1.30. */
const REMOVED = {
  [`${CORE}.PodResourceClaim`]: { source: { ...ref(`${CORE}.ClaimSource`), deprecated: true } },
}

const REPLACED = {
  [`${CORE}.ClaimSource`]: {
    type: "object",
    properties: { resourceClaimName: string, resourceClaimTemplateName: string },
  },
  // A server also takes a number, and always answers with a string.
  "io.k8s.apimachinery.pkg.api.resource.Quantity": string,
  // The documents give these no shape.
  [`${EXTENSIONS}.JSONSchemaPropsOrArray`]: { oneOf: [props, { type: "array", items: props }] },
  [`${EXTENSIONS}.JSONSchemaPropsOrBool`]: { oneOf: [props, { type: "boolean" }] },
  [`${EXTENSIONS}.JSONSchemaPropsOrStringArray`]: { oneOf: [props, { type: "array", items: string }] },
}

/** The server's schemas by name, with those departures. */
export const keepAssignable = (schemas) => {
  const adjusted = { ...structuredClone(schemas), ...REPLACED }
  for (const [name, fields] of Object.entries(REMOVED)) Object.assign(adjusted[name].properties, fields)
  for (const [name, fields] of Object.entries(REQUIRED)) {
    const { properties, required = [] } = adjusted[name]
    adjusted[name].required = Object.keys(properties).filter((field) => fields[field] ?? required.includes(field))
  }
  return adjusted
}

/** The names under which the release's declarations mention each group. The check of the API compares their text. */
export const IMPORTED_AS = {
  AdmissionregistrationV1: "Admission",
  ApiextensionsV1: "Apiextensions",
  AppsV1: "Apps",
  AutoscalingV2: "Autoscaling",
  BatchV1: "Batch",
  CertificatesV1: "Certificates",
  CoordinationV1: "Coordination",
  CoreV1: "Core",
  DiscoveryV1: "Discovery",
  EventsV1: "Events",
  NetworkingV1: "Networking",
  PolicyV1: "Policy",
  RbacV1: "Rbac",
  SchedulingV1: "Scheduling",
  StorageV1: "Storage",
}
