// Translates what a file imports from Effect, and each use of it.
import { dirname, relative } from "node:path"
import ts from "typescript"
import type { Draft } from "./draft.js"
import { ADVICE, EXPORTS, MODULES, OWN_CODE } from "./renames.js"

/** A file of stand-ins for one Effect 3 module. */
export interface Compat {
  readonly module: string
  readonly path: string
  readonly names: ReadonlySet<string>
}

/** What a translated file can use. */
export interface Target {
  readonly isSource?: boolean
  /** The first that has a name gives it. */
  readonly compats: ReadonlyArray<Compat>
  /** For tests, which may have values with no types: the file that gives Effect 4's values their Effect 3 members. */
  readonly aliases?: string
  readonly has: (specifier: string, name: string) => boolean
}

/** `[]` is a barrel, `["Effect"]` a module, and `["Effect", "map"]` one of its exports. */
type Path = ReadonlyArray<string>

const pathOfSpecifier = (node: ts.Node | undefined): Path | undefined => {
  const specifier = node !== undefined && ts.isStringLiteralLike(node) ? node.text : ""
  if (specifier === "@effect/vitest") return ["vitest"]
  return /^(?:effect|@effect\/platform)((?:\/\w+)?)$/.exec(specifier)?.[1]?.split("/").slice(1)
}

/** A barrel also exports a few functions, such as `pipe`. */
const inside = (path: Path, name: string): Path =>
  path.length === 0 && /^[a-z]/.test(name) ? ["Function", name] : [...path, name]

const specifierOf = (module: string): string => MODULES[module] ?? `effect/${module}`

export class Imports {
  readonly #lines = new Set<string>()
  /** The namespace imports to write, each with whether only types use it. */
  readonly #namespaces = new Map<string, boolean>()
  readonly #bound = new Map<ts.Symbol | undefined, { readonly path: Path; readonly typeOnly: boolean }>()
  /** The names that mean something else somewhere in the file, and so cannot be a module's. */
  readonly #taken = new Set<string>()

