const SECOND = 1e9
const HOUR = 3600 * SECOND

/** Each unit's nanoseconds, and how the format `duration` may spell it. */
const UNITS: ReadonlyArray<readonly [number, RegExp]> = [
  [1, /^(?:ns$|nano)/],
  [1e3, /^(?:[uµμ]s$|micro)/],
  [1e6, /^(?:ms$|milli)/],
  [SECOND, /^(?:s$|sec)/],
  [60 * SECOND, /^(?:m$|min)/],
  [HOUR, /^(?:hr?$|hour)/],
  [24 * HOUR, /^(?:d$|day)/],
  [7 * 24 * HOUR, /^(?:wk?$|week)/],
]

/** Adds up the terms whose unit is known, if there are any. */
const total = (text: string, term: RegExp): bigint | undefined => {
  const terms = [...text.matchAll(term)].flatMap(([, count, name = ""]) =>
    UNITS.filter(([, spelling]) => spelling.test(name.toLowerCase())).map(([nanos]) => Number(count) * nanos),
  )
  if (terms.length === 0 || terms.some((nanos) => nanos >= 2 ** 63)) return undefined
  return terms.reduce((sum, nanos) => sum + BigInt(Math.round(nanos)), 0n)
}

/** The nanoseconds in a duration as Go writes it, such as `1h30m`. */
export const parseGoDuration = (text: string): bigint | undefined => {
  if (!/^[-+]?(?:0|(?:(?:\d+(?:\.\d*)?|\.\d+)(?:[nuµμm]?s|m|h))+)$/.test(text)) return undefined
  const nanos = /^[-+]?0$/.test(text) ? 0n : total(text, /([\d.]+)([^\d.]+)/g)
  return nanos !== undefined && text.startsWith("-") ? -nanos : nanos
}

/** The format `duration` also takes words, as in `3 days`. */
export const parseDuration = (text: string): bigint | undefined =>
  parseGoDuration(text) ?? total(text, /(\d+)\s*([a-zµ]+)/gi)
