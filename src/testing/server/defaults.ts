import * as Encoding from "effect/Encoding"
import { at, isRecord, type JsonRecord, stringAt } from "../../internal/json.js"
import { withServiceType } from "./builtIn/services.js"
import { withStrategy } from "./builtIn/strategies.js"
import type { Served } from "./catalog.js"
import { convert } from "./conversion.js"
import { fill, prune } from "./custom/pruning.js"
import { readSchema } from "./custom/schema.js"
import { type Document, isEmpty, listOf, mapFields, recordOf, withMetadata } from "./document.js"

const OPTIONAL_MAPS = new Set(["labels", "annotations", "data", "binaryData", "matchLabels", "nodeSelector"])

/** Go's structs do not tell null, or an empty list or map, from an absent one. */
const omitEmpty = (value: unknown, key = ""): unknown => {
  if (value === null || ((Array.isArray(value) || OPTIONAL_MAPS.has(key)) && value !== "" && isEmpty(value))) {
    return undefined
  }
  if (Array.isArray(value)) return value.map((item) => omitEmpty(item))
  return isRecord(value) ? mapFields(value, omitEmpty) : value
}

/** Prunes what a schema does not name and, unless the object was only converted, fills in its defaults. */
const conform = (object: Document, json: unknown, origin: "decoded" | "applied" | "converted"): Document => {
  const schema = readSchema(json)
  if (!schema) return object
  const { metadata, kind, apiVersion, ...content } = object
  const pruned = prune(content, schema)
  return {
    ...recordOf(origin === "converted" ? pruned : fill(pruned, schema, origin === "applied")),
    kind,
    apiVersion,
    metadata,
  }
}

/** Converts an object, and prunes what the new version's schema does not name. */
const inVersion = ({ converters }: Served, object: Document, version: string, schema: unknown): Document => {
  const converted = convert(converters, object, version)
  return converted === object ? object : conform(converted, schema, "converted")
}

/** An object as it goes into storage. */
export const asStored = (served: Served, object: Document): Document =>
  inVersion(served, object, served.storedAs ?? served.apiVersion, served.storedSchema)

/**
 * An object as it comes out of storage, at the same version: with the defaults that its definition has gained since, and
 * without the fields that it has lost.
 */
export const asRead = (served: Served, object: Document): Document => {
  const filled = conform(asStored(served, object), served.storedSchema, "decoded")
  return inVersion(served, filled, served.apiVersion, served.schema)
}

const eachOf = (list: unknown, change: (item: Readonly<JsonRecord>) => JsonRecord): unknown =>
  Array.isArray(list) ? list.map((item) => change(recordOf(item))) : undefined

const withProtocol = (port: Readonly<JsonRecord>): JsonRecord => ({ ...port, protocol: port.protocol || "TCP" })

const BY_KIND: Readonly<Record<string, (object: Document) => Document>> = {
  DaemonSet: withStrategy("updateStrategy", { maxUnavailable: 1, maxSurge: 0 }),
  Deployment: withStrategy("strategy", { maxUnavailable: "25%", maxSurge: "25%" }),
  Endpoints: (object) => ({
    ...object,
    subsets: eachOf(object.subsets, (subset) => ({ ...subset, ports: eachOf(subset.ports, withProtocol) })),
  }),
  EndpointSlice: (object) => ({
    ...object,
    endpoints: eachOf(object.endpoints, (endpoint) => ({ ...endpoint, conditions: endpoint.conditions ?? {} })) ?? null,
    ports: eachOf(object.ports, (port) => ({ name: "", ...withProtocol(port) })) ?? null,
  }),
  Lease: (object) => ({ ...object, spec: object.spec ?? {} }),
  Namespace: (object) =>
    withMetadata(object, {
      labels: { ...object.metadata.labels, "kubernetes.io/metadata.name": object.metadata.name ?? "" },
    }),
  Secret: ({ stringData, ...object }) => {
    const data = { ...recordOf(object.data), ...mapFields(recordOf(stringData), (v) => Encoding.encodeBase64(`${v}`)) }
    return { ...object, data: isEmpty(data) ? undefined : data, type: object.type ?? "Opaque" }
  },
  Service: withServiceType,
  StatefulSet: withStrategy("updateStrategy", { partition: 0 }),
}

/** An apply keeps a null that a custom resource's schema does not allow, which is then refused. */
export const withDefaults = (served: Served, object: Document, isApplied = false): Document => {
  const { metadata, ...content } = object
  const { kind, apiVersion } = served
  if (served.custom) return conform({ ...object, kind, apiVersion }, served.schema, isApplied ? "applied" : "decoded")
  // A definition holds a schema, in which null and the empty list are values like any other.
  const kept = kind === "CustomResourceDefinition" ? content : recordOf(omitEmpty(content))
  const plain = { ...kept, kind, apiVersion, metadata }
  return BY_KIND[kind]?.(plain) ?? plain
}

const FIRST_STATUS: Readonly<Record<string, JsonRecord>> = {
  Namespace: { phase: "Active" },
  PersistentVolume: { phase: "Pending" },
  PersistentVolumeClaim: { phase: "Pending" },
  Pod: { phase: "Pending" },
  Service: { loadBalancer: {} },
  Ingress: { loadBalancer: {} },
}

/** The status that a new object has, whatever its creator sent. */
export const firstStatus = (served: Served, object: Document): unknown => {
  if (served.custom) return undefined
  return (served.kind === "Node" ? object.status : FIRST_STATUS[served.kind]) ?? {}
}

/** The status of a definition whose resource is being served. */
export const establishedStatus = ({ spec, metadata, status }: Document): JsonRecord => {
  const condition = (type: string, reason: string): JsonRecord => ({
    type,
    status: "True",
    lastTransitionTime: metadata.creationTimestamp,
    reason,
  })
  const stored = listOf(at(spec, "versions")).filter((version) => at(version, "storage"))
  return {
    conditions: [condition("NamesAccepted", "NoConflicts"), condition("Established", "InitialNamesAccepted")],
    acceptedNames: at(spec, "names"),
    storedVersions: [
      ...new Set([...listOf(at(status, "storedVersions")), ...stored.map((it) => stringAt(it, "name"))]),
    ],
  }
}
