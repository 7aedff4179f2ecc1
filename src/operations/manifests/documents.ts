import type { CST as Syntax, Document, ErrorCode, YAMLError } from "yaml"
import { Composer, CST, Lexer, Parser } from "../../internal/yaml.js"
import { MAX_DEPTH, ParseFailure, TOO_DEEP } from "./manifest.js"
import { kubectlTags } from "./schema.js"

/** A document's tokens are all in memory at once, at a hundred bytes or more each. */
const MAX_TOKENS = 4_000_000

/** The parser's stack holds the document, and then each collection that is open or has only just been closed. */
const followsTopLevelBraces = ({ stack: [document, open, ...deeper] }: Parser): boolean => {
  const top = open ?? (document?.type === "document" ? document.value : undefined)
  return deeper.length === 0 && top?.type === "flow-collection" && top.end[0]?.type === "flow-map-end"
}

/** Drives the library's parser token by token, so that a limit stops it early, and a JSON stream needs no `---`. */
function* syntaxTrees(text: string): Generator<Syntax.Token> {
  const parser = new Parser()
  let tokens = 0
  for (const token of new Lexer().lex(text)) {
    if (token === "{" && followsTopLevelBraces(parser)) {
      yield* parser.end()
      yield* parser.next(CST.DOCUMENT)
      tokens = 0
    }
    for (const tree of parser.next(token)) {
      if (tree.type === "document") tokens = 0
      yield tree
    }
    if (parser.stack.length > MAX_DEPTH + 2) throw new ParseFailure(parser.offset, TOO_DEEP)
    if (++tokens > MAX_TOKENS) throw new ParseFailure(parser.offset, "it has more than the limit of 4 million tokens")
  }
  yield* parser.end()
}

const UNEXPECTED = "unexpected text; check the indentation, quotes and brackets"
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
  // The messages of these two codes are fixed sentences.
  (code === "MISSING_CHAR" || code === "BAD_INDENT"
    ? message.replace(/^./, (first) => first.toLowerCase())
    : code.toLowerCase().replaceAll("_", " "))

const isContent = ({ type }: Syntax.SourceToken): boolean => !["space", "comment", "newline"].includes(type)

const invalid = (offset: number, problem: string): ParseFailure =>
  new ParseFailure(offset, `not valid YAML or JSON: ${problem}`)

/** Each document of YAML or of a JSON stream. Throws a `ParseFailure` in place of the first that is not valid. */
export function* documentsOf(text: string): Generator<Document.Parsed> {
  const composer = new Composer({
    schema: "failsafe",
    customTags: [...kubectlTags],
    resolveKnownTags: false,
    merge: false,
    uniqueKeys: false,
  })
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
