import * as Either from "effect/Either"
import { escape as escapePattern } from "effect/RegExp"
import { isRecord, type JsonRecord } from "../../../internal/json.js"
import type { InvalidInput } from "../../../model/KubeError.js"
import { flagProblem } from "../../library.js"
import { refuse } from "../../paths.js"
import { type Annotated, EXTENSIONS, type Library, recordAt } from "./ast.js"

/** Which built-in filter a refinement is, such as `Pattern`, and its arguments. The libraries store these differently. */
export const builtInFilter = <N>(library: Library<N>, node: Annotated): { name?: string; args?: JsonRecord } => {
  const mark = node.annotations[library.filterKey]
  const id = isRecord(mark) ? mark.id : mark
  if (typeof id !== "symbol") return {}
  const args = isRecord(mark) ? mark.annotation : node.annotations[id]
  return { name: String(id.description).replace(/^.*\//, ""), args: isRecord(args) ? args : {} }
}

/** The JSON Schema keywords that say what a refinement checks. */
export const constraintsOf = <N>(
  library: Library<N>,
  node: Annotated,
  path: string,
): Either.Either<JsonRecord, InvalidInput> => {
  const given = recordAt(node, library.keys.jsonSchema)
  const { name, args } = builtInFilter(library, node)
  switch (name) {
    // JSON has no other numbers.
    case "Finite":
    case "NonNaN":
    case "JsonNumber":
      return Either.right({})
    case "Int":
      return Either.right({ type: "integer", ...given })
    // Their patterns ignore case.
    case "UUID":
    case "ULID":
      return Either.right({ ...given, pattern: `(?i)${given?.pattern}` })
    // The library's patterns for these two admit any first letter, and no second line.
    case "Capitalized":
      return Either.right({ pattern: "^(?:[^a-z]|$)" })
    case "Uncapitalized":
      return Either.right({ pattern: "^(?:[^A-Z]|$)" })
    // The libraries put these three texts into a pattern without escaping them.
    case "StartsWith":
      return Either.right({ pattern: `^${escapePattern(String(args?.startsWith))}` })
    case "EndsWith":
      return Either.right({ pattern: `${escapePattern(String(args?.endsWith))}$` })
    case "Includes":
      return Either.right({ pattern: escapePattern(String(args?.includes)) })
  }
  const regex = args?.regex
  const problem = regex instanceof RegExp && given?.pattern === regex.source ? flagProblem(regex) : undefined
  if (problem !== undefined) return refuse(path, problem)
  const constraints = given ?? recordAt(node, EXTENSIONS)
  if (constraints !== undefined) return Either.right(constraints)
  return refuse(path, "the server cannot run a filter; give it a jsonSchema annotation that says what it checks")
}
