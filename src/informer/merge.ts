import type { Change } from "../model/change.js"

/** One change that stands for two in a row on the same object. */
const join = <A>(earlier: Change<A>, later: Change<A>): Change<A> => {
  if (later._tag === "Resync") return earlier
  if (later._tag !== "Updated") return later
  const fromSnapshot = earlier.fromSnapshot || later.fromSnapshot
  if (earlier._tag === "Added") return { ...earlier, object: later.object, fromSnapshot }
  if (earlier._tag !== "Updated") return later
  return { ...later, old: earlier.old, fromSnapshot, rollback: earlier.rollback || later.rollback }
}

/** Shortens a backlog to one change per object. Every deletion stays, and so does each key's final state. */
export const mergeByKey = <A>(changes: ReadonlyArray<Change<A>>): Array<Change<A>> => {
  const merged: Array<Change<A>> = []
  const open = new Map<string, number>()
  for (const change of changes) {
    const position = open.get(change.key) ?? merged.length
    const earlier = merged[position]
    merged[position] = earlier === undefined ? change : join(earlier, change)
    if (change._tag === "Deleted") open.delete(change.key)
    else open.set(change.key, position)
  }
  return merged
}
