import { isRecord, type JsonRecord } from "../internal/json.js"
import { unicodeEscape } from "../internal/jsonText.js"
import type { Live } from "../model/object.js"

// Parses an event without the large parts that an old object has already. A part is cut out of the line only where the
// line has exactly that part's text. A marker takes its place, and the part is put back where the parser has put that.
//
// The search knows nothing of JSON's structure, so it may find a look-alike: in a string, deeper down, or under a key
// that a later one overrides. The line then fails to parse, or a marker is not where its part belongs, and the whole
// line is parsed instead.

/** DEL, which can be written in only two ways. A line is not cut if the rest of it has either. */
const MARK = "\x7f"
const ESCAPED_MARK = "\\u007"
const MOST_PARTS = 16
const MARKERS = /* @__PURE__ */ Array.from({ length: MOST_PARTS }, (_, i) => MARK + i.toString(16))
const MARKER_TEXTS = /* @__PURE__ */ MARKERS.map((marker) => `"${marker}"`)

/** Cutting copies the rest of the line, which does not pay if the parts are less than this share of it. */
const LEAST_SAVING = 1 / 32

/** Parsing a long string costs little, and keeping its text would double its memory. */
const MOST_CHARACTERS_PER_VALUE = 100
const DEEPEST = 50

/** The text of each part that has been looked for, or `""` if it is not worth keeping. A text goes when its part does. */
const texts = /* @__PURE__ */ new WeakMap<object, string>()

/** How many characters of strings a value has to spare. `-Infinity` if its text would not parse to it again. */
const slack = (value: unknown, depth: number): number => {
  if (typeof value === "string") return MOST_CHARACTERS_PER_VALUE - value.length
  if (depth > DEEPEST || (typeof value === "number" && (Object.is(value, -0) || !Number.isFinite(value))))
    return -Infinity
  let sum = MOST_CHARACTERS_PER_VALUE
  if (Array.isArray(value)) for (const item of value) sum += slack(item, depth + 1)
  else if (isRecord(value)) for (const key in value) sum += slack(value[key], depth + 1)
  return sum
}

/** The API server escapes these, and `JSON.stringify` does not. */
const HTML = /[<>&\u2028\u2029]/g

const textOf = (part: object): string => {
  let text = texts.get(part)
  if (text === undefined) {
    text = slack(part, 0) < 0 ? "" : JSON.stringify(part).replace(HTML, unicodeEscape)
    texts.set(part, text)
  }
  return text
}

/** Where a part belongs: in the object, in its metadata, or in that entry of its `managedFields`. */
type Place = "object" | "metadata" | number

class Cut {
  constructor(
    readonly place: Place,
    readonly key: string,
    readonly part: object,
  ) {}
}

const holderOf = (object: unknown, place: Place): unknown => {
  if (place === "object") return object
  const metadata = isRecord(object) ? object.metadata : undefined
  if (place === "metadata") return metadata
  return isRecord(metadata) && Array.isArray(metadata.managedFields) ? metadata.managedFields[place] : undefined
}

class Cutter {
  readonly #line: string
  readonly #cuts: Array<Cut> = []
  /** What stands for the line up to `#copied`. */
  #rest = ""
  #copied = 0
  #searched = 0
  #saved = 0

  constructor(line: string) {
    this.#line = line
  }

  /** `opening` is the end of the key with its colon. It begins with a rare letter, which makes the search quick. */
  cut(place: Place, key: string, opening: string, part: unknown): void {
    const marker = MARKER_TEXTS[this.#cuts.length]
    if (typeof part !== "object" || part === null || marker === undefined) return
    const found = this.#line.indexOf(opening, this.#searched)
    if (found < 0) return
    const start = found + opening.length
    const text = textOf(part)
    this.#searched = start
    if (text === "" || this.#line.slice(start, start + text.length) !== text) return
    this.#rest += this.#line.slice(this.#copied, start) + marker
    this.#saved += text.length
    this.#copied = this.#searched = start + text.length
    this.#cuts.push(new Cut(place, key, part))
  }

  /** Gives `undefined` if too little was cut, or anything is not as expected. */
  parse(): unknown {
    if (this.#saved <= this.#line.length * LEAST_SAVING) return undefined
    const text = this.#rest + this.#line.slice(this.#copied)
    let marks = 0
    for (let at = text.indexOf(MARK); at >= 0; at = text.indexOf(MARK, at + 1)) marks++
    if (marks !== this.#cuts.length || text.includes(ESCAPED_MARK)) return undefined
    let event: unknown
    try {
      event = JSON.parse(text)
    } catch {
      return undefined
    }
    const object = isRecord(event) ? event.object : undefined
    let index = 0
    for (const { place, key, part } of this.#cuts) {
      const holder = holderOf(object, place)
      if (!isRecord(holder) || holder[key] !== MARKERS[index++]) return undefined
      holder[key] = part
    }
    return event
  }
}

const cutMetadata = (cutter: Cutter, metadata: JsonRecord): void => {
  for (const key in metadata) {
    if (key === "labels") cutter.cut("metadata", key, 'bels":', metadata.labels)
    else if (key === "annotations") cutter.cut("metadata", key, 'otations":', metadata.annotations)
    else if (key === "ownerReferences") cutter.cut("metadata", key, 'References":', metadata.ownerReferences)
    else if (key === "managedFields" && Array.isArray(metadata.managedFields)) {
      let index = 0
      for (const entry of metadata.managedFields)
        cutter.cut(index++, "fieldsV1", 'V1":', isRecord(entry) ? entry.fieldsV1 : undefined)
    }
  }
}

/**
 * Equal to `JSON.parse(line)`, and throws as that does. `old` is frozen JSON that the event's object is likely to resemble.
 * Its members are looked for in the order that it has them, which is the server's.
 */
export const parseEvent = (line: string, old: Live & { readonly spec?: unknown }): unknown => {
  const cutter = new Cutter(line)
  for (const key in old) {
    if (key === "spec") cutter.cut("object", key, 'spec":', old.spec)
    else if (key === "metadata" && isRecord(old.metadata)) cutMetadata(cutter, old.metadata)
  }
  return cutter.parse() ?? JSON.parse(line)
}
