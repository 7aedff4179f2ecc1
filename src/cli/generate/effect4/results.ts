// In Effect 3 an Either or an Option is also an Effect. In Effect 4 it is not, so each such use has to be found.
import ts from "typescript"

const partsOf = (type: ts.Type): ReadonlyArray<ts.Type> => (type.isUnion() ? type.types : [type])

const nameOf = (type: ts.Type): string => type.getSymbol()?.name ?? ""

/** Only the first declaration counts, since `Effect.d.ts` adds to those of `Either` and `Option`. */
const isFrom = (type: ts.Type, module: string): boolean =>
  type.getSymbol()?.declarations?.[0]?.getSourceFile().fileName.endsWith(`/effect/dist/dts/${module}.d.ts`) ?? false

export const isEither = (type: ts.Type): boolean =>
  partsOf(type.getNonNullableType()).every((part) => isFrom(part, "Either") && /^(?:Left|Right)$/.test(nameOf(part)))

export const isUntyped = (type: ts.Type): boolean => (type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown)) !== 0

const isOption = (type: ts.Type): boolean =>
  partsOf(type).every((part) => isFrom(part, "Option") && /^(?:None|Some)$/.test(nameOf(part)))

/** The expressions whose value an expression may have. */
const branchesOf = (node: ts.Expression): ReadonlyArray<ts.Expression> => {
  if (ts.isParenthesizedExpression(node)) return branchesOf(node.expression)
  return ts.isConditionalExpression(node) ? [node.whenTrue, node.whenFalse].flatMap(branchesOf) : [node]
}

const isInEitherGen = (node: ts.Node): boolean => {
  const call = ts.findAncestor(node, ts.isFunctionLike)?.parent
  return call !== undefined && ts.isCallExpression(call) && /^(?:Either|Option)\.gen$/.test(call.expression.getText())
}

const calleeOf = (node: ts.Node): string => (ts.isCallExpression(node) ? node.expression.getText() : "")

const wantsEffect = (checker: ts.TypeChecker, node: ts.Expression): boolean => {
  const { parent } = node
  if (ts.isSpreadElement(node)) return false
  if (ts.isYieldExpression(parent)) return !isInEitherGen(parent)
  if (ts.isArrayLiteralExpression(parent) && calleeOf(parent.parent) === "Effect.all") return true
  if (ts.isPropertyAccessExpression(parent) && parent.name.text === "pipe" && ts.isCallExpression(parent.parent))
    return parent.expression === node && (parent.parent.arguments[0]?.getText().startsWith("Effect.") ?? false)
  const isPassedOn =
    ts.isReturnStatement(parent) ||
    (ts.isArrowFunction(parent) && parent.body === node) ||
    (ts.isCallExpression(parent) && parent.expression !== node) ||
    ((ts.isPropertyAssignment(parent) || ts.isVariableDeclaration(parent)) && parent.initializer === node)
  const wanted = isPassedOn ? checker.getContextualType(node) : undefined
  return wanted !== undefined && partsOf(wanted).some((part) => isFrom(part, "Effect"))
}

/** If `node` stands where an Effect is expected: its branches that are not one, each with the function that makes it one. */
export const conversionsOf = (
  checker: ts.TypeChecker,
  node: ts.Expression,
  isTest: boolean,
): Array<[ts.Expression, string]> =>
  (wantsEffect(checker, node) ? branchesOf(node) : []).flatMap((branch): Array<[ts.Expression, string]> => {
    const type = checker.getTypeAtLocation(branch)
    if (isEither(type)) return [[branch, "fromResult"]]
    if (isOption(type)) return [[branch, "fromOption"]]
    // A test may have no types to go by, so its values are looked at as it runs.
    const mayNeedIt = isUntyped(type) || ["Deferred", "Fiber", "Queue"].some((module) => isFrom(type, module))
    return isTest && mayNeedIt ? [[branch, "asEffect"]] : []
  })
