import { at, stringAt } from "../internal/json.js"
import { CLOSE_BRACE, UNSURE } from "../internal/jsonText.js"
import type { WatchItem } from "./events.js"
import { Head } from "./head.js"
import { type ItemOptions, parsedItem, TextItem } from "./items.js"
import { detach, skip } from "./scan.js"

export type ObjectTag = "Added" | "Modified" | "Deleted"

export interface ObjectLine<I> {
  readonly _tag: ObjectTag
  readonly item: WatchItem<I>
}

/** One line of a watch. */
export type Line<I> =
  | ObjectLine<I>
  | { readonly _tag: "Bookmark"; readonly version: string; readonly endsSnapshot: boolean }
  | { readonly _tag: "Error"; readonly status: unknown }
  | { readonly _tag: "Garbage"; readonly detail: string; readonly key?: string }
  | { readonly _tag: "Blank" }

const TAGS = new Map<unknown, ObjectTag>([
  ["ADDED", "Added"],
  ["MODIFIED", "Modified"],
  ["DELETED", "Deleted"],
])

const OPENING = /\{"type":"(?:ADDED|MODIFIED|DELETED)","object":/y
const TYPE_AT = '{"type":"'.length

/** Where the object is in a line that opens as the API server opens it. */
export const objectStart = (line: string): number => skip(OPENING, line, 0)

/** The type of a line that has an `objectStart`. */
export const tagOf = (line: string): ObjectTag =>
  line[TYPE_AT] === "M" ? "Modified" : line[TYPE_AT] === "A" ? "Added" : "Deleted"

/** Reads a line by parsing all of it. Every shortcut must agree with this. */
export const parseLine = <I>(options: ItemOptions, line: string): Line<I> => {
  if (line.trim() === "") return { _tag: "Blank" }
  let event: unknown
  try {
    event = JSON.parse(line)
  } catch {
    return { _tag: "Garbage", detail: `a line of ${line.length} characters is not JSON` }
  }
  const type = at(event, "type")
  const object = at(event, "object")
  if (type === "ERROR") return { _tag: "Error", status: object }
  const version = stringAt(object, "metadata", "resourceVersion")
  if (!version) return { _tag: "Garbage", detail: "an event's object has no resourceVersion" }
  if (type === "BOOKMARK") {
    const marker = at(object, "metadata", "annotations", "k8s.io/initial-events-end")
    return { _tag: "Bookmark", version, endsSnapshot: marker === "true" }
  }
  const tag = TAGS.get(type)
  const item = parsedItem<I>(options, object)
  return tag && item
    ? { _tag: tag, item }
    : { _tag: "Garbage", detail: "an event has no known type, or no named object" }
}

/** An item that owns a copy of its text without `managedFields`, if they are to be dropped and can be found. */
export const trimmed = <I>(options: ItemOptions, text: string, head: Head, start: number): WatchItem<I> | undefined => {
  if (!options.dropManagedFields || !head.finish(text)) return undefined
  const cut = detach(head.withoutManagedFields(text))
  const moved = Head.peek(cut, start)
  return moved && new TextItem(options, cut, moved, start)
}

/**
 * Reads a line, parsing no more of it than `options.decode` asks for, and nothing of an event that `isOld` or a repeat.
 * The item may keep the line, so in lazy mode pass one that keeps nothing else alive.
 */
export const readLine = <I>(options: ItemOptions, line: string, isOld: (version: string) => boolean): Line<I> => {
  const start = objectStart(line)
  const head = start !== UNSURE && line.charCodeAt(line.length - 1) === CLOSE_BRACE ? Head.peek(line, start) : undefined
  if (head === undefined) return parseLine(options, line)
  const old = isOld(head.version)
  if (options.decode === "eager" && !old) {
    const text = options.dropManagedFields && head.finish(line) ? head.withoutManagedFields(line) : line
    const parsed = parseLine<I>(options, text)
    return parsed._tag === "Garbage" ? { ...parsed, key: head.key } : parsed
  }
  const kept = options.decode === "lazy" && !old ? trimmed<I>(options, line, head, start) : undefined
  return { _tag: tagOf(line), item: kept ?? new TextItem(options, line, head, start) }
}
