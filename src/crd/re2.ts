/** One piece of a JavaScript regular expression: an escape, a class's edge, a group's start, a count or a character. */
const TOKEN = /\\[pP]\{[^}]*\}|\\x[\da-fA-F]{2}|\\[\s\S]|\[\^?\]|\[:|\(\?<?[=!]|\(\?[-ims]+:|\{\d+(?:,\d*)?\}|[\s\S]/g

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
      return token.endsWith(":") ? `the same flags as ${token}` : `the lookaround ${token}`
    } else if (token.match(/\d+/g)?.some((count) => Number(count) > MOST_REPEATS)) {
      return `the count ${token}, which is over ${MOST_REPEATS}`
    }
  }
  return undefined
}

/** What stands outside a class: an escape, a whole class, a count or a character. */
const PIECE = /\\[pP]\{[^}]*\}|\\x..|\\.|\[(\^?)((?:\\.|[^\\\]])+)\]|\{(?:0|[1-9]\d*)(?:,(?:0|[1-9]\d*)?)?\}|./gsu
/** What stands in a class: a named set, or a character and perhaps the end of its range. */
const MEMBER = /(\\[dDwWsS]|\\[pP]\{[^}]*\})|(\\x..|\\.|.)(?:-(\\x..|\\.|.))?/gsu

/** RE2's white space is ASCII's, without the vertical tab. */
const SPACES: Readonly<Record<string, string>> = {
  "\\s": String.raw`\t\n\f\r `,
  "\\S": String.raw`\x00-\x08\v\x0e-\x1f!-\u{10ffff}`,
}

/** A character or its escape, in a spelling that the `u` flag allows anywhere. */
const literal = (token: string): string =>
  /^\\[a-zA-Z]/.test(token) ? token : `\\u{${token.replace(/^\\/, "").codePointAt(0)?.toString(16)}}`

const member = (_: string, set: string | undefined, first = "", last?: string): string =>
  set === undefined ? literal(first) + (last === undefined ? "" : `-${literal(last)}`) : (SPACES[set] ?? set)

const piece = (token: string, negation: string | undefined, members: string | undefined): string => {
  if (members !== undefined) return `[${negation}${members.replace(MEMBER, member)}]`
  if (token === ".") return "[^\\n]"
  if (token in SPACES) return `[${SPACES[token]}]`
  return /^(?:\\|[{}\]]$)/.test(token) ? literal(token) : token
}

/** A regular expression that matches what the server matches with this pattern, unless RE2 lacks a part of it. */
export const asRe2Reads = (pattern: string): RegExp | undefined => {
  if (unsupportedInRe2(pattern) !== undefined) return undefined
  const source = pattern.replace(/^\(\?i\)/, "")
  try {
    return new RegExp(source.replace(PIECE, piece), source === pattern ? "u" : "iu")
  } catch {
    return undefined
  }
}
