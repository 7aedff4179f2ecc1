import type { Document, ErrorCode, CST as Syntax, YAMLError } from "yaml"
import { Composer, CST, Lexer, Parser } from "../../internal/yaml.js"
import { MAX_DEPTH, ParseFailure, TOO_DEEP } from "./manifest.js"
import { kubectlTags } from "./schema.js"

/** Time and memory go by tokens, of which a line such as `key: value` has eight. */
const MAX_TOKENS = 4_000_000

/**
 * YAML 1.2 wants every line within brackets or quotes to be indented past its key. kubectl does not, and many manifests
 * rely on that. The lexer has no option for it, so its private minimum indentation is lifted while it reads those.
 */
const lex = (text: string): Iterable<string> => {
  const lexer = new Lexer()
  for (const method of ["parseFlowCollection", "parseQuotedScalar"]) {
    const original = Reflect.get(lexer, method)
    Reflect.set(lexer, method, function* (): Generator<string, unknown> {
      const minimum = Reflect.get(lexer, "indentNext")
      Reflect.set(lexer, "indentNext", 0)
      const state = yield* original.call(lexer)
      Reflect.set(lexer, "indentNext", minimum)
      return state
    })
  }
  return lexer.lex(text)
}

/** Counting is far quicker than parsing, so it comes first. */
export const hasTooManyTokens = (text: string): boolean => {
  if (text.length * 2 < MAX_TOKENS) return false
  let tokens = 0
  for (const _ of lex(text)) if (++tokens > MAX_TOKENS) return true
  return false
}

/**
 * The parser's stack holds the document, and then each collection that is open or has only just been closed.
 * A blank line after the closing brace ends the document too.
 */
const followsTopLevelBraces = ({ stack: [document, open, ...deeper] }: Parser): boolean => {
  if (document === undefined) return true
  const top = open ?? (document.type === "document" ? document.value : undefined)
  return deeper.length === 0 && top?.type === "flow-collection" && top.end[0]?.type === "flow-map-end"
}

/** Drives the library's parser token by token, so that a limit stops it early, and a JSON stream needs no `---`. */
function* syntaxTrees(text: string): Generator<Syntax.Token> {
  const parser = new Parser()
  for (const token of lex(text)) {
    if (token === "{" && followsTopLevelBraces(parser)) {
      yield* parser.end()
      yield* parser.next(CST.DOCUMENT)
    }
    yield* parser.next(token)
    if (parser.stack.length > MAX_DEPTH + 2) throw new ParseFailure(parser.offset, TOO_DEEP)
  }
  yield* parser.end()
}

const UNEXPECTED = "unexpected text; check the indentation, quotes and brackets"
const UNCLOSED = "a closing quote is missing"
const COLON = 'check the indentation, and put a value that holds ": " in quotes'

/** Ours, because some of the library's messages quote the text. */
const PROBLEMS: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: "a backslash in double quotes starts no valid escape; double it, or use single quotes",
  BAD_SCALAR_START: "a value starts with a reserved character; put it in quotes",
  BLOCK_AS_IMPLICIT_KEY: `a mapping cannot start here; ${COLON}`,
  MULTILINE_IMPLICIT_KEY: "a key runs over several lines; check the indentation, and look for a missing colon",
  TAB_AS_INDENT: "a tab is used to indent; use spaces",
  TAG_RESOLVE_FAILED: "a value does not fit its tag; if it is text that starts with !, put it in quotes",
  UNEXPECTED_TOKEN: UNEXPECTED,
}

const describe = ({ code, message }: YAMLError): string =>
  PROBLEMS[code] ??
  (/^Missing closing .quote$/.test(message) ? UNCLOSED : undefined) ??
  // The messages of these two codes are fixed sentences.
  (code === "MISSING_CHAR" || code === "BAD_INDENT"
    ? message.replace(/^./, (first) => first.toLowerCase())
    : code.toLowerCase().replaceAll("_", " "))

const isContent = ({ type }: Syntax.SourceToken): boolean => !["space", "comment", "newline"].includes(type)

const invalid = (offset: number, problem: string): ParseFailure =>
  new ParseFailure(offset, `not valid YAML or JSON: ${problem}`)

/**
 * The composer makes an Error for every mistake, and a few megabytes of stray commas would exhaust the heap.
 * It has no option against that, so its private handler is wrapped. A version without one merely keeps every error.
 */
const keepFirstErrorOnly = (composer: Composer): void => {
  const report = Reflect.get(composer, "onError")
  let errors = 0
  Reflect.set(composer, "onError", (source: unknown, code: ErrorCode, message: string, isWarning?: boolean) => {
    if (!isWarning && errors++ === 0) report(source, code, message)
  })
}

/** Each document of YAML or of a JSON stream. Throws a `ParseFailure` in place of the first that is not valid. */
export function* documentsOf(text: string): Generator<Document.Parsed> {
  const composer = new Composer({
    schema: "failsafe",
    customTags: [...kubectlTags],
    resolveKnownTags: false,
    merge: false,
    uniqueKeys: false,
  })
  keepFirstErrorOnly(composer)
  for (const tree of syntaxTrees(text)) {
    const isStray = tree.type === "error" || (tree.type === "doc-end" && tree.end?.some(isContent))
    if (isStray) throw invalid(tree.offset, UNEXPECTED)
    if (tree.type !== "document" && tree.type !== "directive") continue
    // Ending after each document keeps the composer from holding it back until the next one has been parsed.
    for (const document of [...composer.next(tree), ...composer.end()]) {
      const [error] = document.errors
      if (error !== undefined) throw invalid(error.pos[0], describe(error))
      yield document
    }
  }
}
