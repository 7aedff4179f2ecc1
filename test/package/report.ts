import { join, relative } from "node:path"
import ts from "typescript"
import { root } from "../docs/pages.js"

const { config } = ts.readConfigFile(join(root, "tsconfig.build.json"), ts.sys.readFile)
const { options, fileNames } = ts.parseJsonConfigFileContent(config, ts.sys, root)

/** The declaration files that the build would write, by path. */
export const emitDeclarations = () => {
  const files = new Map()
  const { diagnostics } = ts.createProgram(fileNames, options).emit(undefined, (path, text) => files.set(path, text))
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)))
  return files
}

const programOf = (files) => {
  const host = ts.createCompilerHost(options)
  host.readFile = (path) => files.get(path) ?? ts.sys.readFile(path)
  host.fileExists = (path) => files.has(path) || ts.sys.fileExists(path)
  host.directoryExists = undefined
  return ts.createProgram([...files.keys()], options, host)
}

const printer = ts.createPrinter({ removeComments: true })
const statementOf = (node) => ts.findAncestor(node, ({ parent }) => parent && ts.isSourceFile(parent))
const print = (statement) =>
  printer
    .printNode(ts.EmitHint.Unspecified, statement, statement.getSourceFile())
    .replace(/^(export )?(declare )?/, "")
    .replace(/import\("[^"]*"\)\./g, "")

/** The constant into which the compiler moves the expression that a class extends. */
const baseOf = (statement) =>
  statement.parent.statements.filter(
    (other) =>
      ts.isClassDeclaration(statement) &&
      other.declarationList?.declarations[0].name.text === `${statement.name.text}_base`,
  )

/** The types that follow a server's documents. Their own tests hold them to the server and to the release. */
const isGenerated = ({ fileName }) => /\/(kinds\/types\/\w+|model\/MetaV1)\.d\.ts$/.test(fileName)

const byName = (a, b) => (a.name < b.name ? -1 : Number(a.name > b.name))

/**
 * Describes every export of the entry points, given as names and declaration files, and then every type that those
 * mention and no entry point exports. Also names the exports that lack TSDoc.
 */
export const describeApi = (files, entries) => {
  const program = programOf(files)
  const checker = program.getTypeChecker()
  const resolve = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol)
  const isModule = (symbol) => symbol.declarations?.some(ts.isSourceFile)
  const statementsOf = (symbol) => [...new Set(symbol.declarations?.map(statementOf))].filter(Boolean)
  const isDocumented = (statement) => statement.jsDoc?.some(({ comment }) => comment)
  const seen = new Set()
  const undocumented = []

  const prefixes = new Map()

  const describeModule = (module, prefix) => {
    if (module.declarations.some(isGenerated)) return [`// ${prefix}* (generated types)`]
    if (prefixes.has(module)) return [`// ${prefix}* (the same as ${prefixes.get(module)}*)`]
    prefixes.set(module, prefix)
    return checker
      .getExportsOfModule(module)
      .toSorted(byName)
      .flatMap((exported) => {
        const symbol = resolve(exported)
        const name = prefix + exported.name
        if (isModule(symbol)) return describeModule(symbol, `${name}.`)
        const statements = statementsOf(symbol)
        if (!statements.some(isDocumented)) undocumented.push(name)
        statements.push(...statements.flatMap(baseOf))
        for (const statement of statements) seen.add(statement)
        const typeOnly = exported.declarations?.some(ts.isTypeOnlyExportDeclaration) && symbol.valueDeclaration
        return [`// ${name}${typeOnly ? " (type only)" : ""}`, ...statements.map(print)].join("\n")
      })
  }
  const sections = entries.flatMap(([name, path]) => [
    `==== ${name} ====`,
    ...describeModule(checker.getSymbolAtLocation(program.getSourceFile(path)), ""),
  ])

  const hidden = []
  const follow = (node) => {
    const mentioned = ts.isIdentifier(node) && checker.getSymbolAtLocation(node)
    for (const statement of mentioned ? statementsOf(resolve(mentioned)) : []) {
      const { fileName } = statement.getSourceFile()
      if (seen.has(statement) || !files.has(fileName) || isGenerated({ fileName })) continue
      seen.add(statement)
      hidden.push({ name: `${resolve(mentioned).name}, in ${relative(options.outDir, fileName)}`, statement })
    }
    ts.forEachChild(node, follow)
  }
  // A set's iterator also visits what is added meanwhile.
  for (const statement of seen) follow(statement)
  sections.push(
    "==== Mentioned above, but not exported ====",
    ...hidden.sort(byName).map(({ name, statement }) => `// ${name}\n${print(statement)}`),
  )
  return { report: `${sections.join("\n\n")}\n`, undocumented }
}