  constructor(
    readonly draft: Draft,
    readonly target: Target,
  ) {
    for (const statement of draft.source.statements) this.#declare(statement)
    const note = (node: ts.Node): void => {
      if (ts.isIdentifier(node) && /^[A-Z]/.test(node.text) && this.#pathOf(node)?.join() !== node.text)
        this.#taken.add(node.text)
      // What follows a dot is not in scope.
      if (ts.isPropertyAccessExpression(node)) note(node.expression)
      else if (ts.isQualifiedName(node)) note(node.left)
      else ts.forEachChild(node, note)
    }
    note(draft.source)
  }

  /** Translates a use of a module, and says whether that has dealt with the node and all inside it. */
  translate(node: ts.Node): boolean {
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node))
      if (pathOfSpecifier(node.moduleSpecifier) !== undefined) return true
    if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword)
      if (pathOfSpecifier(node.arguments[0])) this.draft.refuse(node, "Write a static import of Effect's module.")
    if (ts.isImportTypeNode(node) && pathOfSpecifier(node.argument.getFirstToken()))
      this.draft.refuse(node, "Write `import type` at the top of the file.")
    const path = this.#pathOf(node)
    if (path === undefined || (path.length > 2 && EXPORTS[path.join(".")] === undefined)) return false
    // An export that was imported by name keeps that name here.
    if (ts.isIdentifier(node) && path.length === 2) return true
    const root = this.#bound.get(this.#symbolOf(node.getFirstToken() ?? node))
    if (root?.path.length === 2) return false
    const text = this.use(node, path, root?.typeOnly)
    this.draft.replace(node, ts.isShorthandPropertyAssignment(node.parent) ? `${node.getText()}: ${text}` : text)
    return true
  }

  /** The text that stands for an export of Effect 3, whose import it also notes. */
  use(node: ts.Node, path: Path, typeOnly = false): string {
    const { from, module, name } = this.#find(node, path)
    if (from === undefined) return name
    let alias = module
    while (this.#taken.has(alias)) alias += "_"
    const line = `* as ${alias} from "${from}"`
    this.#namespaces.set(line, typeOnly && this.#namespaces.get(line) !== false)
    return name === "" ? alias : `${alias}.${name}`
  }

  /** Imports a file for what it does as it loads. */
  load(path: string): void {
    this.#lines.add(`import "${this.#relative(path)}"`)
  }

  /** On one line, so that the file keeps its line numbers. */
  print(): string {
    const namespaces = Array.from(this.#namespaces, ([line, typeOnly]) => `import ${typeOnly ? "type " : ""}${line}`)
    return [...namespaces, ...this.#lines].map((line) => `${line};`).join(" ")
  }

  #declare(statement: ts.Statement): void {
    if (!ts.isImportDeclaration(statement) && !ts.isExportDeclaration(statement)) return
    const base = pathOfSpecifier(statement.moduleSpecifier)
    if (base === undefined) return
    this.draft.replace(statement, "")
    const isImport = ts.isImportDeclaration(statement)
    const clause = isImport ? statement.importClause?.namedBindings : statement.exportClause
    if (clause === undefined || ts.isNamespaceExport(clause)) {
      this.draft.refuse(statement, 'Name each export, as in `{ map } from "effect/Effect"`.')
      return
    }
    for (const element of ts.isNamespaceImport(clause) ? [clause] : clause.elements) {
      const path = ts.isNamespaceImport(element) ? base : inside(base, (element.propertyName ?? element.name).text)
      const typeOnly = ts.isTypeOnlyImportOrExportDeclaration(element)
      if (isImport) this.#bound.set(this.#symbolOf(element.name), { path, typeOnly })
      if (isImport && path.length < 2) continue
      const { from, name } = this.#find(element, path)
      if (from === undefined && name !== "")
        this.draft.refuse(element, `Import the module, and write \`${path.join(".")}\` where it is used.`)
      const binding = name === element.name.text ? name : `${name} as ${element.name.text}`
      this.#lines.add(`${isImport ? "import" : "export"} ${typeOnly ? "type " : ""}{ ${binding} } from "${from}"`)
    }
  }

  #symbolOf(name: ts.Node): ts.Symbol | undefined {
    const { checker } = this.draft
    if (ts.isExportSpecifier(name.parent)) return checker.getExportSpecifierLocalTargetSymbol(name.parent)
    if (ts.isShorthandPropertyAssignment(name.parent)) return checker.getShorthandAssignmentValueSymbol(name.parent)
    return checker.getSymbolAtLocation(name)
  }

  #pathOf(node: ts.Node): Path | undefined {
    if (ts.isIdentifier(node)) {
      // Asking for a symbol is slow, and only an imported name can have one of these.
      for (const [symbol, { path }] of this.#bound)
        if (symbol?.name === node.text && symbol === this.#symbolOf(node)) return path
      return undefined
    }
    if (!ts.isQualifiedName(node) && !ts.isPropertyAccessExpression(node) && !ts.isElementAccessExpression(node))
      return undefined
    const path = this.#pathOf(ts.isQualifiedName(node) ? node.left : node.expression)
    if (path === undefined) return undefined
    if (!ts.isElementAccessExpression(node))
      return inside(path, (ts.isQualifiedName(node) ? node.right : node.name).text)
    return ts.isStringLiteralLike(node.argumentExpression) ? inside(path, node.argumentExpression.text) : undefined
  }

  /** Where Effect 4 has an export. With no `from`, the name is a literal, or is empty if the use was refused. */
  #find(node: ts.Node, path: Path): { readonly from?: string; readonly module: string; readonly name: string } {
    const [module = "Effect", ...rest] = path
    const [full, name] = [path.join("."), rest.join(".")]
    const refuse = (message: string) => {
      this.draft.refuse(node, message)
      return { module, name: "" }
    }
    const compats = this.target.compats.filter((compat) => compat.module === module)
    const index = compats.findIndex(({ names }) => names.has(name || "__export"))
    const compat = compats[index]
    if (compat !== undefined)
      return { from: this.#relative(compat.path), module: `${module}Compat${index || ""}`, name }
    if (name === "")
      return refuse(`A module cannot be used as a value. Write \`${module}.name\` at each use, or import that name.`)
    const renamed = EXPORTS[full] ?? `${module === "Either" ? "Result" : module}.${name}`
    const [to = "", toName] = renamed.split(".")
    if (toName === undefined) return { module, name: renamed }
    const difference = ADVICE[full] ?? ADVICE[`${module}.*`]
    const advice = difference ?? ADVICE[module]
    if (!this.target.has(specifierOf(to), toName)) return refuse(`Effect 4 has no \`${full}\`. ${advice ?? OWN_CODE}`)
    // A test runs on both editions, and so shows such a difference itself.
    if (difference !== undefined && this.target.isSource)
      return refuse(`\`${full}\` behaves otherwise in Effect 4. ${advice}`)
    return { from: specifierOf(to), module: to, name: toName }
  }

  #relative(path: string): string {
    return relative(dirname(this.draft.source.fileName), path)
      .replace(/^(?!\.)/, "./")
      .replace(/\.ts$/, ".js")
  }
}
