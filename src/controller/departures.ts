import * as Either from "effect/Either"
import { isObject, type KubeObject, type Live, splitKey } from "../model/object.js"
import { type FieldRequirement, parseFields, parseLabels } from "../model/selectors.js"
import type { Source } from "../model/source.js"

/** How many deleted owners are remembered. A child of one that has been forgotten costs a request. */
const REMEMBERED_DELETIONS = 4096

/** Whether a field selector's term holds for as long as an object exists, if it ever does. */
export const isOnIdentity = ({ path }: FieldRequirement): boolean =>
  path === "metadata.name" || path === "metadata.namespace"

export const fieldsOf = (source: Source): ReadonlyArray<FieldRequirement> =>
  Either.getOrElse(parseFields(source.watch.fields), () => [])

/** Whether an update can take an object out of an informer's selectors, which its watch shows as a deletion. */
export const canLeaveSelectors = (source: Source): boolean =>
  Either.getOrElse(parseLabels(source.watch.labels), () => []).length > 0 || !fieldsOf(source).every(isOnIdentity)

/** An object that is missing from the cache, because it was deleted or has left the selectors or the namespaces. */
export interface Departure<A> {
  /** Absent if this process never cached it. It is then known to have been managed. */
  readonly last: Live<A> | undefined
  /** The watch has shown that it was deleted. */
  readonly sawDeletion: boolean
}

/** The objects that have left the cache of a controller's own resource, each until its key has dealt with that. */
export class Departures<A extends KubeObject> {
  readonly #source: Source<A>
  readonly #canLeaveSelectors: boolean
  readonly #pending = new Map<string, Departure<A>>()
  /** The uids of objects that are known to be gone, oldest first. */
  readonly #deleted = new Set<string>()

  constructor(source: Source<A>) {
    this.#source = source
    this.#canLeaveSelectors = canLeaveSelectors(source)
  }

  /** Whether an object that has left the cache may still exist. */
  mayExist(key: string): boolean {
    const { namespace } = splitKey(key)
    const source = this.#source
    return this.#canLeaveSelectors || !source.watches(namespace) || source.versionIn(namespace) === undefined
  }

  /** Call this before the key of an object is enqueued that the informer has announced as deleted. */
  add(key: string, last: Live): void {
    if (!isObject<A>(last)) return
    const sawDeletion = !this.mayExist(key)
    this.#pending.set(key, { last, sawDeletion })
    if (sawDeletion) this.noteDeleted(last)
  }

  /** The same for a managed object of which only the key is known. */
  addUnseen(key: string): void {
    if (!this.#pending.has(key)) this.#pending.set(key, { last: undefined, sawDeletion: false })
  }

  get(key: string): Departure<A> | undefined {
    return this.#pending.get(key)
  }

  keys(): Iterable<string> {
    return this.#pending.keys()
  }

  delete(key: string): void {
    this.#pending.delete(key)
  }

  noteDeleted({ metadata: { uid } }: Live): void {
    if (uid) this.#deleted.add(uid)
    if (this.#deleted.size <= REMEMBERED_DELETIONS) return
    const [oldest = ""] = this.#deleted
    this.#deleted.delete(oldest)
  }

  /** Whether this very object is known to be gone, and the cache has no other under its key. */
  isDeleted(key: string, uid: string | undefined): boolean {
    return uid !== undefined && this.#deleted.has(uid) && this.#source.versionOf(key) === undefined
  }
}
