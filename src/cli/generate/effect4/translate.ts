import { basename } from "node:path"
import ts from "typescript"
import { type Compat, Imports, specifierOf } from "./imports.js"
import { EXPORTS, MEMBERS, SIDES, TAGS } from "./renames.js"
import { conversionsOf, isEither, isUntyped } from "./results.js"

interface Edit {
  readonly start: number
  readonly end: number
  readonly text: string
}

const applyEdits = (text: string, edits: ReadonlyArray<Edit>): string => {
  let [result, position] = ["", 0]
  // Of two edits at one place, an insertion comes first.
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(position, edit.start) + edit.text
    position = edit.end
  }
  return result + text.slice(position)
}

/** For the TSDoc that users see in their editors. */
const renameInComments = (text: string): string =>
  text.replace(/^\s*\/\*\*[\s\S]*?\*\//gm, (comment) =>
    comment.replace(/\b[A-Z]\w+\.\w+/g, (name) => EXPORTS[name] ?? name).replaceAll("`Either`", "`Result`"),
  )

/** The result of `Controller.once` has a `left` too. */
const looksLikePass = (name: ts.Identifier): boolean =>
  /\bController\.once\b|\bpasses\(/.test(name.getSourceFile().text)

const dottedName = (node: ts.Node): ReadonlyArray<string> | undefined => {
  if (ts.isIdentifier(node)) return [node.text]
  const [left, right] = ts.isQualifiedName(node)
    ? [node.left, node.right]
    : ts.isPropertyAccessExpression(node)
      ? [node.expression, node.name]
      : []
  const head = left && dottedName(left)
  return head && right && [...head, right.text]
}

/** A file written for Effect 3, as one for Effect 4. Every line keeps its number. */
export const translate = (source: ts.SourceFile, checker: ts.TypeChecker, compats: ReadonlyArray<Compat>): string => {
  const imports = new Imports(source, compats)
  const isTest = compats.some(({ names }) => names.has("asEffect"))
  const edits: Array<Edit> = []
  const replace = (node: ts.Node, text: string): void =>
    void edits.push({ start: node.getStart(), end: node.end, text })
  const insert = (at: number, text: string): void => void edits.push({ start: at, end: at, text })

  const isModule = (node: ts.Identifier): boolean => {
    if (!imports.modules.has(node.text)) return false
    const symbol = ts.isShorthandPropertyAssignment(node.parent)
      ? checker.getShorthandAssignmentValueSymbol(node.parent)
      : checker.getSymbolAtLocation(node)
    return (
      symbol?.declarations?.some(
        (one) => one.getSourceFile() === source && ts.findAncestor(one, ts.isImportDeclaration),
      ) ?? false
    )
  }

  /** Says whether it has dealt with the node and all inside it. */
  const renameExport = (node: ts.Node): boolean => {
    const [local = "", ...members] = dottedName(node) ?? []
    const first = imports.modules.has(local) ? (node.getFirstToken() ?? node) : undefined
    if (first === undefined || !ts.isIdentifier(first) || !isModule(first)) return false
    if (members.length > 1 && EXPORTS[`${local}.${members.join(".")}`] === undefined) return false
    const text = imports.resolve(local, members.join(".") || undefined)
    replace(node, ts.isShorthandPropertyAssignment(node.parent) ? `${local}: ${text}` : text)
    return true
  }

  /** The calls whose arguments have moved. */
  const reshape = (call: ts.CallExpression): void => {
    const { expression: callee, arguments: args } = call
    const [first] = args
    if (callee.getText() === "Effect.gen" && first?.kind === ts.SyntaxKind.ThisKeyword) replace(first, "{ self: this }")
    if (ts.isPropertyAccessExpression(callee) && callee.name.text === "annotations") {
      insert(call.getStart(), `${imports.resolve("Schema", "annotated")}(`)
      edits.push({ start: callee.expression.end, end: args.pos, text: ", " })
    }
    if (!ts.isCallExpression(callee)) return
    const inner = callee.expression
    if (inner.getText() === "Context.Tag") {
      // Context.Tag(id)<Self, Shape>() is Context.Service<Self, Shape>()(id).
      const id = source.text.slice(inner.end, callee.end)
      edits.push({ start: inner.end, end: callee.end, text: "" })
      insert(call.end, id)
    } else if (inner.getText() === "Context.Reference") edits.push({ start: inner.end, end: callee.end, text: "" })
  }

  const isSideOf = (type: ts.Type, name: ts.Identifier): boolean =>
    isEither(type) || (isTest && isUntyped(type) && !looksLikePass(name))

  /** Whether this is the `left` or `right` of an Either, or of what a test's `expect` compares with one. */
  const isSide = (name: ts.Identifier): boolean => {
    const { parent } = name
    if (ts.isBindingElement(parent)) return isSideOf(checker.getTypeAtLocation(parent.parent), name)
    const matcher = ts.isPropertyAssignment(parent) ? parent.parent.parent : undefined
    const subject =
      ts.isPropertyAccessExpression(parent) && parent.name === name
        ? parent.expression
        : matcher && ts.isCallExpression(matcher) && ts.isPropertyAccessExpression(matcher.expression)
          ? matcher.expression.expression
          : undefined
    const value = subject && ts.isCallExpression(subject) && matcher ? subject.arguments[0] : subject
    const type = value && checker.getTypeAtLocation(value)
    return type !== undefined && isSideOf(type, name)
  }

  const visit = (node: ts.Node): void => {
    if (ts.isImportDeclaration(node) && imports.statements.includes(node)) return
    if (ts.isStringLiteral(node) && /^\..*\/effect3\//.test(node.text))
      replace(node, node.getText().replace("/effect3/", "/effect4/"))
    if (ts.isStringLiteral(node) && node.parent.getText().startsWith('import("@effect/platform/'))
      replace(node, `"${specifierOf(basename(node.text))}"`)
    if (isTest && ts.isStringLiteral(node) && Object.hasOwn(TAGS, node.text)) replace(node, `"${TAGS[node.text]}"`)
    if (ts.isExpression(node)) {
      for (const [branch, conversion] of conversionsOf(checker, node, isTest)) {
        insert(branch.getStart(), `${imports.resolve("Effect", conversion)}(`)
        insert(branch.end, ")")
      }
    }
    if (renameExport(node)) return
    if (ts.isCallExpression(node)) reshape(node)
    if (ts.isIdentifier(node)) {
      const renamed = Object.hasOwn(MEMBERS, node.text) ? MEMBERS[node.text] : undefined
      const side = Object.hasOwn(SIDES, node.text) && isSide(node) ? SIDES[node.text] : undefined
      const isShorthand = ts.isBindingElement(node.parent) && node.parent.propertyName === undefined
      if (side !== undefined) replace(node, isShorthand ? `${side}: ${node.text}` : side)
      else if (renamed !== undefined) replace(node, renamed)
    }
    ts.forEachChild(node, visit)
  }
  visit(source)

  if (imports.statements.length === 0) insert(0, imports.print())
  for (const [index, statement] of imports.statements.entries())
    replace(statement, (index === 0 ? imports.print() : "") + statement.getText().replace(/[^\n]/g, ""))
  return renameInComments(applyEdits(source.text, edits))
}
