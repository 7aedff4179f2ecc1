import * as Either from "effect/Either"
import { positionAt, YamlError, YamlSyntaxError } from "../../internal/yaml/error.js"
import { documentsOf, withNewlines } from "../../internal/yaml/read.js"
import { MAX_SIZE, type Manifest, ManifestError, TOO_LARGE } from "./manifest.js"
import { addObjects } from "./objects.js"

/** Options for `parse`. */
export interface ParseOptions {
  /** What errors call the text, such as its path or URL. */
  readonly file?: string | undefined
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: YAML and JSON forbid exactly these
const CONTROL_CHARACTER = /[\x00-\x08\x0b\x0c\x0e-\x1f]/

/** Files that are joined with `---` bring their byte order marks along. */
const BYTE_ORDER_MARK = /\ufeff(?:(?<=(?:^|(?:^|\n)\ufeff?---[^\n]*\n).)|(?<=\n.)(?=---))/

const normalize = (text: string): string => {
  // kubectl drops one carriage return as it cuts lines and another as it parses, so `\r\r\n` is a single line end.
  const lines = withNewlines(text.split("\r\n").join("\n"))
  const source = lines.split(BYTE_ORDER_MARK).join("")
  return source.endsWith("\n") ? source : `${source}\n`
}

/** What comes along with text that is copied from a page, and is hard to tell from the parser's complaint. */
const PASTED: ReadonlyArray<readonly [RegExp, string]> = [
  [/^\s*```/, "this line is a Markdown code fence; remove it"],
  [/^\s*\/[/*]/, "this line is a comment of another language; remove it, or start it with #"],
  [/(?:^ *|[:-])\u00a0/, "this line has a no-break space; replace it with a plain one"],
]

const failureOf = (source: string, error: YamlError): { readonly line: number; readonly detail: string } => {
  const { line, column } = positionAt(source, error.offset)
  const start = Math.min(error.offset, source.length - 1) - column + 1
  const content = source.slice(start, source.indexOf("\n", start))
  const problem = error instanceof YamlSyntaxError ? `not valid YAML or JSON: ${error.message}` : error.message
  return { line, detail: PASTED.find(([pattern]) => pattern.test(content))?.[1] ?? problem }
}

/** As `parse`, but a document that is not `wanted` is left out unchecked. */
export const parseWanted = (
  text: string,
  file: string | undefined,
  wanted: (document: unknown) => boolean,
): Either.Either<Array<Manifest>, ManifestError> => {
  if (text.length > MAX_SIZE) return Either.left(new ManifestError({ file, detail: TOO_LARGE }))
  const source = normalize(text)
  const control = source.search(CONTROL_CHARACTER)
  if (control >= 0) {
    const detail =
      source[control] === "\0"
        ? "it holds a NUL character, so it is binary, UTF-32, or UTF-16 with no byte order mark; save it as UTF-8"
        : "it holds a control character; remove it, or write it as an escape in double quotes"
    return Either.left(new ManifestError({ file, line: positionAt(source, control).line, detail }))
  }

  const objects: Array<Manifest> = []
  let document = 1
  try {
    for (const { value, offsetOf } of documentsOf(source, { isManifest: true })) {
      if (value !== null && wanted(value))
        addObjects(objects, value, (mapping, detail) => new YamlError(offsetOf(mapping), detail))
      document++
    }
    return Either.right(objects)
  } catch (thrown) {
    if (!(thrown instanceof YamlError)) throw thrown
    return Either.left(new ManifestError({ file, document, ...failureOf(source, thrown) }))
  }
}

/**
 * Reads YAML or JSON as kubectl does: any number of documents, with empty ones left out and lists replaced by their
 * items. It refuses text past 16 MiB or 2 million keys and values, aliases that add 16 MiB, and nesting past 200 levels.
 *
 * An integer past 2^53 becomes an object that holds its `digits`, and is sent in full. Within brackets, text that holds
 * `?` or starts with `:` needs quotes. It differs from kubectl in these cases:
 *
 * - It keeps a named object that has a field `items`, and a document after `...` with no `---`, which kubectl drops.
 * - It refuses text after the end of a document, a key indented with no-break spaces, a `!!binary` value that is not
 *   UTF-8, and a tag with a `%` escape.
 * - It reads a tab on an empty line or after a `-`, JSON's `\/` and surrogate pairs in YAML, and a `%YAML 1.1` line.
 */
export const parse = (text: string, options?: ParseOptions): Either.Either<Array<Manifest>, ManifestError> =>
  parseWanted(text, options?.file, () => true)
