import * as Either from "effect/Either"
import { at, own } from "../internal/json.js"
import { InvalidInput } from "./KubeError.js"
import type { LabelSelector } from "./MetaV1.js"

/** What one label must be: equal to a string, or as the object says. */
export type LabelMatch =
  | string
  | { readonly not: string }
  | { readonly in: ReadonlyArray<string> }
  | { readonly notIn: ReadonlyArray<string> }
  | { readonly exists: boolean }

/**
 * Selects by label: `{ app: "web", tier: { in: ["a", "b"] } }`, kubectl's `"app=web,tier in (a,b)"`,
 * or `{ selector }` with the `LabelSelector` from an object's spec.
 */
export type Labels = string | Readonly<Record<string, LabelMatch>> | { readonly selector: LabelSelector }

/** Selects by field: `{ "spec.nodeName": "a", "status.phase": { not: "Failed" } }`, or kubectl's text form. */
export type Fields = string | Readonly<Record<string, string | { readonly not: string }>>

export interface LabelRequirement {
  readonly key: string
  readonly operator: "in" | "notin" | "exists" | "absent" | ">" | "<"
  readonly values: ReadonlyArray<string>
}

export interface FieldRequirement {
  readonly path: string
  readonly equal: boolean
  readonly value: string
}

type Parsed<A> = Either.Either<ReadonlyArray<A>, InvalidInput>

const MAX_LENGTH = 65_536
const NAME = /^[A-Za-z0-9](?:[\w.-]{0,61}[A-Za-z0-9])?$/
const DNS_LABEL = /^[a-z0-9](?:[a-z0-9-]*[a-z0-9])?$/

const quote = (text: unknown): string => String(JSON.stringify(text)).slice(0, 100)
const badLabels = (detail: string): Either.Either<never, InvalidInput> =>
  Either.left(new InvalidInput({ field: "labels", detail }))
const badFields = (detail: string): Either.Either<never, InvalidInput> =>
  Either.left(new InvalidInput({ field: "fields", detail }))

export const isSubdomain = (text: string): boolean =>
  text.length <= 253 && text.split(".").every((part) => DNS_LABEL.test(part))

/** The form of label keys, annotation keys and finalizers: a name, with an optional DNS prefix and slash. */
export const isQualifiedName = (key: string): boolean => {
  const slash = key.indexOf("/")
  return NAME.test(key.slice(slash + 1)) && (slash < 0 || isSubdomain(key.slice(0, slash)))
}

export const isLabelValue = (value: unknown): boolean => typeof value === "string" && (value === "" || NAME.test(value))

const checked = (requirement: LabelRequirement): Either.Either<LabelRequirement, InvalidInput> => {
  const { key, operator, values } = requirement
  if (!isQualifiedName(key)) return badLabels(`${quote(key)} is not a label key`)
  if (!Array.isArray(values)) return badLabels(`${key} needs a list of values`)
  if (values.length === 0 && (operator === "in" || operator === "notin")) return badLabels(`${key} needs a value`)
  if (values.length > 0 && (operator === "exists" || operator === "absent")) {
    return badLabels(`${key} takes no values with Exists or DoesNotExist`)
  }
  const bad = values.findIndex((value) => !isLabelValue(value))
  return bad < 0 ? Either.right(requirement) : badLabels(`${quote(values[bad])} is not a label value, for ${key}`)
}

