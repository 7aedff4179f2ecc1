// Checks a printer column's JSONPath against a structural schema. The server accepts a path that leads nowhere, and
// kubectl then shows an empty column.
import * as Either from "effect/Either"
import { own } from "../internal/json.js"
import type { JSONSchemaProps } from "../kinds/types/ApiextensionsV1.js"
import type { InvalidInput } from "../model/KubeError.js"
import type { PrinterColumn } from "./declaration.js"
import { refuse } from "./paths.js"

const ANYTHING: JSONSchemaProps = { "x-kubernetes-preserve-unknown-fields": true }
const STRING: JSONSchemaProps = { type: "string" }

const struct = (strings: string, others: Record<string, JSONSchemaProps>): JSONSchemaProps => ({
  type: "object",
  properties: { ...Object.fromEntries(strings.split(" ").map((name) => [name, STRING])), ...others },
})

/** What every object has, whatever its definition says. */
const objectFields = (): Record<string, JSONSchemaProps> => ({
  apiVersion: STRING,
  kind: STRING,
  metadata: struct("name generateName namespace uid resourceVersion creationTimestamp deletionTimestamp", {
    generation: { type: "integer" },
    deletionGracePeriodSeconds: { type: "integer" },
    labels: { type: "object", additionalProperties: STRING },
    annotations: { type: "object", additionalProperties: STRING },
    finalizers: { type: "array", items: STRING },
    ownerReferences: {
      type: "array",
      items: struct("apiVersion kind name uid", {
        controller: { type: "boolean" },
        blockOwnerDeletion: { type: "boolean" },
      }),
    },
    managedFields: {
      type: "array",
      items: struct("manager operation apiVersion time fieldsType subresource", { fieldsV1: ANYTHING }),
    },
  }),
})

const isUntyped = (node: JSONSchemaProps): boolean => node.type === undefined && !node["x-kubernetes-int-or-string"]

const fieldsOf = (node: JSONSchemaProps): Record<string, JSONSchemaProps> => ({
  ...node.properties,
  ...(node["x-kubernetes-embedded-resource"] && objectFields()),
})

/** The schema of an object's members that are not among its fields. */
const othersOf = (node: JSONSchemaProps): Array<JSONSchemaProps> => {
  if (typeof node.additionalProperties === "object") return [node.additionalProperties]
  return node["x-kubernetes-preserve-unknown-fields"] && node.type !== "array" ? [ANYTHING] : []
}

const itemsOf = (node: JSONSchemaProps): Array<JSONSchemaProps> => {
  if (isUntyped(node)) return [ANYTHING]
  const items: Array<JSONSchemaProps> = [node.items ?? []].flat()
  return node["x-kubernetes-preserve-unknown-fields"] ? items.map((item) => ({ ...item, ...ANYTHING })) : items
}

const memberOf = (node: JSONSchemaProps, key: string): Array<JSONSchemaProps> => {
  if (key === "*") {
    // The members of a string are its bytes.
    if (node.type === "string" || node.type === undefined) return [ANYTHING]
    return [...Object.values(fieldsOf(node)), ...othersOf(node), ...itemsOf(node)]
  }
  const field = own(fieldsOf(node), key.replaceAll("\\", ""))
  return field === undefined ? othersOf(node) : [field]
}

/** One step: `.field`, `['field']`, an index or a slice, or a filter with the path that it tests. */
const STEP =
  /^(?:\.((?:\\.|[^\s.,[\]$@{}\\])+)|\['([^',\]]+)'\]|\[(?:\*|[-\d:, ]*)\]|\[\?\( *@([^!<>=()"']*?) *(?:[!<>=]+(?:"[^"]*"|'[^']*'|[^)"'])+)?\)\])/

/** The schemas of what a path may select. What it does not understand, such as `..`, may select anything. */
const select = (nodes: ReadonlyArray<JSONSchemaProps>, path: string): ReadonlyArray<JSONSchemaProps> => {
  if (path === "" || nodes.length === 0) return nodes
  const [step, key, quotedKey, tested] = STEP.exec(path) ?? []
  if (step === undefined) return [ANYTHING]
  const rest = path.slice(step.length)
  // The server splits even a quoted key at its dots.
  if (quotedKey !== undefined) return select(nodes, `.${quotedKey}${rest}`)
  const next = nodes.flatMap((node) => (key === undefined ? itemsOf(node) : memberOf(node, key)))
  return select(tested === undefined ? next : next.filter((item) => select([item], tested).length > 0), rest)
}

/** The types that a column of each type shows. A string column prints any value. */
const SHOWN: Record<string, ReadonlyArray<string>> = {
  integer: ["integer", "number", "int-or-string"],
  number: ["integer", "number", "int-or-string"],
  boolean: ["boolean"],
  date: ["string", "int-or-string"],
}

const problemWith = ({ type, jsonPath }: PrinterColumn, schema: JSONSchemaProps): string | undefined => {
  const quoted = JSON.stringify(jsonPath)
  if (!jsonPath.startsWith(".")) return `expected a path that starts with a dot, not ${quoted}`
  const selected = select([{ ...schema, "x-kubernetes-embedded-resource": true }], jsonPath)
  if (selected.length === 0) {
    const hint = /\['.*\..*'\]|(?:labels|annotations)\..*\./.test(jsonPath) ? "; write a dot in a key as \\." : ""
    return `the Schema has no field ${quoted}${hint}`
  }
  const shown = own(SHOWN, type)
  const types = [...new Set(selected.map((node) => node.type ?? "int-or-string"))]
  if (shown === undefined || selected.some(isUntyped) || types.some((one) => shown.includes(one))) return undefined
  return `${quoted} has type ${types.join(" or ")}, which a column of type ${type} does not show`
}

export const checkPrinterColumns = (
  columns: ReadonlyArray<PrinterColumn>,
  schema: JSONSchemaProps,
): Either.Either<void, InvalidInput> => {
  for (const [index, column] of columns.entries()) {
    const problem = problemWith(column, schema)
    if (problem !== undefined) return refuse(`printerColumns[${index}].jsonPath`, problem)
  }
  return Either.void
}
