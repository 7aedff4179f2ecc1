// Runs the rules of `x-kubernetes-validations`.
import * as Either from "effect/Either"
import { at, isRecord, own } from "../../../internal/json.js"
import type { FieldCause } from "../../../model/KubeError.js"
import { causeAt } from "./causes.js"
import { type Bindings, compile, type Program } from "./cel/compile.js"
import { asResource, celValue, optionalValue } from "./cel/values.js"
import { earlierItems, isUnchanged } from "./correlation.js"
import { childPath, fieldOf, memberPath, type Rule, readSchema, type Schema } from "./schema.js"

const MAX_MESSAGE_LENGTH = 5 * 1024

export const REASONS = {
  FieldValueInvalid: "Invalid",
  FieldValueForbidden: "Forbidden",
  FieldValueRequired: "Required",
  FieldValueDuplicate: "Duplicate",
} as const

/** A rule's `fieldPath` as a cause writes it, unless it leads to no field of the schema. */
export const resolveFieldPath = (schema: Schema, fieldPath: string): string | undefined => {
  let [node, path, read] = [schema, "", 0]
  for (const [step, plain, quoted = ""] of fieldPath.matchAll(/\.([^.[\]]+)|\['((?:\\.|[^\\'])*)'\]/gy)) {
    const name = plain ?? quoted.replace(/\\(.)/g, "$1")
    const next = fieldOf(node, name) ?? (node.additionalProperties === undefined ? undefined : readSchema({}))
    if (!next) return undefined
    path = memberPath(node, path, name)
    node = next
    read += step.length
  }
  return read === fieldPath.length ? path : undefined
}

export interface CompiledRule extends Rule {
  readonly program: Either.Either<Program, string>
  readonly messageProgram: Either.Either<Program, string> | undefined
}

interface Compiled {
  /** The node as its rules see it. */
  readonly self: Schema
  readonly rules: ReadonlyArray<CompiledRule>
}

const compiled = new WeakMap<Schema, Compiled>()

/** Compiles a node's rules, once. */
export const compileRules = (schema: Schema, isRoot: boolean): Compiled => {
  const known = compiled.get(schema)
  if (known) return known
  const self = isRoot ? asResource(schema) : schema
  const rules = schema.rules.map((rule) => {
    const scope = { self, optionalOldSelf: rule.optionalOldSelf ?? false }
    const messageProgram = rule.messageExpression ? compile(rule.messageExpression, "string", scope) : undefined
    return { ...rule, program: compile(rule.rule, "bool", scope), messageProgram }
  })
  compiled.set(schema, { self, rules })
  return { self, rules }
}

/** A message that cannot be computed, or is not one short line, gives way to the fixed one. */
const messageOf = ({ rule, message, messageProgram }: CompiledRule, bindings: Bindings): string => {
  const result = messageProgram && Either.getOrUndefined(Either.flatMap(messageProgram, ({ run }) => run(bindings)))
  const computed = typeof result === "string" ? result.trim() : ""
  if (computed && computed.length <= MAX_MESSAGE_LENGTH && !computed.includes("\n")) return computed
  return message.trim() || `failed rule: ${rule.trim()}`
}

interface Place {
  readonly schema: Schema
  readonly value: unknown
  readonly old: unknown
  readonly path: string
  /** The object or list that holds it. */
  readonly parent?: Place | undefined
}

/** A value with no earlier version of its own, such as an item of an atomic list, is judged by the nearest that has one. */
const isRatcheted = ({ schema, value, old, parent }: Place): boolean =>
  old === undefined ? parent !== undefined && isRatcheted(parent) : isUnchanged(schema, value, old)

const runRules = (place: Place, isRoot: boolean, ratchets: boolean, causes: Array<FieldCause>): void => {
  const { schema, value, old, path } = place
  const { self, rules } = compileRules(schema, isRoot)
  let current: unknown
  for (const rule of rules) {
    if (!rule.rule.trim()) continue
    const usesOldSelf = Either.isRight(rule.program) && rule.program.right.usesOldSelf
    if (usesOldSelf && old == null && !rule.optionalOldSelf) continue
    const earlier =
      usesOldSelf && old != null ? (rule.optionalOldSelf ? optionalValue : celValue)(self, old) : undefined
    current ??= celValue(self, value)
    const bindings = { self: current, oldSelf: earlier }
    const result = Either.flatMap(rule.program, ({ run }) => run(bindings))
    if (Either.isLeft(result)) {
      causes.push(causeAt(path, "Invalid", `${result.left} evaluating rule: ${(rule.message || rule.rule).trim()}`))
    } else if (result.right !== true && (usesOldSelf || !ratchets || !isRatcheted(place))) {
      const below = resolveFieldPath(schema, rule.fieldPath)
      const reason = own(REASONS, rule.reason ?? "") ?? "Invalid"
      causes.push(causeAt(below ? childPath(path, below) : path, reason, messageOf(rule, bindings)))
    }
  }
}

interface RuleOptions {
  /** Whether the value is a whole object, whose rules can read its name and kind. */
  readonly isResource: boolean
  /** Whether a part that has not changed may break a rule that does not use `oldSelf`. */
  readonly ratchets: boolean
}

/** What the rules find wrong with a value, given its earlier version if it has one. */
export const checkRules = (top: Place, { isResource, ratchets }: RuleOptions): Array<FieldCause> => {
  const causes: Array<FieldCause> = []
  const visit = (parent: Place): void => {
    const { schema, value, old, path } = parent
    if (value == null) return
    if (schema.rules.length > 0) runRules(parent, isResource && parent === top, ratchets, causes)
    if (Array.isArray(value) && schema.items?.hasRules) {
      const earlier = earlierItems(schema, old)
      for (const [index, item] of value.entries()) {
        visit({ schema: schema.items, value: item, old: earlier(item), path: `${path}[${index}]`, parent })
      }
    }
    for (const name of isRecord(value) ? Object.keys(value) : []) {
      const field = fieldOf(schema, name)
      if (!field?.hasRules) continue
      visit({ schema: field, value: at(value, name), old: at(old, name), path: memberPath(schema, path, name), parent })
    }
  }
  visit(top)
  return causes
}