const parseTerm = (text: string): Either.Either<LabelRequirement, InvalidInput> => {
  const term = text.trim()
  if (term.startsWith("!")) return checked({ key: term.slice(1).trim(), operator: "absent", values: [] })
  const end = term.search(/[\s=!<>(]/)
  if (end < 0) return checked({ key: term, operator: "exists", values: [] })
  const key = term.slice(0, end)
  const rest = term.slice(end).trim()
  const [, word, list] = /^(in|notin)\s*\(([^()]*)\)$/.exec(rest) ?? []
  if (list !== undefined && (word === "in" || word === "notin")) {
    return checked({ key, operator: word, values: list.split(",").map((value) => value.trim()) })
  }
  const [sign] = /^(?:==|!=|=|>|<)/.exec(rest) ?? []
  const value = rest.slice(sign?.length).trim()
  if (sign === ">" || sign === "<") {
    return /^\d{1,18}$/.test(value)
      ? checked({ key, operator: sign, values: [value] })
      : badLabels(`${quote(term)} needs a whole number`)
  }
  return sign === undefined
    ? badLabels(`cannot read ${quote(term)}`)
    : checked({ key, operator: sign === "!=" ? "notin" : "in", values: [value] })
}

const splitTerms = (text: string): Array<string> => {
  const terms: Array<string> = []
  let start = 0
  let inSet = false
  for (let i = 0; i < text.length; i++) {
    if (text[i] === "(" || text[i] === ")") inSet = text[i] === "("
    else if (text[i] === "," && !inSet) {
      terms.push(text.slice(start, i))
      start = i + 1
    }
  }
  return [...terms, text.slice(start)]
}

const SPEC_OPERATORS = { In: "in", NotIn: "notin", Exists: "exists", DoesNotExist: "absent" } as const

const fromSpec = (selector: LabelSelector): Parsed<LabelRequirement> =>
  Either.all([
    ...Object.entries(selector.matchLabels ?? {}).map(([key, value]) =>
      checked({ key, operator: "in", values: [value] }),
    ),
    ...(selector.matchExpressions ?? []).map(({ key, operator, values }) => {
      const known = own<LabelRequirement["operator"]>(SPEC_OPERATORS, operator)
      return known
        ? checked({ key, operator: known, values: values ?? [] })
        : badLabels(`unknown operator ${quote(operator)}`)
    }),
  ])

const fromMatch = (key: string, match: LabelMatch | LabelSelector): Parsed<LabelRequirement> => {
  const one = (operator: LabelRequirement["operator"], values: ReadonlyArray<string>): Parsed<LabelRequirement> =>
    Either.all([checked({ key, operator, values })])
  if (typeof match === "string") return one("in", [match])
  if (typeof match !== "object" || match === null) return badLabels(`${key} has no value`)
  const operators = Object.keys(match)
  if (key === "selector" && operators.every((name) => name === "matchLabels" || name === "matchExpressions")) {
    if (!("not" in match || "in" in match || "notIn" in match || "exists" in match)) return fromSpec(match)
  }
  if (operators.length === 1) {
    if ("not" in match) return one("notin", [match.not])
    if ("in" in match) return one("in", match.in)
    if ("notIn" in match) return one("notin", match.notIn)
    if ("exists" in match) return one(match.exists ? "exists" : "absent", [])
  }
  if (key === "matchLabels" || key === "matchExpressions") return badLabels("give a LabelSelector as { selector }")
  return badLabels(`${key} needs exactly one of not, in, notIn and exists`)
}

export const parseLabels = (labels: Labels | undefined): Parsed<LabelRequirement> => {
  if (typeof labels !== "string") {
    const entries: Array<[string, LabelMatch | LabelSelector]> = Object.entries(labels ?? {})
    return Either.map(Either.all(entries.map(([key, match]) => fromMatch(key, match))), (parts) => parts.flat())
  }
  if (labels.length > MAX_LENGTH) return badLabels(`longer than ${MAX_LENGTH} characters`)
  return labels.trim() === "" ? Either.right([]) : Either.all(splitTerms(labels).map(parseTerm))
}

export const formatLabels = (requirements: ReadonlyArray<LabelRequirement>): string =>
  requirements
    .map(({ key, operator, values }) => {
      if (operator === "exists") return key
      if (operator === "absent") return `!${key}`
      if (operator === ">" || operator === "<") return `${key}${operator}${values[0]}`
      if (values.length === 1) return `${key}${operator === "in" ? "=" : "!="}${values[0]}`
      // The server's parser stumbles over an empty value anywhere but first.
      return `${key} ${operator} (${[...new Set(values)].sort().join(",")})`
    })
    .join(",")

export const matchesLabels = (
  requirements: ReadonlyArray<LabelRequirement>,
  labels: Readonly<Record<string, string>> | undefined,
): boolean =>
  requirements.every(({ key, operator, values }) => {
    const value = own(labels, key)
    if (value === undefined) return operator === "absent" || operator === "notin"
    if (operator === "in" || operator === "notin") return values.includes(value) === (operator === "in")
    if (operator === "exists" || operator === "absent") return operator === "exists"
    if (!/^\d+$/.test(value) || BigInt(value) >= 2n ** 63n) return false
    const bound = BigInt(values[0] ?? 0)
    return operator === ">" ? BigInt(value) > bound : BigInt(value) < bound
  })

const fieldRequirement = (
  path: string,
  equal: boolean,
  value: unknown,
): Either.Either<FieldRequirement, InvalidInput> =>
  !/^[\w./-]+$/.test(path)
    ? badFields(`${quote(path)} is not a field path`)
    : typeof value === "string"
      ? Either.right({ path, equal, value })
      : badFields(`${path} needs a string`)

const parseFieldTerm = (term: string): Either.Either<FieldRequirement, InvalidInput> => {
  const [, path, sign, value] = /^([^=!]*)(!=|==|=)((?:[^\\=]|\\[\\,=])*)$/s.exec(term) ?? []
  return path === undefined || value === undefined
    ? badFields(`cannot read ${quote(term)}`)
    : fieldRequirement(path.trim(), sign !== "!=", value.replace(/\\(.)/g, "$1"))
}

export const parseFields = (fields: Fields | undefined): Parsed<FieldRequirement> => {
  if (typeof fields !== "string") {
    return Either.all(
      Object.entries(fields ?? {}).map(([path, match]) =>
        typeof match === "string"
          ? fieldRequirement(path, true, match)
          : fieldRequirement(path, false, at(match, "not")),
      ),
    )
  }
  if (fields.length > MAX_LENGTH) return badFields(`longer than ${MAX_LENGTH} characters`)
  return Either.all((fields.match(/(?:[^\\,]|\\.?)+/gs) ?? []).map(parseFieldTerm))
}

export const formatFields = (requirements: ReadonlyArray<FieldRequirement>): string =>
  requirements
    .map(({ path, equal, value }) => `${path}${equal ? "=" : "!="}${value.replace(/[\\,=]/g, "\\$&")}`)
    .join(",")

/** Reads each field by its path in the JSON; one that is absent counts as the empty string. */
export const matchesFields = (requirements: ReadonlyArray<FieldRequirement>, object: unknown): boolean =>
  requirements.every(({ path, equal, value }) => (String(at(object, ...path.split(".")) ?? "") === value) === equal)
