import type { JsonRecord } from "../internal/json.js"

export const listOf = (value: unknown): ReadonlyArray<unknown> => (Array.isArray(value) ? value : [])

/** The keywords of a schema that pass a test and have a value. */
export const only = (schema: JsonRecord, keeps: (key: string) => boolean): JsonRecord =>
  Object.fromEntries(Object.entries(schema).filter(([key, value]) => value !== undefined && keeps(key)))

export const defined = (schema: JsonRecord): JsonRecord => only(schema, () => true)

/** Whether a keyword only checks a value, as a bound does. Those that give it a type or a shape cannot be in `anyOf`. */
export const isValueCheck = (key: string): boolean =>
  !/^(?:type|description|default|nullable|properties|additionalProperties|items|x-kubernetes-.*)$/.test(key)
