import { CLOSE_BRACE, MAX_DEPTH, UNSURE } from "../internal/jsonText.js"
import { decodeUtf8 } from "./framing.js"
import { Head } from "./head.js"
import { type ItemOptions, TextItem } from "./items.js"
import { type ObjectLine, objectStart, tagOf } from "./lines.js"

/** Enough for the identity of nearly any object of a built-in kind. */
const PREFIX_BYTES = 400

/**
 * Reads an event whose version the watch has passed already from the first bytes of its line, and leaves the rest
 * undecoded. Gives `undefined` for any other line, and wherever those bytes do not make it certain.
 */
export const readReplayed = <I>(
  options: ItemOptions,
  line: Uint8Array,
  isAtOrPast: (version: string) => boolean,
): ObjectLine<I> | undefined => {
  // A longer line has to be checked for its depth.
  if (line.length > 2 * MAX_DEPTH || line[line.length - 1] !== CLOSE_BRACE) return undefined
  const prefix = decodeUtf8(line.subarray(0, PREFIX_BYTES))
  const start = objectStart(prefix)
  const head = start === UNSURE ? undefined : Head.peek(prefix, start)
  if (head === undefined || !isAtOrPast(head.version)) return undefined
  return { _tag: tagOf(prefix), item: new TextItem(options, prefix, head, start, line) }
}
