// The libraries' own formatters print the value that failed, so a failure is put into words here, from the Schema.
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import { isRecord } from "../../../internal/json.js"
import { unlessQuoting } from "../../../internal/quotedValues.js"
import { DUPLICATE } from "../../extensions.js"
import type { Issue } from "../../library.js"
import type { Annotated, Ast, Keys } from "./ast.js"
import { describesBuiltInParser } from "./descriptions.js"

export interface Mismatch<N> {
  readonly _tag: "Type" | "Forbidden"
  readonly ast: N
  readonly actual: unknown
  /** Written by a filter or a transformation, which may have put the value in it. */
  readonly message?: string | undefined
  /** Set by our own checks. */
  readonly expected?: string
}

/** What the failures of `effect/Schema` and `@effect/schema` have in common. */
export type ParseIssue<N> =
  | Mismatch<N>
  | { readonly _tag: "Missing"; readonly ast: Annotated }
  | { readonly _tag: "Unexpected" }
  | { readonly _tag: "Pointer"; readonly path: PropertyKey | ReadonlyArray<PropertyKey>; readonly issue: ParseIssue<N> }
  | { readonly _tag: "Composite"; readonly ast: N; readonly issues: ParseIssue<N> | ReadonlyArray<ParseIssue<N>> }
  | {
      readonly _tag: "Refinement" | "Transformation"
      readonly ast: N
      readonly actual: unknown
      readonly kind: "From" | "Predicate" | "Encoded" | "Transformation" | "Type"
      readonly issue: ParseIssue<N>
    }

const isSelfContained = (value: unknown): value is Effect.Effect<unknown, unknown> => Effect.isEffect(value)

/** Calls a message annotation with an issue that has no value in it. One that asks for the value gives nothing. */
const callAnnotation = (annotation: unknown, issue: object): { text: string; override: boolean } | undefined => {
  if (typeof annotation !== "function") return undefined
  let asked = false
  const withheld = new Proxy(issue, {
    get: (target, key) => {
      if (key === "_tag" || key === "ast" || key === "kind") return Reflect.get(target, key)
      asked = true
      return undefined
    },
    ownKeys: () => {
      asked = true
      return []
    },
  })
  const result = Either.try(() => {
    const given: unknown = annotation(withheld)
    const { message, override } = isRecord(given) && "override" in given ? given : { message: given, override: false }
    return { text: String(isSelfContained(message) ? Effect.runSync(message) : message), override: override === true }
  })
  return asked ? undefined : Either.getOrUndefined(result)
}

/** The `message` annotation that applies. As in the libraries, an outer one covers an inner failure only by `override`. */
const annotatedMessage = <N extends Ast<N>>(keys: Keys, issue: ParseIssue<N>): string | undefined => {
  if (!("ast" in issue)) return undefined
  const annotation = issue.ast.annotations[issue._tag === "Missing" ? keys.missingMessage : keys.message]
  const message = callAnnotation(annotation, { _tag: issue._tag, ast: issue.ast, kind: "kind" in issue && issue.kind })
  const isInner =
    issue._tag === "Composite" || ("kind" in issue && issue.kind !== "Predicate" && issue.kind !== "Transformation")
  return isInner && !message?.override ? undefined : message?.text
}

const describeMismatch = <N extends Ast<N>>(keys: Keys, issue: Mismatch<N>, input: unknown): string => {
  if (issue.expected !== undefined) return `Expected ${issue.expected}`
  if (issue.message === DUPLICATE) return DUPLICATE
  const node: Ast<N> = issue.ast
  const source = node._tag === "Transformation" ? node.from.annotations[keys.description] : undefined
  if (describesBuiltInParser(source)) return `Expected ${source}`
  const description = node._tag === "Refinement" ? node.annotations[keys.description] : undefined
  return unlessQuoting(issue.message, [input, issue.actual]) ?? `Expected ${description ?? String(node)}`
}

/** Each path that failed, and what was expected there. `input` is what the enclosing filter or transformation got. */
export const issuesOf = <N extends Ast<N>>(
  keys: Keys,
  issue: ParseIssue<N>,
  path: ReadonlyArray<PropertyKey> = [],
  input: unknown = undefined,
): Array<Issue> => {
  const message = annotatedMessage(keys, issue)
  if (message !== undefined) return [{ path, message }]
  switch (issue._tag) {
    case "Missing":
      return [{ path, message: "is missing" }]
    case "Unexpected":
      return [{ path, message: "is unexpected" }]
    case "Type":
    case "Forbidden":
      return [{ path, message: describeMismatch(keys, issue, input) }]
    case "Pointer":
      return issuesOf(keys, issue.issue, path.concat(issue.path), input)
    case "Composite":
      return [issue.issues].flat().flatMap((inner) => issuesOf(keys, inner, path, input))
    default: {
      const isOwn = issue.kind === "Predicate" || issue.kind === "Transformation"
      return issuesOf(keys, issue.issue, path, isOwn ? [input, issue.actual] : input)
    }
  }
}
