// What can be told about JSON without parsing it.

export const UNSURE = -1

export const QUOTE = 34
export const COMMA = 44
export const OPEN_BRACKET = 91
export const CLOSE_BRACKET = 93
export const OPEN_BRACE = 123
export const CLOSE_BRACE = 125
export const COLON = 58
const BACKSLASH = 92

/** The position after the string that opens at `start`. */
export const skipString = (text: string, start: number): number => {
  let end = text.indexOf('"', start + 1)
  while (end >= 0 && text.charCodeAt(end - 1) === BACKSLASH) {
    let first = end - 1
    while (text.charCodeAt(first - 1) === BACKSLASH) first--
    if ((end - first) % 2 === 0) break
    end = text.indexOf('"', end + 1)
  }
  return end < 0 ? UNSURE : end + 1
}

/** Ten times what the API server itself accepts, and so high that text of ordinary length needs no look. */
export const MAX_DEPTH = 100_000

/** Counts the brackets that do not close at once. Half of an object's are the `{}` of its `managedFields`. */
const openings = (text: string, bracket: string, close: number): number => {
  let count = 0
  for (let i = text.indexOf(bracket); i >= 0 && count <= MAX_DEPTH; i = text.indexOf(bracket, i + 1)) {
    if (text.charCodeAt(i + 1) !== close) count++
  }
  return count
}

/** Whether more than `MAX_DEPTH` arrays and objects are ever open at once. Ask before parsing, which would build them. */
export const nestsTooDeeply = (text: string): boolean => {
  // Counting brackets is far quicker than following the structure, and clears most pages of a list.
  if (text.length <= 2 * MAX_DEPTH) return false
  if (openings(text, "{", CLOSE_BRACE) + openings(text, "[", CLOSE_BRACKET) < MAX_DEPTH) return false
  let open = 0
  for (let i = 0; i !== UNSURE && i < text.length; ) {
    const code = text.charCodeAt(i)
    i = code === QUOTE ? skipString(text, i) : i + 1
    if (code === CLOSE_BRACE || code === CLOSE_BRACKET) open--
    else if ((code === OPEN_BRACE || code === OPEN_BRACKET) && ++open > MAX_DEPTH) return true
  }
  return false
}

/** One UTF-16 unit as JSON, YAML and TypeScript escape it. */
export const unicodeEscape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`

/** Go's YAML parser refuses these, or takes them for line breaks, so they are written as escapes. */
export const NOT_IN_YAML = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g
