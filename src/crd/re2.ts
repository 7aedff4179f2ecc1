/** One piece of a JavaScript regular expression: an escape, a class's edge, a group's start, a count or a character. */
const TOKEN = /\\[pP]\{[^}]*\}|\\x[\da-fA-F]{2}|\\[\s\S]|\[\^?\]|\[:|\(\?<?[=!]|\{\d+(?:,\d*)?\}|[\s\S]/g

const MOST_REPEATS = 1000

const isSharedEscape = (token: string, inClass: boolean): boolean =>
  /^\\(?:[dDwWsSfnrtv]|x..|[pP]\{[A-Z][a-z]?\}|[ -/:-@[-`{-~])$/.test(token) || (!inClass && /^\\[bB]$/.test(token))

/** The first piece of a pattern that the server's engine, RE2, lacks or reads differently. */
export const unsupportedInRe2 = (pattern: string): string | undefined => {
  let inClass = false
  for (const [token] of pattern.matchAll(TOKEN)) {
    if (token.startsWith("\\")) {
      if (!isSharedEscape(token, inClass)) return `the escape ${token}`
    } else if (inClass) {
      if (token === "[:") return "[: inside a class"
      inClass = !token.endsWith("]")
    } else if (token.startsWith("[")) {
      if (token.endsWith("]")) return `the class ${token}`
      inClass = true
    } else if (token.startsWith("(?")) {
      return `the lookaround ${token}`
    } else if (token.match(/\d+/g)?.some((count) => Number(count) > MOST_REPEATS)) {
      return `the count ${token}, which is over ${MOST_REPEATS}`
    }
  }
  return undefined
}
