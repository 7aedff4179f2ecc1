// Pieces of the CEL rules that definitions are given. They use nothing that Kubernetes 1.25 lacks.
import { isRecord, type JsonRecord } from "../internal/json.js"
import { listOf } from "./keywords.js"

export const VALIDATIONS = "x-kubernetes-validations"

const RESERVED =
  /^(?:true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$/

const ESCAPES: Readonly<Record<string, string>> = { __: "underscores", ".": "dot", "-": "dash", "/": "slash" }

export const UNREACHABLE = "a CEL rule can name only fields of letters, digits and _.-/ that start with no digit"

export const isReachable = (field: string): boolean => /^[A-Za-z_./-][\w./-]*$/.test(field)

/** The expression for a field below `root`, such as `self.storage.class`, with each name escaped as the server wants. */
export const select = (root: string, fields: ReadonlyArray<string>): string =>
  fields.reduce(
    (parent, field) =>
      `${parent}.${RESERVED.test(field) ? `__${field}__` : field.replace(/__|[./-]/g, (text) => `__${ESCAPES[text]}__`)}`,
    root,
  )

/** The expression for whether that field is there. A null counts as absent. */
export const has = (root: string, fields: ReadonlyArray<string>): string =>
  fields.map((_, index) => `has(${select(root, fields.slice(0, index + 1))})`).join(" && ")

export const rulesOf = (schema: JsonRecord): ReadonlyArray<JsonRecord> => listOf(schema[VALIDATIONS]).filter(isRecord)

/** A schema with more rules, after those that it has. */
export const withRules = (schema: JsonRecord, rules: ReadonlyArray<object>): JsonRecord =>
  rules.length === 0 ? schema : { ...schema, [VALIDATIONS]: [...rulesOf(schema), ...rules] }
