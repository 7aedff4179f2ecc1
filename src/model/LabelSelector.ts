import * as Either from "effect/Either"
import { isRecord } from "../internal/json.js"
import { InvalidInput } from "./KubeError.js"
import type { LabelSelector } from "./MetaV1.js"
import { matchesLabels, parseLabels } from "./selectors.js"

/** Whether a selector selects an object that has these labels. */
export type Matcher = (labels: Readonly<Record<string, string>> | undefined) => boolean

/** A selector may come from a field that no schema has checked. A stray field must not make it select everything. */
const faultIn = (selector: unknown): string | undefined => {
  if (!isRecord(selector)) return "it must be a LabelSelector or text"
  const { matchLabels, matchExpressions, ...others } = selector
  const [other] = Object.keys(others)
  if (other !== undefined)
    return `a LabelSelector has no field ${JSON.stringify(other.slice(0, 100))}; give a map of labels as { matchLabels }`
  if (!isRecord(matchLabels ?? {})) return "matchLabels must be a map"
  const expressions = matchExpressions ?? []
  return Array.isArray(expressions) && expressions.every((each) => isRecord(each) && typeof each.key === "string")
    ? undefined
    : "matchExpressions must be a list in which each entry has a key"
}

/**
 * Checks a `LabelSelector`, or text such as `app=web,tier in (a,b)`, and gives the function that matches labels against
 * it. As in Kubernetes, an empty selector matches everything and a missing one matches nothing.
 */
export const matcher = (selector: LabelSelector | string | null | undefined): Either.Either<Matcher, InvalidInput> => {
  if (selector == null) return Either.right(() => false)
  const fault = typeof selector === "string" ? undefined : faultIn(selector)
  if (fault !== undefined) return Either.left(new InvalidInput({ field: "selector", detail: fault }))
  return Either.mapBoth(parseLabels(typeof selector === "string" ? selector : { selector }), {
    onLeft: ({ detail }) => new InvalidInput({ field: "selector", detail }),
    onRight:
      (requirements): Matcher =>
      (labels) =>
        matchesLabels(requirements, labels ?? undefined),
  })
}
