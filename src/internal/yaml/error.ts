/** Why a text cannot be read. It never quotes the text, which could hold a credential. */
export class YamlError extends Error {
  /** Where in the text. */
  readonly offset: number

  constructor(offset: number, problem: string) {
    super(problem)
    this.offset = offset
  }
}

/** The text breaks the grammar, as opposed to a limit or the rules for values. */
export class YamlSyntaxError extends YamlError {}

export interface Position {
  /** Counted from 1. */
  readonly line: number
  /** Counted from 1. */
  readonly column: number
}

/** The end of the text counts as part of its last line. */
export const positionAt = (text: string, offset: number): Position => {
  const end = Math.max(0, Math.min(offset, text.length - 1))
  let line = 1
  let start = 0
  for (let at = 0; at < end; at++) {
    if (text[at] !== "\n") continue
    line++
    start = at + 1
  }
  return { line, column: end - start + 1 }
}
