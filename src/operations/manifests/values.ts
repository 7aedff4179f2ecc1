import type { Alias, ParsedNode, YAMLMap } from "yaml"
import { ExactInteger } from "../../internal/exactJson.js"
import type { JsonRecord } from "../../internal/json.js"
import { isAlias, isMap, isScalar, isSeq } from "../../internal/yaml.js"
import { isMapping, MAX_DEPTH, MAX_SIZE, ParseFailure, TOO_DEEP } from "./manifest.js"
import { MERGE } from "./schema.js"

/** What a value counts towards the limit on aliases, besides the length of its text. */
const VALUE_SIZE = 64

/** kubectl writes a key that is a float with the fewest digits that identify it in 32 bits, in Go's `%g` form. */
const floatKey = (value: number): string => {
  const single = Math.fround(value)
  if (Object.is(single, -0)) return "-0"
  if (!Number.isFinite(single)) return single > 0 ? ".inf" : single < 0 ? "-.inf" : ".nan"
  let digits = 1
  while (Math.fround(Number(single.toPrecision(digits))) !== single) digits++
  const short = Number(single.toPrecision(digits))
  const isPlain = short === 0 || (Math.abs(short) >= 1e-4 && Math.abs(short) < 1e6)
  return isPlain ? String(short) : short.toExponential().replace(/(?<=e[-+])\d$/, "0$&")
}

/**
 * Turns the documents of one text into JSON values. The library's own conversion would share an alias's value, allow
 * cycles, and let a key win over a later merge; and its errors have no position.
 */
export class ValueReader {
  readonly #anchors = new Map<string, ParsedNode>()
  readonly #targets = new Map<Alias, ParsedNode>()
  readonly #offsets = new Map<object, number>()
  #aliasedSize = 0

  /** Anchors do not carry over from one document to the next, but the limit on aliases does. */
  read(contents: ParsedNode | null): unknown {
    this.#anchors.clear()
    this.#targets.clear()
    this.#offsets.clear()
    return this.#value(contents, 0, undefined)
  }

  /** Where a mapping of the last document starts. */
  offsetOf(value: unknown): number | undefined {
    return isMapping(value) ? this.#offsets.get(value) : undefined
  }

  /** `within` is the outermost alias that is being expanded, if any. */
  #value(node: ParsedNode | null, depth: number, within: Alias.Parsed | undefined): unknown {
    const fail = (detail: string): ParseFailure => new ParseFailure((within ?? node)?.range[0] ?? 0, detail)
    if (within !== undefined) {
      this.#aliasedSize += VALUE_SIZE + (isScalar(node) ? node.source.length : 0)
      if (this.#aliasedSize > MAX_SIZE) throw fail("its aliases expand to more than the limit of 16 MiB")
    }
    if (node === null) return null
    if (isAlias(node)) return this.#value(this.#target(node), depth, within ?? node)
    if (node.anchor !== undefined && within === undefined) this.#anchors.set(node.anchor, node)
    if (isScalar(node)) return node.value
    if (depth >= MAX_DEPTH) throw fail(TOO_DEEP)
    return isSeq(node)
      ? node.items.map((item) => this.#json(item, depth + 1, within))
      : this.#mapping(node, depth + 1, within)
  }

  #json(node: ParsedNode | null, depth: number, within: Alias.Parsed | undefined): unknown {
    const value = this.#value(node, depth, within)
    if (typeof value === "number" && !Number.isFinite(value))
      throw new ParseFailure(node?.range[0] ?? 0, "JSON has no infinity or NaN; put the value in quotes")
    return value === MERGE ? "<<" : value
  }

  #target(alias: Alias.Parsed): ParsedNode {
    const [offset] = alias.range
    const target = this.#targets.get(alias) ?? this.#anchors.get(alias.source)
    if (target === undefined)
      throw new ParseFailure(
        offset,
        "an alias has no anchor above it; if it is text that starts with *, put it in quotes",
      )
    if (offset < target.range[1]) throw new ParseFailure(offset, "an alias is inside the value that it refers to")
    this.#targets.set(alias, target)
    return target
  }

  /** As in kubectl, whatever comes last wins, be it a repeated key or a merge. */
  #mapping(node: YAMLMap.Parsed, depth: number, within: Alias.Parsed | undefined): JsonRecord {
    const entries: Array<readonly [string, unknown]> = []
    for (const pair of node.items) {
      const key = this.#value(pair.key, depth, within)
      const value = this.#json(pair.value, depth, within)
      if (key !== MERGE) {
        entries.push([keyText(key, pair.key), value])
        continue
      }
      for (const source of Array.isArray(value) ? value.toReversed() : [value]) {
        if (!isMapping(source)) throw new ParseFailure(pair.key.range[0], "<< needs a mapping, or a list of mappings")
        for (const entry of Object.entries(source)) entries.push(entry)
      }
    }
    const mapping = Object.fromEntries(entries)
    this.#offsets.set(mapping, node.range[0])
    return mapping
  }
}

const keyText = (key: unknown, node: ParsedNode): string => {
  if (key instanceof ExactInteger) return key.digits
  if (typeof key === "number") {
    const isFloat = !Number.isSafeInteger(key) || (isScalar(node) && /^[^xX]*[.eE]/.test(node.source))
    return isFloat ? floatKey(key) : String(key)
  }
  if (typeof key === "string" || typeof key === "boolean") return String(key)
  const problem = isMap(node)
    ? "a key is a mapping; if this is a template such as {{ name }}, render it first"
    : "a key is null or a list; put it in quotes"
  throw new ParseFailure(node.range[0], problem)
}
