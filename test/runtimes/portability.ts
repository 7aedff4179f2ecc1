import { readFileSync } from "node:fs"
import { basename, join } from "node:path"
import { build } from "esbuild"
import ts from "typescript"
import { adopt, app, execute, node } from "./app.js"

const GLOBALS = /^(Buffer|process|global|require|setImmediate|__dirname|__filename|WebAssembly|eval|Function)$/
// Subpaths only: the platform's barrel reads the environment as it loads. Effect 3 includes fast-check.
const PEERS = /^((effect(\/[a-z]+)?|@effect\/(platform|schema))\/[A-Z]\w*|fast-check)$/

const isGlobal = (name) => {
  const { parent } = name
  if (ts.isPropertyAccessExpression(parent) && parent.name === name) {
    return /^(globalThis|self|window)$/.test(parent.expression.getText())
  }
  return parent.name !== name || ts.isShorthandPropertyAssignment(parent)
}

const DECLARATIONS = [
  ts.isImportDeclaration,
  ts.isExportDeclaration,
  ts.isVariableStatement,
  ts.isFunctionDeclaration,
  ts.isClassDeclaration,
]

const offencesIn = (file) => {
  const found = []
  const visit = (node, atModuleScope) => {
    if (ts.isIdentifier(node) && GLOBALS.test(node.text) && isGlobal(node)) found.push(`uses ${node.text}`)
    if (atModuleScope && ts.isAwaitExpression(node)) found.push("awaits at module scope")
    if (atModuleScope && ts.isIdentifier(node) && /^run(Sync|Promise|Fork|Callback)/.test(node.text)) {
      found.push("runs an Effect at module scope")
    }
    ts.forEachChild(node, (child) => visit(child, atModuleScope && !ts.isFunctionLike(node)))
  }
  const source = ts.createSourceFile(file, readFileSync(file, "utf8"), ts.ScriptTarget.Latest, true)
  for (const statement of source.statements) {
    if (!DECLARATIONS.some((is) => is(statement))) found.push("has a statement at module scope")
    visit(statement, true)
  }
  return found
}

// rfc6902 is CommonJS. What it requires is checked with the imports, and what it does as it loads is observed.
const isCommonJs = (file, offence) =>
  file.includes("node_modules/rfc6902/") && ["uses require", "has a statement at module scope"].includes(offence)

// These two fill tables of their own as they load, which is observed too. The CEL library uses Buffer only if there is one.
const isValidator = (file, offence) =>
  (/node_modules\/(re2js|@marcbachmann\/cel-js)\//.test(file) && offence === "has a statement at module scope") ||
  (file.includes("node_modules/@marcbachmann/cel-js/") && offence === "uses Buffer")

/** The files that these modules load, apart from Effect's. */
export const inputsOf = async (modules) => {
  const { metafile } = await build({
    stdin: { contents: modules.map((name) => `import "${name}"`).join("\n"), resolveDir: app },
    absWorkingDir: app,
    bundle: true,
    format: "esm",
    platform: "node",
    mainFields: ["module", "main"],
    external: ["effect", "@effect/*", "fast-check"],
    ignoreAnnotations: true,
    write: false,
    metafile: true,
    logLevel: "silent",
  })
  const files = Object.keys(metafile.inputs).filter((file) => file !== "<stdin>")
  return { files, metafile }
}

/** What keeps these modules, and all that they import apart from Effect, from running anywhere. */
export const audit = async (modules) => {
  const { files, metafile } = await inputsOf(modules)
  const importsOf = (file) => metafile.inputs[file].imports.filter(({ external }) => external).map(({ path }) => path)
  const read = files.flatMap((file) =>
    [
      ...importsOf(file).flatMap((name) => (PEERS.test(name) ? [] : `imports ${name}`)),
      ...offencesIn(join(app, file)).filter((offence) => !isCommonJs(file, offence) && !isValidator(file, offence)),
    ].map((offence) => `${basename(file)} ${offence}`),
  )
  const peers = [...new Set(files.flatMap(importsOf))].filter((name) => PEERS.test(name))
  const loader = join(adopt("test/runtimes/programs"), "load.js")
  const observed = JSON.parse(await execute(node, [loader, JSON.stringify({ peers, modules })]))
  return { files, offences: [...read, ...observed] }
}
