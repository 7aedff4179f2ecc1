import { ownGetters } from "../internal/getters.js"
import { sameJson } from "../internal/json.js"
import type { Added, Change, Updated } from "../model/change.js"
import type { Live } from "../model/object.js"
import type { HeadField } from "../watch/head.js"
import type { Entry } from "./entry.js"

// A change whose objects are still text is one of these two classes. Filters see it as it is, and parse only what
// they read; subscribers get it through `toPlainChange`, as plain data.

class LazyAdded<A> implements Added<A> {
  readonly _tag = "Added"
  readonly key: string
  readonly #entry: Entry<A>
  readonly initial: boolean
  readonly fromSnapshot: boolean

  constructor(key: string, entry: Entry<A>, initial: boolean, fromSnapshot: boolean) {
    this.key = key
    this.#entry = entry
    this.initial = initial
    this.fromSnapshot = fromSnapshot
  }

  get entry(): Entry<A> {
    return this.#entry
  }

  get object(): Live<A> {
    return this.#entry.object
  }
}

class LazyUpdated<A> implements Updated<A> {
  readonly _tag = "Updated"
  readonly key: string
  readonly #entry: Entry<A>
  readonly #previous: Entry<A>
  readonly fromSnapshot: boolean
  readonly rollback: boolean

  constructor(key: string, entry: Entry<A>, previous: Entry<A>, fromSnapshot: boolean, rollback: boolean) {
    this.key = key
    this.#entry = entry
    this.#previous = previous
    this.fromSnapshot = fromSnapshot
    this.rollback = rollback
  }

  get entry(): Entry<A> {
    return this.#entry
  }

  get object(): Live<A> {
    return this.#entry.object
  }

  get previous(): Entry<A> {
    return this.#previous
  }

  get old(): Live<A> {
    return this.#previous.object
  }
}

const exposeAdded = /* @__PURE__ */ ownGetters(LazyAdded.prototype, ["object"])
const exposeUpdated = /* @__PURE__ */ ownGetters(LazyUpdated.prototype, ["object", "old"])

/** Readies a change for user code, which may copy it with `{ ...change }`. It parses nothing. */
export const copyableChange = <C extends Change<unknown>>(change: C): C => {
  if (change instanceof LazyAdded) exposeAdded(change)
  else if (change instanceof LazyUpdated) exposeUpdated(change)
  return change
}

export const added = <A>(key: string, entry: Entry<A>, initial: boolean, fromSnapshot: boolean): Added<A> =>
  entry.parsed && !entry.unparsable
    ? { _tag: "Added", key, object: entry.object, initial, fromSnapshot }
    : new LazyAdded(key, entry, initial, fromSnapshot)

export const updated = <A>(
  key: string,
  entry: Entry<A>,
  previous: Entry<A>,
  fromSnapshot: boolean,
  rollback: boolean,
): Updated<A> =>
  entry.parsed && previous.parsed && !entry.unparsable && !previous.unparsable
    ? { _tag: "Updated", key, object: entry.object, old: previous.object, fromSnapshot, rollback }
    : new LazyUpdated(key, entry, previous, fromSnapshot, rollback)

/** The change as plain data, or `undefined` if its object's text does not parse. */
export const toPlainChange = <A>(change: Change<A>): Change<A> | undefined => {
  if (!(change instanceof LazyAdded || change instanceof LazyUpdated)) return change
  const { key, object, fromSnapshot } = change
  if (change.entry.unparsable) return undefined
  return change._tag === "Added"
    ? { _tag: "Added", key, object, initial: change.initial, fromSnapshot }
    : { _tag: "Updated", key, object, old: change.old, fromSnapshot, rollback: change.rollback }
}

/** Whether an update replaces text that did not parse. Its `old` is then a placeholder, so it passes every filter. */
export const replacesUnparsable = <A>(change: Change<A>): boolean =>
  change instanceof LazyUpdated && change.previous.unparsable

// The rest read a change's metadata without parsing its objects.

export const versionOf = <A>(change: Change<A>): string =>
  change instanceof LazyAdded || change instanceof LazyUpdated
    ? change.entry.version
    : change.object.metadata.resourceVersion

export const uidOf = <A>(change: Change<A>): string =>
  change instanceof LazyAdded || change instanceof LazyUpdated ? change.entry.uid : change.object.metadata.uid

export const oldVersionOf = <A>(change: Updated<A>): string =>
  change instanceof LazyUpdated ? change.previous.version : change.old.metadata.resourceVersion

export const fieldOf = <A>(change: Updated<A>, field: HeadField): unknown =>
  change instanceof LazyUpdated ? change.entry.field(field) : change.object.metadata[field]

/** Whether the texts alone show an update to be status churn. If not, it may still be. */
export const isSurelyChurn = <A>(change: Updated<A>): boolean =>
  change instanceof LazyUpdated &&
  change.entry.liveGeneration > 0 &&
  change.entry.liveGeneration === change.previous.liveGeneration &&
  !change.previous.unparsable

/** Whether an update left a field as it was. An absent map is the same as an empty one. */
export const keepsField = <A>(change: Updated<A>, field: HeadField): boolean => {
  if (change instanceof LazyUpdated)
    return change.entry.sameField(change.previous, field) && !change.previous.unparsable
  const before = change.old.metadata[field]
  const after = change.object.metadata[field]
  return before === after || sameJson(before ?? {}, after ?? {})
}
