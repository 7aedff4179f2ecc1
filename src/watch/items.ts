import { isRecord } from "../internal/json.js"
import { keyOf, type Live } from "../model/object.js"
import type { Id } from "../model/Resource.js"
import { fillInKind } from "../model/resources.js"
import type { WatchEvent, WatchItem } from "./events.js"

/** How an informer has objects read, when no other code stands between the watch and its store. */
export interface Intake {
  /** Equal to `JSON.parse(line)`. The line is likely to be about `key`. */
  parse(line: string, key: string): unknown
  /** Takes an object that has just been parsed. */
  itemOf<I>(object: Live<I>): WatchItem<I>
  /** The store has taken these events, and with them every item so far. */
  delivered(events: ReadonlyArray<WatchEvent<unknown>>): void
}

/** What all the items of one watch have in common. */
export interface ItemOptions {
  readonly resource: Id
  readonly dropManagedFields: boolean
  readonly intake?: Intake | undefined
}

/** An object's uid or version. One that has none has the empty string. */
export const textOrEmpty = (value: unknown): string => (typeof value === "string" ? value : "")

/** A class for the same reason as the reader's events are: a literal would keep dead objects from being freed young. */
export class ParsedItem<I> implements WatchItem<I> {
  readonly key: string
  readonly uid: string
  readonly version: string
  readonly object: Live<I>

  constructor(object: Live<I>, key: string = keyOf(object)) {
    this.key = key
    this.uid = textOrEmpty(object.metadata.uid)
    this.version = textOrEmpty(object.metadata.resourceVersion)
    this.object = object
  }
}

/** Takes parsed JSON as an item, unless it has no name. */
export const parsedItem = <I>(options: ItemOptions, json: unknown): WatchItem<I> | undefined => {
  if (options.dropManagedFields && isRecord(json) && isRecord(json.metadata) && "managedFields" in json.metadata) {
    const { managedFields: _, ...metadata } = json.metadata
    json.metadata = metadata
  }
  const object = fillInKind<I>(options.resource, json)
  if (object === undefined || textOrEmpty(object.metadata.name) === "") return undefined
  return options.intake?.itemOf(object) ?? new ParsedItem(object)
}

/** An item's object, or `undefined` if it is of an old or repeated event whose text does not parse. */
export const objectOf = <I>(item: WatchItem<I>): Live<I> | undefined => {
  try {
    return item.object
  } catch {
    return undefined
  }
}
