// Rewrites a Schema so that it decodes whatever its definition admits.
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as AST from "effect/SchemaAST"
import * as SchemaGetter from "effect/SchemaGetter"
import * as SchemaIssue from "effect/SchemaIssue"
import { at, stringAt } from "../../../internal/json.js"
import { describeThrownByParser } from "../../../internal/quotedValues.js"
import { changed, parsed, SAMPLES } from "../../library.js"
import { A_TIME, parsableTime, passesForMultiple, stringCheck } from "../../serverChecks.js"
import {
  EXTENSIONS,
  fillsIn,
  lastLinkOf,
  mapChildren,
  memoized,
  millisOf,
  passesThrough,
  plainDecoder,
  transforms,
} from "./ast.js"
import { annotation, checksOf, constraintsOf, nameOf } from "./checks.js"
import { patternOf } from "./templates.js"

/**
 * On the `"json"` side the server checks the value, and its verdict is ours. The `"decoded"` side repeats some of those
 * checks and has others that the server never sees, so there a value passes by either reading.
 */
type Side = "json" | "decoded"
type Getter = SchemaGetter.Getter<unknown, unknown, unknown>
type Run = AST.Filter<unknown>["run"]

const STRING_CHECK = /^is(?:(?:Min|Max|Between)Length|Pattern|Trimmed|(?:Lower|Upper)cased|(?:C|Unc)apitalized)$/

const issueOfThrown = (thrown: unknown, input: unknown): SchemaIssue.Issue =>
  new SchemaIssue.InvalidValue({ message: describeThrownByParser(thrown) }, input, { reportInput: true })

const isDefault = (link: AST.Link): boolean => AST.isOptional(link.to) && fillsIn(link)

/** Whether decoding changes a value that is there or, if there are `keys`, those fields of it. */
const converts = (ast: AST.AST, keys?: ReadonlyArray<unknown>): boolean => {
  const last = lastLinkOf(ast)
  if (keys === undefined) {
    const isKept = last !== undefined && AST.isOptional(last.link.to) && passesThrough(last.link)
    return isKept ? converts(last.inner) || converts(last.link.to) : transforms(ast)
  }
  if (ast._tag !== "Objects") return last === undefined ? transforms(ast) : converts(last.link.to, keys)
  return ast.propertySignatures.some(({ name, type }) => keys.includes(name) && converts(type))
}

const runOf = (check: AST.Filter<unknown>, ast: AST.AST, side: Side): Run => {
  const own: Run = (input, ...rest) => {
    try {
      return check.run(input, ...rest)
    } catch (thrown) {
      return issueOfThrown(thrown, input)
    }
  }
  if (check.annotations?.[EXTENSIONS] !== undefined) {
    const keys = at(check.annotations[EXTENSIONS], "x-kubernetes-list-map-keys")
    const isExact =
      ast._tag === "Arrays" && !ast.rest.some((it) => converts(it, Array.isArray(keys) ? keys : undefined))
    // Two items that differ in JSON may decode alike, and then only the server can tell a duplicate.
    return side === "json" && isExact ? own : () => undefined
  }
  const factor =
    nameOf(check) === "isMultipleOf" ? at(check.annotations, "representation", "payload", "divisor") : undefined
  if (typeof factor === "number") {
    return (input, ...rest) => (passesForMultiple(Number(input), factor) ? undefined : own(input, ...rest))
  }
  const isString = (ast._tag === "String" || ast._tag === "TemplateLiteral") && STRING_CHECK.test(nameOf(check) ?? "")
  const admits = isString ? stringCheck(Result.getOrUndefined(constraintsOf(check, "string", "")) ?? {}) : undefined
  if (admits === undefined) return own
  return (input, ...rest) => {
    if (admits(String(input))) return undefined
    return side === "json" ? new SchemaIssue.InvalidValue() : own(input, ...rest)
  }
}

const rewriteCheck = (check: AST.Check<unknown>, ast: AST.AST, side: Side): AST.Check<unknown> =>
  check._tag === "FilterGroup"
    ? changed(check, { checks: check.checks.map((one) => rewriteCheck(one, ast, side)) })
    : changed(check, { run: runOf(check, ast, side) })

