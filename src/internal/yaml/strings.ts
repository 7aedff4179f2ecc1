// The text of a scalar in each of YAML's styles. Each function starts at the scalar's first character.
import { type Cursor, TAB, UNEXPECTED } from "./Cursor.js"

/** Joins pieces in batches. With `+=`, a string of millions of short lines takes thirty times its size. */
class Pieces {
  #joined = ""
  #batch: Array<string> = []

  add(piece: string): void {
    if (this.#batch.push(piece) < 4096) return
    this.#joined += this.#batch.join("")
    this.#batch = []
  }

  toString(): string {
    return this.#joined + this.#batch.join("")
  }
}

/** Passes blanks and empty lines, and gives their line breaks. */
const emptyLines = (cursor: Cursor): string => {
  cursor.skipBlanks()
  if (!cursor.isBreak(cursor.at)) return ""
  const breaks = new Pieces()
  for (; cursor.isBreak(cursor.at); cursor.skipBlanks()) breaks.add(cursor.takeBreak())
  return breaks.toString()
}

/** One newline between two lines reads as a space, and of several the first is dropped. */
const fold = (breaks: string): string => (breaks.startsWith("\n") ? breaks.slice(1) || " " : breaks)

export const startsPlain = (cursor: Cursor, inBrackets: boolean): boolean => {
  const { char, at } = cursor
  if (char === "-") return !cursor.isSeparator(at + 1)
  if (char === "?" || char === ":") return !inBrackets && !cursor.isSeparator(at + 1)
  return !cursor.isSeparator(at) && !",[]{}#&*!|>'\"%@`".includes(char)
}

const endsPlainInBrackets = (code: number): boolean =>
  code === 0x2c || code === 0x3f || code === 0x5b || code === 0x5d || code === 0x7b || code === 0x7d // , ? [ ] { }

/**
 * The part of an unquoted scalar that is on this line. Unlike in YAML 1.2, a colon ends it only before white space,
 * so `[fd00::]` and `[root:, a]` hold strings.
 */
export const plainLine = (cursor: Cursor, inBrackets: boolean): string => {
  const { text, at: start } = cursor
  let end = start
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at)
    if (code === 0x20 || code === 0x09) continue
    if (code === 0x3a ? cursor.isSeparator(at + 1) : code === 0x23 ? at > end || at === start : cursor.isBreak(at))
      break
    if (inBrackets && endsPlainInBrackets(code)) break
    end = at + 1
  }
  cursor.at = end
  return text.slice(start, end)
}

/** An unquoted scalar. Outside brackets, it goes on over the lines that are indented past `indent`. */
export const plain = (cursor: Cursor, indent: number, inBrackets: boolean): string => {
  const first = plainLine(cursor, inBrackets)
  let pieces: Pieces | undefined
  for (;;) {
    const { at, lineStart, text } = cursor
    cursor.skipBlanks()
    const breaksStart = cursor.at
    for (; cursor.isBreak(cursor.at); cursor.skipBlanks()) cursor.takeBreak()
    const goesOn =
      cursor.lineStart !== lineStart &&
      !cursor.endsDocument &&
      (inBrackets ||
        (cursor.column > indent && !text.slice(cursor.lineStart, cursor.lineStart + indent + 1).includes("\t")))
    const nextStart = cursor.at
    const line = goesOn ? plainLine(cursor, inBrackets) : ""
    if (line === "") {
      cursor.at = at
      cursor.lineStart = lineStart
      return pieces === undefined ? first : first + pieces.toString()
    }
    cursor.at = breaksStart
    pieces ??= new Pieces()
    pieces.add(fold(emptyLines(cursor)))
    pieces.add(line)
    cursor.at = nextStart + line.length
  }
}

