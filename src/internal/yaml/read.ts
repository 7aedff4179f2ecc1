// Reads YAML as Kubernetes' Go programs do. JavaScript's libraries follow YAML 1.2, which refuses some text that kubectl
// takes, such as `[cat, -]`, and gives another meaning to some, such as `[fd00::]`. None has an option for that.
import { Cursor, UNEXPECTED } from "./Cursor.js"
import { Parser } from "./Parser.js"
import { Values } from "./Values.js"

export interface Document {
  /** JSON, with an `ExactInteger` for each integer past 2^53. Null for an empty document. */
  readonly value: unknown
  /** Where a mapping within the value starts, or else the document. It holds until the next document is read. */
  readonly offsetOf: (mapping: unknown) => number
}

export interface ReadOptions {
  /**
   * Reads a file of manifests. kubectl cuts one at each line that starts with `---` before it parses, and lets JSON
   * objects follow one another without such a line.
   */
  readonly isManifest: boolean
}

/** Makes `\n` of each `\r\n` and `\r`. With millions of them, `replace` would exhaust the heap. */
export const withNewlines = (text: string): string => text.split("\r\n").join("\n").split("\r").join("\n")

const DIRECTIVE = /%YAML[ \t]+1\.1(?!\S)/y
const REST_OF_SEPARATOR = /[^\S\n]*(?:#[^\n]*)?(?=\n|$)/y

/** Each document of a text whose lines end with `\n`. Throws a `YamlError` in place of the first that cannot be read. */
export function* documentsOf(text: string, { isManifest }: ReadOptions): Generator<Document, undefined> {
  const cursor = new Cursor(text, isManifest)
  const values = new Values()
  const parser = new Parser(cursor, values)
  const takeMarker = (marker: "---" | "..."): boolean => {
    if (!cursor.endsDocument || !text.startsWith(marker, cursor.at)) return false
    cursor.at += marker.length
    cursor.isJson = false
    return true
  }

  for (cursor.skip(); cursor.at < text.length; cursor.skip()) {
    if (takeMarker("...")) {
      if (!cursor.match(REST_OF_SEPARATOR)) throw cursor.invalid(UNEXPECTED)
      continue
    }
    if (cursor.column === 0 && cursor.match(DIRECTIVE)) cursor.skip()
    if (takeMarker("---") && isManifest && !cursor.match(REST_OF_SEPARATOR))
      throw cursor.invalid("a line that starts with --- separates documents, and only a comment may follow on it")
    cursor.skip()
    const start = cursor.at
    const isInBraces = cursor.char === "{"
    cursor.isJson &&= isInBraces
    values.startDocument()
    const value = values.json(parser.root(), start)
    cursor.skip()
    // Go would drop whatever else follows, without a word.
    const isStream = isManifest && isInBraces && (cursor.char === "{" || (cursor.isJson && cursor.startsLine))
    if (!cursor.endsDocument && !isStream) throw parser.stray()
    yield { value, offsetOf: (mapping) => values.offsetOf(mapping) ?? start }
  }
}
