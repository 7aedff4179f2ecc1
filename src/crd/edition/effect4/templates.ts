// Effect's JSON Schema of a template literal leaves out the checks of its parts, such as that a number is whole.
import { escape as escapePattern } from "effect/RegExp"
import type * as AST from "effect/SchemaAST"
import { at } from "../../../internal/json.js"
import { checksOf, nameOf } from "./checks.js"

const NUMBER = String.raw`[+-]?(?:\d+(?:\.\d+)?|\.\d+)(?:[Ee][+-]?\d+)?`
/** No more digits than a safe integer surely holds. */
const INTEGER = String.raw`-?\d{1,15}`

const joined = (parts: ReadonlyArray<string | undefined>, separator: string): string | undefined =>
  parts.includes(undefined) ? undefined : parts.join(separator)

const patternOfPart = (part: AST.AST): string | undefined => {
  const checks = checksOf(part)
  const names = checks.map((check) => nameOf(check) ?? "")
  const limits = (...keys: Array<string>): Array<number> =>
    checks
      .flatMap(({ annotations }) => keys.map((key) => at(annotations, "representation", "payload", key)))
      .filter((limit) => typeof limit === "number")
  if (part._tag === "Number" && names.every((name) => name === "isFinite" || name === "isInt")) {
    return names.includes("isInt") ? INTEGER : NUMBER
  }
  if (checks.length > 0) {
    if (part._tag !== "String" || !names.every((name) => /^is(?:Min|Max|Between)Length$/.test(name))) return undefined
    const most = Math.min(...limits("maxLength", "maximum"))
    return `[\\s\\S]{${Math.max(0, ...limits("minLength", "minimum"))},${Number.isFinite(most) ? most : ""}}`
  }
  switch (part._tag) {
    case "String":
      return String.raw`[\s\S]*?`
    case "BigInt":
      return String.raw`-?\d+`
    case "Literal":
      return escapePattern(String(part.literal))
    case "Enum":
      return `(?:${part.enums.map(([, value]) => escapePattern(String(value))).join("|")})`
    case "Union": {
      const choices = joined(part.types.map(patternOfPart), "|")
      return choices && `(?:${choices})`
    }
    case "TemplateLiteral":
      return joined(part.parts.map(patternOfPart), "")
    default:
      return undefined
  }
}

/** The pattern of a template literal, unless a part has a check that no pattern can state. */
export const patternOf = (template: AST.TemplateLiteral): string | undefined => {
  const pattern = joined(template.parts.map(patternOfPart), "")
  return pattern === undefined ? undefined : `^${pattern}$`
}