const ESCAPES: ReadonlyMap<string, string> = new Map([
  ...Object.entries({ 0: "\0", a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r", e: "\x1b" }),
  ...Object.entries({ N: "\u0085", _: "\u00a0", L: "\u2028", P: "\u2029" }),
  ...Array.from("\t \"'\\/", (char): [string, string] => [char, char]),
])

const CODE_POINT = /x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}/y

/** Starts after the backslash. */
const escaped = (cursor: Cursor): string => {
  if (cursor.isBreak(cursor.at)) return emptyLines(cursor).slice(1)
  const named = ESCAPES.get(cursor.char)
  if (named !== undefined) {
    cursor.at++
    return named
  }
  const digits = cursor.match(CODE_POINT)?.[0].slice(1)
  if (digits !== undefined) return String.fromCodePoint(Number.parseInt(digits, 16))
  throw cursor.invalid("a backslash in double quotes starts no valid escape; double it, or use single quotes")
}

/** A scalar in single or double quotes. Its lines may have any indentation. */
export const quoted = (cursor: Cursor): string => {
  const { text, at: opening, char: quote } = cursor
  const quoteCode = text.charCodeAt(opening)
  const escapeCode = quote === '"' ? 0x5c : quoteCode
  let pieces: Pieces | undefined
  cursor.at++
  while (!cursor.endsDocument) {
    const start = cursor.at
    let end = start
    for (; end < text.length; end++) {
      const code = text.charCodeAt(end)
      if (code === quoteCode || code === escapeCode || cursor.isBreak(end)) break
    }
    if (end === text.length) break
    cursor.at = end + 1
    if (text[end] === quote && !(quote === "'" && cursor.take("'")))
      return (pieces?.toString() ?? "") + text.slice(start, end)
    pieces ??= new Pieces()
    if (cursor.isBreak(end)) {
      while (end > start && cursor.isBlank(end - 1)) end--
      pieces.add(text.slice(start, end))
      cursor.at = end
      pieces.add(fold(emptyLines(cursor)))
    } else {
      pieces.add(text.slice(start, end))
      pieces.add(quote === "'" ? "'" : escaped(cursor))
    }
  }
  throw cursor.invalid("a closing quote is missing", opening)
}

const BLOCK_HEADER = /[|>](?:[1-9][-+]?|[-+][1-9]?)?/y

/** A `|` or `>` scalar, in a collection at column `parent`. It leaves the cursor at the start of the line below it. */
export const block = (cursor: Cursor, parent: number): string => {
  const { text } = cursor
  const header = cursor.match(BLOCK_HEADER)?.[0] ?? ""
  cursor.skipBlanks()
  if (cursor.char === "#") cursor.skipToLineEnd()
  if (cursor.at === text.length) return ""
  if (!cursor.isBreak(cursor.at)) throw cursor.invalid(UNEXPECTED)
  cursor.takeBreak()

  let widest = 0
  /** Passes empty lines and the next line's indentation, up to `limit` columns of each, and gives the line breaks. */
  const toContent = (limit: number): string => {
    let breaks: Pieces | undefined
    for (;;) {
      while (text.charCodeAt(cursor.at) === 0x20 && cursor.column < limit) cursor.at++
      widest = Math.max(widest, cursor.column)
      if (cursor.column < limit && cursor.char === "\t") throw cursor.invalid(TAB)
      if (!cursor.isBreak(cursor.at)) return breaks?.toString() ?? ""
      breaks ??= new Pieces()
      breaks.add(cursor.takeBreak())
    }
  }
  const digit = /\d/.exec(header)?.[0]
  const stated = digit === undefined ? undefined : Math.max(parent, 0) + Number(digit)
  let emptyBreaks = toContent(stated ?? Number.POSITIVE_INFINITY)
  const indent = stated ?? Math.max(widest, parent + 1, 1)

  const pieces = new Pieces()
  let lineBreak = ""
  let wasFoldable = false
  while (cursor.column === indent && cursor.at < text.length) {
    const start = cursor.at
    const isFoldable = header.startsWith(">") && !cursor.isBlank(start)
    pieces.add(isFoldable && wasFoldable ? fold(lineBreak + emptyBreaks) : lineBreak + emptyBreaks)
    wasFoldable = isFoldable
    cursor.skipToLineEnd()
    pieces.add(text.slice(start, cursor.at))
    lineBreak = cursor.at < text.length ? cursor.takeBreak() : ""
    emptyBreaks = toContent(indent)
  }
  if (cursor.at < text.length) cursor.at = cursor.lineStart
  if (!header.includes("-")) pieces.add(lineBreak)
  if (header.includes("+")) pieces.add(emptyBreaks)
  return pieces.toString()
}
