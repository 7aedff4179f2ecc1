import { isMapping } from "../../internal/exactJson.js"
import type { JsonRecord } from "../../internal/json.js"
import type { Manifest } from "./manifest.js"

/** Makes the failure for a mapping, at its line. */
export type Fail = (mapping: unknown, detail: string) => Error

const isText = (value: unknown): boolean => value == null || typeof value === "string"

function checkKind(object: JsonRecord, fail: Fail): asserts object is Manifest {
  for (const field of ["kind", "apiVersion"]) {
    if (!isText(object[field])) throw fail(object, `${field} must be text`)
    if (!object[field]) throw fail(object, `the object has no ${field}`)
  }
}

const checkMetadata = (object: JsonRecord, fail: Fail): void => {
  const metadata = object.metadata ?? {}
  if (!isMapping(metadata)) throw fail(object, "metadata must be a mapping")
  for (const field of ["name", "generateName", "namespace"])
    if (!isText(metadata[field])) throw fail(metadata, `metadata.${field} must be text; put it in quotes`)
  for (const field of ["labels", "annotations"]) {
    const values = metadata[field] ?? {}
    if (!isMapping(values)) throw fail(metadata, `metadata.${field} must be a mapping`)
    const key = Object.keys(values).find((key) => !isText(values[key]))
    if (key !== undefined)
      throw fail(values, `metadata.${field}[${JSON.stringify(key)}] must be text; put it in quotes`)
  }
}

/** kubectl takes anything with `items` for a list, and so loses a custom resource that has a field of that name. */
const isList = ({ items, kind, metadata }: Manifest): boolean =>
  items !== undefined && (kind.endsWith("List") || !metadata?.name)

/** Adds to `objects` the object itself, or the items of a list. Those of a `PodList` may leave out that they are Pods. */
export const addObjects = (objects: Array<Manifest>, value: unknown, fail: Fail, list?: Manifest): void => {
  if (!isMapping(value)) {
    const found = Array.isArray(value) ? "a list" : "a single value"
    throw fail(list, `expected an object with apiVersion and kind, but found ${found}`)
  }
  if (list !== undefined && !value.kind && !value.apiVersion)
    Object.assign(value, { apiVersion: list.apiVersion, kind: list.kind.replace(/List$/, "") })
  checkKind(value, fail)
  checkMetadata(value, fail)
  if (!isList(value)) {
    objects.push(value)
    return
  }
  const items = value.items ?? []
  if (!Array.isArray(items)) throw fail(value, "items must be a list")
  for (const item of items) addObjects(objects, item, fail, value)
}
