import { at, isRecord, own, sameJson } from "./json.js"
import type { Path } from "./jsonPaths.js"

/** The members by which Kubernetes tells the items of its lists apart, most telling first. */
const ITEM_KEYS = ["uid", "name", "mountPath", "type", "key", "id", "ip", "containerPort", "port"]

/** The first of those that every item of both lists has, and no two of one list share. */
const keyFor = (...lists: ReadonlyArray<ReadonlyArray<unknown>>): string | undefined =>
  ITEM_KEYS.find((key) =>
    lists.every((list) => {
      const values = new Set(list.map((item) => at(item, key)))
      return values.size === list.length && !values.has(undefined)
    }),
  )

/** How many members two list items have in common. */
const likeness = (a: unknown, b: unknown): number =>
  isRecord(a) && isRecord(b) ? Object.keys(a).filter((key) => sameJson(a[key], own(b, key))).length : 0

interface Pair {
  readonly from: number
  /** False if the item could as well be a new one that has taken the other's place. */
  readonly isSure: boolean
}

/** For each item of `after`, the item of `before` that it most probably is. */
const pairItems = (before: ReadonlyArray<unknown>, after: ReadonlyArray<unknown>): Array<Pair | undefined> => {
  const free = new Set(before.keys())
  const pairs: Array<Pair | undefined> = after.map(() => undefined)
  const pair = (isSure: boolean, choose: (item: unknown, position: number) => number | undefined): void => {
    for (const [position, item] of after.entries()) {
      const from = pairs[position] === undefined ? choose(item, position) : undefined
      if (from === undefined) continue
      pairs[position] = { from, isSure }
      free.delete(from)
    }
  }
  const key = keyFor(before, after)
  pair(true, (item, position) => (free.has(position) && sameJson(before[position], item) ? position : undefined))
  pair(true, (item) =>
    [...free].find((other) =>
      key === undefined ? sameJson(before[other], item) : at(before[other], key) === at(item, key),
    ),
  )
  pair(false, (item) => {
    const [best] = Array.from(free, (other) => ({ other, score: likeness(item, before[other]) })).sort(
      (a, b) => b.score - a.score,
    )
    return best !== undefined && best.score > 0 ? best.other : undefined
  })
  pair(false, (_, position) => (before.length === after.length && free.has(position) ? position : undefined))
  return pairs
}

/** Called with each place where a change cannot be carried over without harm to something that its maker never saw. */
export type OnHidden = (path: Path) => void

/** Whether `original` has a member or an item, at any depth, that `other` lacks. */
const hasMore = (original: unknown, other: unknown): boolean => {
  if (Array.isArray(original)) {
    const items: ReadonlyArray<unknown> = Array.isArray(other) ? other : []
    return original.length > items.length || original.some((item, i) => hasMore(item, items[i]))
  }
  return (
    isRecord(original) &&
    isRecord(other) &&
    Object.entries(original).some(([key, value]) =>
      own(other, key) === undefined ? value !== null : hasMore(value, other[key]),
    )
  )
}

const respellList = (
  [original, before, after]: readonly [ReadonlyArray<unknown>, ReadonlyArray<unknown>, ReadonlyArray<unknown>],
  onHidden: OnHidden | undefined,
  path: Path,
): Array<unknown> => {
  const sources = pairItems(original, before).map((pair) => pair?.from)
  const order = sources.filter((source) => source !== undefined)
  // The maker of the change has not seen every item, or has seen them in another order.
  if (order.length < original.length || order.some((source, i) => source !== i)) onHidden?.(path)
  return pairItems(before, after).map((pair, i) => {
    const source = pair && sources[pair.from]
    if (pair === undefined || source === undefined) return after[i]
    const item = respell(original[source], before[pair.from], after[i], onHidden, [...path, i])
    if (pair.isSure || !hasMore(item, after[i])) return item
    // A new item must not inherit what was hidden in another, and a changed one must not lose it.
    onHidden?.([...path, i])
    return after[i]
  })
}

/**
 * Carries a change over to the JSON that it started from. `before` is `original` after a round trip that may have
 * respelled, added or dropped values, and `after` is `before` with the change. What did not change stays as in
 * `original`. Where that cannot be done, `onHidden` is called and the change wins.
 */
export const respell = (
  original: unknown,
  before: unknown,
  after: unknown,
  onHidden?: OnHidden,
  path: Path = [],
): unknown => {
  if (sameJson(before, after) || sameJson(original, after)) return original
  if (Array.isArray(original) && Array.isArray(before) && Array.isArray(after))
    return respellList([original, before, after], onHidden, path)
  // A map that was hidden whole keeps its members beside the new ones.
  const shown = before === undefined ? {} : before
  if (!isRecord(original) || !isRecord(shown) || !isRecord(after)) {
    if (hasMore(original, before)) onHidden?.(path)
    return after
  }
  const keys = new Set([...Object.keys(original), ...Object.keys(after)])
  const members = Array.from(
    keys,
    (key) => [key, respell(own(original, key), own(shown, key), own(after, key), onHidden, [...path, key])] as const,
  )
  return Object.fromEntries(members.filter(([, value]) => value !== undefined))
}