/** Caught here, what is thrown has a path. */
const caught = (getter: Getter): Getter => {
  if (getter._tag !== "Transform" && getter._tag !== "TransformEffect") return getter
  return SchemaGetter.transformEffect((input, options) => {
    try {
      if (getter._tag === "Transform") return Effect.succeed(getter.transform(input))
      // The issue must hold the input, or its message could not be compared with it.
      return Effect.mapErrorEager(
        getter.transform(input, options),
        (issue) => new SchemaIssue.Filter(ANY_INPUT, issue, input, options),
      )
    } catch (thrown) {
      return Effect.fail(issueOfThrown(thrown, input))
    }
  })
}

const ANY_INPUT: AST.Filter<unknown> = /* @__PURE__ */ Schema.makeFilter(() => true)

const readTime = (side: Side): Getter =>
  SchemaGetter.transformEffect((input) => {
    const time = parsableTime(String(input))
    return time === undefined && side === "json"
      ? Effect.fail(new SchemaIssue.InvalidValue({ expected: A_TIME }))
      : Effect.succeed(time ?? input)
  })

const rewriteLink = (ast: AST.AST, link: AST.Link, side: Side): AST.Link => {
  const { to, transformation } = link
  if (transformation._tag !== "Transformation") return changed(link, { to: REWRITE[side](to) })
  const readsTime =
    ast._tag === "Declaration" &&
    to._tag === "String" &&
    transformation.decode._tag !== "Passthrough" &&
    millisOf(Option.getOrUndefined(parsed(plainDecoder(ast), SAMPLES.time))) !== undefined
  const decode = caught(transformation.decode)
  return changed(link, {
    to: REWRITE[side](to),
    transformation: changed(transformation, {
      decode: readsTime ? SchemaGetter.compose(readTime(side), decode) : decode,
      encode: caught(transformation.encode),
    }),
  })
}

/** A template literal, as a string that matches its pattern in the definition. */
const asString = (ast: AST.TemplateLiteral): AST.AST => {
  const pattern = patternOf(ast)
  const admits = stringCheck({ pattern })
  if (admits === undefined) return ast
  const own = plainDecoder(changed(ast, { checks: undefined }))
  const matches = Schema.makeFilter((text: string) => admits(text) || Option.isSome(parsed(own, text)), {
    expected: `a string matching the RegExp ${pattern}`,
    message: stringAt(ast.annotations, "message"),
  })
  const { annotations, context, checks = [] } = ast
  return changed(AST.string, { annotations, context, checks: [matches, ...checks] })
}

const rewrite = (ast: AST.AST, given: Side): AST.AST => {
  const ownChecks = checksOf(ast).filter((check) => nameOf(check) === undefined)
  // Such an annotation takes the place of what the definition would have said.
  const isRestated =
    annotation(ast, "format") !== undefined ||
    ownChecks.some((check) => Result.getOrUndefined(constraintsOf(check, undefined, ""))?.type !== undefined)
  const side = isRestated ? "decoded" : given
  const last = lastLinkOf(ast)
  if (last !== undefined) {
    const inner = REWRITE[isDefault(last.link) ? side : "decoded"](last.inner)
    return changed(inner, { encoding: [...(inner.encoding ?? []), rewriteLink(ast, last.link, side)] })
  }
  const checks = ast.checks?.map((check) => rewriteCheck(check, ast, side))
  const node = changed(mapChildren(ast, REWRITE[side]), { checks })
  return node._tag === "TemplateLiteral" ? asString(node) : node
}

const REWRITE: Record<Side, (ast: AST.AST) => AST.AST> = {
  json: /* @__PURE__ */ memoized((ast) => rewrite(ast, "json")),
  decoded: /* @__PURE__ */ memoized((ast) => rewrite(ast, "decoded")),
}

/** The same Schema, with lengths, patterns, multiples, times and duplicates judged as the API server judges them. */
export const asServerReads = (ast: AST.AST): AST.AST => REWRITE.json(ast)
