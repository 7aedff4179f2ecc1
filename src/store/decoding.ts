import * as Either from "effect/Either"
import type { Change } from "../model/change.js"
import type { DecodeError } from "../model/KubeError.js"
import type { KubeObject, Live } from "../model/object.js"
import type { WatchEvent } from "../watch/events.js"
import { objectOf } from "../watch/items.js"
import type { Decoder } from "./decoder.js"
import { FrozenItem } from "./intake.js"
import { type Store, spreadableStore } from "./store.js"

type Emit<A> = (change: Change<A>) => void
type ObjectEvent = Extract<WatchEvent, { readonly inSnapshot: boolean }>

const asRollback = <A>(change: Change<A>): Change<A> =>
  change._tag === "Updated" ? { ...change, rollback: true } : change

/**
 * Puts the decoding stage before a store: events go in with the server's JSON, and reach the store with decoded, frozen objects.
 * An object that cannot be decoded is reported, and the store keeps the last good state of that same object.
 */
export const withDecoding = <A extends KubeObject>(
  store: Store<A>,
  decoder: Decoder<A>,
  onUndecodable: (error: DecodeError, json: Live) => void,
): Store<A> => {
  /** After a rollback versions are used again, so an equal one no longer proves an event to be a repeat. */
  let rolledBack = false
  /** The keys for which the snapshot being received keeps the last good state. */
  let kept = new Set<string>()
  /** Those whose last good state has outlasted a rollback. It may have been undone, so the next update is flagged. */
  let outlasted = new Set<string>()
  /** The key of the last object that was new, and the object itself while the store has it only in a snapshot under way. */
  let neighbourKey = ""
  let stagedNeighbour: Live<A> | undefined

  /** The object's JSON is not asked for unless it could be news, since reading it may parse it. */
  const decode = ({ _tag, item, inSnapshot }: ObjectEvent, stored: Live<A> | undefined): Live<A> | undefined => {
    const sameVersion = stored?.metadata.resourceVersion === item.version && _tag !== "Deleted"
    if (sameVersion && !inSnapshot && !rolledBack && item.version !== "") return stored
    const json = objectOf(item)
    if (json === undefined) return undefined
    if (sameVersion && stored !== undefined && decoder.cameFrom(stored, json)) return stored
    const decoded = decoder.decodeFrozen(item, stored ?? stagedNeighbour ?? store.get(neighbourKey))
    if (Either.isLeft(decoded)) onUndecodable(decoded.left, json)
    else if (stored === undefined) {
      neighbourKey = item.key
      if (inSnapshot) stagedNeighbour = decoded.right
    }
    return Either.getOrUndefined(decoded)
  }

  const applyObject = (event: ObjectEvent, emit: Emit<A>): void => {
    const { _tag, item, inSnapshot } = event
    const stored = store.get(item.key)
    const lastGood = stored !== undefined && (stored.metadata.uid ?? "") === item.uid ? stored : undefined
    const deletesNothingKnown = _tag === "Deleted" && !inSnapshot && lastGood === undefined
    const object = deletesNothingKnown ? undefined : decode(event, lastGood)
    if (object !== undefined) {
      const flag = !inSnapshot && object !== lastGood && outlasted.size > 0 && outlasted.delete(item.key)
      store.apply(
        { _tag, item: new FrozenItem(object, item.key), inSnapshot },
        flag ? (change) => emit(asRollback(change)) : emit,
      )
    } else if (inSnapshot) {
      if (lastGood === undefined) return
      kept.add(item.key)
      store.apply({ _tag, item: new FrozenItem(lastGood), inSnapshot }, emit)
    } else if (stored !== undefined && (_tag === "Deleted" || lastGood === undefined)) {
      // The stored object was deleted or replaced, and its final state is not to be had.
      store.apply({ _tag: "Deleted", item: new FrozenItem(stored), inSnapshot }, (change) =>
        emit(change._tag === "Deleted" ? { ...change, finalStateUnknown: true } : change),
      )
    }
  }

  const apply: Store<A>["apply"] = (event, emit) => {
    if (event._tag === "Added" || event._tag === "Modified" || event._tag === "Deleted")
      return decoder.isIdentity && event.item instanceof FrozenItem
        ? store.apply(event, emit)
        : applyObject(event, emit)
    if (event._tag === "SnapshotStart") kept = new Set()
    if (event._tag !== "SnapshotEnd") return store.apply(event, emit)
    stagedNeighbour = undefined
    let { rollback } = event
    store.apply(event, (change) => {
      rollback ||= change._tag === "Updated" && change.rollback
      emit(outlasted.has(change.key) ? asRollback(change) : change)
    })
    rolledBack ||= rollback
    outlasted = new Set([...kept].filter((key) => rollback || outlasted.has(key)))
  }

  return spreadableStore(store, apply)
}
