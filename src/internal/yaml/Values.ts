import { ExactInteger, isMapping } from "../exactJson.js"
import { YamlError } from "./error.js"
import { Float, MERGE, plainValue, type Scalar, taggedValue } from "./scalars.js"

/** Memory goes by values, not by bytes. Keys and anchors count too. This many fit a heap of 512 MB in any shape. */
const MAX_VALUES = 2_000_000
const MAX_DEPTH = 200
const MAX_ALIASED_SIZE = 16 * 1024 * 1024
/** What a value counts towards the limit on aliases, besides the length of its text. */
const VALUE_SIZE = 64

export type Mapping = Record<string, unknown>

/** What has been read, before it is used as a key or as a value. */
export type Node = Scalar | Mapping | Array<unknown>

export interface Anchor {
  /** Undefined until the anchored value has been read to its end. */
  node: Node | undefined
  size: number
}

const SPARSE_INDEX = 2 ** 29

const put = (mapping: Mapping, key: string, value: unknown): void => {
  const first = key.charCodeAt(0)
  if (first >= 0x31 && first <= 0x39 && !(SPARSE_INDEX in mapping)) {
    // V8 gives `{1000: a}` an array of 12 KB, unless the object has once had an index that is too large for that.
    mapping[SPARSE_INDEX] = null
    delete mapping[SPARSE_INDEX]
  }
  if (key !== "__proto__") mapping[key] = value
  else Object.defineProperty(mapping, key, { value, enumerable: true, writable: true, configurable: true })
}

const keyOf = (node: Exclude<Node, typeof MERGE>, offset: number): string => {
  if (typeof node === "string") return node
  if (typeof node === "number" || typeof node === "boolean") return String(node)
  if (node instanceof ExactInteger) return node.digits
  if (node instanceof Float) return node.key
  const problem = isMapping(node)
    ? "a key is a mapping; if this is a template such as {{ name }}, render it first"
    : "a key is null or a list; put it in quotes"
  throw new YamlError(offset, problem)
}

/** Builds the JSON values of one text, within the limits. Each `offset` is where a failure is reported. */
export class Values {
  readonly #anchors = new Map<string, Anchor>()
  #mappings: Array<Mapping> = []
  #offsets: Array<number> = []
  #count = 0
  #depth = 0
  /** Of everything so far, with aliases expanded. */
  #size = 0
  #aliasedSize = 0

  /** Anchors do not carry over from one document to the next, but the limits do. */
  startDocument(): void {
    if (this.#anchors.size > 0) this.#anchors.clear()
    this.#mappings = []
    this.#offsets = []
  }

  /** Where a mapping of this document starts. It searches, so it is for failures only. */
  offsetOf(value: unknown): number | undefined {
    return isMapping(value) ? this.#offsets[this.#mappings.indexOf(value)] : undefined
  }

  scalar(text: string, isPlain: boolean, tag: string | undefined, offset: number): Scalar {
    this.#add(text.length, offset)
    const value = tag !== undefined ? taggedValue(tag, text) : isPlain ? plainValue(text) : text
    if (value !== undefined) return value
    throw new YamlError(offset, "a value does not fit its tag; if it is text that starts with !, put it in quotes")
  }

  openList(offset: number): Array<unknown> {
    this.#descend(offset)
    return []
  }

  /** The copy has no spare room, which for a short list is most of its memory. */
  closeList(list: Array<unknown>): Array<unknown> {
    this.#depth--
    return list.slice()
  }

  openMapping(offset: number): Mapping {
    this.#descend(offset)
    const mapping: Mapping = {}
    this.#mappings.push(mapping)
    this.#offsets.push(offset)
    return mapping
  }

  closeMapping(mapping: Mapping): Mapping {
    this.#depth--
    return mapping
  }

  /** A node as a value. */
  json(node: Node, offset: number): unknown {
    if (!(node instanceof Float)) return node === MERGE ? "<<" : node
    if (Number.isFinite(node.value)) return node.value
    throw new YamlError(offset, "JSON has no infinity or NaN; put the value in quotes")
  }

  /** As in Go, whatever comes last wins, be it a repeated key or a merge. */
  set(mapping: Mapping, key: Node, node: Node, offset: number): void {
    const value = this.json(node, offset)
    if (key === MERGE) this.#merge(mapping, value, offset)
    else put(mapping, keyOf(key, offset), value)
  }

  openAnchor(name: string, offset: number): Anchor {
    this.#count++
    this.#checkCount(offset)
    const anchor: Anchor = { node: undefined, size: -this.#size }
    this.#anchors.set(name, anchor)
    return anchor
  }

  closeAnchor(anchor: Anchor, node: Node): void {
    anchor.node = node === MERGE ? "<<" : node
    anchor.size += this.#size
  }

  /** A copy of the anchored value, so that changing one place leaves the other alone. */
  alias(name: string, offset: number): Node {
    const anchor = this.#anchors.get(name)
    if (anchor === undefined)
      throw new YamlError(offset, "an alias has no anchor above it; if it is text that starts with *, put it in quotes")
    const { node, size } = anchor
    if (node === undefined) throw new YamlError(offset, "an alias is inside the value that it refers to")
    this.#size += size
    this.#aliasedSize += size
    if (this.#aliasedSize > MAX_ALIASED_SIZE)
      throw new YamlError(offset, "its aliases expand to more than the limit of 16 MiB")
    return node instanceof Float ? node : (this.#copy(node, this.#depth, offset) ?? node)
  }

  /** Undefined for a scalar, which can be shared. */
  #copy(value: unknown, depth: number, offset: number): Node | undefined {
    if (!Array.isArray(value) && !isMapping(value)) return undefined
    this.#checkDepth(depth, offset)
    const copy = (item: unknown): unknown => this.#copy(item, depth + 1, offset) ?? item
    if (Array.isArray(value)) return value.map(copy)
    const mapping: Mapping = {}
    for (const [key, item] of Object.entries(value)) put(mapping, key, copy(item))
    return mapping
  }

  #merge(mapping: Mapping, sources: unknown, offset: number): void {
    for (const source of Array.isArray(sources) ? sources.toReversed() : [sources]) {
      if (!isMapping(source)) throw new YamlError(offset, "<< needs a mapping, or a list of mappings")
      const keys = Object.keys(source)
      // Merges within merges move the same keys again at each level.
      this.#count += keys.length
      this.#checkCount(offset)
      for (const key of keys) put(mapping, key, source[key])
    }
  }

  #descend(offset: number): void {
    this.#add(0, offset)
    this.#checkDepth(this.#depth++, offset)
  }

  #add(length: number, offset: number): void {
    this.#size += VALUE_SIZE + length
    this.#count++
    this.#checkCount(offset)
  }

  #checkCount(offset: number): void {
    if (this.#count > MAX_VALUES) throw new YamlError(offset, "it has more than the limit of 2 million keys and values")
  }

  #checkDepth(depth: number, offset: number): void {
    if (depth >= MAX_DEPTH) throw new YamlError(offset, `it is nested deeper than the limit of ${MAX_DEPTH} levels`)
  }
}
