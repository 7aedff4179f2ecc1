import { isRecord, own, sameJson } from "./json.js"

/** How many members two list items have in common. */
const likeness = (a: unknown, b: unknown): number =>
  isRecord(a) && isRecord(b) ? Object.keys(a).filter((key) => sameJson(a[key], own(b, key))).length : 0

/** For each item of `after`, the position of the item of `before` that it most probably is. */
const pairItems = (before: ReadonlyArray<unknown>, after: ReadonlyArray<unknown>): Array<number | undefined> => {
  const free = new Set(before.keys())
  const pairs: Array<number | undefined> = after.map(() => undefined)
  const pair = (choose: (item: unknown, position: number) => number | undefined): void => {
    for (const [position, item] of after.entries()) {
      const chosen = pairs[position] ?? choose(item, position)
      pairs[position] = chosen
      if (chosen !== undefined) free.delete(chosen)
    }
  }
  pair((item, position) => (free.has(position) && sameJson(before[position], item) ? position : undefined))
  pair((item) => [...free].find((other) => sameJson(before[other], item)))
  pair((item) => {
    const [best] = Array.from(free, (other) => ({ other, score: likeness(item, before[other]) })).sort(
      (a, b) => b.score - a.score,
    )
    return best !== undefined && best.score > 0 ? best.other : undefined
  })
  pair((_, position) => (before.length === after.length && free.has(position) ? position : undefined))
  return pairs
}

/**
 * Carries a change over to the JSON that it started from. `before` is `original` after a round trip that may have
 * respelled, added or dropped values, and `after` is `before` with the change. What did not change stays as in `original`.
 */
export const respell = (original: unknown, before: unknown, after: unknown): unknown => {
  if (sameJson(before, after)) return original
  if (Array.isArray(original) && Array.isArray(before) && Array.isArray(after) && original.length === before.length) {
    return pairItems(before, after).map((from, i) =>
      from === undefined ? after[i] : respell(original[from], before[from], after[i]),
    )
  }
  if (!isRecord(original) || !isRecord(before) || !isRecord(after)) return after
  const keys = new Set([...Object.keys(original), ...Object.keys(after)])
  const members = Array.from(
    keys,
    (key) => [key, respell(own(original, key), own(before, key), own(after, key))] as const,
  )
  return Object.fromEntries(members.filter(([, value]) => value !== undefined))
}
