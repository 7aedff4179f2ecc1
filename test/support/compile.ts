import { basename, join } from "node:path"
import ts from "typescript"
import { root } from "../docs/pages.js"

/** The compiler's complaints about some modules, given by file name, under the project's settings. */
export const problemsOf = (modules, settings) => {
  const files = new Map(Object.entries(modules).map(([name, code]) => [join(root, name), code]))
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile)
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root)
  const host = ts.createCompilerHost(options)
  host.readFile = (path) => files.get(path) ?? ts.sys.readFile(path)
  host.fileExists = (path) => files.has(path) || ts.sys.fileExists(path)
  const program = ts.createProgram([...files.keys()], { ...options, noUnusedLocals: true, ...settings }, host)
  return [...files.keys()].flatMap((path) => {
    const source = program.getSourceFile(path)
    return [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)].map((problem) => {
      const { line } = source.getLineAndCharacterOfPosition(problem.start)
      return `${basename(path)}:${line + 1}: ${ts.flattenDiagnosticMessageText(problem.messageText, "\n")}`
    })
  })
}
