import { dirname, join } from "node:path"
import ts from "typescript"
import { root } from "./pages.js"

/** Type-checks every TypeScript block as a module of its own, all in one program. A copy of a file can import its neighbours. */
export const check = (pages) => {
  const examples = new Map()
  for (const { file, blocks } of pages) {
    for (const { language, copyOf, line, code } of blocks) {
      if (language !== "ts" && language !== "typescript") continue
      const name = copyOf ? join(dirname(file), copyOf) : file
      examples.set(join(root, `${name}.${line}.ts`), { file, line, text: `${code.join("\n")}\nexport {}\n` })
    }
  }
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile)
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root)
  const host = ts.createCompilerHost(options)
  host.readFile = (path) => examples.get(path)?.text ?? ts.sys.readFile(path)
  const program = ts.createProgram([...examples.keys()], options, host)
  return [...examples].flatMap(([path, { file, line }]) => {
    const source = program.getSourceFile(path)
    return [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)].map((problem) => {
      const offset = source.getLineAndCharacterOfPosition(problem.start ?? 0).line
      return `${file}:${line + offset}: ${ts.flattenDiagnosticMessageText(problem.messageText, "\n")}`
    })
  })
}
