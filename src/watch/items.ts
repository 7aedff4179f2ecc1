import { at, isRecord } from "../internal/json.js"
import { DecodeError } from "../model/KubeError.js"
import { keyOf, type Live } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { adopt, resourceName } from "../model/resources.js"
import type { WatchItem } from "./events.js"
import type { Head, HeadField } from "./head.js"

/** What all the items of one watch have in common. */
export interface Source {
  readonly resource: Id
  readonly decode: "eager" | "deferred" | "lazy"
  readonly dropManagedFields: boolean
  /** Hears of an item whose text proved broken after it was emitted. */
  readonly onBroken: (error: DecodeError) => void
}

/** A class for the same reason as a session's events are: a literal would keep dead objects from being freed young. */
class ParsedItem<I> implements WatchItem<I> {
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
export const parsedItem = <I>(source: Source, json: unknown): WatchItem<I> | undefined => {
  if (source.dropManagedFields && isRecord(json) && isRecord(json.metadata) && "managedFields" in json.metadata) {
    const { managedFields: _, ...metadata } = json.metadata
    json.metadata = metadata
  }
  const object = adopt<I>(source.resource, json)
  if (object === undefined) return undefined
  const { name } = object.metadata
  return typeof name === "string" && name !== "" ? new ParsedItem(object) : undefined
}

/** An item that is still text: a watch's whole line if `start` is past 0, else the object alone. */
export class TextItem<I> implements WatchItem<I> {
  readonly key: string
  readonly version: string
  private parsed: Live<I> | undefined = undefined
  private readonly source: Source
  private readonly text: string
  private readonly head: Head
  private readonly start: number

  constructor(source: Source, text: string, head: Head, start: number) {
    this.source = source
    this.text = text
    this.head = head
    this.start = start
    this.key = head.key
    this.version = head.version
  }

  get uid(): string {
    return this.head.uidIn(this.text)
  }

  get object(): Live<I> {
    this.parsed ??= this.parse()
    if (this.parsed !== undefined) return this.parsed
    const error = new DecodeError({
      resource: resourceName(this.source.resource),
      key: this.key,
      detail: `the text of version ${this.version} is broken`,
    })
    this.source.onBroken(error)
    throw error
  }

  /** A metadata field's JSON: the empty string if it is absent, and `undefined` if only a full parse can tell. */
  field(field: HeadField): string | undefined {
    return this.head.finish(this.text) ? this.head.fieldIn(this.text, field) : undefined
  }

  private parse(): Live<I> | undefined {
    const { text, head, source } = this
    let json: unknown
    try {
      json = JSON.parse(source.dropManagedFields && head.finish(text) ? head.withoutManagedFields(text) : text)
    } catch {
      return undefined
    }
    const item = parsedItem<I>(source, this.start === 0 ? json : at(json, "object"))
    return item?.version === this.version && item.key === this.key ? item.object : undefined
  }
}
