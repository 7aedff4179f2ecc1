// The checks that list types and embedded resources ask for.
import { isRecord, type JsonRecord, stringAt } from "../../../internal/json.js"
import type { FieldCause } from "../../../model/KubeError.js"
import { isLabelValue, isQualifiedName } from "../../../model/selectors.js"
import { recordOf, tidyMetadata } from "../document.js"
import { causeAt } from "./causes.js"
import { identityOf } from "./correlation.js"
import { isDnsLabel } from "./formats.js"
import { childPath, fieldOf, memberPath, type Schema } from "./schema.js"

type Visit = (schema: Schema, value: object, path: string) => Iterable<FieldCause>

/** Visits each list and object that the schema describes, as far as `concerns` leads. */
const walk = (
  visit: Visit,
  concerns: "hasEmbedded" | "hasListTypes",
  schema: Schema,
  value: unknown,
  path: string,
): Array<FieldCause> => {
  const causes: Array<FieldCause> = []
  const enter = (schema: Schema, value: object, path: string): void => {
    causes.push(...visit(schema, value, path))
    const isList = Array.isArray(value)
    for (const [name, member] of Object.entries(value)) {
      if (typeof member !== "object" || member === null) continue
      const below = isList ? schema.items : fieldOf(schema, name)
      if (below?.[concerns]) enter(below, member, isList ? `${path}[${name}]` : memberPath(schema, path, name))
    }
  }
  if (typeof value === "object" && value !== null) enter(schema, value, path)
  return causes
}

/** The index of the second of each group of items that are the same. */
export const repeatedItems = (schema: Schema, list: ReadonlyArray<unknown>): Array<number> => {
  if (schema.listType !== "set" && schema.listType !== "map") return []
  const counts = new Map<string, number>()
  return [...list.keys()].filter((index) => {
    const identity = identityOf(schema, list[index])
    const earlier = counts.get(identity) ?? 0
    counts.set(identity, earlier + 1)
    return earlier === 1
  })
}

const checkList: Visit = (schema, list, path) => {
  if (!Array.isArray(list)) return []
  const stray = schema.listType === "map" ? list.findIndex((item) => item !== null && !isRecord(item)) : -1
  if (stray >= 0) return [causeAt(`${path}[${stray}]`, "Invalid", "an item of a list of type map must be an object")]
  const what = schema.listType === "map" ? schema.listKeys.join(" and ") : "value"
  return repeatedItems(schema, list).map((index) =>
    causeAt(`${path}[${index}]`, "Duplicate", `an earlier item has the same ${what}`),
  )
}

export const checkListTypes = (schema: Schema, value: unknown): Array<FieldCause> =>
  walk(checkList, "hasListTypes", schema, value, "")

const isPathSegment = (name: string): boolean => !/[/%]|^\.\.?$/.test(name)

function* checkResource(resource: Readonly<JsonRecord>, path: string): Iterable<FieldCause> {
  const { name, namespace, labels = {}, annotations = {}, finalizers = [] } = tidyMetadata(recordOf(resource.metadata))
  const isWellFormed = {
    apiVersion: /^(?:[^/]+|[^/]*\/[^/]*)$/.test(stringAt(resource, "apiVersion") ?? ""),
    kind: /^[a-z]/i.test(String(resource.kind)) && isDnsLabel(String(resource.kind).toLowerCase()),
    "metadata.name": isPathSegment(name ?? ""),
    "metadata.namespace": namespace === undefined || isDnsLabel(namespace),
    "metadata.labels": Object.keys(labels).every(isQualifiedName) && Object.values(labels).every(isLabelValue),
    "metadata.annotations": Object.keys(annotations).every((key) => isQualifiedName(key.toLowerCase())),
    "metadata.finalizers": finalizers.every(isQualifiedName),
  }
  for (const [field, isGood] of Object.entries(isWellFormed)) {
    if (!field.includes(".") && resource[field] === undefined) {
      yield causeAt(childPath(path, field), "Required", "an embedded resource needs it")
    } else if (!isGood) yield causeAt(childPath(path, field), "Invalid", "is not well formed")
  }
}

const checkIfEmbedded: Visit = (schema, value, path) =>
  schema.embedded && isRecord(value) ? checkResource(value, path) : []

export const checkEmbedded = (schema: Schema, value: unknown, path: string): Array<FieldCause> =>
  walk(checkIfEmbedded, "hasEmbedded", schema, value, path)
