import { type Cursor, UNEXPECTED } from "./Cursor.js"
import { YamlError } from "./error.js"
import { block, plain, plainLine, quoted, startsPlain } from "./strings.js"
import type { Anchor, Mapping, Node, Values } from "./Values.js"

const NO_MAPPING = 'a mapping cannot start here; check the indentation, and put a value that holds ": " in quotes'
const NO_COLON = "a key has no colon and space after it on its line; check the indentation too"
const RESERVED = "a value starts with a reserved character; put it in quotes"

/** An anchor or an alias. */
const NAME = /[&*]([\w-]+)(?![^ \t\n\u0085\u2028\u2029?:,\]}%@`])/y
const TAG =
  /(?:!<[-\w;/?:@&=+$,.!~*'()[\]]+>|!(?![\w-]+!|!(?:\s|$))[-\w;/?:@&=+$,.!~*'()[\]]*)(?![^ \t\n\u0085\u2028\u2029])/y

/** The `&anchor` and the `!tag` before a node. */
interface Properties {
  readonly anchor?: Anchor
  readonly tag?: string
}

const NONE: Properties = {}

/** Reads the nodes of a document. An `indent` is the column of the enclosing block collection, or -1 at the top. */
export class Parser {
  readonly #cursor: Cursor
  readonly #values: Values

  constructor(cursor: Cursor, values: Values) {
    this.#cursor = cursor
    this.#values = values
  }

  /** The node at the top of a document. */
  root(): Node {
    return this.#block(-1, "item")
  }

  /** The error for a token that stands where a node has just ended. */
  stray(): YamlError {
    const cursor = this.#cursor
    return cursor.invalid(cursor.char === ":" ? NO_MAPPING : UNEXPECTED)
  }

  /**
   * A node outside brackets. After the `- ` of an item, or the `? ` or `: ` of an explicit entry, a collection may
   * start on the same line. After a `key: ` it may not.
   */
  #block(indent: number, after: "item" | "explicit" | "key"): Node {
    const cursor = this.#cursor
    let properties = NONE
    for (;;) {
      cursor.skip()
      const { at, char, column, lineStart, startsLine } = cursor
      const isItem = cursor.isIndicator("-")
      const mayBeLevel = char === "|" || char === ">" || (isItem && after !== "item")
      if (cursor.endsDocument || (startsLine && column < (mayBeLevel ? indent : indent + 1)))
        return this.#scalar(properties, "", true, at)
      if (startsLine || (after !== "key" && properties === NONE)) {
        if (isItem) return this.#anchored(properties, this.#list(column))
        if (cursor.isIndicator("?") || this.#startsKey()) return this.#anchored(properties, this.#mapping(column))
      }
      if (char === "|" || char === ">") return this.#scalar(properties, block(cursor, indent), false, at)
      if (char === "&" || char === "!") {
        properties = this.#property(properties)
        continue
      }
      const node = this.#inline(properties, indent, false)
      if (node === undefined) throw cursor.invalid(char === ":" ? NO_MAPPING : RESERVED)
      // A line that lacks its colon runs on into the next key.
      if (startsLine && cursor.lineStart !== lineStart && cursor.char === ":") throw cursor.invalid(NO_COLON, at)
      return node
    }
  }

  /** Looks ahead for a `key: ` on this line. */
  #startsKey(): boolean {
    const cursor = this.#cursor
    const { at, lineStart } = cursor
    while (cursor.match(NAME) ?? cursor.match(TAG)) cursor.skipBlanks()
    if (cursor.char === '"' || cursor.char === "'") quoted(cursor)
    else if (startsPlain(cursor, false)) plainLine(cursor, false)
    cursor.skipBlanks()
    const isKey = cursor.at > at && cursor.lineStart === lineStart && cursor.isIndicator(":")
    cursor.at = at
    cursor.lineStart = lineStart
    return isKey
  }

  /** Moves on from an entry of the collection at `column`, and says whether the next token is at that column. */
  #staysAt(column: number): boolean {
    const cursor = this.#cursor
    cursor.skip()
    if (cursor.endsDocument) return false
    if (!cursor.startsLine) throw this.stray()
    if (cursor.column <= column) return cursor.column === column
    throw cursor.invalid("the keys of a mapping, and the items of a list, must start at the same column")
  }

  #list(column: number): Node {
    const cursor = this.#cursor
    const list = this.#values.openList(cursor.at)
    do {
      const offset = cursor.at++
      list.push(this.#values.json(this.#block(column, "item"), offset))
    } while (this.#staysAt(column) && cursor.isIndicator("-"))
    return this.#values.closeList(list)
  }

  #mapping(column: number): Node {
    const cursor = this.#cursor
    const mapping = this.#values.openMapping(cursor.at)
    do {
      const { at } = cursor
      if (cursor.isIndicator("?")) {
        cursor.at++
        const key = this.#block(column, "explicit")
        const hasValue = this.#staysAt(column) && cursor.isIndicator(":") && cursor.take(":")
        this.#values.set(mapping, key, hasValue ? this.#block(column, "explicit") : null, at)
      } else this.#values.set(mapping, this.#key(), this.#block(column, "key"), at)
    } while (this.#staysAt(column))
    return this.#values.closeMapping(mapping)
  }

  /** A key after no-break spaces would quietly become part of the mapping above the one that was meant. */
  #checkKeyIndent(): void {
    const { char, at } = this.#cursor
    if (char === "\u00a0") throw new YamlError(at, "a key is indented with no-break spaces; use plain ones")
  }

  /** Passes a `key:`, all on one line. */
  #key(): Node {
    const cursor = this.#cursor
    const { at, lineStart } = cursor
    this.#checkKeyIndent()
    let properties = NONE
    for (; cursor.char === "&" || cursor.char === "!"; cursor.skipBlanks()) properties = this.#property(properties)
    const key = startsPlain(cursor, false)
      ? this.#scalar(properties, plainLine(cursor, false), true, at)
      : this.#inline(properties, 0, false)
    if (key === undefined && properties === NONE) throw cursor.invalid(UNEXPECTED)
    cursor.skipBlanks()
    if (cursor.lineStart !== lineStart || !cursor.isIndicator(":")) throw cursor.invalid(NO_COLON, at)
    cursor.at++
    return key === undefined ? this.#scalar(properties, "", true, at) : key
  }

  /** A node in one of the forms that may also stand within brackets, or undefined if none starts here. */
  #inline(properties: Properties, indent: number, inBrackets: boolean): Node | undefined {
    const cursor = this.#cursor
    const { char, at } = cursor
    if (char === '"' || char === "'") return this.#scalar(properties, quoted(cursor), false, at)
    if (char === "[") return this.#anchored(properties, this.#flowList())
    if (char === "{") return this.#anchored(properties, this.#flowMapping())
    if (char === "*") {
      const name = cursor.match(NAME)?.[1]
      if (name !== undefined && properties === NONE) return this.#values.alias(name, at)
      throw cursor.invalid("an alias is not valid; if it is text that starts with *, put it in quotes", at)
    }
    if (!startsPlain(cursor, inBrackets)) return undefined
    return this.#scalar(properties, plain(cursor, indent, inBrackets), true, at)
  }

  /** A node within brackets, or undefined if there is none. It leaves the cursor at the next token. */
  #flow(): Node | undefined {
    const cursor = this.#cursor
    let properties = NONE
    for (cursor.skip(true); cursor.char === "&" || cursor.char === "!"; cursor.skip(true))
      properties = this.#property(properties)
    const node = cursor.endsDocument ? undefined : this.#inline(properties, 0, true)
    cursor.skip(true)
    return node === undefined && properties !== NONE ? this.#scalar(properties, "", true, cursor.at) : node
  }

  /** Calls `entry` at each entry of the brackets that open here. It returns whether it could read one. */
  #entries(closing: "]" | "}", entry: (offset: number) => boolean): void {
    const cursor = this.#cursor
    const opening = cursor.at++
    for (cursor.skip(true); cursor.char === closing || entry(cursor.at); cursor.skip(true)) {
      if (cursor.take(closing)) return
      if (!cursor.take(",")) break
    }
    if (cursor.endsDocument) throw cursor.invalid(`the brackets that open here must end with a ${closing}`, opening)
    throw cursor.invalid(
      `expected a comma or a ${closing}; within brackets, put text that holds any of ,:?[]{} in quotes`,
    )
  }

  #flowList(): Node {
    const cursor = this.#cursor
    const list = this.#values.openList(cursor.at)
    this.#entries("]", (offset) => {
      const { lineStart } = cursor
      const isExplicit = cursor.take("?")
      const node = this.#flow()
      if (node === undefined) return false
      if (isExplicit || (cursor.char === ":" && cursor.lineStart === lineStart)) {
        const pair = this.#values.openMapping(offset)
        this.#flowValue(pair, node, offset)
        list.push(this.#values.closeMapping(pair))
      } else list.push(this.#values.json(node, offset))
      return true
    })
    return this.#values.closeList(list)
  }

  #flowMapping(): Node {
    const cursor = this.#cursor
    const mapping = this.#values.openMapping(cursor.at)
    this.#entries("}", (offset) => {
      const { lineStart } = cursor
      this.#checkKeyIndent()
      const maySpanLines = cursor.take("?") || (cursor.isJson && cursor.char === '"')
      const key = this.#flow()
      if (key === undefined) return false
      if (cursor.char === ":" && cursor.lineStart !== lineStart && !maySpanLines) throw cursor.invalid(NO_COLON, offset)
      this.#flowValue(mapping, key, offset)
      return true
    })
    return this.#values.closeMapping(mapping)
  }

  #flowValue(mapping: Mapping, key: Node, offset: number): void {
    this.#values.set(mapping, key, this.#cursor.take(":") ? (this.#flow() ?? null) : null, offset)
  }

  #property(properties: Properties): Properties {
    const cursor = this.#cursor
    const { char, at } = cursor
    if (char === "&") {
      const name = properties.anchor === undefined ? cursor.match(NAME)?.[1] : undefined
      if (name !== undefined) return { ...properties, anchor: this.#values.openAnchor(name, at) }
    } else {
      const tag = properties.tag === undefined ? cursor.match(TAG)?.[0] : undefined
      if (tag !== undefined) return { ...properties, tag }
    }
    throw cursor.invalid("an anchor or a tag is not valid; if it is text that starts with & or !, put it in quotes")
  }

  #scalar(properties: Properties, text: string, isPlain: boolean, offset: number): Node {
    return this.#anchored(properties, this.#values.scalar(text, isPlain, properties.tag, offset))
  }

  #anchored({ anchor }: Properties, node: Node): Node {
    if (anchor !== undefined) this.#values.closeAnchor(anchor, node)
    return node
  }
}
