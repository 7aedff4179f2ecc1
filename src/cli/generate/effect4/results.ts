// In Effect 3 an Either, an Option, a Fiber and the like are also Effects. In Effect 4 they are not.
import ts from "typescript"
import type { Imports } from "./imports.js"
import { AS_EFFECT } from "./renames.js"
import { calleeOf, effectName, isUntyped, partsOf } from "./symbols.js"

/** The expressions whose value an expression may have. */
const branchesOf = (node: ts.Expression): ReadonlyArray<ts.Expression> => {
  if (ts.isParenthesizedExpression(node)) return branchesOf(node.expression)
  return ts.isConditionalExpression(node) ? [node.whenTrue, node.whenFalse].flatMap(branchesOf) : [node]
}

/** Asking for a type is slow, and these can be neither one of Effect's values nor something that holds its members. */
export const isPlain = (node: ts.Expression): boolean =>
  ts.isLiteralExpression(node) ||
  ts.isFunctionLike(node) ||
  ts.isArrayLiteralExpression(node) ||
  ts.isTemplateExpression(node) ||
  ts.isSpreadElement(node) ||
  (ts.isObjectLiteralExpression(node) && !node.properties.some(ts.isSpreadAssignment))

/** The call that is given the function around `node`. */
const callAround = (node: ts.Node): ts.Node | undefined => ts.findAncestor(node.parent, ts.isFunctionLike)?.parent

const isReturned = (node: ts.Node): boolean =>
  ts.isReturnStatement(node.parent) || (ts.isArrowFunction(node.parent) && node.parent.body === node)

/** The type that is asked of an expression that is returned, passed or assigned. */
export const wantedOf = (checker: ts.TypeChecker, node: ts.Expression): ts.Type | undefined => {
  const { parent } = node
  const isPassedOn =
    isReturned(node) ||
    ts.isArrayLiteralExpression(parent) ||
    (ts.isBinaryExpression(parent) &&
      parent.operatorToken.kind === ts.SyntaxKind.EqualsToken &&
      parent.right === node) ||
    ((ts.isCallExpression(parent) || ts.isNewExpression(parent)) && parent.expression !== node) ||
    (ts.hasOnlyExpressionInitializer(parent) && parent.initializer === node)
  return isPassedOn ? checker.getContextualType(node) : undefined
}

/** Whether Effect 3 runs `node` as an Effect, although the signature that the checker chose may not ask for one. */
const isRun = (checker: ts.TypeChecker, node: ts.Expression): boolean => {
  const { parent } = node
  const isCallOf = (call: ts.Node | undefined, names: RegExp): boolean =>
    call !== undefined && ts.isCallExpression(call) && names.test(calleeOf(checker, call) ?? "")
  const startsWithEffect = (step: ts.Node | undefined): boolean => /^Effect\./.test(calleeOf(checker, step) ?? "")
  if (ts.isYieldExpression(parent)) return !isCallOf(callAround(node), /^(?:Either|Option)\.gen$/)
  if (isReturned(node)) return isCallOf(callAround(node), /^Effect\.(?:andThen|tap)$/)
  if (ts.isArrayLiteralExpression(parent)) return isCallOf(parent.parent, /^Effect\.all$/)
  if (ts.isPropertyAssignment(parent)) {
    const call = parent.parent.parent
    const isFirst = ts.isCallExpression(call) && call.arguments[0] === parent.parent
    return isFirst && parent.initializer === node && isCallOf(call, /^Effect\.all$/)
  }
  if (ts.isPropertyAccessExpression(parent) && parent.name.text === "pipe" && ts.isCallExpression(parent.parent))
    return parent.expression === node && startsWithEffect(parent.parent.arguments[0])
  if (!ts.isCallExpression(parent) || parent.expression === node) return false
  if (isCallOf(parent, /^Function\.pipe$/)) return parent.arguments[0] === node && startsWithEffect(parent.arguments[1])
  return isCallOf(parent, /^Effect\.(?:andThen|tap|zipLeft|zipRight)$/)
}

const namesOf = (type: ts.Type | undefined): Array<string> =>
  partsOf(type).map((part) => effectName(part.getSymbol()) ?? "")

/** Whether a value of this type may be an Effect in Effect 3 alone. */
export const needsConversion = (type: ts.Type | undefined): boolean => namesOf(type).some((name) => name in AS_EFFECT)

const resultOf = (type: ts.Type): ts.Type | undefined => type.getCallSignatures()[0]?.getReturnType()

/** Refuses a value that fits `wanted` only in Effect 3, and that no conversion mends. */
export const checkSubtype = ({ draft, target }: Imports, node: ts.Expression, wanted: ts.Type): void => {
  const given = (): ts.Type => draft.checker.getTypeAtLocation(node)
  const asked = namesOf(wanted)
  if (asked.includes("Stream.Stream") && !asked.includes("Effect.Effect") && namesOf(given()).includes("Effect.Effect"))
    draft.refuse(node, "An Effect is not a Stream in Effect 4. Write `Stream.fromEffect`.")
  const asksForStep = target.aliases === undefined && namesOf(resultOf(wanted)).includes("Effect.Effect")
  if (asksForStep && needsConversion(resultOf(given())))
    draft.refuse(node, "This function's result is not an Effect in Effect 4. Call it from an arrow function.")
}

/** Effect 3's `andThen` and `tap` also take a plain value, or a function that gives one. */
export const checkNext = ({ draft }: Imports, next: ts.Expression): void => {
  const type = draft.checker.getTypeAtLocation(next)
  const given = resultOf(type) ?? type
  const isRunnable = (part: ts.Type) => part.flags & ts.TypeFlags.Never || isUntyped(part) || part.getProperty("pipe")
  if (!partsOf(given).every(isRunnable))
    draft.refuse(next, "Effect 4 takes only an Effect here. Write `Effect.map`, or wrap the work in `Effect.sync`.")
}

/** If `node` stands where an Effect is expected, makes one of each of its branches that is not. */
export const convert = (imports: Imports, node: ts.Expression, wanted: ts.Type | undefined): void => {
  const { draft, target } = imports
  if (!namesOf(wanted).includes("Effect.Effect") && !isRun(draft.checker, node)) return
  for (const branch of branchesOf(node)) {
    const type = draft.checker.getTypeAtLocation(branch)
    const conversions = new Set(namesOf(type).map((name) => AS_EFFECT[name]))
    const [conversion] = conversions
    if (conversions.size === 1 && conversion !== undefined)
      draft.wrap(branch, imports.use(branch, conversion.split(".")))
    // A test may have no types to go by, so its values are looked at as it runs.
    else if (target.aliases !== undefined && (isUntyped(type) || conversions.size > 1))
      draft.wrap(branch, imports.use(branch, ["Effect", "asEffect"]))
    else if (conversions.size > 1)
      draft.refuse(branch, "Effect 4 cannot run each part of this union. Give the value the type `Effect.Effect`.")
  }
}
