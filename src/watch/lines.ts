import { at, stringAt } from "../model/json.js"
import { CLOSE_BRACE } from "../model/jsonText.js"
import type { WatchItem } from "./events.js"
import { Head } from "./head.js"
import { parsedItem, type Source, TextItem } from "./items.js"
import { detach } from "./scan.js"

export type ObjectTag = "Added" | "Modified" | "Deleted"

/** One line of a watch. */
export type Line<I> =
  | { readonly _tag: ObjectTag; readonly item: WatchItem<I> }
  | { readonly _tag: "Bookmark"; readonly version: string; readonly endsSnapshot: boolean }
  | { readonly _tag: "Error"; readonly status: unknown }
  | { readonly _tag: "Garbage"; readonly detail: string }
  | { readonly _tag: "Blank" }

const OPENINGS: ReadonlyArray<readonly [opening: string, type: string, tag: ObjectTag]> = [
  ['{"type":"MODIFIED","object":', "MODIFIED", "Modified"],
  ['{"type":"ADDED","object":', "ADDED", "Added"],
  ['{"type":"DELETED","object":', "DELETED", "Deleted"],
]

/** Reads a line by parsing all of it. Every shortcut must agree with this. */
export const parseLine = <I>(source: Source, line: string): Line<I> => {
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
  const tag = OPENINGS.find((known) => known[1] === type)?.[2]
  const item = parsedItem<I>(source, object)
  return tag && item
    ? { _tag: tag, item }
    : { _tag: "Garbage", detail: "an event has no known type, or no named object" }
}

/** An item that owns its text, so that keeping it keeps nothing else alive. `head` was read from `text` at `start`. */
export const keepable = <I>(source: Source, text: string, head: Head, start: number): WatchItem<I> => {
  if (source.dropManagedFields && head.finish(text)) {
    const cut = detach(head.withoutManagedFields(text, 0, text.length))
    const moved = Head.peek(cut, start)
    if (moved !== undefined) return new TextItem(source, cut, moved, start)
  }
  return new TextItem(source, detach(text), head, start)
}

/** Reads a line, parsing no more of it than its source asks for, and nothing of an event that `isOld`. */
export const readLine = <I>(source: Source, line: string, isOld: (version: string) => boolean): Line<I> => {
  for (const [opening, , tag] of OPENINGS) {
    if (!line.startsWith(opening)) continue
    const head = line.charCodeAt(line.length - 1) === CLOSE_BRACE ? Head.peek(line, opening.length) : undefined
    if (head === undefined) break
    if (source.decode === "deferred" || isOld(head.versionIn(line))) {
      return { _tag: tag, item: new TextItem(source, line, head, opening.length) }
    }
    if (source.decode === "lazy") return { _tag: tag, item: keepable(source, line, head, opening.length) }
    if (source.dropManagedFields && head.finish(line))
      return parseLine(source, head.withoutManagedFields(line, 0, line.length))
    break
  }
  return parseLine(source, line)
}
