import { ownGetters } from "../internal/getters.js"
import { at, isRecord } from "../internal/json.js"
import { DecodeError } from "../model/KubeError.js"
import { keyOf, type Live } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { adopt, resourceName } from "../model/resources.js"
import type { WatchEvent, WatchItem } from "./events.js"
import { decodeUtf8 } from "./framing.js"
import type { Head, HeadField } from "./head.js"

/** What all the items of one watch have in common. */
export interface ItemOptions {
  readonly resource: Id
  readonly decode: "eager" | "lazy"
  readonly dropManagedFields: boolean
  /** Called when an item whose text was unparsed when it was emitted fails to parse. */
  readonly onParseError: (error: DecodeError) => void
}

/** A class for the same reason as the reader's events are: a literal would keep dead objects from being freed young. */
export class ParsedItem<I> implements WatchItem<I> {
  readonly key: string
  readonly uid: string
  readonly version: string
  readonly object: Live<I>

  constructor(object: Live<I>) {
    const { uid, resourceVersion } = object.metadata
    this.key = keyOf(object)
    this.uid = typeof uid === "string" ? uid : ""
    this.version = typeof resourceVersion === "string" ? resourceVersion : ""
    this.object = object
  }
}

/** Takes parsed JSON as an item, unless it has no name. */
export const parsedItem = <I>(options: ItemOptions, json: unknown): WatchItem<I> | undefined => {
  if (options.dropManagedFields && isRecord(json) && isRecord(json.metadata) && "managedFields" in json.metadata) {
    const { managedFields: _, ...metadata } = json.metadata
    json.metadata = metadata
  }
  const object = adopt<I>(options.resource, json)
  if (object === undefined) return undefined
  const { name } = object.metadata
  return typeof name === "string" && name !== "" ? new ParsedItem(object) : undefined
}

/** The members with which the server opens an object in a watch, and leaves out in a list of a built-in kind. */
const TYPE_META = /^\{(?:"kind":"\w*","apiVersion":"[^"\\]*",)?/

/** An item that is still text: a watch's whole line if `start` is past 0, else the object alone. */
export class TextItem<I> implements WatchItem<I> {
  readonly key: string
  readonly version: string
  readonly #options: ItemOptions
  readonly #head: Head
  readonly #start: number
  #text: string
  #undecoded: Uint8Array | undefined
  #parsed: Live<I> | undefined

  /** Where the `undecoded` bytes of the whole line are given, `text` is only as much of it as holds the identity. */
  constructor(options: ItemOptions, text: string, head: Head, start: number, undecoded?: Uint8Array) {
    this.#options = options
    this.#text = text
    this.#head = head
    this.#start = start
    this.#undecoded = undecoded
    this.key = head.key
    this.version = head.version
  }

  get uid(): string {
    return this.#head.uidIn(this.#text)
  }

  get object(): Live<I> {
    this.#parsed ??= this.#parse()
    if (this.#parsed !== undefined) return this.#parsed
    const error = new DecodeError({
      resource: resourceName(this.#options.resource),
      key: this.key,
      detail: `the text of version ${this.version} is broken`,
    })
    this.#options.onParseError(error)
    throw error
  }

  /** A metadata field's JSON: the empty string if it is absent, and `undefined` if only a full parse can tell. */
  field(field: HeadField): string | undefined {
    const text = this.#wholeText()
    return this.#head.finish(text) ? this.#head.fieldIn(text, field) : undefined
  }

  /** Whether the texts alone show two items to have the same content. If not, they may still. */
  hasSameText(other: TextItem<unknown>): boolean {
    return this.#members() === other.#members()
  }

  #members(): string {
    const text = this.#wholeText()
    return (this.#start === 0 ? text : text.slice(this.#start, -1)).replace(TYPE_META, "")
  }

  #wholeText(): string {
    if (this.#undecoded !== undefined) this.#text = decodeUtf8(this.#undecoded)
    this.#undecoded = undefined
    return this.#text
  }

  #parse(): Live<I> | undefined {
    const text = this.#wholeText()
    const head = this.#head
    let json: unknown
    try {
      json = JSON.parse(this.#options.dropManagedFields && head.finish(text) ? head.withoutManagedFields(text) : text)
    } catch {
      return undefined
    }
    const item = parsedItem<I>(this.#options, this.#start === 0 ? json : at(json, "object"))
    return item?.version === this.version && item.key === this.key ? item.object : undefined
  }
}

/** An item's object, or `undefined` if its text does not parse. The watch then reports that, and lists again. */
export const objectOf = <I>(item: WatchItem<I>): Live<I> | undefined => {
  try {
    return item.object
  } catch {
    return undefined
  }
}

const exposeItem = /* @__PURE__ */ ownGetters(TextItem.prototype, ["uid", "object"])

/** Readies an event for user code, which may copy its item with `{ ...item }`. */
export const copyableEvent = <I>(event: WatchEvent<I>): WatchEvent<I> => {
  if ("item" in event && event.item instanceof TextItem) exposeItem(event.item)
  return event
}
