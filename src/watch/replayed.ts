import { CLOSE_BRACE, MAX_DEPTH, UNSURE } from "../internal/jsonText.js"
import { decodeUtf8 } from "./framing.js"
import { Head } from "./head.js"
import type { ItemOptions } from "./items.js"
import { type IsReplay, type ObjectLine, objectStart, tagOf, unparsedItem } from "./lines.js"

/** Enough for the identity of nearly any object of a built-in kind. */
const PREFIX_BYTES = 400

/**
 * Reads an old or repeated event from the first bytes of its line, and leaves the rest undecoded.
 * Gives `undefined` for any other line, and wherever those bytes do not make it certain.
 */
export const readReplayed = <I>(
  options: ItemOptions,
  line: Uint8Array,
  isReplay: IsReplay,
): ObjectLine<I> | undefined => {
  // A longer line has to be checked for its depth.
  if (line.length > 2 * MAX_DEPTH || line[line.length - 1] !== CLOSE_BRACE) return undefined
  const prefix = decodeUtf8(line.subarray(0, PREFIX_BYTES))
  const start = objectStart(prefix)
  const head = start === UNSURE ? undefined : Head.peek(prefix, start)
  if (head === undefined || !isReplay(tagOf(prefix), head)) return undefined
  return { _tag: tagOf(prefix), item: unparsedItem(options, head, head.uidIn(prefix), line) }
}
