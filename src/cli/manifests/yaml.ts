import { Document, Scalar, visit } from "yaml"
import { NOT_IN_YAML, unicodeEscape } from "../../internal/jsonText.js"
import { plainValue } from "../../internal/yaml/scalars.js"

/** kubectl cannot tell the indentation of a block whose first line starts with white space. */
const needsQuotes = (text: string): boolean =>
  plainValue(text) !== text || /^\s/.test(text) || text.search(NOT_IN_YAML) >= 0

/** One document, with a final newline, that kubectl reads back as `value`. */
export const toYaml = (value: unknown): string => {
  // `compat` also quotes what only other readers of YAML 1.1 would misread, such as dates.
  const document = new Document(value, { compat: "yaml-1.1", aliasDuplicateObjects: false })
  visit(document, {
    Scalar: (_, node) => {
      if (typeof node.value === "string" && needsQuotes(node.value)) node.type = Scalar.QUOTE_DOUBLE
    },
  })
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true }).replace(NOT_IN_YAML, unicodeEscape)
}
