// What the type checker knows of where a name comes from.
import { createRequire } from "node:module"
import { basename, dirname, relative } from "node:path"
import ts from "typescript"

const EFFECT = dirname(createRequire(import.meta.url).resolve("effect/package.json"))

/** The module of Effect 3 that holds a declaration, if one does. */
const moduleOf = (declaration: ts.Node | undefined): string | undefined => {
  const file = declaration?.getSourceFile().fileName
  return file === undefined || relative(EFFECT, file).startsWith("..") ? undefined : basename(file, ".d.ts")
}

/** Such as `Either.Left`. Only the first declaration counts, since `Effect.d.ts` adds to those of other modules. */
export const effectName = (symbol: ts.Symbol | undefined): string | undefined => {
  const module = moduleOf(symbol?.declarations?.[0])
  return module && `${module}.${symbol?.name}`
}

export const partsOf = (type: ts.Type | undefined): ReadonlyArray<ts.Type> =>
  type === undefined ? [] : type.isUnion() ? type.types : [type]

export const isUntyped = (type: ts.Type): boolean => (type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown)) !== 0

/** The function of Effect that an expression calls or names, such as `Effect.all`, however it was imported. */
export const calleeOf = (checker: ts.TypeChecker, node: ts.Node | undefined): string | undefined => {
  if (node !== undefined && ts.isCallExpression(node)) return calleeOf(checker, node.expression)
  const symbol = node && checker.getSymbolAtLocation(node)
  return effectName(symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol)
}

/** The types that an object literal, a class or an interface is declared to satisfy. */
export const supertypesOf = (checker: ts.TypeChecker, owner: ts.Node): ReadonlyArray<ts.Type> => {
  if (ts.isObjectLiteralExpression(owner)) return partsOf(checker.getContextualType(owner))
  const clauses = ts.isClassLike(owner) || ts.isInterfaceDeclaration(owner) ? (owner.heritageClauses ?? []) : []
  return clauses.flatMap(({ types }) => types.map((type) => checker.getTypeAtLocation(type)))
}

/** Such as `Either.left`, if Effect declares this member of one of the types, or the member that it implements. */
export const memberOf = (
  checker: ts.TypeChecker,
  types: ReadonlyArray<ts.Type>,
  name: string,
  seen: ReadonlyArray<ts.Node> = [],
): string | undefined =>
  types
    .flatMap((type) => partsOf(checker.getApparentType(type)))
    .flatMap((type) => type.getProperty(name)?.declarations ?? [])
    .filter((declaration) => !seen.includes(declaration))
    .map((declaration) => {
      const module = moduleOf(declaration)
      if (module !== undefined) return `${module}.${name}`
      return memberOf(checker, supertypesOf(checker, declaration.parent), name, [...seen, declaration])
    })
    .find((member) => member !== undefined)

/** The names that a file exports. They include `__export` if it has an `export *`. */
export const exportsOf = (path: string): ReadonlySet<string> => {
  const program = ts.createProgram([path], { noLib: true, noResolve: true, types: [] })
  const source = program.getSourceFile(path)
  const names = source && program.getTypeChecker().getSymbolAtLocation(source)?.exports?.keys()
  return new Set(Array.from(names ?? [], String))
}
