// Text from a schema enters generated code through these functions and no others.
import { unicodeEscape } from "../../internal/jsonText.js"

/** Control characters, line separators, and the invisible ones that change how code is displayed. */
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu

/** The text on one line that is safe to print to a terminal, with escapes as in JSON. */
export const printable = (text: string): string =>
  text.replace(INVISIBLE, (character) => character.split("").map(unicodeEscape).join(""))

/** A string literal on one line. It is also safe to print to a terminal. */
export const quote = (text: string): string => printable(JSON.stringify(text))

/** A property's name, quoted unless it is a plain identifier. Reserved words are allowed there. */
export const propertyName = (name: string): string => (/^[A-Za-z_]\w*$/.test(name) ? name : quote(name))

/**
 * The lines of a block comment, each of which must follow a space. None can end the comment, and none holds a tag:
 * compilers and bundlers obey some of those, and `stripInternal` finds its tag even inside a word.
 */
export const commentLines = (text: string): ReadonlyArray<string> =>
  text
    .trim()
    .split(/\r\n|[\n\r\p{Zl}\p{Zp}]/u)
    .map((line) =>
      line
        .replace(INVISIBLE, " ")
        .replaceAll("*/", "*\\/")
        .replace(/(?<![A-Za-z0-9])@|@(?=internal)/g, "&#64;")
        .trimEnd(),
    )

/** The ASCII letters and digits of a text, with each run capitalised: `cert-manager.io` gives `CertManagerIo`. */
export const pascalCase = (text: string): string =>
  (text.match(/[A-Za-z0-9]+/g) ?? []).map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join("")
