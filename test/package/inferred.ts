import { readFileSync } from "node:fs"
import { join } from "node:path"
import ts from "typescript"

const isType = (node) =>
  ts.isInterfaceDeclaration(node) || ts.isClassDeclaration(node) || ts.isTypeAliasDeclaration(node)

/**
 * Two modules for an application that has the package installed. `uses.ts` exports, with no annotation, a value of the
 * type of each export, and a copy of each object type, which spells its members out. It gets them from `values.ts` and
 * imports nothing of the package, so the compiler has to find a name for each type by itself.
 */
export const usesOfEveryExport = (app) => {
  const installed = join(app, "node_modules/effect-kube")
  const { name, exports } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"))
  const entries = Object.entries(exports).filter(([, target]) => target.default)
  const files = entries.map(([, { types }]) => join(installed, types))
  const program = ts.createProgram(files, { module: ts.ModuleKind.NodeNext, strict: true, types: [] })
  const checker = program.getTypeChecker()

  // A copy of an Effect or a tag would have Effect's own symbols as keys, which Effect lets nobody name.
  const hasEffectsKey = ({ escapedName, declarations = [] }) =>
    escapedName.startsWith("__@") &&
    !declarations.some((node) => node.getSourceFile().fileName.includes(`/${name}/dist/`))
  const canBeCopied = (type) => type.flags & ts.TypeFlags.Object && !type.getProperties().some(hasEffectsKey)

  const values = entries.map(([path], index) => `import type * as entry${index} from "${path.replace(".", name)}"`)
  const uses = ['import * as values from "./values.js"']
  const add = (type, use) => {
    const id = `value${uses.length}`
    values.push(`export declare const ${id}: ${type}`)
    uses.push(`export const ${id} = ${use(`values.${id}`)} // ${type}`)
  }
  const visit = (module, prefix) => {
    for (const exported of checker.getExportsOfModule(module)) {
      const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported
      const path = `${prefix}.${exported.name}`
      if (symbol.declarations.some(ts.isSourceFile)) {
        visit(symbol, path)
        continue
      }
      if (symbol.flags & ts.SymbolFlags.Value) add(`typeof ${path}`, (value) => `[${value}]`)
      if (symbol.flags & ts.SymbolFlags.Function) add(`ReturnType<typeof ${path}>`, (value) => `[${value}]`)
      const declaration = symbol.declarations.find(isType)
      if (declaration === undefined) continue
      const type = path + (declaration.typeParameters ? `<${declaration.typeParameters.map(() => "any")}>` : "")
      add(type, (value) => `[${value}]`)
      if (canBeCopied(checker.getDeclaredTypeOfSymbol(symbol))) add(type, (value) => `{ ...${value} }`)
    }
  }
  for (const [index, file] of files.entries()) {
    visit(checker.getSymbolAtLocation(program.getSourceFile(file)), `entry${index}`)
  }
  return { "values.ts": values.join("\n"), "uses.ts": uses.join("\n") }
}
