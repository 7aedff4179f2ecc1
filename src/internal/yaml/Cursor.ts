import { YamlSyntaxError } from "./error.js"

export const UNEXPECTED = "unexpected text; check the indentation, quotes and brackets"
export const TAB = "a tab is used to indent; use spaces"

/** A position in a text whose lines end with `\n`, and the white space, comments and markers around it. */
export class Cursor {
  readonly text: string
  at = 0
  lineStart = 0
  /** In JSON, U+0085, U+2028 and U+2029 are ordinary characters, and a tab may indent. */
  isJson: boolean
  readonly #splitsByLine: boolean
  /** Where `skip` last found the first token of a line. */
  #firstOfLine = -1

  constructor(text: string, splitsByLine: boolean) {
    this.text = text
    this.isJson = /^[ \t\n]*\{[ \t\n]*"/.test(text)
    this.#splitsByLine = splitsByLine
  }

  /** The character here, or "" at the end. */
  get char(): string {
    return this.text.charAt(this.at)
  }

  get column(): number {
    return this.at - this.lineStart
  }

  /** After `skip`: whether only indentation comes before this token on its line. */
  get startsLine(): boolean {
    return this.at === this.#firstOfLine
  }

  /** Whether the text ends here, or a `---` or `...` line starts. */
  get endsDocument(): boolean {
    const { text, at } = this
    if (at >= text.length) return true
    if (at !== this.lineStart) return false
    if (text.startsWith("---", at))
      return this.isSeparator(at + 3) || (this.#splitsByLine && (at === 0 || text[at - 1] === "\n"))
    return text.startsWith("...", at) && this.isSeparator(at + 3)
  }

  /** YAML 1.1 has three line breaks outside ASCII. */
  isBreak(at: number): boolean {
    const code = this.text.charCodeAt(at)
    return code === 0x0a || (code >= 0x85 && !this.isJson && (code === 0x85 || code === 0x2028 || code === 0x2029))
  }

  isBlank(at: number): boolean {
    const code = this.text.charCodeAt(at)
    return code === 0x20 || code === 0x09
  }

  /** Whether there is white space at `at`, or the end of the text. */
  isSeparator(at: number): boolean {
    return at >= this.text.length || this.isBlank(at) || this.isBreak(at)
  }

  /** Whether `char` stands here as a word of its own, as the `-` of a list item does. */
  isIndicator(char: "-" | "?" | ":"): boolean {
    return this.char === char && this.isSeparator(this.at + 1)
  }

  /** Passes `char`, if it stands here. */
  take(char: string): boolean {
    if (this.char !== char) return false
    this.at++
    return true
  }

  /** Passes what a sticky pattern matches here. */
  match(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at
    const found = pattern.exec(this.text) ?? undefined
    if (found !== undefined) this.at = pattern.lastIndex
    return found
  }

  /** Passes the line break here, and gives what it stands for in a string. */
  takeBreak(): string {
    const { char } = this
    this.lineStart = ++this.at
    return char === "\u0085" ? "\n" : char
  }

  skipBlanks(): void {
    while (this.isBlank(this.at)) this.at++
  }

  skipToLineEnd(): void {
    while (this.at < this.text.length && !this.isBreak(this.at)) this.at++
  }

  /** Moves to the next token. A comment needs no space before it. Within brackets, indentation means nothing. */
  skip(inBrackets = false): void {
    let isNewLine = this.at === this.lineStart
    for (;;) {
      while (this.text.charCodeAt(this.at) === 0x20) this.at++
      const afterSpaces = this.at
      this.skipBlanks()
      if (this.char === "#") this.skipToLineEnd()
      if (this.isBreak(this.at)) {
        this.takeBreak()
        isNewLine = true
        continue
      }
      if (!isNewLine || inBrackets || this.at >= this.text.length) return
      if (this.at > afterSpaces && !this.isJson) throw this.invalid(TAB)
      this.#firstOfLine = this.at
      return
    }
  }

  invalid(problem: string, offset = this.at): YamlSyntaxError {
    return new YamlSyntaxError(offset, problem)
  }
}
