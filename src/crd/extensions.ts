import { at, type JsonRecord } from "../internal/json.js"
import type { ValidationRule } from "../kinds/types/ApiextensionsV1.js"

/** The `x-kubernetes-*` fields of a structural schema. */
export interface Extensions {
  /** How server-side apply merges an array. A `"set"` or `"map"` may hold no duplicates. Defaults to `"atomic"`. */
  readonly listType?: "atomic" | "set" | "map" | undefined
  /** The fields that identify an item of a `"map"` list. Each must be required or have a default. */
  readonly listMapKeys?: ReadonlyArray<string> | undefined
  /** How server-side apply merges an object. Defaults to `"granular"`. */
  readonly mapType?: "atomic" | "granular" | undefined
  /** Has the server store fields that the Schema does not mention, where it would prune them. */
  readonly preserveUnknownFields?: boolean | undefined
  /** Has the server check the value's `apiVersion`, `kind` and `metadata`. */
  readonly embeddedResource?: boolean | undefined
  /** CEL rules. Only the server runs them. */
  readonly validations?: ReadonlyArray<ValidationRule> | undefined
}

/** Marks an immutable value, until rules take its place. It never reaches a definition. */
export const IMMUTABLE = "x-kubernetes-immutable"

export const keywordsOf = (extensions: Extensions): JsonRecord => ({
  "x-kubernetes-list-type": extensions.listType,
  "x-kubernetes-list-map-keys": extensions.listMapKeys,
  "x-kubernetes-map-type": extensions.mapType,
  // The server refuses `false` here.
  "x-kubernetes-preserve-unknown-fields": extensions.preserveUnknownFields || undefined,
  "x-kubernetes-embedded-resource": extensions.embeddedResource || undefined,
  "x-kubernetes-validations": extensions.validations,
})

export const DUPLICATE = "is already in the list"

/** Whether a decoded value is surely what the server compares. A `Redacted` or a rounded integer is not. */
const isComparable = (value: unknown): boolean => {
  if (typeof value === "number") return Math.abs(value) <= Number.MAX_SAFE_INTEGER
  if (typeof value !== "object" || value === null) return value !== undefined && typeof value !== "bigint"
  const isPlain = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype
  return isPlain && Object.values(value).every(isComparable)
}

/** The first repeated item of a set or map list, which the server would refuse too. */
export const duplicateIn = (
  list: unknown,
  { listType, listMapKeys = [] }: Extensions,
): { readonly path: ReadonlyArray<number>; readonly message: string } | undefined => {
  if (!Array.isArray(list) || list.length < 2 || (listType !== "set" && listType !== "map")) return undefined
  const seen = new Set<string>()
  for (const [index, item] of list.entries()) {
    const parts = listType === "set" ? [item] : listMapKeys.map((key) => at(item, key))
    // Decoding has renamed or converted a key, so the check is left to the server.
    if (parts.length === 0 || !parts.every(isComparable)) continue
    const identity = JSON.stringify(parts)
    if (seen.has(identity)) return { path: [index], message: DUPLICATE }
    seen.add(identity)
  }
  return undefined
}
