// Text that somebody else's code wrote about a value, such as what it threw, may quote that value.
import * as Either from "effect/Either"
import * as Redacted from "effect/Redacted"
import { describeThrown } from "./thrown.js"

/** This many characters in a row that a text shares with a value count as a quote. */
const SHORTEST_QUOTE = 4
const LONGEST_TEXT = 2000

/** Every string and number in a value, at any depth. Keys are names, and are left out. */
const scalarsIn = (root: unknown): Array<string> => {
  const found: Array<string> = []
  // A set visits what is added to it meanwhile, and each object once.
  const pending = new Set<unknown>([root])
  for (const value of pending) {
    if (typeof value === "string" || typeof value === "number" || typeof value === "bigint") found.push(String(value))
    else if (Redacted.isRedacted(value)) pending.add(Redacted.value(value))
    else if (value instanceof Uint8Array) found.push(new TextDecoder().decode(value))
    else if (value instanceof Date || value instanceof URL) found.push(String(value), String(value.toJSON()))
    else if (typeof value === "object" && value !== null) {
      const members = value instanceof Map || value instanceof Set ? value.values() : Object.values(value)
      for (const member of members) pending.add(member)
    }
  }
  return found
}

/** A string as it is, as JSON writes it, and decoded from base64, as a Secret's values are before use. */
const spellingsOf = (text: string): Array<string> => {
  const decoded = /^[\w+/]{4,}=*$/.test(text) ? Either.getOrUndefined(Either.try(() => atob(text))) : undefined
  const bytes = Uint8Array.from(decoded ?? "", (byte) => byte.charCodeAt(0))
  return [text, new TextDecoder().decode(bytes)].flatMap((one) => [one, JSON.stringify(one).slice(1, -1)])
}

const isWordAt = (text: string, index: number): boolean => /[\p{L}\p{N}]/u.test(text.charAt(index))

/** Whether each character of a text is part of a quote from a value, whatever its case. */
const quotedCharacters = (text: string, value: unknown): Array<boolean> => {
  const spellings = new Set(scalarsIn(value).flatMap(spellingsOf))
  const whole = [...spellings].join("\0").toLowerCase()
  const short = new Set([...spellings].filter((one) => one.length < SHORTEST_QUOTE).map((one) => one.toLowerCase()))
  const quoted = Array.from({ length: text.length }, () => false)
  for (let start = 0; start < text.length; start++) {
    for (let end = start + 1; end <= Math.min(start + SHORTEST_QUOTE, text.length); end++) {
      const piece = text.slice(start, end).toLowerCase()
      // A shorter value is quoted only where it stands as a word of its own.
      const isQuote =
        end - start === SHORTEST_QUOTE
          ? whole.includes(piece)
          : short.has(piece) && !isWordAt(text, start - 1) && !isWordAt(text, end)
      if (isQuote) quoted.fill(true, start, end)
    }
  }
  return quoted
}

/** The text, if it repeats no part of the value. */
export const unlessQuoting = (text: string | undefined, value: unknown): string | undefined =>
  text === undefined || text.length > LONGEST_TEXT || quotedCharacters(text, value).includes(true) ? undefined : text

/** The text, with `<redacted>` for each run of words that repeat a part of the value. */
export const withoutQuotes = (text: string, value: unknown): string => {
  const start = text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT).replace(/\S*$/, "")}…` : text
  const quoted = quotedCharacters(start, value)
  return start
    .replace(/\S+/g, (word, at: number) => (quoted.slice(at, at + word.length).includes(true) ? "<redacted>" : word))
    .replace(/<redacted>(?:\s+<redacted>)+/g, "<redacted>")
}

/** What was thrown, less the message of a `SyntaxError`: parsers quote their input, however it was come by. */
export const describeThrownByParser = (thrown: unknown): string =>
  thrown instanceof SyntaxError ? "a SyntaxError was thrown" : describeThrown(thrown)
