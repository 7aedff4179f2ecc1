import { keyOf } from "../../model/object.js"
import type { Served } from "./catalog.js"
import { type Document, withMetadata } from "./document.js"
import { Refusal } from "./refusals.js"
import { ALL_KEYS, keysIn, Table } from "./table.js"

export interface Stored {
  readonly served: Served
  readonly key: string
  readonly name: string
  readonly uid: string
  readonly object: Document
}

/** One write. A deletion has nothing after it. */
export interface Commit {
  readonly version: number
  readonly resource: string
  readonly key: string
  readonly before: Stored | undefined
  readonly after: Stored | undefined
}

const HISTORY = 50_000
/** How many past states are kept, for lists that are being paged through while their resource changes. */
const PAST_TABLES = 16
const UID_PREFIX = "7e57c105-0000-4000-8000-"

/** These undo each other, modulo 2^32. They turn the counter into versions that show no order. */
const SCRAMBLE = 0x9e3779b1
const UNSCRAMBLE = 0x0e8b2f51

const ownersOf = (stored: Stored): ReadonlyArray<unknown> =>
  stored.object.metadata.ownerReferences?.map((reference) => reference.uid) ?? []

/** What etcd does: objects by key, one version counter, and the recent past. */
export class Storage {
  version = 1
  /** The oldest version that can still be read, or watched from. */
  compacted = 1
  /** Consecutive, and ending at `version`. It outlives compaction, so that faults can still reach into it. */
  private history: Array<Commit> = []
  private readonly tables = new Map<string, Table<Stored>>()
  /** The version of each resource's last commit. */
  private readonly changedAt = new Map<string, number>()
  /** By version and resource, the oldest first. */
  private readonly pastTables = new Map<string, Table<Stored>>()
  private readonly byUid = new Map<unknown, Stored>()
  private readonly byOwner = new Map<unknown, Set<Stored>>()
  /** How many dependents have `blockOwnerDeletion`, by owner. */
  private readonly blockers = new Map<unknown, number>()
  /** Never rolled back, so that no uid is used twice. */
  private serial = 0

  constructor(
    private readonly opaque: boolean,
    private readonly onCommit: (commit: Commit) => void,
  ) {}

  format(version: number): string {
    return this.opaque ? `v${(Math.imul(version, SCRAMBLE) >>> 0).toString(36)}` : String(version)
  }

  /** Gives 0 for "any version". */
  parse(text: string | undefined): number {
    if (!text || text === "0") return 0
    if (!(this.opaque ? /^v[0-9a-z]{1,7}$/ : /^\d+$/).test(text)) {
      throw new Refusal(400, `${JSON.stringify(text)} is not a resource version`)
    }
    return this.opaque ? Math.imul(Number.parseInt(text.slice(1), 36), UNSCRAMBLE) >>> 0 : Number(text)
  }

  newUid(): string {
    return UID_PREFIX + (++this.serial).toString(16).padStart(12, "0")
  }

  newSuffix(): string {
    return (Math.imul(++this.serial, SCRAMBLE) >>> 0).toString(36).padStart(5, "0").slice(-5)
  }

  get(resource: string, key: string): Stored | undefined {
    return this.tables.get(resource)?.get(key)
  }

  withUid(uid: unknown): Stored | undefined {
    return this.byUid.get(uid)
  }

  /** Whether this server once had an object with that uid, and no longer does. */
  isGone(uid: unknown): boolean {
    return String(uid).startsWith(UID_PREFIX) && !this.byUid.has(uid)
  }

  dependentsOf(uid: string): ReadonlyArray<Stored> {
    return [...(this.byOwner.get(uid) ?? [])]
  }

  hasDependents(uid: string): boolean {
    return this.byOwner.has(uid)
  }

  /** Whether a dependent holds up the object's deletion in the foreground. */
  isBlocked(uid: string): boolean {
    return this.blockers.has(uid)
  }

  inNamespace(namespace: string): ReadonlyArray<Stored> {
    return [...this.tables.values()].flatMap((table) => table.read(keysIn(namespace)))
  }

