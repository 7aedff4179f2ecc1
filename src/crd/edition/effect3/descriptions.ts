/** The descriptions that the libraries give their own schemas and filters. They are written for error messages. */
const STOCK: ReadonlyArray<RegExp> = [
  /^an? (?:string|number|boolean|integer|8-bit unsigned integer|single character|JSON string|valid Date)$/,
  /^an? (?:non empty|lowercase|uppercase|capitalized|uncapitalized) string$/,
  /^a (?:finite|positive|negative|non-positive|non-negative) number$/,
  /^a (?:number excluding NaN|JSON-compatible number, .*|string with no leading or trailing whitespace)$/,
  /^a number (?:between|divisible by|(?:greater|less) than(?: or equal to)?) [-\de+.]+(?: and [-\de+.]+)?$/,
  /^a string .*\d character\(s\) long$/,
  /^a string (?:matching the pattern |(?:starting with|ending with|including) ")/,
  /^an array of (?:at least|at most|exactly) \d+ item(?:s|\(s\))$/,
  /^an? (?:string|number|non-negative number|boolean|record|array of 8-bit unsigned integers) (?:to be decoded into|that will be (?:parsed into|converted to|split$|trimmed$|negated$))/,
  /^A string that is interpreted as being \w+-encoded /,
  /^a Universally Unique (?:Lexicographically Sortable )?Identifier$/,
  /^an instance of \w+$/,
]

/** A description, if it is the user's own. */
export const ownDescription = (text: unknown): string | undefined =>
  typeof text === "string" && !STOCK.some((stock) => stock.test(text)) ? text : undefined

/** Whether this describes the input of a built-in transformation, whose own messages quote that input. */
export const describesBuiltInParser = (text: unknown): text is string =>
  typeof text === "string" && ownDescription(text) === undefined && /decoded|parsed|interpreted|JSON string/.test(text)
