// Renames the members and tags of Effect's values. The type checker says which those are.
import ts from "typescript"
import type { Imports } from "./imports.js"
import { MEMBERS, TAGS } from "./renames.js"
import { calleeOf, isUntyped, memberOf, partsOf, supertypesOf } from "./symbols.js"

const NAMES = new Set(Object.keys(MEMBERS).map((member) => member.replace(/.*\./, "")))
/** The members that a test's aliases do not give to a value with no type. */
const NOT_ALIASED = /^unsafeCurrentTime/
const QUEUE_METHODS = /^(?:offer|offerAll|take|takeAll|shutdown)$/
const USE_A_GUARD = "Write a guard, such as `Either.isLeft` or `Cause.isTimeoutException`, in place of the tag."

/** The value that `node` names a member of, as in `value.name`, `value["name"]`, `{ name } = value` or `"name" in value`. */
const holderOf = (node: ts.Node): ts.Node | undefined => {
  const { parent } = node
  if (ts.isPropertyAccessExpression(parent) && parent.name === node) return parent.expression
  if (ts.isElementAccessExpression(parent) && parent.argumentExpression === node) return parent.expression
  if (ts.isBindingElement(parent) && ts.isObjectBindingPattern(parent.parent) && !parent.dotDotDotToken)
    return (parent.propertyName ?? parent.name) === node ? parent.parent : undefined
  if (ts.isLiteralTypeNode(parent) && ts.isIndexedAccessTypeNode(parent.parent)) return parent.parent.objectType
  const isIn = ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.InKeyword
  return isIn && parent.left === node ? parent.right : undefined
}

const isKey = (node: ts.Node): boolean =>
  [ts.isObjectLiteralElementLike, ts.isClassElement, ts.isTypeElement].some((is) => is(node.parent)) &&
  Reflect.get(node.parent, "name") === node

/** What an equality or a `switch` compares an expression with. */
const comparedWith = (node: ts.Node): ReadonlyArray<ts.Expression> => {
  const { parent } = node
  if (ts.isSwitchStatement(parent)) return parent.caseBlock.clauses.filter(ts.isCaseClause).map((it) => it.expression)
  if (ts.isCaseClause(parent)) return [parent.parent.parent.expression]
  if (!ts.isBinaryExpression(parent) || !/^[=!]==?$/.test(parent.operatorToken.getText())) return []
  return [parent.left === node ? parent.right : parent.left]
}

const translateName = ({ draft, target }: Imports, node: ts.Node, name: string): string | undefined => {
  const holder = holderOf(node)
  const type = holder && draft.checker.getTypeAtLocation(holder)
  const types = type ? [type] : isKey(node) ? supertypesOf(draft.checker, node.parent.parent) : []
  const renamed = MEMBERS[memberOf(draft.checker, types, name) ?? ""]
  if (renamed !== undefined) draft.rename(node, renamed)
  if (type === undefined || !isUntyped(type)) return renamed && "renamed"
  if (target.aliases !== undefined && !NOT_ALIASED.test(name)) return "untyped"
  draft.refuse(node, `Give this value a type, which tells whether \`${name}\` is one of Effect's members.`)
  return undefined
}

/** A `_tag` that differs may only be compared with literals, which are renamed. */
const translateTagRead = ({ draft }: Imports, name: ts.Node): void => {
  const holder = holderOf(name)
  const types = holder ? partsOf(draft.checker.getTypeAtLocation(holder)) : []
  const tags = types.flatMap((type) => {
    const symbol = memberOf(draft.checker, [type], "_tag") && type.getProperty("_tag")
    const tag = symbol ? draft.checker.getTypeOfSymbol(symbol) : undefined
    return tag?.isStringLiteral() && TAGS.has(tag.value) ? [tag.value] : []
  })
  if (tags.length === 0) return
  const others = comparedWith(name.parent)
  if (others.length === 0 || !others.every(ts.isStringLiteralLike)) draft.refuse(name, USE_A_GUARD)
  else for (const other of others) if (tags.includes(other.text)) draft.rename(other, TAGS.get(other.text) ?? "")
}

/** Refuses a tag that may be Effect's where nothing proves it: in a call of Effect's, or against a value with no type. */
const checkTag = ({ draft, target }: Imports, node: ts.Node): void => {
  const { checker } = draft
  const [other] = comparedWith(node)
  const call = isKey(node) ? node.parent.parent.parent : node.parent
  const isUnproven = other
    ? isUntyped(checker.getTypeAtLocation(other))
    : /\.(?:catchTags?|tapErrorTag|isTagged|tags?|when)$/.test(calleeOf(checker, call) ?? "") ||
      // A test's matchers take any value.
      (target.aliases !== undefined && ts.isStringLiteralLike(node))
  if (isUnproven) draft.refuse(node, USE_A_GUARD)
}

export const translateMember = (imports: Imports, node: ts.Identifier | ts.StringLiteralLike): void => {
  const { draft, target } = imports
  const { checker } = draft
  const holder = holderOf(node)
  // The identifier in `value[key]` or `key in value` is a variable.
  if (ts.isIdentifier(node) && ts.isExpression(node.parent) && !ts.isPropertyAccessExpression(node.parent)) {
    for (const key of holder ? partsOf(checker.getTypeAtLocation(node)) : [])
      if (
        holder &&
        key.isStringLiteral() &&
        MEMBERS[memberOf(checker, [checker.getTypeAtLocation(holder)], key.value) ?? ""]
      )
        draft.refuse(node, `Effect 4 renames \`${key.value}\`. Read the member by its name.`)
    return
  }
  if (holder !== undefined && target.aliases === undefined && QUEUE_METHODS.test(node.text))
    if (memberOf(checker, [checker.getTypeAtLocation(holder)], node.text)?.startsWith("Queue."))
      draft.refuse(node, `A queue has no methods in Effect 4. Write \`Queue.${node.text}\`.`)
  if (node.text === "_tag") translateTagRead(imports, node)
  if (TAGS.has(node.text)) checkTag(imports, node)
  const outcome = NAMES.has(node.text) ? translateName(imports, node, node.text) : undefined
  if (outcome === "untyped" && target.aliases !== undefined) imports.load(target.aliases)
  // Effect 4 gives undefined where Effect 3 gives null.
  if (outcome === "renamed" && node.text === "unsafePoll" && ts.isCallExpression(node.parent.parent))
    draft.wrap(node.parent.parent, imports.use(node, ["Fiber", "orNull"]))
}

/** Refuses a value that fits `wanted` by a member that is renamed in only one of the two. */
export const checkFit = ({ draft }: Imports, node: ts.Expression, wanted: ts.Type): void => {
  const { checker } = draft
  for (const name of NAMES) {
    // The type that a destructuring pattern asks for declares nothing.
    if (!partsOf(wanted).some((part) => part.getProperty(name)?.declarations)) continue
    const given = checker.getTypeAtLocation(node)
    const [from, to] = [given, wanted].map((type) => MEMBERS[memberOf(checker, [type], name) ?? ""])
    if (from !== to && partsOf(given).some((part) => part.getProperty(name)))
      draft.refuse(node, `Effect 4 renames \`${name}\`. Write the object in place, or give both sides Effect's type.`)
  }
}