  everything(): ReadonlyArray<Stored> {
    return [...this.byUid.values()]
  }

  /** The commits after a version. */
  since(version: number): ReadonlyArray<Commit> {
    return this.history.slice(Math.max(0, this.history.length - (this.version - version)))
  }

  /** A resource's objects, in the order of their keys. */
  list(resource: string, version: number = this.version): ReadonlyArray<Stored> {
    return this.table(resource, version).read(ALL_KEYS)
  }

  /** A resource's objects as they were at a version. Read it before the next write. */
  table(resource: string, version: number = this.version): Pick<Table<Stored>, "read" | "count"> {
    const current = this.tables.get(resource) ?? new Table<Stored>()
    if (version >= (this.changedAt.get(resource) ?? 0)) return current
    const id = `${version} ${resource}`
    const known = this.pastTables.get(id)
    if (known !== undefined) return known
    const past = current.copy()
    for (const commit of this.since(version).toReversed())
      if (commit.resource === resource) past.set(commit.key, commit.before)
    const [oldest = ""] = this.pastTables.keys()
    if (this.pastTables.size >= PAST_TABLES) this.pastTables.delete(oldest)
    this.pastTables.set(id, past)
    return past
  }

  put(served: Served, document: Document): Stored {
    const object = withMetadata(document, { resourceVersion: this.format(this.version + 1) })
    const { name = "", namespace, uid = "" } = object.metadata
    const after = { served, key: keyOf({ name, namespace }), name, uid, object }
    this.commit(served.name, after.key, after)
    return after
  }

  remove(stored: Stored): void {
    this.commit(stored.served.name, stored.key, undefined)
  }

  /** Gives a function that puts everything back as it is now. */
  backup(): () => void {
    const { version, compacted } = this
    const history = [...this.history]
    const objects = this.everything()
    const changedAt = [...this.changedAt]
    return () => {
      this.version = version
      this.compacted = compacted
      this.history = [...history]
      for (const index of [this.tables, this.changedAt, this.pastTables, this.byUid, this.byOwner, this.blockers])
        index.clear()
      for (const [resource, last] of changedAt) this.changedAt.set(resource, last)
      for (const stored of objects) this.enter(stored)
    }
  }

  private commit(resource: string, key: string, after: Stored | undefined): void {
    const before = this.get(resource, key)
    if (before) this.leave(before)
    if (after) this.enter(after)
    else this.tables.get(resource)?.set(key, undefined)
    const commit = { version: ++this.version, resource, key, before, after }
    this.changedAt.set(resource, commit.version)
    if (this.history.push(commit) === 2 * HISTORY) {
      this.history = this.history.slice(HISTORY)
      this.compacted = Math.max(this.compacted, this.version - HISTORY)
    }
    this.onCommit(commit)
  }

  private enter(stored: Stored): void {
    const { name } = stored.served
    const table = this.tables.get(name) ?? new Table<Stored>()
    table.set(stored.key, stored)
    this.tables.set(name, table)
    this.countBlocks(stored, 1)
    this.byUid.set(stored.uid, stored)
    for (const uid of ownersOf(stored)) this.byOwner.set(uid, (this.byOwner.get(uid) ?? new Set<Stored>()).add(stored))
  }

  private countBlocks({ object }: Stored, by: 1 | -1): void {
    for (const { uid, blockOwnerDeletion } of object.metadata.ownerReferences ?? []) {
      if (!blockOwnerDeletion) continue
      const count = (this.blockers.get(uid) ?? 0) + by
      if (count > 0) this.blockers.set(uid, count)
      else this.blockers.delete(uid)
    }
  }

  /** Its row stays, for the commit to replace or delete. */
  private leave(stored: Stored): void {
    this.countBlocks(stored, -1)
    this.byUid.delete(stored.uid)
    for (const uid of ownersOf(stored)) {
      const dependents = this.byOwner.get(uid)
      if (dependents?.delete(stored) && dependents.size === 0) this.byOwner.delete(uid)
    }
  }
}
