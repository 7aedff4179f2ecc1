// Effect's formatter passes on whatever a check or a transformation wrote, so a failure is put into words here.
import * as SchemaIssue from "effect/SchemaIssue"
import { stringAt } from "../../../internal/json.js"
import { unlessQuoting } from "../../../internal/quotedValues.js"
import { DUPLICATE } from "../../extensions.js"
import type { Issue } from "../../library.js"
import { A_TIME } from "../../serverChecks.js"

/** What is known on the way down to a failure. */
interface Place {
  readonly path: ReadonlyArray<PropertyKey>
  /** What the enclosing checks and transformations were given. */
  readonly input?: unknown
  /** The `message` annotation of the check that failed. It is a constant. */
  readonly message?: string | undefined
  readonly expected?: string | undefined
}

const describeLeaf = (issue: SchemaIssue.Leaf | SchemaIssue.AnyOf, place: Place): string => {
  switch (issue._tag) {
    case "MissingKey":
      return SchemaIssue.defaultLeafHook(issue)
    case "UnexpectedKey":
      return SchemaIssue.defaultLeafHook(new SchemaIssue.UnexpectedKey(issue.ast))
    case "OneOf":
      return SchemaIssue.defaultLeafHook(new SchemaIssue.OneOf(issue.ast, issue.successes))
    case "InvalidType":
    case "AnyOf":
      return SchemaIssue.defaultLeafHook(new SchemaIssue.InvalidType(issue.ast))
    default: {
      const written = (name: string): string | undefined => {
        const text = stringAt(issue.annotations, name)
        return text === DUPLICATE || text === A_TIME ? text : unlessQuoting(text, [place.input, issue.input])
      }
      return written("message") ?? `Expected ${written("expected") ?? place.expected ?? "a valid value"}`
    }
  }
}

/** Each path that failed, and what was expected there. The issue must be from a parser with `reportInput`. */
export const issuesOf = (issue: SchemaIssue.Issue, place: Place = { path: [] }): Array<Issue> => {
  switch (issue._tag) {
    case "Filter":
      return issuesOf(issue.issue, {
        path: place.path,
        input: [place.input, issue.input],
        message: place.message ?? stringAt(issue.filter.annotations, "message"),
        expected: stringAt(issue.filter.annotations, "expected"),
      })
    case "Encoding":
      return issuesOf(issue.issue, place)
    case "Pointer":
      return issuesOf(issue.issue, { ...place, path: [...place.path, ...issue.path] })
    case "Composite":
      return issue.issues.flatMap((inner) => issuesOf(inner, place))
    default:
      return issue._tag === "AnyOf" && issue.issues.length > 0
        ? issue.issues.flatMap((inner) => issuesOf(inner, place))
        : [{ path: place.path, message: place.message ?? describeLeaf(issue, place) }]
  }
}
