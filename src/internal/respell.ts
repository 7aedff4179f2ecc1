import { isRecord, own, sameJson } from "./json.js"
import type { Path } from "./jsonPaths.js"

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
 * What to do where a change would delete something that its maker never saw: a member of a map that has been removed
 * whole, or an item of a list that has been changed.
 */
export type OnHidden = (path: Path) => void

/** Whether `original` has a member, at any depth of maps, that `before` lacks. */
const hidesMembers = (original: unknown, before: unknown): boolean =>
  Array.isArray(original)
    ? original.length > (Array.isArray(before) ? before.length : 0)
    : isRecord(original) &&
      isRecord(before) &&
      Object.entries(original).some(([key, value]) =>
        own(before, key) === undefined ? value !== null : hidesMembers(value, before[key]),
      )

/**
 * Carries a change over to the JSON that it started from. `before` is `original` after a round trip that may have
 * respelled, added, dropped or reordered values, and `after` is `before` with the change. What did not change stays as
 * in `original`. Where that cannot be done, `onHidden` is called and the change wins.
 */
export const respell = (
  original: unknown,
  before: unknown,
  after: unknown,
  onHidden?: OnHidden,
  path: Path = [],
): unknown => {
  if (sameJson(before, after) || sameJson(original, after)) return original
  if (Array.isArray(original) && Array.isArray(before) && Array.isArray(after) && original.length <= before.length) {
    const sources = pairItems(original, before)
    return pairItems(before, after).map((from, i) => {
      const source = from === undefined ? undefined : sources[from]
      return from === undefined || source === undefined
        ? after[i]
        : respell(original[source], before[from], after[i], onHidden, [...path, i])
    })
  }
  // A map that was hidden whole keeps its members beside the new ones.
  const shown = before === undefined ? {} : before
  if (!isRecord(original) || !isRecord(shown) || !isRecord(after)) {
    if (hidesMembers(original, before)) onHidden?.(path)
    return after
  }
  const keys = new Set([...Object.keys(original), ...Object.keys(after)])
  const members = Array.from(
    keys,
    (key) => [key, respell(own(original, key), own(shown, key), own(after, key), onHidden, [...path, key])] as const,
  )
  return Object.fromEntries(members.filter(([, value]) => value !== undefined))
}
