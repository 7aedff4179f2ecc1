import * as Encoding from "effect/Encoding"
import { at, isRecord, type JsonRecord, own, stringAt } from "../../internal/json.js"
import type { Served } from "./catalog.js"
import { convert } from "./conversion.js"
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

/** Prunes what a schema does not name and, with `fills`, fills in its defaults. */
const conform = (value: unknown, schema: unknown, fills = true): unknown => {
  if (!isRecord(schema)) return value
  if (Array.isArray(value)) return value.map((item) => conform(item, schema.items, fills))
  if (!isRecord(value)) return value
  const open = schema["x-kubernetes-preserve-unknown-fields"] || schema["x-kubernetes-embedded-resource"]
  const defaults = mapFields(recordOf(fills && schema.properties), (property) => at(property, "default"))
  return mapFields({ ...defaults, ...value }, (field, key) => {
    const property = at(schema, "properties", key) ?? schema.additionalProperties
    if (property === undefined) return open ? field : undefined
    return conform(field === null && !at(property, "nullable") ? at(property, "default") : field, property, fills)
  })
}

/** Fills in a schema's defaults, and copies only what gains one. */
const fill = (value: unknown, schema: unknown): unknown => {
  if (!isRecord(schema)) return value
  if (Array.isArray(value)) return value.map((item) => fill(item, schema.items))
  if (!isRecord(value)) return value
  const properties = recordOf(schema.properties)
  let filled = value
  for (const key of Object.keys(isRecord(schema.additionalProperties) ? value : properties)) {
    const property = own(properties, key) ?? schema.additionalProperties
    const given = own(value, key)
    const field = fill(given === undefined ? at(property, "default") : given, property)
    if (field !== given) filled = { ...filled, [key]: field }
  }
  return filled
}

/** Converts an object, and prunes what the new version's schema does not name. */
const inVersion = ({ converters }: Served, object: Document, version: string, schema: unknown): Document => {
  const converted = convert(converters, object, version)
  if (converted === object) return object
  const { metadata, kind, apiVersion, ...content } = converted
  return { ...recordOf(conform(content, schema, false)), kind, apiVersion, metadata }
}

/** An object as it goes into storage. */
export const asStored = (served: Served, object: Document): Document =>
  inVersion(served, object, served.storedAs ?? served.apiVersion, served.storedSchema)

/** An object as it comes out of storage: with the defaults that its definition has gained since, at the same version. */
export const asRead = (served: Served, object: Document): Document => {
  const { storedSchema } = served
  const stored = asStored(served, object)
  const filled =
    storedSchema === undefined ? stored : { ...recordOf(fill(stored, storedSchema)), metadata: stored.metadata }
  return inVersion(served, filled, served.apiVersion, served.schema)
}

const eachOf = (list: unknown, change: (item: Readonly<JsonRecord>) => JsonRecord): unknown =>
  Array.isArray(list) ? list.map((item) => change(recordOf(item))) : undefined

const withProtocol = (port: Readonly<JsonRecord>): JsonRecord => ({ ...port, protocol: port.protocol || "TCP" })

const BY_KIND: Readonly<Record<string, (object: Document) => Document>> = {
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
}

export const withDefaults = (served: Served, object: Document): Document => {
  const { metadata, ...content } = object
  const { kind, apiVersion } = served
  if (served.custom) return { ...recordOf(conform(content, served.schema)), kind, apiVersion, metadata }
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
