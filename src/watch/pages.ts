import * as Either from "effect/Either"
import { parseJson } from "../client/body.js"
import { type Page, parsePage } from "../client/pager.js"
import { CLOSE_BRACKET, COMMA, OPEN_BRACKET, UNSURE } from "../internal/jsonText.js"
import { DecodeError } from "../model/KubeError.js"
import { resourceName } from "../model/resources.js"
import type { WatchItem } from "./events.js"
import { Head } from "./head.js"
import { type ItemOptions, parsedItem } from "./items.js"
import { findMember } from "./scan.js"

/** Cuts a page into its items' texts, unless anything about its shape is not certain. */
const splitPage = <I>(options: ItemOptions, text: string): Page<WatchItem<I>> | undefined => {
  const open = findMember(text, 0, "items", OPEN_BRACKET)
  if (open === UNSURE) return undefined
  const items: Array<WatchItem<I>> = []
  let end = open
  do {
    const rest = text.slice(end + 1)
    const head = Head.peek(rest, 0)
    const length = head?.finish(rest) ? head.endIn(rest) : UNSURE
    if (head === undefined || length === UNSURE) return undefined
    const json = parseJson(head.withoutManagedFields(rest.slice(0, length)), "")
    const item = parsedItem<I>(options, Either.getOrUndefined(json))
    if (item === undefined) return undefined
    items.push(item)
    end += 1 + length
  } while (text.charCodeAt(end) === COMMA)
  if (text.charCodeAt(end) !== CLOSE_BRACKET) return undefined
  const envelope = parsePage(text.slice(0, open + 1) + text.slice(end), "")
  return Either.isRight(envelope) ? { ...envelope.right, items } : undefined
}

/** Reads one page of a list. Cutting it up pays when `managedFields` need never be parsed. */
export const readPage = <I>(options: ItemOptions, text: string): Either.Either<Page<WatchItem<I>>, DecodeError> => {
  const cut = options.dropManagedFields ? splitPage<I>(options, text) : undefined
  if (cut !== undefined) return Either.right(cut)
  const resource = resourceName(options.resource)
  return Either.flatMap(parsePage(text, resource), (page) => {
    const items: Array<WatchItem<I>> = []
    for (const json of page.items) {
      const item = parsedItem<I>(options, json)
      if (item === undefined)
        return Either.left(new DecodeError({ resource, detail: "an item of the list has no name" }))
      items.push(item)
    }
    return Either.right({ ...page, items })
  })
}
