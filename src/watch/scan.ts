// Finds where the parts of compact JSON end, without building them. Every function follows the structure, so text
// inside a string or a nested object is never taken for a key. Each gives UNSURE where it cannot be certain.

import {
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  skipString,
  UNSURE,
} from "../internal/jsonText.js"

// A sticky expression runs several times faster than a loop over characters. None of these can backtrack far.
const PLAIN_STRING = /"[^"\\]*"/y
/** Up to the next bracket or string with an escape. It is bounded, since each repetition takes room on a stack. */
const FLAT_RUN = /[^"[\]{}]*(?:"[^"\\]*"[^"[\]{}]*){0,200}/y

/** The position after what a sticky expression matches at `start`. */
export const skip = (expression: RegExp, text: string, start: number): number => {
  expression.lastIndex = start
  return expression.test(text) ? expression.lastIndex : UNSURE
}

/** The position after a string that has no escapes, and so reads as it is written. */
export const skipPlainString = (text: string, start: number): number => skip(PLAIN_STRING, text, start)

/** Where the value of the member at `start` begins. A key with an escape might spell anything. */
export const skipKey = (text: string, start: number): number => {
  const end = skipPlainString(text, start)
  return end !== UNSURE && text.charCodeAt(end) === COLON ? end + 1 : UNSURE
}

/** Whether the member at `start`, whose value begins at `value`, has this key. */
export const isKey = (text: string, start: number, value: number, key: string): boolean =>
  value - start - 3 === key.length && text.startsWith(key, start + 1)

/** The position after closing `depth` levels of nesting, from a position outside any string. */
export const skipOut = (text: string, start: number, depth: number): number => {
  let open = depth
  for (let i = start; i !== UNSURE && i < text.length; ) {
    const code = text.charCodeAt(i)
    if (code === OPEN_BRACE || code === OPEN_BRACKET) {
      open++
      i++
    } else if (code === CLOSE_BRACE || code === CLOSE_BRACKET) {
      if (--open === 0) return i + 1
      i++
    } else {
      const end = skip(FLAT_RUN, text, i)
      i = end === i ? skipString(text, i) : end
    }
  }
  return UNSURE
}

/** The position after the value at `start`. */
export const skipValue = (text: string, start: number): number => {
  const first = text.charCodeAt(start)
  if (first === QUOTE) return skipString(text, start)
  if (first === OPEN_BRACE || first === OPEN_BRACKET) return skipOut(text, start + 1, 1)
  for (let i = start; i < text.length; i++) {
    const code = text.charCodeAt(i)
    if (code === COMMA || code === CLOSE_BRACE || code === CLOSE_BRACKET) return i
    if (code <= 32) break
  }
  return UNSURE
}

/**
 * As `skipValue`, but quick for an array that holds no other array, such as `managedFields`.
 *
 * The first `]` closes it if no `[` comes before, and if that `]` is outside a string. What follows can prove the
 * second: in `],"n` or `]},"s` the quote has no backslash and a letter comes next, so it opens a string, and what
 * stands just before it is outside one.
 */
export const skipFlatArray = (text: string, start: number): number => {
  const close = text.charCodeAt(start) === OPEN_BRACKET ? text.indexOf("]", start) : UNSURE
  if (close !== UNSURE) {
    const comma = text.charCodeAt(close + 1) === CLOSE_BRACE ? close + 2 : close + 1
    const letter = text.charCodeAt(comma + 2)
    if (text.charCodeAt(comma) === COMMA && text.charCodeAt(comma + 1) === QUOTE && letter >= 97 && letter <= 122) {
      if (!text.slice(start + 1, close).includes("[")) return close + 1
    }
  }
  return skipValue(text, start)
}

/** A copy that shares no memory with its source. A slice would keep the whole string that it was cut from alive. */
export const detach = (text: string): string => (text.length < 13 ? text : ` ${text}`.slice(1))

/** Where the value of a member is, in the object that opens at `start`, provided that the value opens with `bracket`. */
export const findMember = (text: string, start: number, name: string, bracket: number): number => {
  if (text.charCodeAt(start) !== OPEN_BRACE) return UNSURE
  for (let member = start + 1; ; ) {
    const value = skipKey(text, member)
    if (value === UNSURE) return UNSURE
    if (isKey(text, member, value, name)) return text.charCodeAt(value) === bracket ? value : UNSURE
    const end = skipValue(text, value)
    if (end === UNSURE || text.charCodeAt(end) !== COMMA) return UNSURE
    member = end + 1
  }
}
