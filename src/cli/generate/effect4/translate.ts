import ts from "typescript"
import { Draft } from "./draft.js"
import { Imports, type Target } from "./imports.js"
import { checkFit, translateMember } from "./members.js"
import { EXPORTS } from "./renames.js"
import { checkNext, checkSubtype, convert, isPlain, needsConversion, wantedOf } from "./results.js"
import { calleeOf, isUntyped } from "./symbols.js"

/** For the TSDoc that users see in their editors. */
const renameInDocs = (draft: Draft, node: ts.Node): void => {
  for (const { pos, end } of ts.getJSDocCommentsAndTags(node).filter((doc) => ts.isJSDoc(doc) && doc.parent === node)) {
    const text = draft.source.text.slice(pos, end)
    const renamed = text.replace(/\b[A-Z]\w+\.\w+/g, (name) => EXPORTS[name] ?? name).replaceAll("`Either`", "`Result`")
    if (renamed !== text) draft.splice(pos, end, renamed)
  }
}

/** The calls whose arguments differ. */
const reshape = (imports: Imports, call: ts.CallExpression): void => {
  const { draft, target } = imports
  const { expression: callee, arguments: args } = call
  const [first] = args
  const name = calleeOf(draft.checker, callee)
  if (name === "Effect.gen" && first !== undefined && args.length === 2) {
    draft.splice(first.getStart(), first.getStart(), "{ self: ")
    draft.splice(first.end, first.end, " }")
  }
  const next = args.at(-1)
  if (name === "Effect.gen" && next !== undefined && ts.isFunctionExpression(next) && next.parameters.length > 0)
    draft.refuse(next, "Effect 4 gives a generator no adapter. Write `yield* effect`.")
  if (name === "Effect.isEffect" && first !== undefined && needsConversion(draft.checker.getTypeAtLocation(first)))
    draft.refuse(first, "This is not an Effect in Effect 4. Write its own guard, such as `Either.isEither`.")
  const isLenient = name === "Effect.andThen" || (name === "Effect.tap" && target.aliases === undefined)
  if (isLenient && next !== undefined && !ts.isCallExpression(callee)) checkNext(imports, next)
  if (ts.isPropertyAccessExpression(callee) && callee.name.text === "annotations") {
    const mayBeSchema = target.aliases !== undefined && isUntyped(draft.checker.getTypeAtLocation(callee))
    if (name !== "Schema.annotations" && !mayBeSchema) return
    draft.splice(call.getStart(), call.getStart(), `${imports.use(callee.name, ["Schema", "annotations"])}(`)
    draft.splice(callee.expression.end, args.pos, ", ")
  }
  if (!ts.isCallExpression(callee) || (name !== "Context.Tag" && name !== "Context.Reference")) return
  // Context.Tag(id)<Self, Shape>() is Context.Service<Self, Shape>()(id).
  draft.splice(callee.expression.end, callee.end, "")
  if (name === "Context.Tag")
    draft.splice(call.end, call.end, draft.source.text.slice(callee.expression.end, callee.end))
}

/** Translates a file written for Effect 3. Every line keeps its number. `twinOf` gives the other edition's file. */
export const translate = (
  source: ts.SourceFile,
  checker: ts.TypeChecker,
  target: Target,
  twinOf: (specifier: string) => string | undefined,
): Draft => {
  const draft = new Draft(source, checker)
  const imports = new Imports(draft, target)
  const visit = (node: ts.Node): void => {
    if (ts.isExpression(node) && !isPlain(node)) {
      const wanted = wantedOf(checker, node)
      convert(imports, node, wanted)
      if (wanted !== undefined) for (const check of [checkFit, checkSubtype]) check(imports, node, wanted)
    }
    if (imports.translate(node)) return
    renameInDocs(draft, node)
    if (ts.isCallExpression(node)) reshape(imports, node)
    if (ts.isIdentifier(node) || ts.isStringLiteralLike(node)) translateMember(imports, node)
    const twin = ts.isStringLiteralLike(node) ? twinOf(node.text) : undefined
    if (twin !== undefined) draft.rename(node, twin)
    ts.forEachChild(node, visit)
  }
  visit(source)
  const start = ts.getShebang(source.text)?.concat("\n").length ?? 0
  draft.splice(start, start, imports.print())
  return draft
}
