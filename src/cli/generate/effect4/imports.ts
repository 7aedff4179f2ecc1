import { dirname, relative } from "node:path"
import ts from "typescript"
import { EXPORTS, MODULE_NAMES, MODULES } from "./renames.js"

/** A file of stand-ins for one Effect 3 module. */
export interface Compat {
  readonly module: string
  readonly path: string
  readonly names: ReadonlySet<string>
}

const FROM_EFFECT = /^(?:effect|@effect\/platform|@effect\/vitest)(?:\/(\w+))?$/

/** One file's imports from Effect: what they were, and what they must be. */
export class Imports {
  /** The statements to remove. */
  readonly statements: Array<ts.ImportDeclaration> = []
  /** The Effect 3 module behind each local name. */
  readonly modules = new Map<string, { readonly module: string; readonly typeOnly: boolean }>()
  readonly #named: Array<string> = []
  readonly #needed = new Map<string, { readonly from: string; readonly typeOnly: boolean }>()
  readonly #folder: string
  readonly #compats: ReadonlyArray<Compat>

  /** The first of `compats` that has a name gives it. */
  constructor(source: ts.SourceFile, compats: ReadonlyArray<Compat>) {
    this.#folder = dirname(source.fileName)
    this.#compats = compats
    for (const statement of source.statements.filter(ts.isImportDeclaration)) {
      const specifier = statement.moduleSpecifier.getText().slice(1, -1)
      const match = FROM_EFFECT.exec(specifier)
      const bindings = statement.importClause?.namedBindings
      if (match === null || bindings === undefined) continue
      this.statements.push(statement)
      const module = specifier === "@effect/vitest" ? "vitest" : match[1]
      if (ts.isNamespaceImport(bindings)) {
        this.modules.set(bindings.name.text, {
          module: module ?? "",
          typeOnly: ts.isTypeOnlyImportDeclaration(bindings),
        })
        continue
      }
      for (const element of bindings.elements) {
        const [name, local] = [(element.propertyName ?? element.name).text, element.name.text]
        const typeOnly = ts.isTypeOnlyImportDeclaration(element)
        if (module === undefined && /^[A-Z]/.test(name)) this.modules.set(local, { module: name, typeOnly })
        else {
          const compat = this.#compatFor(module ?? "Function", name)
          const from = compat
            ? this.#pathOf(compat)
            : module === "vitest"
              ? specifier
              : specifierOf(module ?? "Function")
          this.#named.push(
            `import ${typeOnly ? "type " : ""}{ ${name === local ? name : `${name} as ${local}`} } from "${from}"`,
          )
        }
      }
    }
  }

  /** The text that stands for `local.member`, or for `local` alone, whose import it also notes. */
  resolve(local: string, member?: string): string {
    const { module = local, typeOnly = false } = this.modules.get(local) ?? {}
    const compat = this.#compatFor(module, member)
    if (compat !== undefined) {
      const alias = `${module}Compat${this.#compats.filter((other) => other.module === module).indexOf(compat) || ""}`
      this.#need(alias, this.#pathOf(compat), typeOnly)
      return member === undefined ? alias : `${alias}.${member}`
    }
    const renamed = EXPORTS[`${module}.${member}`]
    if (renamed !== undefined && !renamed.includes(".")) return renamed
    const [target = "", name] = renamed?.split(".") ?? [MODULE_NAMES[module] ?? module, member]
    const alias = target === module ? local : target
    this.#need(alias, specifierOf(target), typeOnly)
    return name === undefined ? alias : `${alias}.${name}`
  }

  /** On one line, so that the file keeps its line numbers. */
  print(): string {
    const namespaces = Array.from(
      this.#needed,
      ([alias, { from, typeOnly }]) => `import ${typeOnly ? "type " : ""}* as ${alias} from "${from}"`,
    )
    return [...namespaces, ...this.#named].map((line) => `${line};`).join(" ")
  }

  #need(alias: string, from: string, typeOnly: boolean): void {
    this.#needed.set(alias, { from, typeOnly: typeOnly && this.#needed.get(alias)?.typeOnly !== false })
  }

  #compatFor(module: string, name: string | undefined): Compat | undefined {
    return this.#compats.find((compat) => compat.module === module && (name === undefined || compat.names.has(name)))
  }

  #pathOf({ path }: Compat): string {
    return relative(this.#folder, path)
      .replace(/^(?!\.)/, "./")
      .replace(/\.ts$/, ".js")
  }
}

export const specifierOf = (module: string): string => MODULES[module] ?? `effect/${module}`
