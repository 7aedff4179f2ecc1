import * as Result from "effect/Result"
import type * as AST from "effect/SchemaAST"
import { at, isRecord, type JsonRecord, stringAt } from "../../../internal/json.js"
import type { InvalidInput } from "../../../model/KubeError.js"
import { flagProblem } from "../../library.js"
import { refuse } from "../../paths.js"
import { EXTENSIONS } from "./ast.js"

type Check = AST.Check<unknown>
export type JsonType = "string" | "number" | "array" | "object" | undefined

/** Which built-in check this is, such as `isPattern`. */
export const nameOf = (check: Check): string | undefined =>
  stringAt(check.annotations, "representation", "id")?.replace("effect/schema/", "")

/** `annotate` puts it on the last check, if there is one by then. */
export const annotation = (ast: AST.AST, name: string): unknown =>
  [ast, ...(ast.checks ?? [])].map(({ annotations }) => annotations?.[name]).findLast((value) => value !== undefined)

/** A node's checks, with each group taken apart unless it describes itself. */
export const checksOf = ({ checks = [] }: { readonly checks?: ReadonlyArray<Check> | undefined }): Array<Check> =>
  checks.flatMap((check) =>
    check._tag === "FilterGroup" && !check.annotations?.toJsonSchema ? checksOf(check) : check,
  )

/** The JSON Schema keywords that say what a check demands of a value of this type. */
export const constraintsOf = (check: Check, type: JsonType, path: string): Result.Result<JsonRecord, InvalidInput> => {
  const extensions = check.annotations?.[EXTENSIONS]
  if (isRecord(extensions)) return Result.succeed(extensions)
  const payload = at(check.annotations, "representation", "payload")
  const [min, max] = type === "array" ? ["minItems", "maxItems"] : ["minLength", "maxLength"]
  switch (nameOf(check)) {
    // JSON has no other numbers.
    case "isFinite":
      return Result.succeed({})
    case "isInt":
      return Result.succeed({ type: "integer" })
    // Effect would halve a string's least length, since one code point may be two units.
    case "isMinLength":
      return Result.succeed({ [min]: at(payload, "minLength") })
    case "isBetweenLength":
      return Result.succeed({ [min]: at(payload, "minimum"), [max]: at(payload, "maximum") })
    // Effect describes only the patterns that have the u flag.
    case "isPattern": {
      const regex = new RegExp(stringAt(payload, "source") ?? "", stringAt(payload, "flags"))
      const problem = flagProblem(regex)
      return problem === undefined ? Result.succeed({ pattern: regex.source }) : refuse(path, problem)
    }
  }
  const described: unknown = check.annotations?.toJsonSchema?.({ type, schemas: [] })
  if (isRecord(described)) return Result.succeed(described)
  // A pair marks an approximation.
  const [near]: ReadonlyArray<unknown> = Array.isArray(described) ? described : []
  if (isRecord(near) && Object.keys(near).length > 0) return Result.succeed(near)
  const pattern = at(check.annotations, "arbitraryConstraint", "patterns")
  const [only, ...others]: ReadonlyArray<unknown> = Array.isArray(pattern) ? pattern : []
  // Such as `isBase64`, which is a pattern under another name.
  if (nameOf(check) !== undefined && others.length === 0 && stringAt(only, "flags") === "")
    return Result.succeed({ pattern: stringAt(only, "source") })
  return refuse(path, "the server cannot run a filter; give it a toJsonSchema annotation that says what it checks")
}
