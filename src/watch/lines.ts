import { at, stringAt } from "../internal/json.js"
import { CLOSE_BRACE, UNSURE } from "../internal/jsonText.js"
import { DecodeError } from "../model/KubeError.js"
import type { Live } from "../model/object.js"
import { resourceName } from "../model/resources.js"
import type { WatchItem } from "./events.js"
import { decodeUtf8 } from "./framing.js"
import { Head } from "./head.js"
import { type ItemOptions, parsedItem } from "./items.js"
import { skip } from "./scan.js"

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

/** Reads a line by parsing it. Every shortcut must agree with what this gives without a `key`. */
export const parseLine = <I>(options: ItemOptions, line: string, key?: string): Line<I> => {
  if (key === undefined && line.trim() === "") return { _tag: "Blank" }
  let event: unknown
  try {
    event = key !== undefined && options.intake ? options.intake.parse(line, key) : JSON.parse(line)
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
  const item = tag && parsedItem<I>(options, object)
  return tag && item
    ? { _tag: tag, item }
    : { _tag: "Garbage", detail: "an event has no known type, or no named object" }
}

/** Whether an event is old, or repeats the one before it. */
export type IsReplay = (tag: ObjectTag, head: Head) => boolean

/** The item of an old or repeated event. Its object is seldom wanted, so the line is parsed on the first read. */
export const unparsedItem = <I>(
  options: ItemOptions,
  { key, version }: Head,
  uid: string,
  line: string | Uint8Array,
): WatchItem<I> => {
  let object: Live<I> | undefined
  return {
    key,
    uid,
    version,
    get object() {
      if (object !== undefined) return object
      const parsed = parseLine<I>({ ...options, intake: undefined }, typeof line === "string" ? line : decodeUtf8(line))
      if (!("item" in parsed) || parsed.item.key !== key || parsed.item.version !== version) {
        const detail = `the text of version ${version} is broken`
        throw new DecodeError({ resource: resourceName(options.resource), key, detail })
      }
      object = parsed.item.object
      return object
    },
  }
}

/** Reads a line, and parses nothing of an old or repeated event. */
export const readLine = <I>(options: ItemOptions, line: string, isReplay: IsReplay): Line<I> => {
  const start = objectStart(line)
  const head = start !== UNSURE && line.charCodeAt(line.length - 1) === CLOSE_BRACE ? Head.peek(line, start) : undefined
  if (head === undefined) return parseLine(options, line)
  const _tag = tagOf(line)
  if (isReplay(_tag, head)) return { _tag, item: unparsedItem(options, head, head.uidIn(line), line) }
  const text = options.dropManagedFields && head.finish(line) ? head.withoutManagedFields(line) : line
  const parsed = parseLine<I>(options, text, head.key)
  return parsed._tag === "Garbage" ? { ...parsed, key: head.key } : parsed
}
