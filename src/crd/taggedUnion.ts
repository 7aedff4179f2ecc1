// A structural schema gives a field one type, so a union of structs becomes one struct with the fields of all its
// members, and rules that say which fields go with which value of the tag.
import * as Either from "effect/Either"
import { at, isRecord, type JsonRecord, sameJson } from "../internal/json.js"
import type { InvalidInput } from "../model/KubeError.js"
import { has, isReachable, rulesOf, select, UNREACHABLE, VALIDATIONS, withRules } from "./cel.js"
import { IMMUTABLE } from "./extensions.js"
import { defined, isValueCheck, listOf, only } from "./keywords.js"
import { child, refuse } from "./paths.js"
import type { ReplaceableRule } from "./ruleBudget.js"

const NO_TAG =
  "a union of structs is not structural unless it has a tag: a required field with a different literal in each member"

const namesOf = ({ properties }: JsonRecord): Array<string> => Object.keys(isRecord(properties) ? properties : {})

const fieldOf = (member: JsonRecord, name: string): JsonRecord | undefined => {
  const field = at(member, "properties", name)
  return isRecord(field) ? field : undefined
}

const requires = (member: JsonRecord, name: string): boolean => listOf(member.required).includes(name)

const valuesOf = (members: ReadonlyArray<JsonRecord>, tag: string): Array<unknown> =>
  members.flatMap((member) => listOf(fieldOf(member, tag)?.enum))

/** Whether a field tells the members apart. One member may have a default for it. */
const isTag = (members: ReadonlyArray<JsonRecord>, name: string): boolean => {
  const values = valuesOf(members, name)
  const [defaulted, another] = members.filter((member) => !requires(member, name))
  return (
    members.every((member) => fieldOf(member, name)?.enum !== undefined) &&
    new Set(values).size === values.length &&
    another === undefined &&
    (defaulted === undefined || fieldOf(defaulted, name)?.default !== undefined)
  )
}

const agree = (all: ReadonlyArray<unknown>): boolean => all.every((one) => sameJson(one, all[0]))

/** What the members must agree on, since the struct can say it only once. */
const isStructure = (key: string): boolean => !isValueCheck(key) && !["description", "default", IMMUTABLE].includes(key)

/** One field of the struct. Checks that differ between the members are left out. */
const mergeField = (fields: ReadonlyArray<JsonRecord>, isInAll: boolean): JsonRecord =>
  only(Object.assign({}, ...fields.toReversed()), (key) => {
    const isShared = agree(fields.map((field) => field[key]))
    // The server would fill in one member's default for the others too. The decoder fills it in all the same.
    if (key === "default") return isInAll && isShared
    return !isValueCheck(key) || agree(fields.map((field) => only(field, isValueCheck)))
  })

/** The struct that admits just what one of these structs admits. */
export const taggedUnion = (
  members: ReadonlyArray<JsonRecord>,
  path: string,
): Either.Either<JsonRecord, InvalidInput> =>
  Either.gen(function* () {
    const names = [...new Set(members.flatMap(namesOf))]
    const tag = names.find((name) => isTag(members, name))
    if (tag === undefined) return yield* refuse(path, NO_TAG)
    if (!isReachable(tag)) return yield* refuse(child(path, tag), UNREACHABLE)
    const isOwn = (key: string): boolean =>
      isValueCheck(key) || /^(?:properties|description|default|nullable)$/.test(key)
    const rests = members.map((member) => only(member, (key) => !isOwn(key) && key !== VALIDATIONS))
    if (!agree(rests)) return yield* refuse(path, "an extension belongs on the whole union, not on one of its members")

    const literalsOf = (some: ReadonlyArray<JsonRecord>): Array<string> =>
      valuesOf(some, tag).map((value) => JSON.stringify(value))
    const is = (some: ReadonlyArray<JsonRecord>): string =>
      literalsOf(some)
        .map((literal) => `${select("self", [tag])} == ${literal}`)
        .join(" || ")
    const when = (some: ReadonlyArray<JsonRecord>): string => `when ${tag} is ${literalsOf(some).join(" or ")}`
    /** The check that holds some members to something. */
    const holding = (some: ReadonlyArray<JsonRecord>, check: JsonRecord): JsonRecord => ({
      anyOf: [check, { not: { properties: { [tag]: { enum: valuesOf(some, tag) } } } }],
    })

    const properties = new Map<string, JsonRecord>()
    const rules: Array<ReplaceableRule> = []
    for (const name of names) {
      const fields = members.map((member) => fieldOf(member, name)).filter(isRecord)
      if (!agree(fields.map((field) => only(field, isStructure))))
        return yield* refuse(child(path, name), "its type differs between the union's members; give each its own name")
      properties.set(name, mergeField(fields, fields.length === members.length))
      if (name === tag) continue
      const having = members.filter((member) => fieldOf(member, name))
      const lacking = members.filter((member) => !having.includes(member))
      // A rule cannot tell a null from a missing field, so a member's checks require a nullable one.
      const needing = members.filter((member) => requires(member, name) && !fieldOf(member, name)?.nullable)
      const isThere = has("self", [name])
      const before = rules.length
      if (needing.length > 0 && needing.length < members.length)
        rules.push({
          rule: `${isThere} || !(${is(needing)})`,
          message: `${name} is required ${when(needing)}`,
          check: holding(needing, { required: [name] }),
        })
      if (lacking.length > 0)
        rules.push({
          rule: `!${isThere} || ${is(having)}`,
          message: `${name} is allowed only ${when(having)}`,
          check: holding(lacking, { properties: { [name]: { not: {} } } }),
        })
      if (rules.length > before && !isReachable(name)) return yield* refuse(child(path, name), UNREACHABLE)
    }
    const fallback = members.map((member) => fieldOf(member, tag)?.default).find((value) => value !== undefined)
    properties.set(tag, { ...properties.get(tag), enum: valuesOf(members, tag), default: fallback })
    const required = names.filter((name) => members.every((member) => requires(member, name)))

    /** What a member checks beyond the struct and its rules, such as its own bounds for a shared field. */
    const checksOf = (member: JsonRecord): JsonRecord => {
      const fields = namesOf(member)
        .map((name) => [name, only(fieldOf(member, name) ?? {}, isValueCheck)] as const)
        .filter(([name, checks]) => !sameJson(checks, only(properties.get(name) ?? {}, isValueCheck)))
      const nullable = namesOf(member).filter((name) => requires(member, name) && fieldOf(member, name)?.nullable)
      return {
        ...only(member, (key) => isValueCheck(key) && key !== "required"),
        ...(nullable.length > 0 && { required: nullable }),
        properties: Object.fromEntries(fields),
      }
    }
    const anyOf = members.map(checksOf)
    const checksOnlyTags = anyOf.every((checks) => Object.keys(checks).length === 1 && namesOf(checks).length === 1)
    const guarded = members.flatMap((member) =>
      rulesOf(member).map((own) => ({
        ...own,
        rule: `!(${is([member])}) || (${own.rule})`,
        ...(isRecord(own.check) && { check: holding([member], own.check) }),
      })),
    )
    const struct = {
      ...rests[0],
      properties: Object.fromEntries(Array.from(properties, ([name, field]) => [name, defined(field)])),
      ...(required.length > 0 && { required }),
      ...(!checksOnlyTags && { anyOf }),
    }
    return withRules(struct, [...rules, ...guarded])
  })
