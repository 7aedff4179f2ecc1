import ts from "typescript"

/** One file's translation so far: the changes to its text, and the uses that cannot be translated. */
export class Draft {
  readonly refusals: Array<{ readonly line: number; readonly message: string }> = []
  readonly #edits: Array<{ readonly start: number; readonly end: number; readonly text: string }> = []

  constructor(
    readonly source: ts.SourceFile,
    readonly checker: ts.TypeChecker,
  ) {}

  splice(start: number, end: number, text: string): void {
    this.#edits.push({ start, end, text })
  }

  /** Keeps the node's line breaks, so that later lines keep their numbers. */
  replace(node: ts.Node, text: string): void {
    this.splice(node.getStart(), node.end, text + node.getText().replace(/[^\n]/g, ""))
  }

  /** Renames an identifier or a string. A shorthand property keeps its variable. */
  rename(name: ts.Node, to: string): void {
    const { parent } = name
    const isShorthand =
      ts.isShorthandPropertyAssignment(parent) || (ts.isBindingElement(parent) && !parent.propertyName)
    this.replace(name, ts.isStringLiteralLike(name) ? `"${to}"` : isShorthand ? `${to}: ${name.getText()}` : to)
  }

  wrap(node: ts.Node, callee: string): void {
    this.splice(node.getStart(), node.getStart(), `${callee}(`)
    this.splice(node.end, node.end, ")")
  }

  refuse(node: ts.Node, message: string): void {
    this.refusals.push({ line: this.source.getLineAndCharacterOfPosition(node.getStart()).line + 1, message })
  }

  print(): string {
    let [result, position] = ["", 0]
    // Of two edits at one place, an insertion comes first.
    for (const { start, end, text } of this.#edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
      result += this.source.text.slice(position, start) + text
      position = end
    }
    return result + this.source.text.slice(position)
  }
}
