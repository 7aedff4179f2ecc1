import * as Either from "effect/Either"
import { at, isRecord, type JsonRecord, stringAt } from "../../internal/json.js"
import { type Labels, matchesLabels, parseLabels } from "../../model/selectors.js"
import { Refusal } from "./refusals.js"

export interface Metadata {
  readonly [field: string]: unknown
  readonly name?: string | undefined
  readonly generateName?: string | undefined
  readonly namespace?: string | undefined
  readonly uid?: string | undefined
  readonly resourceVersion?: string | undefined
  readonly generation?: number | undefined
  readonly deletionTimestamp?: string | undefined
  readonly labels?: Readonly<Record<string, string>> | undefined
  readonly annotations?: Readonly<Record<string, string>> | undefined
  readonly finalizers?: ReadonlyArray<string> | undefined
  readonly ownerReferences?: ReadonlyArray<JsonRecord> | undefined
  readonly managedFields?: ReadonlyArray<JsonRecord> | undefined
}

/** An object inside the server. It is never changed in place, so history and snapshots share it freely. */
export interface Document {
  readonly [field: string]: unknown
  readonly metadata: Metadata
}

const isString = (value: unknown): value is string => typeof value === "string"
const isStringMap = (value: unknown): boolean => isRecord(value) && Object.values(value).every(isString)
const isRecordList = (value: unknown): boolean => Array.isArray(value) && value.every(isRecord)

/** Every field of metadata, in the order of the wire, with a test of its type. */
const METADATA: ReadonlyArray<readonly [string, (value: unknown) => boolean]> = [
  ["name", isString],
  ["generateName", isString],
  ["namespace", isString],
  ["uid", isString],
  ["resourceVersion", isString],
  ["generation", Number.isInteger],
  ["creationTimestamp", isString],
  ["deletionTimestamp", isString],
  ["deletionGracePeriodSeconds", Number.isInteger],
  ["labels", isStringMap],
  ["annotations", isStringMap],
  ["ownerReferences", isRecordList],
  ["finalizers", (value) => Array.isArray(value) && value.every(isString)],
  ["managedFields", isRecordList],
]

export const isEmpty = (value: unknown): boolean =>
  value == null || value === "" || (typeof value === "object" && Object.keys(value).length === 0)

/** Metadata in the order of the wire, without unknown or empty fields. */
export const tidyMetadata = (metadata: Readonly<JsonRecord>): Metadata => {
  const tidy: JsonRecord = {}
  for (const [field, hasType] of METADATA) {
    const value = metadata[field]
    if (isEmpty(value)) continue
    if (!hasType(value)) throw new Refusal(400, `metadata.${field} has the wrong type`)
    tidy[field] = value
  }
  return tidy
}

export const toDocument = (json: unknown): Document => {
  const metadata = isRecord(json) ? (json.metadata ?? {}) : undefined
  if (!isRecord(json) || !isRecord(metadata)) throw new Refusal(400, "the body is not an object")
  return { ...json, metadata: tidyMetadata(metadata) }
}

export const withMetadata = (document: Document, changes: Metadata): Document => ({
  ...document,
  metadata: tidyMetadata({ ...document.metadata, ...changes }),
})

export const listOf = (value: unknown): ReadonlyArray<unknown> => (Array.isArray(value) ? value : [])

export const recordOf = (value: unknown): Readonly<JsonRecord> => (isRecord(value) ? value : {})

/** A copy with each field replaced, or left out where `change` gives `undefined`. Any key is ordinary data. */
export const mapFields = (record: Readonly<JsonRecord>, change: (value: unknown, key: string) => unknown): JsonRecord =>
  Object.fromEntries(
    Object.entries(record)
      .map(([key, value]) => [key, value === undefined ? value : change(value, key)])
      .filter(([, value]) => value !== undefined),
  )

/** A deep copy with keys in order, each renamed by `rename`. */
export const sortKeys = (value: unknown, rename: (key: string) => string = String): unknown => {
  if (Array.isArray(value)) return value.map((item) => sortKeys(item, rename))
  if (!isRecord(value)) return value
  const keys = Object.keys(value).filter((key) => value[key] !== undefined)
  return Object.fromEntries(keys.sort().map((key) => [rename(key), sortKeys(value[key], rename)]))
}

/** Formats a time as `metav1.Time`. */
export const timestamp = (epochMillis: number): string => `${new Date(epochMillis).toISOString().slice(0, 19)}Z`

export const stringsOf = (json: unknown): Record<string, string> =>
  Object.fromEntries(Object.entries(recordOf(sortKeys(json))).map(([key, value]) => [key, String(value)]))

/** Reads a `LabelSelector` out of an object that nothing has validated. */
export const labelsOf = (selector: unknown): Labels => ({
  selector: {
    matchLabels: stringsOf(at(selector, "matchLabels")),
    matchExpressions: listOf(at(selector, "matchExpressions")).map((expression) => ({
      key: stringAt(expression, "key") ?? "",
      operator: stringAt(expression, "operator") ?? "",
      values: listOf(at(expression, "values")).map(String),
    })),
  },
})

/** An absent label selector selects nothing, and an empty one everything. */
export const selects = (selector: unknown, labels: unknown): boolean =>
  selector != null &&
  Either.match(parseLabels(labelsOf(selector)), {
    onLeft: () => false,
    onRight: (requirements) => matchesLabels(requirements, stringsOf(labels)),
  })
